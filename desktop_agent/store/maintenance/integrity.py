"""Check a store from end to end. SQLite's own check does not look inside the vector tables, so this does."""

import apsw

from desktop_agent.store import Store, migrations

_VECTORS = " UNION ALL ".join(
    f"SELECT rowid AS id, '{shelf}' AS shelf, embedding FROM {shelf}_vectors"
    for shelf in ("memory", "message", "document")
)
_DERIVED = {
    "memories missing from the search index": (
        "SELECT count(*) FROM memories m WHERE NOT EXISTS (SELECT 1 FROM passages WHERE memory_id = m.id)"
    ),
    "messages missing from the search index": (
        "SELECT count(*) FROM messages g WHERE writer IS NULL AND text != ''"
        " AND NOT EXISTS (SELECT 1 FROM passages WHERE message_id = g.id)"
    ),
    "passages filed under the wrong space": (
        "SELECT count(*) FROM passages p LEFT JOIN memories m ON m.id = memory_id"
        " LEFT JOIN messages g ON g.id = message_id LEFT JOIN conversations c ON c.id = g.conversation_id"
        " WHERE p.space_id IS NOT coalesce(m.space_id, c.space_id)"
    ),
    "passages with no keywords": "SELECT count(*) FROM passages WHERE id NOT IN (SELECT rowid FROM passage_words)",
    "keywords of deleted text": "SELECT count(*) FROM passage_words WHERE rowid NOT IN (SELECT id FROM passages)",
    "passages that have lost their vectors": (
        f"SELECT count(*) FROM passages WHERE embedded AND (id, shelf) NOT IN (SELECT id, shelf FROM ({_VECTORS}))"
    ),
    "differences between the messages' vectors and their bits": (
        "SELECT count(*) FROM (SELECT id FROM (SELECT rowid AS id FROM message_vectors"
        " UNION ALL SELECT rowid FROM message_bits) GROUP BY id HAVING count(*) = 1)"
    ),
    "vectors that are blank or belong to deleted text": (
        f"SELECT count(*) FROM ({_VECTORS}) WHERE id NOT IN (SELECT id FROM passages WHERE embedded)"
        f" OR embedding = zeroblob({4 * migrations.VECTOR_SIZE})"
    ),
}
_RECORDS = {
    "broken references": "SELECT count(*) FROM pragma_foreign_key_check",
    "quotes that are not in their messages": (
        "SELECT count(*) FROM sources JOIN messages g ON g.id = message_id WHERE instr(g.text, quote) = 0"
    ),
    "memories whose history does not end in their text": (
        "SELECT count(*) FROM memories m"
        " WHERE document_id IS NULL"
        " AND text IS NOT (SELECT text FROM history WHERE memory_id = m.id ORDER BY id DESC LIMIT 1)"
    ),
}


def problems(store: Store) -> list[str]:
    return [*in_records(store), *in_indexes(store)]


def in_indexes(store: Store) -> list[str]:
    """Those that rebuilding puts right."""
    return _counted(store, _DERIVED)


def in_records(store: Store) -> list[str]:
    with store.db.snapshot():
        # FTS5 checks against what it last read, and reports damage if another program has written since.
        store.db.rows("SELECT rowid FROM passage_words WHERE passage_words MATCH 'a' LIMIT 1")
        found = [line for line in store.db.column("PRAGMA integrity_check(5)") if line != "ok"]
    return found + _counted(store, _RECORDS)


def _counted(store: Store, counts: dict[str, str]) -> list[str]:
    found = []
    for what, sql in counts.items():
        try:
            if count := store.db.value(sql):
                found.append(f"{what}: {count}")
        except apsw.SQLError as error:
            found.append(f"could not look for {what}: {error}")
    return found


def summary(store: Store) -> str:
    ((sqlite, vec, messages, memories),) = store.db.rows(
        "SELECT sqlite_version(), vec_version(), (SELECT count(*) FROM messages), (SELECT count(*) FROM memories)"
    )
    return f"messages: {messages:,}; memories: {memories:,}; SQLite {sqlite} with FTS5 and sqlite-vec {vec}"
