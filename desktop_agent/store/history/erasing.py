"""The readings and writes that only erasure needs. Call the writes inside a transaction."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from desktop_agent.records import Memory
from desktop_agent.store import Store
from desktop_agent.store.bulk_deletion import deleting
from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.history.erasure_ledger import Cut
from desktop_agent.store.search import terms
from desktop_agent.store.tables.memory_rows import sources_of

_COMPARED = 200


@dataclass(frozen=True)
class DocumentPassage:
    id: int
    file: str
    text: str


@dataclass(frozen=True)
class UnsentDraft:
    space_id: int
    conversation: int | None
    text: str


def conversations_exposed_to(store: Store, memory: int) -> list[int]:
    """Where a reply was given the memory's source, which has since been deleted or redacted."""
    return store.db.column(
        "SELECT DISTINCT conversation_id FROM exposures JOIN messages g ON g.id = reply_id WHERE memory_id = ?", memory
    )


def as_left_behind(store: Store, memory: Memory) -> list[Memory]:
    """A moved memory as it would read in each other space where it was said, given to a reply or looked up."""
    spaces = store.db.column(
        "SELECT DISTINCT space_id FROM messages g JOIN conversations c ON c.id = conversation_id WHERE g.id IN ("
        "SELECT message_id FROM sources WHERE memory_id = ?1 UNION SELECT reply_id FROM given WHERE memory_id = ?1"
        " UNION SELECT message_id FROM actions JOIN action_memories ON action_id = id WHERE memory_id = ?1"
        ") AND space_id != ?2",
        *(memory.id, memory.space_id),
    )
    return [
        replace(memory, space_id=space, sources=tuple(sources_of(store.db, [memory.id], space)[memory.id]))
        for space in spaces
    ]


def orphaned_quotes_with(store: Store, space_id: int, words: str) -> list[tuple[int, str]]:
    """The memories that quote these words from a deleted conversation, and their quotes."""
    return store.db.rows(
        "SELECT memory_id, quote FROM sources JOIN memories m ON m.id = memory_id"
        " WHERE message_id IS NULL AND space_id = ? AND instr(quote, ?)",
        *(space_id, words),
    )


def requote(store: Store, memory: int, message: int | None, old: str, new: str) -> None:
    store.db.rows(
        "UPDATE OR REPLACE sources SET quote = ? WHERE memory_id = ? AND message_id IS ? AND quote = ?",
        *(new, memory, message, old),
    )


def former_sources(store: Store, memory: int, quotes: Iterable[str]) -> list[tuple[Cut, float]]:
    """Where these quotes of a memory stood in messages that have been deleted, and when each message was said."""
    rows = store.db.rows(
        "SELECT message_id, length, start, stop, said_at FROM former_sources"
        f" WHERE memory_id = ? AND stop - start {IN_LIST}",
        *(memory, listed(map(len, quotes))),
    )
    return [(Cut(item, length, [(start, stop)], [(start, stop)]), at) for item, length, start, stop, at in rows]


def passages_like(store: Store, space_id: int, words: Sequence[str]) -> list[DocumentPassage]:
    """The documents' passages that share the most telling of these words."""
    if not (query := terms.query(words)) or not store.db.value("SELECT 1 FROM documents WHERE space_id = ?", space_id):
        return []
    rows = store.db.rows(
        "SELECT m.id, d.name, m.text FROM passage_words w CROSS JOIN passages p ON p.id = w.rowid"
        " JOIN memories m ON m.id = p.memory_id JOIN documents d ON d.id = m.document_id"
        " WHERE passage_words MATCH ? AND p.space_id = ? ORDER BY w.rank LIMIT ?",
        *(query, space_id, _COMPARED),
    )
    return [DocumentPassage(*row) for row in dict.fromkeys(rows)]


def passages(store: Store, ids: Iterable[int]) -> list[DocumentPassage]:
    """Those of these memories that are passages of documents."""
    rows = store.db.rows(
        f"SELECT m.id, d.name, m.text FROM memories m JOIN documents d ON d.id = m.document_id WHERE m.id {IN_LIST}",
        listed(ids),
    )
    return [DocumentPassage(*row) for row in rows]


def rewrite_passage(store: Store, passage: int, text: str) -> None:
    space_id = store.db.value("UPDATE memories SET text = ? WHERE id = ? RETURNING space_id", text, passage)
    store.index.put_memory(passage, space_id, text, "")


def drafts(store: Store, space_id: int) -> list[UnsentDraft]:
    rows = store.db.rows("SELECT space_id, conversation_id, text FROM drafts WHERE space_id = ?", space_id)
    return [UnsentDraft(*row) for row in rows]


def rewrite_draft(store: Store, draft: UnsentDraft, text: str) -> None:
    store.db.rows(
        "UPDATE drafts SET text = ? WHERE space_id = ? AND conversation_id IS ?",
        *(text, draft.space_id, draft.conversation),
    )


def queries(store: Store, space_id: int) -> list[tuple[int, str]]:
    """What memory tools looked for, and the messages that they did it for."""
    return store.db.rows(
        "SELECT message_id, query FROM actions JOIN messages g ON g.id = message_id"
        " JOIN conversations c ON c.id = conversation_id WHERE query != '' AND space_id = ?",
        space_id,
    )


def memories_in(store: Store, space_id: int) -> list[int]:
    return store.db.column("SELECT id FROM memories WHERE space_id = ? AND document_id IS NULL", space_id)


def empty_space(store: Store, space_id: int) -> None:
    """Everything in a space hangs from its row, so taking the row out and putting it back leaves nothing behind."""
    for row in drop_space(store, space_id):
        store.db.rows(f"INSERT INTO spaces VALUES ({', '.join('?' * len(row))})", *row)


def drop_space(store: Store, space_id: int) -> list[Any]:
    """Returns its row, if it had one."""
    with deleting(store.db, store.db.value("SELECT count(*) FROM passages WHERE space_id = ?", space_id)):
        return store.db.rows("DELETE FROM spaces WHERE id = ? RETURNING *", space_id)


def drop_spaces(store: Store, but: int | None = None) -> None:
    with store.transaction():
        for space_id in store.spaces.names().keys() - {but}:
            drop_space(store, space_id)


def counts(store: Store, space_id: int | None) -> tuple[int, int, int]:
    """Conversations, memories and documents, in one space or in all."""
    within = "WHERE space_id = coalesce(?1, space_id)"
    ((conversations, memories, documents),) = store.db.rows(
        f"SELECT (SELECT count(*) FROM conversations {within}),"
        f" (SELECT count(*) FROM memories {within} AND document_id IS NULL), (SELECT count(*) FROM documents {within})",
        space_id,
    )
    return conversations, memories, documents
