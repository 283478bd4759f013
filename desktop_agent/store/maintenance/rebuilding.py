"""Make again whatever is derived: the passages and their indexes. Vectors follow as queued work."""

from pathlib import Path

from desktop_agent.errors import DamagedStoreError
from desktop_agent.store import Store, files

_SEARCH_TABLES = "SELECT name, sql FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE%'"
_KEYWORDS = "passage_words"


def rebuild(path: Path) -> int:
    """All or nothing. Returns how many passages there are."""
    _mend_keywords(path)
    with Store(path) as store, store.transaction():
        # A damaged index cannot always be emptied, but it can be dropped.
        for name, sql in store.db.rows(_SEARCH_TABLES):
            store.db.rows(f"DROP TABLE {name}; {sql}")
        store.db.rows(f"INSERT INTO {_KEYWORDS} ({_KEYWORDS}, rank) VALUES ('secure-delete', 1)")
        store.db.rows("DELETE FROM passages; REINDEX")
        store.index.put_everything()
        return int(store.db.value("SELECT count(*) FROM passages"))


def _mend_keywords(path: Path) -> None:
    """A file is refused for a fault in its keyword index too. If that is its only fault, it is safe to write."""
    with files.connected(path) as sql:
        try:
            files.vet(sql, path, thorough=True)
        except DamagedStoreError:
            if not all("fts5" in fault.lower() for (fault,) in sql.execute("PRAGMA quick_check")):
                raise
            sql.execute(f"INSERT INTO {_KEYWORDS} ({_KEYWORDS}) VALUES ('rebuild')")
