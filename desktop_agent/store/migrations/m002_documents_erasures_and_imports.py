"""Format 2: documents, summaries, drafts, the ledger of erasures, and what imports and exports keep track of."""

from desktop_agent.records import BLANK
from desktop_agent.store.migrations.m001_conversations_and_memories import VECTOR_SIZE

# Documents. Their text is in `memories`, a row of the kind 'document' for each passage.
_DOCUMENTS = """
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    digest BLOB NOT NULL,
    pages INTEGER,
    added_at REAL NOT NULL,
    writer TEXT                         -- the process that is still writing it, or '' while it is being erased
) STRICT;
CREATE UNIQUE INDEX documents_by_path ON documents (space_id, path) WHERE writer IS NULL;
CREATE INDEX documents_by_digest ON documents (space_id, digest);
"""

# Documents' passages, rolling summaries, and a choice of embedder.
_SHELVES_AND_SUMMARIES = f"""
INSERT INTO meta VALUES ('embedder', 'english');

ALTER TABLE conversations ADD COLUMN off_record INTEGER NOT NULL DEFAULT 0;  -- teaches nothing, is never recalled
ALTER TABLE memories ADD COLUMN origin TEXT NOT NULL DEFAULT '';             -- the other program that it came from
ALTER TABLE memories ADD COLUMN document_id INTEGER REFERENCES documents ON DELETE CASCADE;
ALTER TABLE memories ADD COLUMN page INTEGER;
CREATE INDEX memories_by_document ON memories (document_id) WHERE document_id IS NOT NULL;

-- Each shelf is searched apart, so that a long document cannot crowd out the facts.
ALTER TABLE passages ADD COLUMN shelf TEXT NOT NULL DEFAULT 'message';
ALTER TABLE passages ADD COLUMN message_time REAL;
UPDATE passages SET shelf = iif(memory_id IS NULL, 'message', 'memory'),
    message_time = (SELECT said_at FROM messages WHERE id = message_id);
DROP INDEX passages_to_embed;
CREATE INDEX passages_to_embed ON passages (shelf, message_time) WHERE embedded = 0;
CREATE INDEX passages_by_time ON passages (space_id, shelf, message_time);
CREATE VIRTUAL TABLE document_vectors USING vec0 (
    embedding float[{VECTOR_SIZE}] distance_metric=cosine, space_id integer, chunk_size=128
);
CREATE TRIGGER unindex_document AFTER DELETE ON passages WHEN old.shelf = 'document' BEGIN
    DELETE FROM document_vectors WHERE rowid = old.id;
END;

-- The signs of each message's vector: a thirty-second of its size, and enough to pick the candidates.
CREATE VIRTUAL TABLE message_bits USING vec0 (embedding bit[{VECTOR_SIZE}], space_id integer, chunk_size=256);
INSERT INTO message_bits (rowid, embedding, space_id)
    SELECT rowid, vec_quantize_binary(embedding), space_id FROM message_vectors;
CREATE TRIGGER unindex_bits AFTER DELETE ON passages WHEN old.shelf = 'message' BEGIN
    DELETE FROM message_bits WHERE rowid = old.id;
END;

CREATE INDEX messages_by_speaker ON messages (name) WHERE name IS NOT NULL;
DROP INDEX jobs_in_order;
CREATE INDEX jobs_in_order ON jobs (priority, due, id);

CREATE TABLE summaries (
    conversation_id INTEGER PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    through INTEGER NOT NULL,           -- the last message of the user's that it stands for, with the reply to it
    text TEXT NOT NULL,
    corrected TEXT NOT NULL             -- the lines that the user wrote, which later summaries keep as they are
) STRICT;
"""

# The index by which the memory window lists memories.
_MEMORIES_BY_TIME = """
-- Holds all that the usual listing needs, already in order.
CREATE INDEX memories_by_time ON memories (space_id, said_at, id, status, kind, pinned);
"""

# Messages that were typed but not sent.
_DRAFTS = """
-- With no conversation, it is the start of a new one.
CREATE TABLE drafts (
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    conversation_id INTEGER REFERENCES conversations ON DELETE CASCADE,
    text TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX drafts_by_place ON drafts (space_id, coalesce(conversation_id, 0));
CREATE INDEX drafts_by_conversation ON drafts (conversation_id);
"""

# Words whose memory the user took back.
_UNDONE_WORDS = """
-- The spans of a message whose memory the user took back, so that they are not learned from again.
CREATE TABLE undone (
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    start INTEGER NOT NULL,
    length INTEGER NOT NULL,
    PRIMARY KEY (message_id, start, length)
) STRICT, WITHOUT ROWID;
"""

_KEEP_EXPOSURES = """
    INSERT OR IGNORE INTO exposures
    SELECT m.id, r.id FROM sources s JOIN memories m ON m.id = s.memory_id
    JOIN given ON given.message_id = s.message_id JOIN messages r ON r.id = given.reply_id
    WHERE s.message_id = old.id AND r.id != old.id;
"""

# The ledger of erasures, and where a memory's words have been. None of it is text.
_ERASURES = f"""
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

# What each import was, the memories that it brought, and those that it changed.
_IMPORTS = """
ALTER TABLE imports ADD COLUMN name TEXT NOT NULL DEFAULT '';    -- the file's
ALTER TABLE imports ADD COLUMN source TEXT NOT NULL DEFAULT '';  -- what kind of file it was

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

_NEW_UID = "lower(hex(randomblob(8)))"
_OLD_UID = "printf('%06x%010x', x.id, CAST(coalesce({}, 0) * 1000 AS INTEGER) & 0xffffffffff)"
"""The same in every copy of a format 1 file."""

# The names by which conversations, messages and memories are known in exports.
_IDENTITIES = f"""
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
"""

STEP = "".join(
    (_DOCUMENTS, _SHELVES_AND_SUMMARIES, _MEMORIES_BY_TIME, _DRAFTS, _UNDONE_WORDS, _ERASURES, _IMPORTS, _IDENTITIES)
)
