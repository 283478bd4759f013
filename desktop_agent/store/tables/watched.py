"""Each space's watched folder, how its files last stood, and what it must not bring back."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.connection import Database


@dataclass(frozen=True)
class Seen:
    """A file as it was last looked at."""

    stamp: str
    digest: bytes
    problem: str = ""


@dataclass(frozen=True)
class Holdings:
    """What a space has, and has had."""

    documents: dict[bytes, bytes]
    """The digest of each, by its place."""
    kept_out: dict[bytes, bool]
    """Digests and places. True for contents from which words were forgotten, and False for the rest."""
    seen: dict[bytes, Seen]
    """By place."""


def place_of(path: str) -> bytes:
    """Stands for a path, which may itself say what the user wanted erased."""
    return bytes.fromhex(path[-64:]) if is_forgotten(path) else hashlib.sha256(path.encode()).digest()


def forgotten_path(path: str) -> str:
    """What a document keeps of its path once its name is forgotten. It is enough to know the file again by."""
    return f"forgotten:{place_of(path).hex()}"


def is_forgotten(path: str) -> bool:
    return bool(re.fullmatch("forgotten:[0-9a-f]{64}", path))


class WatchedTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def folders(self) -> dict[int, str]:
        """By space."""
        return dict(self._db.rows("SELECT space_id, path FROM watched_folders"))

    def set_folder(self, space_id: int, path: str | None) -> None:
        with self._db.transaction():
            self._db.rows("DELETE FROM watched_folders WHERE space_id = ?", space_id)
            if path:
                self._db.rows("INSERT INTO watched_folders VALUES (?, ?)", space_id, path)

    def holdings(self, space_id: int) -> Holdings:
        rows = self._db.rows
        documents = rows("SELECT path, digest FROM documents WHERE space_id = ? AND writer IS NULL", space_id)
        kept_out = rows(
            "SELECT digest, forgotten FROM kept_out WHERE space_id = ?1 UNION SELECT digest, 1 FROM documents"
            " WHERE space_id = ?1 AND id IN (SELECT document_id FROM forgotten_sentences) ORDER BY 2",
            space_id,
        )
        seen = rows("SELECT place, stamp, digest, problem FROM watched_files WHERE space_id = ?", space_id)
        return Holdings(
            {place_of(path): digest for path, digest in documents},
            {digest: bool(forgotten) for digest, forgotten in kept_out},
            {place: Seen(*rest) for place, *rest in seen},
        )

    def note(self, space_id: int, place: bytes, seen: Seen) -> None:
        self._db.write(
            "INSERT OR REPLACE INTO watched_files SELECT space_id, ?, ?, ?, ? FROM watched_folders WHERE space_id = ?",
            *(place, seen.stamp, seen.digest, seen.problem, space_id),
        )

    def drop(self, space_id: int, places: Iterable[bytes]) -> None:
        """Those files are no longer in the folder."""
        with self._db.transaction():
            for place in places:
                self._db.rows("DELETE FROM watched_files WHERE space_id = ? AND place = ?", space_id, place)

    def keep_out(self, space_id: int, place: bytes, digest: bytes) -> None:
        self._db.write("INSERT OR IGNORE INTO kept_out VALUES (?1, ?2, 0), (?1, ?3, 0)", space_id, place, digest)

    def keep_out_documents(self, documents: Iterable[int]) -> None:
        """Call in the transaction that removes them."""
        for space_id, path, digest in self._db.rows(
            f"SELECT space_id, path, digest FROM documents WHERE id {IN_LIST}", listed(documents)
        ):
            self.keep_out(space_id, place_of(path), digest)
