"""Every text that a space holds, in one form, so that forgetting can search them all alike."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from desktop_agent.store import Store
from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.search import terms
from desktop_agent.store.tables.memories import THEME

Where = Literal[
    "user",
    "assistant",
    "title",
    "summary",
    "draft",
    "document",
    "part",
    "file",
    "memory",
    "quote",
    "instructions",
    "reminder",
    "list",
    "list item",
]
"""A quote is what a memory keeps besides its text: an earlier wording, or words from a deleted conversation.

A part is the name of a document's sheet, chapter or attachment. It has the id of its first passage. A file is
the name of a document's own file, and has the document's id.
"""
MESSAGES = ("user", "assistant")
IN_DOCUMENTS = ("document", "part")
AGENDA = ("reminder", "list", "list item")

_MESSAGES = (
    "SELECT role, g.id, space_id, text, conversation_id, title FROM messages g"
    " JOIN conversations c ON c.id = conversation_id"
)
_MEMORIES = (
    "SELECT iif(d.id, 'document', 'memory'), m.id, m.space_id, text, NULL, coalesce(d.name, '') FROM memories m"
    " LEFT JOIN documents d ON d.id = document_id"
)
_UNINDEXED = """
SELECT 'title', id, ?1, title, id, '' FROM conversations WHERE space_id = ?1
UNION ALL SELECT 'draft', coalesce(conversation_id, 0), ?1, text, conversation_id, '' FROM drafts WHERE space_id = ?1
UNION ALL SELECT DISTINCT 'quote', m.id, ?1, quote, NULL, '' FROM sources JOIN memories m ON m.id = memory_id
    WHERE message_id IS NULL AND space_id = ?1
UNION ALL SELECT DISTINCT 'quote', m.id, ?1, h.text, NULL, '' FROM history h JOIN memories m ON m.id = memory_id
    WHERE h.text != m.text AND space_id = ?1
UNION ALL SELECT 'part', min(m.id), ?1, part, NULL, name FROM documents d CROSS JOIN memories m ON document_id = d.id
    WHERE part NOT NULL AND d.space_id = ?1 GROUP BY d.id, part
UNION ALL SELECT 'file', id, ?1, name, NULL, name FROM documents WHERE space_id = ?1 AND writer IS NULL
"""
_AT_ONCE = 2000


@dataclass(frozen=True)
class StoredText:
    where: Where
    item: int
    """The id of the message, memory, reminder or list that it belongs to, or else of its conversation."""
    space_id: int
    text: str
    conversation: int | None = None
    within: str = field(default="", compare=False)
    """A message's conversation, by its title, or a passage's document."""


def of(store: Store, items: Iterable[int]) -> list[StoredText]:
    """Those of these that are messages, memories or passages of documents."""
    rows = store.db.rows(
        f"{_MESSAGES} WHERE g.id {IN_LIST} UNION ALL {_MEMORIES} WHERE m.id {IN_LIST}", *[listed(items)] * 2
    )
    return [StoredText(*row) for row in rows]


def indexed(store: Store, space_id: int) -> Iterator[StoredText]:
    """All that the search index would cover, for a store that has none."""
    items = store.db.column(
        "SELECT g.id FROM messages g JOIN conversations c ON c.id = conversation_id WHERE space_id = ?1"
        " UNION ALL SELECT id FROM memories WHERE space_id = ?1",
        space_id,
    )
    for start in range(0, len(items), _AT_ONCE):
        yield from of(store, items[start : start + _AT_ONCE])


def unindexed(store: Store, space_id: int) -> list[StoredText]:
    texts = [StoredText(*row) for row in store.db.rows(_UNINDEXED, space_id)]
    for summary in store.summaries.in_space(space_id):
        lines = dict.fromkeys([*summary.text.splitlines(), *summary.corrected.splitlines()])
        texts.append(StoredText("summary", summary.conversation, space_id, "\n".join(lines), summary.conversation))
    return texts + [StoredText(one.kind, one.id, space_id, one.text) for one in store.agenda.texts(space_id)]


def every_text_of(store: Store, items: Collection[int]) -> list[StoredText]:
    """In whichever space each is."""
    others = (text for space_id in store.spaces.names() for text in unindexed(store, space_id))
    return [*of(store, items), *(text for text in others if text.item in items)]


def holding(store: Store, space_id: int, word: str) -> list[tuple[int, int | None]]:
    """The messages, memories and passages that have a word, each with its conversation. The latest come first."""
    return store.db.rows(
        "SELECT DISTINCT coalesce(message_id, memory_id), conversation_id FROM passage_words w"
        " CROSS JOIN passages p ON p.id = w.rowid LEFT JOIN messages g ON g.id = message_id"
        " WHERE passage_words MATCH ? AND p.space_id = ? ORDER BY 1 DESC",
        *(terms.query([word]), space_id),
    )


def places_of(store: Store, passages: Iterable[int]) -> list[tuple[int, int, int]]:
    """The item that each passage of the search index is cut from, and its start and stop there."""
    return store.db.rows(
        f"SELECT coalesce(message_id, memory_id), start, start + length FROM passages WHERE id {IN_LIST}",
        listed(passages),
    )


def accounts_of(store: Store, conversation: int) -> list[int]:
    """The episodes, themes and lessons that the assistant wrote from a conversation."""
    return store.db.column(
        "SELECT DISTINCT m.id FROM messages g CROSS JOIN sources s ON s.message_id = g.id CROSS JOIN memories m"
        " ON m.id = s.memory_id WHERE g.conversation_id = ? AND (kind = 'episode' OR attribute = ? OR cue != '')",
        *(conversation, THEME),
    )


def rewrite(store: Store, old: StoredText, text: str) -> None:
    """For a passage or a part of a document, a draft or a quote."""
    if old.where == "document":
        store.db.rows("UPDATE memories SET text = ? WHERE id = ?", text, old.item)
        store.index.put_memory(old.item, old.space_id, text, "")
    elif old.where == "part":
        store.db.rows(
            "UPDATE memories SET part = ? WHERE part = ?"
            " AND document_id = (SELECT document_id FROM memories WHERE id = ?)",
            *(text, old.text, old.item),
        )
    elif old.where == "draft":
        store.db.rows(
            "UPDATE drafts SET text = ? WHERE space_id = ? AND conversation_id IS ?",
            *(text, old.space_id, old.conversation),
        )
    else:
        store.db.rows("UPDATE history SET text = ? WHERE memory_id = ? AND text = ?", text, old.item, old.text)
        requote(store, old.item, None, old.text, text)


def requote(store: Store, memory: int, message: int | None, old: str, new: str) -> None:
    store.db.rows(
        "UPDATE OR REPLACE sources SET quote = ? WHERE memory_id = ? AND message_id IS ? AND quote = ?",
        *(new, memory, message, old),
    )
