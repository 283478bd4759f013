"""Copy and compare the records in a memory file. The search indexes are left out, because they can be made again."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path

import apsw

from desktop_agent.keys import Key
from desktop_agent.store import files, former_keys
from desktop_agent.store.columns import FILED

_BOOKKEEPING = {"meta", "erasures", "jobs", "drafts"}
"""A change to these alone calls for no new backup."""


@contextmanager
def copied(source: Path, draft: Path, key: Key | None, stop: threading.Event | None = None) -> Iterator[None]:
    """A draft with all the tables, and the records as they were at one moment. No writer is kept waiting."""
    with files.drafted(draft, key):
        with files.connected(draft, reading=source) as sql, files.copying(sql, draft, stop):
            # The draft is flushed and read back before it is trusted.
            sql.execute("PRAGMA main.journal_mode = OFF; PRAGMA main.synchronous = OFF").fetchall()
            sql.execute("PRAGMA foreign_keys = OFF; BEGIN")
            _copy(sql)
            if not key:
                former_keys.drop(sql.execute)
            sql.execute("COMMIT")
        yield


def are_same(one: Path, other: Path, stop: threading.Event | None = None) -> bool:
    with files.connected(one, reading=other) as sql, files.stoppable(sql, stop):
        sql.execute("BEGIN")
        if sql.execute("PRAGMA main.user_version").get != sql.execute("PRAGMA source.user_version").get:
            return False
        for table in sorted(_record_tables(sql) - _BOOKKEEPING):
            columns = ", ".join(_compared(sql)) if table == "memories" else "*"
            rows = (sql.execute(f"SELECT {columns} FROM {file}.{table} NOT INDEXED") for file in ("main", "source"))
            if any(ours != theirs for ours, theirs in zip_longest(*rows)):
                return False
    return True


def _compared(sql: apsw.Connection) -> list[str]:
    """Of a memory's columns. One that comes back unfiled is filed again."""
    return [name for (name,) in sql.execute("SELECT name FROM pragma_table_info('memories')") if name not in FILED]


def _schema(sql: apsw.Connection) -> list[tuple[str, str, str]]:
    """The type, name and SQL of all that must be created. A virtual table creates its own tables."""
    rows = sql.execute(
        "SELECT type, name, sql FROM source.sqlite_schema s WHERE name NOT GLOB 'sqlite_*' AND NOT EXISTS ("
        " SELECT 1 FROM source.sqlite_schema v WHERE v.sql GLOB 'CREATE VIRTUAL*' AND s.tbl_name GLOB v.name || '_*'"
        ") ORDER BY rowid"
    )
    return [(kind, name, text) for kind, name, text in rows]


def _record_tables(sql: apsw.Connection) -> set[str]:
    return {name for _, name, text in _schema(sql) if text.startswith("CREATE TABLE")} - {"passages"}


def _copy(sql: apsw.Connection) -> None:
    schema = _schema(sql)
    for kind, _, text in schema:
        if kind == "table":
            sql.execute(text)
    for table in sorted(_record_tables(sql)):
        sql.execute(f"INSERT INTO main.{table} SELECT * FROM source.{table} NOT INDEXED")
    # The triggers come after the rows, which have been through them once.
    for kind, _, text in schema:
        if kind != "table":
            sql.execute(text)
    sql.execute(
        "DELETE FROM main.sqlite_sequence; INSERT INTO main.sqlite_sequence SELECT * FROM source.sqlite_sequence;"
        " INSERT INTO main.passage_words (passage_words, rank) VALUES ('secure-delete', 1);"
        " INSERT OR REPLACE INTO main.meta VALUES ('unindexed', 1)"
    )
    for pragma in ("application_id", "user_version"):
        sql.execute(f"PRAGMA main.{pragma} = {sql.execute(f'PRAGMA source.{pragma}').get}")
