"""Format 2: the ledger of erasures, and where a memory's words have been. None of it is text."""

_KEEP_EXPOSURES = """
    INSERT OR IGNORE INTO exposures
    SELECT m.id, r.id FROM sources s JOIN memories m ON m.id = s.memory_id
    JOIN given ON given.message_id = s.message_id JOIN messages r ON r.id = given.reply_id
    WHERE s.message_id = old.id AND r.id != old.id;
"""

STEP = f"""
-- One row for each erasure that this file has been through, so that a copy which has not can be brought up to date.
CREATE TABLE erasures (
    id INTEGER PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    plan TEXT NOT NULL,                 -- JSON: ids, times and offsets
    due_here INTEGER NOT NULL,          -- the backups in the data folder are still to be cleaned
    due_there INTEGER NOT NULL          -- those in the second place are
) STRICT;
CREATE INDEX erasures_due ON erasures (id) WHERE due_here OR due_there;

-- A reply that was given a memory's source message, once `given` can no longer say so.
CREATE TABLE exposures (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    reply_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    PRIMARY KEY (memory_id, reply_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX exposures_by_reply ON exposures (reply_id);
CREATE TRIGGER expose_deleted BEFORE DELETE ON messages BEGIN {_KEEP_EXPOSURES} END;
CREATE TRIGGER expose_redacted BEFORE UPDATE OF text ON messages BEGIN {_KEEP_EXPOSURES} END;

-- Where a memory's words stood in a message that has been deleted, which an earlier backup may still hold.
CREATE TABLE former_sources (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    message_id INTEGER NOT NULL,
    said_at REAL NOT NULL,
    length INTEGER NOT NULL,            -- of the whole message
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL
) STRICT;
CREATE INDEX former_sources_by_memory ON former_sources (memory_id);
CREATE TRIGGER keep_former_sources BEFORE DELETE ON messages BEGIN
    INSERT INTO former_sources
    SELECT m.id, old.id, old.said_at, length(old.text), instr(old.text, quote) - 1,
        instr(old.text, quote) - 1 + length(quote)
    FROM sources JOIN memories m ON m.id = memory_id WHERE message_id = old.id AND instr(old.text, quote);
END;
"""
