"""How memories stood before an import changed them, so that undoing it can put them back."""

from collections.abc import Iterator
from contextlib import contextmanager

from desktop_agent.store import Store

STATE = (
    *("status", "subject", "attribute", "essential", "by_user", "cue", "expires_at"),
    *("said_at", "utc_offset", "event_date", "ended_at", "replaced_by"),
)
_COLUMNS = ", ".join(STATE)
_STEPS = "(SELECT count(*) FROM history WHERE memory_id = ?2)"


def note_before(store: Store, import_id: int, memory: int) -> None:
    store.db.rows(
        f"INSERT OR IGNORE INTO import_changes (import_id, memory_id, steps_before, steps_after, {_COLUMNS})"
        f" SELECT ?1, id, {_STEPS}, 0, {_COLUMNS} FROM memories WHERE id = ?2",
        *(import_id, memory),
    )


def note_after(store: Store, import_id: int, memory: int) -> None:
    store.db.rows(
        f"UPDATE import_changes SET steps_after = {_STEPS} WHERE import_id = ?1 AND memory_id = ?2", import_id, memory
    )


@contextmanager
def noting(store: Store, import_id: int, memory: int) -> Iterator[None]:
    note_before(store, import_id, memory)
    yield
    note_after(store, import_id, memory)


def revert(store: Store, import_id: int) -> None:
    """A memory that has changed again since is left as it is."""
    for memory, steps in store.db.rows(
        "SELECT memory_id, steps_before FROM import_changes c WHERE import_id = ? AND steps_before > 0"
        " AND steps_after = (SELECT count(*) FROM history WHERE memory_id = c.memory_id)",
        import_id,
    ):
        store.db.rows(
            "DELETE FROM history WHERE id IN"
            " (SELECT id FROM history WHERE memory_id = ? ORDER BY id LIMIT -1 OFFSET ?)",
            *(memory, steps),
        )
        for space_id, text, cue in store.db.rows(
            f"UPDATE memories SET ({_COLUMNS}) = (SELECT {_COLUMNS} FROM import_changes"
            " WHERE import_id = ?1 AND memory_id = ?2), text = coalesce((SELECT text FROM history WHERE memory_id = ?2"
            " ORDER BY id DESC LIMIT 1), text), filing = NULL WHERE id = ?2 RETURNING space_id, text, cue",
            *(import_id, memory),
        ):
            store.index.put_memory(memory, space_id, text, cue)
