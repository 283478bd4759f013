"""Record exactly what a change did to some memories, and play it backwards or forwards again.

Only the columns that it changed are put back, so whatever has been learned since then stays.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from desktop_agent.store.columns import FILED, IN_LIST, listed
from desktop_agent.store.connection import Database
from desktop_agent.store.search.index import Index
from desktop_agent.store.tables.memories import ADD_SOURCE

Columns = dict[str, Any]
"""Some of a memory's row. It is empty for a memory that is not there."""
_INDEXED = {"text", "cue", "space_id"}


@dataclass
class Side:
    """What was so on one side of a change, and not on the other."""

    rows: dict[int, Columns] = field(default_factory=dict)
    history: dict[int, list[tuple[float, str, str]]] = field(default_factory=lambda: defaultdict(list))
    questions: set[tuple[int, int, int]] = field(default_factory=set)
    sources: dict[int, list[tuple[int | None, str]]] = field(default_factory=lambda: defaultdict(list))
    """The messages and quotes of the memories that it added."""


@dataclass
class Revision:
    before: Side = field(default_factory=Side)
    after: Side = field(default_factory=Side)

    def __bool__(self) -> bool:
        return bool(self.after.rows or self.before.questions)

    @property
    def adds_or_moves(self) -> bool:
        return any(old.get("space_id") != self.after.rows[one]["space_id"] for one, old in self.before.rows.items())


class Revisions:
    def __init__(self, db: Database, index: Index) -> None:
        self._db = db
        self._index = index

    @contextmanager
    def recording(self, memories: Iterable[int]) -> Iterator[Revision]:
        """Filled in on leaving. It also covers new memories, and notes, since one note can displace another."""
        revision = Revision()
        with self._db.transaction():
            notes = self._db.column("SELECT id FROM memories WHERE expires_at IS NOT NULL AND status = 'current'")
            ids = [*memories, *notes]
            last, last_logged = (self._db.value(f"SELECT max(id) FROM {one}") or 0 for one in ("memories", "history"))
            before, asked = self._rows(ids), self._questions(ids)
            yield revision
            added = self._db.column("SELECT id FROM memories WHERE id > ?", last)
            for memory, new in self._rows(ids + added).items():
                if new != (old := before.get(memory, {})):
                    revision.before.rows[memory], revision.after.rows[memory] = _difference(old, new)
            for memory, at, action, text in self._db.rows(
                "SELECT memory_id, at, action, text FROM history WHERE id > ? ORDER BY id", last_logged
            ):
                revision.after.history[memory].append((at, action, text))
            for memory, message, quote in self._db.rows(
                f"SELECT memory_id, message_id, quote FROM sources WHERE memory_id {IN_LIST} ORDER BY id", listed(added)
            ):
                revision.after.sources[memory].append((message, quote))
            still_asked = self._questions(ids)
            revision.before.questions, revision.after.questions = asked - still_asked, still_asked - asked

    def replay(self, start: Side, end: Side) -> int:
        """Go from one side of a change to the other. Returns how many memories had changed again, and were left."""
        with self._db.transaction():
            now = self._rows(start.rows)
            intact = {
                memory
                for memory, expected in start.rows.items()
                if (_unfiled(expected).items() <= now.get(memory, {}).items() if expected else memory not in now)
            }
            # A memory has to exist before another can be said to have been replaced by it.
            for memory in sorted(intact, key=lambda one: (bool(start.rows[one]), one)):
                self._write(memory, start.rows[memory], end.rows[memory])
                self._relog(memory, start, end)
                for source in end.sources.get(memory, ()):
                    self._db.rows(ADD_SOURCE, memory, *source)
            left = start.rows.keys() - intact
            self._db.rows(
                f"DELETE FROM questions WHERE id {IN_LIST}",
                listed(question for question, *pair in start.questions if left.isdisjoint(pair)),
            )
            for question in end.questions:
                self._db.rows(
                    "INSERT OR IGNORE INTO questions (id, older_id, newer_id)"
                    " SELECT ?, a.id, b.id FROM memories a, memories b WHERE a.id = ? AND b.id = ?",
                    *question,
                )
        return len(left)

    def _write(self, memory: int, old: Columns, new: Columns) -> None:
        if not new:
            self._db.rows("DELETE FROM memories WHERE id = ?", memory)
            return
        changed = {name: value for name, value in new.items() if not old or old[name] != value or name in FILED}
        names = ", ".join(changed)
        values = ", ".join("(SELECT id FROM memories WHERE id = ?)" if one == "replaced_by" else "?" for one in changed)
        if old:
            self._db.rows(f"UPDATE memories SET ({names}) = ({values}) WHERE id = ?", *changed.values(), memory)
        else:
            self._db.rows(f"INSERT INTO memories ({names}) VALUES ({values})", *changed.values())
        if _INDEXED & changed.keys():
            (indexed,) = self._db.rows("SELECT id, space_id, text, cue FROM memories WHERE id = ?", memory)
            self._index.put_memory(*indexed)

    def _relog(self, memory: int, start: Side, end: Side) -> None:
        for at, action, _ in start.history.get(memory, ()):
            self._db.rows(
                "DELETE FROM history WHERE id ="
                " (SELECT max(id) FROM history WHERE memory_id = ? AND at = ? AND action = ?)",
                *(memory, at, action),
            )
        for entry in end.history.get(memory, ()):
            self._db.rows("INSERT INTO history (memory_id, at, action, text) VALUES (?, ?, ?, ?)", memory, *entry)

    def _rows(self, memories: Iterable[int]) -> dict[int, Columns]:
        names = self._db.column("SELECT name FROM pragma_table_info('memories')")
        rows = self._db.rows(f"SELECT * FROM memories WHERE id {IN_LIST}", listed(memories))
        return {row[0]: dict(zip(names, row, strict=True)) for row in rows}

    def _questions(self, memories: Iterable[int]) -> set[tuple[int, int, int]]:
        return set(
            self._db.rows(f"SELECT id, older_id, newer_id FROM questions WHERE older_id {IN_LIST}", listed(memories))
        )


def _unfiled(columns: Columns) -> Columns:
    return {name: value for name, value in columns.items() if name not in FILED}


def _difference(old: Columns, new: Columns) -> tuple[Columns, Columns]:
    if not old:
        return old, new
    names = {"space_id", *(name for name in new if old[name] != new[name])}
    if old["space_id"] != new["space_id"]:
        # Words that were written in the other space must not come back with it.
        names.add("text")
    if "text" in names:
        # The new text will be filed, and the old one must come back as it was filed.
        names.update(FILED)
    return {name: old[name] for name in names}, {name: new[name] for name in names}
