"""What a file says about itself: which memory it is a copy of, and where it comes among that memory's backups.

Reading a label never changes or upgrades the file.
"""

import json
import mmap
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, cast

import apsw

from desktop_agent import keys
from desktop_agent.errors import DamagedStoreError
from desktop_agent.store import files, migrations
from desktop_agent.store.migrations.m002_documents_erasures_and_imports import _OLD_UID
from desktop_agent.store.migrations.m006_identities_for_backups import ORIGINS

Occasion = Literal["", "before-upgrade", "before-restore"]
CONTENT = ("conversations", "memories", "reminders", "lists")
"""The tables that hold the user's things. A memory with nothing in them is empty."""
SET_ASIDE = "damaged-*.db"
STAMP = "%Y-%m-%d-%H%M%S"
GIVEN_NAME = re.compile(r"memory-(\d{4}-\d\d-\d\d-\d{6})(?:-(before-upgrade|before-restore))?(?:-\d+)?\.db")
"""A backup that is called anything else has been renamed by the user."""

_MEMORY_RECORD = re.compile(rb"memory([0-9a-f]{32})")
"""How the row of `meta` that holds the identity is spelled on the disk."""
_FORMAT_1_IDENTITIES = f"""
WITH identities (item_id, uid, import_id) AS (
    SELECT id, {_OLD_UID.format("said_at")}, NULL FROM messages x UNION ALL
    SELECT id, {_OLD_UID.format("(SELECT min(at) FROM history WHERE memory_id = x.id)")}, NULL FROM memories x
)"""


@dataclass(frozen=True)
class Lineage:
    memory: str
    """The identity that a memory shares with all its copies. Formats 1 and 2 have none."""
    origins: str
    """JSON: the first items, and the last id given out, as they were before the file had that identity."""

    def includes(self, other: "Lineage") -> bool:
        """Whether the other is a copy of this memory."""
        if other.memory:
            return other.memory == self.memory
        ours, theirs = json.loads(self.origins), json.loads(other.origins)
        our_items, their_items = ({(item, uid) for item, uid in one["first_items"]} for one in (ours, theirs))
        if dict(our_items).keys() & dict(their_items).keys():
            return not our_items.isdisjoint(their_items)
        # Nothing that it holds is left here to compare. It is ours if all of that could have been here once.
        return bool(theirs["last_id"] <= ours["last_id"])


@dataclass(frozen=True)
class Label:
    lineage: Lineage
    number: int
    """Each backup gets a higher one than any before it. Those of earlier releases have 0."""
    last_id: int
    """It only rises, so it puts in order the copies that have the same number."""
    made_at: datetime
    """By the clock on the wall, so it has no time zone."""
    occasion: Occasion
    saved: bool
    """The user saved it, with the settings, to take to another computer."""
    items: int
    erasures: frozenset[str]
    """The tokens of those that it has been through."""
    branch: str = ""
    """Each restore begins a new one, so it tells apart the backups of two computers that have the same memory."""
    cleaning_key: bytes = field(default=b"", repr=False)
    """Only a copy in a second place has one. It opens the words that were forgotten while that place was away."""

    @property
    def order(self) -> tuple[int, int, datetime]:
        """The same backup in two places has the same one."""
        return self.number, self.last_id, self.made_at


def read(path: Path) -> Label | None:
    """None if the file is not one of ours. One that is ours but cannot be made out raises `DamagedStoreError`."""
    with (
        files.plain_os_errors(f"{path} cannot be read"),
        suppress(DamagedStoreError, apsw.SQLError, ValueError, LookupError, TypeError),
        files.connected(path) as sql,
    ):
        if sql.execute("PRAGMA application_id").get == migrations.APPLICATION_ID:
            return _label(sql, path)
        if sql.execute("PRAGMA page_count").get:
            return None
    # One that is too damaged to show whose it is can only be known by the name that we gave it.
    if files.begins_as_ours(path) or path.match("memory-*.db") or path.match(SET_ASIDE):
        raise files.damaged(path)
    return None


def of_copy(path: Path) -> Label | None:
    """As `read`, for a file that is not in use. It is opened again only once it, or the keys in hand, have changed."""
    return _remembered(path, (*version_of(path), *keys.in_hand()))


