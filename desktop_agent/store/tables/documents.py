"""Documents, whose passages are memories.

A long document is written in short transactions, so that nothing else waits for it. Meanwhile its row has
a `writer` and its passages are 'suggested', which keeps both out of sight. One last step shows it whole.
"""

import contextlib
import hashlib
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, TypeAdapter, ValidationError

from desktop_agent.errors import StoppedError
from desktop_agent.records import BLANK, Hit
from desktop_agent.store import bulk_deletion, process_owners
from desktop_agent.store.columns import HIT, IN_LIST, listed, to_hit, to_time
from desktop_agent.store.connection import Database
from desktop_agent.store.tables.memories import MemoryTable, NewMemory
from desktop_agent.store.tables.watched import forgotten_path, is_forgotten

Fate = Literal["", "name forgotten ", "name spared "]
"""What an erasure does to a document. Each has its own fingerprints, and those of "" are for one that goes whole."""

BATCH = 25
"""Small, because erasing a passage from the keyword index takes milliseconds."""
_MOST_REWRITTEN = 100_000
"""Erasing in one step writes the keyword index afresh. Past so many passages, that would keep others waiting."""
_PAUSE_SECONDS = 0.01
"""Neither SQLite's lock nor Python's is fair: without a pause, nobody else gets a turn between batches."""
_UNWANTED = ""
_LONGEST_SUFFIX = 5
_KNOWN_BY = "SELECT d.id, s.uid, d.uid, path, digest FROM documents d JOIN spaces s ON s.id = space_id"


@dataclass(frozen=True)
class Document:
    id: int
    name: str
    path: str
    """Where it was read from. The file is not needed afterwards."""
    pages: int | None
    """None if the file does not say where its pages end."""
    added_at: datetime
    passages: int
    to_index: int
    """Passages that can be found by their words, but not yet by their meaning."""

    @property
    def known_path(self) -> str:
        """Empty once its name has been forgotten."""
        return "" if is_forgotten(self.path) else self.path


class StoredCell(NamedTuple):
    row: int
    column: int
    text: str
    exact: Annotated[str, Field(pattern=r"^(-?\d+(\.\d+)?)?$")]
    """The number behind a spreadsheet's cell, or ""."""
    covered: bool
    """It only repeats the merged cell that covers it."""


@dataclass(frozen=True)
class TablePiece:
    """The part of a table that one passage shows. It has no word that the passage lacks, and is erased with it."""

    table: int
    number: int
    is_last: bool
    title: str
    names: dict[int, str]
    cells: list[StoredCell]


_PIECE = TypeAdapter(TablePiece)


@dataclass(frozen=True)
class NewPassage:
    text: str
    page: int | None
    part: str | None
    table: TablePiece | None = None


@dataclass(frozen=True)
class Version:
    """A file as it was just read."""

    name: str
    path: str
    digest: bytes
    pages: int | None
    passages: Sequence[NewPassage]
    """In reading order."""
    reader: int
    """The version of the readers."""


def _fingerprints(space_uid: str, uid: str, path: str, digest: bytes, *, fate: Fate = "") -> set[str]:
    return {hashlib.sha256(f"{fate}{space_uid} {one}".encode()).hexdigest()[:32] for one in (uid, path, digest.hex())}


def _draft(passage: NewPassage, document: int, now: datetime) -> NewMemory:
    cells = _PIECE.dump_json(passage.table).decode() if passage.table else None
    return NewMemory(
        *("document", passage.text, now),
        status="suggested",
        document=document,
        page=passage.page,
        part=passage.part,
        cells=cells,
    )


