"""Format 2: telling what has been imported before, and undoing an import."""

from desktop_agent.records import BLANK

_NEW_UID = "lower(hex(randomblob(8)))"
_OLD_UID = "printf('%06x%010x', x.id, CAST(coalesce({}, 0) * 1000 AS INTEGER) & 0xffffffffff)"
"""The same in every copy of a format 1 file."""

STEP = f"""
ALTER TABLE imports ADD COLUMN name TEXT NOT NULL DEFAULT '';    -- the file's
ALTER TABLE imports ADD COLUMN source TEXT NOT NULL DEFAULT '';  -- what kind of file it was

-- What a conversation, message or memory is called in exports, the same in every data folder that it reaches.
-- A row outlives its item, which is how an older export is kept from bringing back what was forgotten.
CREATE TABLE identities (
    uid TEXT NOT NULL UNIQUE,
    item_id INTEGER NOT NULL,           -- an item that arrived by two ways has two rows; the first is its own
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    import_id INTEGER,                  -- the import of a full export that added it
    redacted INTEGER NOT NULL DEFAULT 0 -- a deleted message that had had words forgotten
) STRICT;
CREATE INDEX identities_by_item ON identities (item_id);
CREATE INDEX identities_by_import ON identities (import_id) WHERE import_id IS NOT NULL;

INSERT INTO identities (uid, item_id, space_id)
SELECT {_OLD_UID.format("(SELECT min(said_at) FROM messages WHERE conversation_id = x.id)")}, id, space_id
FROM conversations x
UNION ALL SELECT {_OLD_UID.format("said_at")}, x.id, space_id
FROM messages x JOIN conversations c ON c.id = conversation_id
UNION ALL SELECT {_OLD_UID.format("(SELECT min(at) FROM history WHERE memory_id = x.id)")}, id, space_id
FROM memories x;

CREATE TRIGGER identify_conversation AFTER INSERT ON conversations BEGIN
    INSERT INTO identities (uid, item_id, space_id) VALUES ({_NEW_UID}, new.id, new.space_id);
END;
CREATE TRIGGER identify_message AFTER INSERT ON messages BEGIN
    INSERT INTO identities (uid, item_id, space_id)
    SELECT {_NEW_UID}, new.id, space_id FROM conversations WHERE id = new.conversation_id;
END;
CREATE TRIGGER identify_memory AFTER INSERT ON memories BEGIN
    INSERT INTO identities (uid, item_id, space_id) VALUES ({_NEW_UID}, new.id, new.space_id);
END;
CREATE TRIGGER identify_moved AFTER UPDATE OF space_id ON memories BEGIN
    UPDATE identities SET space_id = new.space_id WHERE item_id = new.id;
END;
CREATE TRIGGER identify_redacted AFTER DELETE ON messages WHEN instr(old.text, '{BLANK}') BEGIN
    UPDATE identities SET redacted = 1 WHERE item_id = old.id;
END;

-- One for each suggestion and each line of a MEMORY.md taken in. It outlives a memory that is forgotten.
CREATE TABLE memory_marks (
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    digest BLOB NOT NULL,
    import_id INTEGER REFERENCES imports ON DELETE SET NULL,
    memory_id INTEGER REFERENCES memories ON DELETE SET NULL,
    added INTEGER NOT NULL,             -- the import made the memory, and did not only change it
    PRIMARY KEY (space_id, digest)
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_marks_by_memory ON memory_marks (memory_id);
CREATE INDEX memory_marks_by_import ON memory_marks (import_id);

-- How a memory stood before an import changed it. Its text is in `history`.
CREATE TABLE import_changes (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    steps_before INTEGER NOT NULL,      -- the length of its history
    steps_after INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('current', 'past', 'suggested')),
    subject TEXT NOT NULL,
    attribute TEXT NOT NULL,
    essential INTEGER NOT NULL,
    by_user INTEGER NOT NULL,
    cue TEXT NOT NULL,
    expires_at REAL,
    said_at REAL NOT NULL,
    utc_offset INTEGER NOT NULL,
    event_date TEXT,
    ended_at REAL,
    replaced_by INTEGER REFERENCES memories ON DELETE SET NULL,
    PRIMARY KEY (import_id, memory_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX import_changes_by_memory ON import_changes (memory_id);
CREATE INDEX import_changes_by_successor ON import_changes (replaced_by) WHERE replaced_by IS NOT NULL;
"""