def is_sound(path: Path) -> bool:
    """Reading every backup through for each preview would keep the user waiting, so this too is remembered."""
    return _remembered_soundness(path, version_of(path))


def memory_in_bytes(path: Path) -> str:
    """The identity in a file that SQLite will not read, if the damage has spared it."""
    with files.plain_os_errors(f"{path} cannot be read"), path.open("rb") as file:
        if not path.stat().st_size:
            return ""
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return next((found.decode() for found in _MEMORY_RECORD.findall(data)), "")


def guessed_time(path: Path) -> tuple[datetime, Occasion]:
    """When a file that cannot be looked into was made, and why, as far as its name or its date tells."""
    made_at, occasion = _made(None, path)
    return made_at, cast(Occasion, occasion)


def note_rewritten() -> None:
    """Some disks keep times too coarsely to show that a file has just been changed."""
    _remembered.cache_clear()


def count_items(sql: apsw.Connection) -> int:
    present = [table for table in CONTENT if sql.table_exists("main", table)]
    return sum(sql.execute(f"SELECT count(*) FROM {table}").get for table in present)


def write(sql: apsw.Connection, number: int, made_at: datetime, occasion: Occasion) -> None:
    made = json.dumps({"made_at": made_at.replace(tzinfo=None).isoformat(timespec="seconds"), "occasion": occasion})
    sql.execute("INSERT OR REPLACE INTO meta VALUES ('backup_number', ?), ('backup', ?)", (number, made))


def claim(path: Path, label: Label, lineage: Lineage) -> None:
    """Write into a backup of an earlier release whose it is. Upgrading it would otherwise make it a new memory."""
    with files.connected(path) as sql, sql:
        write(sql, label.number, label.made_at, label.occasion)
        sql.execute(
            "INSERT OR REPLACE INTO meta VALUES ('memory', ?), ('origins', ?)", (lineage.memory, lineage.origins)
        )


def give_cleaning_key(path: Path) -> None:
    """In place of any that it has."""
    with files.connected(path) as sql, sql:
        sql.execute("INSERT OR REPLACE INTO meta VALUES ('cleaning_key', ?)", (os.urandom(32),))
    note_rewritten()


def version_of(path: Path) -> tuple[int, ...]:
    """It changes whenever the file does."""
    with files.plain_os_errors(f"{path} cannot be read"):
        status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=256)
def _remembered(path: Path, _version: tuple[int | bytes, ...]) -> Label | None:
    return read(path)


@lru_cache(maxsize=256)
def _remembered_soundness(path: Path, _version: tuple[int, ...]) -> bool:
    return files.is_sound(path)


def _label(sql: apsw.Connection, path: Path) -> Label:
    meta: dict[str, Any] = dict(iter(sql.execute("SELECT key, value FROM meta")))
    first_format = files.version(sql) == 1
    origins = meta.get("origins") or sql.execute(f"{_FORMAT_1_IDENTITIES if first_format else ''} {ORIGINS}").get
    made_at, occasion = _made(meta.get("backup"), path)
    return Label(
        lineage=Lineage(meta.get("memory", ""), origins),
        number=meta.get("backup_number", 0),
        last_id=meta["last_id"],
        made_at=made_at,
        occasion=cast(Occasion, occasion),
        saved="settings" in meta,
        items=count_items(sql),
        erasures=frozenset(() if first_format else (token for (token,) in sql.execute("SELECT token FROM erasures"))),
        branch=meta.get("branch", ""),
        cleaning_key=meta.get("cleaning_key", b""),
    )


def _made(noted: str | None, path: Path) -> tuple[datetime, str]:
    """Earlier releases noted the time and the occasion only in the file's name."""
    if noted:
        made = json.loads(noted)
        return datetime.fromisoformat(made["made_at"]), made["occasion"]
    if name := GIVEN_NAME.fullmatch(path.name):
        # The name may be no date after all.
        with suppress(ValueError):
            return datetime.strptime(name[1], STAMP), name[2] or ""  # noqa: DTZ007
    return datetime.fromtimestamp(int(path.stat().st_mtime)), ""  # noqa: DTZ006