class DocumentTable:
    def __init__(self, db: Database, memories: MemoryTable) -> None:
        self._db = db
        self._memories = memories

    def in_space(self, space_id: int) -> list[Document]:
        """The latest added first."""
        return self._select("space_id = ?", space_id)

    def get(self, space_id: int, document: int) -> Document | None:
        return next(iter(self._select("space_id = ? AND id = ?", space_id, document)), None)

    def at(self, space_id: int, path: str) -> Document | None:
        return next(iter(self._select("space_id = ? AND path IN (?, ?)", space_id, path, forgotten_path(path))), None)

    def with_digest(self, space_id: int, digest: bytes) -> list[Document]:
        return self._select("space_id = ? AND digest = ?", space_id, digest)

    def with_forgotten_sentences(self, space_id: int) -> list[Document]:
        return self._select("space_id = ? AND id IN (SELECT document_id FROM forgotten_sentences)", space_id)

    def passages(self, document: int) -> list[Hit]:
        """In reading order."""
        rows = self._db.rows(
            f"SELECT m.text, 0.0, {HIT} FROM memories m LEFT JOIN messages g ON FALSE"
            " WHERE m.document_id = ? AND +m.status = 'current' ORDER BY m.id",
            document,
        )
        return [to_hit(*row) for row in rows]

    def table_pieces(self, document: int) -> list[tuple[Hit, TablePiece]]:
        """The passages of its tables, in reading order."""
        pieces = []
        for cells, *hit in self._db.rows(
            f"SELECT m.cells, m.text, 0.0, {HIT} FROM memories m LEFT JOIN messages g ON FALSE"
            " WHERE m.document_id = ? AND +m.status = 'current' AND m.cells NOT NULL ORDER BY m.id",
            document,
        ):
            # An imported export can hold anything. The table then counts as incomplete.
            with contextlib.suppress(ValidationError):
                pieces.append((to_hit(*hit), _PIECE.validate_json(cells)))
        return pieces

    def read_before(self, space_id: int, reader: int, document: int | None = None) -> list[Document]:
        """Those that an earlier version of the readers took in, or that one if it is among them.

        Reading again would bring back what was forgotten, so such a document is left out. In an older file, a gap
        among its passages is the only sign that a whole one was forgotten.
        """
        return self._select(
            "space_id = ? AND id = coalesce(?, id) AND coalesce(reader, 0) < ?"
            " AND digest NOT IN (SELECT digest FROM kept_out k WHERE k.space_id = d.space_id AND forgotten)"
            " AND (SELECT max(m.id) - min(m.id) < count(*) FROM memories m WHERE m.document_id = d.id)",
            *(space_id, document, reader),
        )

    def put(self, space_id: int, version: Version, now: datetime, on_written: Callable[[int], None]) -> int:
        """Add a document, or replace the text of the one at its path. If `on_written` raises, nothing changes."""
        old = self.at(space_id, version.path)
        twins = {hit.text: hit.id for hit in self.passages(old.id)} if old else {}
        heirs: list[tuple[int, int]] = []
        staged = self._stage(space_id, version, now)
        try:
            for start in range(0, len(version.passages), BATCH):
                if start:
                    time.sleep(_PAUSE_SECONDS)
                on_written(start)
                with self._db.transaction():
                    self._check_wanted(staged)
                    for one in version.passages[start : start + BATCH]:
                        passage = self._memories.add(space_id, _draft(one, staged, now), now)
                        if twin := twins.get(one.text):
                            self._copy_vector(twin, passage)
                            heirs.append((twin, passage))
            return self._publish(space_id, staged, version, heirs, now)
        except BaseException:
            self._db.rows("UPDATE documents SET writer = ? WHERE id = ? AND writer NOT NULL", _UNWANTED, staged)
            raise
        finally:
            self.sweep()

    def found_again(self, document: int, name: str, path: str, now: datetime) -> None:
        """The same contents were added again, perhaps from a new place."""
        self._db.write(
            "UPDATE OR IGNORE documents SET name = ?, path = ?, added_at = ? WHERE id = ?",
            *(name, path, now.timestamp(), document),
        )

    def forget_name(self, document: int) -> None:
        """And its path. The kind of file is still shown."""
        for name, path in self._db.rows("SELECT name, path FROM documents WHERE id = ?", document):
            suffix = PurePath(name).suffix
            self._db.rows(
                "UPDATE documents SET name = ?, path = ? WHERE id = ?",
                *(BLANK + suffix * (len(suffix) <= _LONGEST_SUFFIX), forgotten_path(path), document),
            )

    def fingerprints(self, documents: Sequence[int], fate: Fate = "") -> list[str]:
        """What they are known by in a backup, which may hold another version, name, or adding of the same file."""
        rows = self._db.rows(f"{_KNOWN_BY} WHERE d.id {IN_LIST}", listed(documents))
        return [one for _, *row in rows for one in _fingerprints(*row, fate=fate)]

    def known_by(self, fingerprints: Collection[str], fate: Fate = "") -> list[int]:
        rows = self._db.rows(_KNOWN_BY) if fingerprints else []
        return [document for document, *row in rows if not _fingerprints(*row, fate=fate).isdisjoint(fingerprints)]

    def was_erased(self, space_id: int, path: str, digest: bytes) -> bool:
        """Whether such a document was erased from the backups, even if it came after the one that was restored."""
        space = self._db.value("SELECT uid FROM spaces WHERE id = ?", space_id)
        known_by = _fingerprints(space, path, path, digest) | _fingerprints(space, path, forgotten_path(path), digest)
        return bool(self._db.value("SELECT 1 FROM erasures, json_each(?) WHERE instr(plan, value)", listed(known_by)))

    def erase_known_by(self, fingerprints: Collection[str]) -> None:
        """In one step, which is for a copy that nobody else is using."""
        self._erase(self.known_by(fingerprints))

    def remove(self, documents: Sequence[int]) -> None:
        """They are out of sight at once, and `sweep` erases them."""
        with self._db.transaction():
            self._db.rows(f"UPDATE documents SET writer = ? WHERE id {IN_LIST}", _UNWANTED, listed(documents))
            self._db.rows(f"UPDATE memories SET status = 'suggested' WHERE document_id {IN_LIST}", listed(documents))

    def sweep(self) -> None:
        """Erase what was removed or replaced, and what a process left half written when it died."""
        rows = self._db.rows("SELECT id, writer FROM documents WHERE writer NOT NULL")
        unwanted = [
            document for document, writer in rows if writer == _UNWANTED or not process_owners.is_running(writer)
        ]
        if bulk_deletion.pays_off(self._db, self._count_passages(unwanted), most_rewritten=_MOST_REWRITTEN):
            self._erase(unwanted)
            return
        for document in unwanted:
            while self._erase_some(document):
                time.sleep(_PAUSE_SECONDS)

    def _stage(self, space_id: int, version: Version, now: datetime) -> int:
        with self._db.transaction():
            staged = self._db.next_id()
            self._db.rows(
                "INSERT INTO documents (id, space_id, name, path, digest, pages, added_at, writer)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                *(staged, space_id, version.name, version.path, version.digest, version.pages),
                *(now.timestamp(), process_owners.this_process()),
            )
        return staged

    def _check_wanted(self, staged: int) -> None:
        if not self._db.value("SELECT 1 FROM documents WHERE id = ?", staged):
            raise StoppedError("The space was erased while a document was being added to it.")

    def _copy_vector(self, old: int, new: int) -> None:
        vector = self._db.value(
            "SELECT embedding FROM document_vectors"
            " WHERE rowid = (SELECT id FROM passages WHERE memory_id = ? AND embedded)",
            old,
        )
        if vector:
            ((passage, space_id),) = self._db.rows(
                "UPDATE passages SET embedded = 1 WHERE memory_id = ? RETURNING id, space_id", new
            )
            self._db.rows(
                "INSERT INTO document_vectors (rowid, embedding, space_id) VALUES (?, ?, ?)", passage, vector, space_id
            )

    def _publish(
        self, space_id: int, staged: int, version: Version, heirs: list[tuple[int, int]], now: datetime
    ) -> int:
        """A refreshed document keeps its id: it trades passages with the staged row, which is then erased."""
        with self._db.transaction():
            self._check_wanted(staged)
            old = self.at(space_id, version.path)
            document = old.id if old else staged
            name = old.name if old and is_forgotten(old.path) else version.name
            self._db.rows(
                "UPDATE memories SET status = iif(document_id = ?1, 'current', 'suggested'),"
                " document_id = iif(document_id = ?1, ?2, ?1) WHERE document_id IN (?1, ?2)",
                *(staged, document),
            )
            self._db.rows("UPDATE documents SET writer = ? WHERE id = ?", _UNWANTED, staged)
            self._db.rows(
                "UPDATE documents SET writer = NULL, name = ?, digest = ?, pages = ?, reader = ?, added_at = ?"
                " WHERE id = ?",
                *(name, version.digest, version.pages, version.reader, now.timestamp(), document),
            )
            # Earlier replies go on citing the passages that have not changed.
            for twin, heir in heirs:
                self._db.rows("UPDATE given SET memory_id = ? WHERE memory_id = ?", heir, twin)
        return document

    def _count_passages(self, documents: Sequence[int]) -> int:
        return int(self._db.value(f"SELECT count(*) FROM memories WHERE document_id {IN_LIST}", listed(documents)))

    def _erase(self, documents: Sequence[int]) -> None:
        with bulk_deletion.deleting(self._db, self._count_passages(documents)):
            if self._db.rows(f"DELETE FROM documents WHERE id {IN_LIST} RETURNING id", listed(documents)):
                self._db.note_erasure()

    def _erase_some(self, document: int) -> bool:
        """False once it is all gone."""
        with self._db.transaction():
            erased = self._db.column(
                "DELETE FROM memories WHERE id IN (SELECT id FROM memories WHERE document_id = ? LIMIT ?) RETURNING id",
                *(document, BATCH),
            )
            if len(erased) < BATCH:
                self._db.rows("DELETE FROM documents WHERE id = ?", document)
            self._db.note_erasure()
        return len(erased) == BATCH

    def _select(self, condition: str, *values: Any) -> list[Document]:
        rows = self._db.rows(
            "SELECT id, name, path, pages, added_at, (SELECT count(*) FROM memories WHERE document_id = d.id),"
            " (SELECT count(*) FROM memories m CROSS JOIN passages p ON p.memory_id = m.id"
            " WHERE m.document_id = d.id AND NOT p.embedded)"
            f" FROM documents d WHERE writer IS NULL AND {condition} ORDER BY added_at DESC, id DESC",
            *values,
        )
        return [
            Document(document, name, path, pages, to_time(at).astimezone(), passages, to_index)
            for document, name, path, pages, at, passages, to_index in rows
        ]
