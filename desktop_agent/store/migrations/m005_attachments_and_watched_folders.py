"""The documents attached to messages, the watched folders, and what those must not bring back."""

from desktop_agent.records import BLANK

_NOTE_FORGETTING = """
    INSERT INTO kept_out SELECT space_id, digest, 1 FROM documents d JOIN spaces s ON s.id = space_id
    WHERE d.id = old.document_id AND writer IS NULL ON CONFLICT DO UPDATE SET forgotten = 1;
"""

STEP = f"""
CREATE TABLE attachments (
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    PRIMARY KEY (message_id, document_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX attachments_by_document ON attachments (document_id);

CREATE TABLE watched_folders (
    space_id INTEGER PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    path TEXT NOT NULL
) STRICT;

-- Each file as it was last looked at, so that it is not read again until it changes. No name is kept.
CREATE TABLE watched_files (
    space_id INTEGER NOT NULL REFERENCES watched_folders ON DELETE CASCADE,
    place BLOB NOT NULL,                -- the digest of its path
    stamp TEXT NOT NULL,                -- its size and times
    digest BLOB NOT NULL,
    problem TEXT NOT NULL,              -- why it could not be read
    PRIMARY KEY (space_id, place)
) STRICT, WITHOUT ROWID;

-- The digests of each removed document's path and contents, and of contents from which words were forgotten.
CREATE TABLE kept_out (
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    digest BLOB NOT NULL,
    forgotten INTEGER NOT NULL,
    PRIMARY KEY (space_id, digest)
) STRICT, WITHOUT ROWID;
INSERT INTO kept_out SELECT DISTINCT d.space_id, digest, 1 FROM documents d JOIN memories ON document_id = d.id
WHERE instr(text, '{BLANK}');
CREATE TRIGGER keep_out_redacted AFTER UPDATE OF text ON memories WHEN old.document_id BEGIN {_NOTE_FORGETTING} END;
CREATE TRIGGER keep_out_forgotten AFTER DELETE ON memories WHEN old.document_id BEGIN {_NOTE_FORGETTING} END;
"""
