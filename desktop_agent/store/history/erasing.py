"""The readings and writes that only erasure needs. Call the writes inside a transaction."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from desktop_agent.records import Memory, Source
from desktop_agent.store import Store
from desktop_agent.store.bulk_deletion import deleting
from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.tables.memory_rows import sources_of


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


def former_sources(store: Store, memory: int, sources: Iterable[Source]) -> list[tuple[int, int, int, int]]:
    """Where these quotes of a memory stood in messages that have been deleted: the id, length, start and stop."""
    return store.db.rows(
        f"SELECT message_id, length, start, stop FROM former_sources WHERE memory_id = ? AND stop - start {IN_LIST}",
        *(memory, listed(len(one.quote) for one in sources)),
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
