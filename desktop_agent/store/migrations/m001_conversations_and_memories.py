"""Format 1: conversations, memories, their indexes and the queue of work."""

VECTOR_SIZE = 384

STEP = f"""
CREATE TABLE meta (key TEXT PRIMARY KEY, value ANY NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO meta VALUES ('last_id', 0), ('erasures', 0), ('scrubbed', 0);

CREATE TABLE spaces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    imported_at REAL NOT NULL
) STRICT;

CREATE TABLE conversations (
    id INTEGER PRIMARY KEY,
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    title TEXT NOT NULL,
    title_by_user INTEGER NOT NULL DEFAULT 0,
    updated_at REAL NOT NULL
) STRICT;
CREATE INDEX conversations_by_time ON conversations (space_id, updated_at);

CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    role TEXT NOT NULL CHECK (role IN ('user', 'assistant')),
    said_at REAL NOT NULL,
    utc_offset INTEGER NOT NULL,
    status TEXT NOT NULL,
    writer TEXT,                        -- the process that is still writing this reply
    reply_to INTEGER,
    name TEXT,
    source_id TEXT,
    import_id INTEGER REFERENCES imports,
    undated INTEGER NOT NULL DEFAULT 0, -- imported with no time, so said_at is only when that was
    helpful INTEGER,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX messages_in_order ON messages (conversation_id, coalesce(reply_to, id), id);
CREATE INDEX messages_being_written ON messages (writer) WHERE writer IS NOT NULL;
CREATE INDEX messages_by_import ON messages (import_id) WHERE import_id IS NOT NULL;

-- One for each imported message. A mark outlives a message that had words forgotten, so they do not come back.
CREATE TABLE import_marks (
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    digest BLOB NOT NULL,
    message_id INTEGER REFERENCES messages ON DELETE CASCADE,
    conversation_id INTEGER NOT NULL,
    PRIMARY KEY (space_id, digest)
) STRICT, WITHOUT ROWID;
CREATE INDEX import_marks_by_message ON import_marks (message_id);
CREATE INDEX import_marks_by_conversation ON import_marks (conversation_id);

CREATE TABLE memories (
    id INTEGER PRIMARY KEY,
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    kind TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('current', 'past', 'suggested')),
    text TEXT NOT NULL,
    subject TEXT NOT NULL,
    attribute TEXT NOT NULL,
    essential INTEGER NOT NULL,         -- its claim to a place in the profile; 0 is none
    pinned INTEGER NOT NULL DEFAULT 0,
    by_user INTEGER NOT NULL,
    settled INTEGER NOT NULL DEFAULT 0, -- the last id given out when the user last edited or retired it
    cue TEXT NOT NULL,
    conversation_id INTEGER REFERENCES conversations ON DELETE CASCADE,  -- the one that an episode tells of
    expires_at REAL,
    said_at REAL NOT NULL,
    utc_offset INTEGER NOT NULL,
    event_date TEXT,
    ended_at REAL,
    replaced_by INTEGER REFERENCES memories ON DELETE SET NULL
) STRICT;
CREATE INDEX memories_by_status ON memories (space_id, status);
CREATE INDEX memories_by_slot ON memories (space_id, subject, attribute);
CREATE INDEX memories_essential ON memories (space_id) WHERE essential > 0 OR pinned;
CREATE INDEX memories_by_kind ON memories (space_id, kind, status);
CREATE INDEX memories_by_conversation ON memories (conversation_id) WHERE conversation_id IS NOT NULL;
CREATE INDEX memories_by_expiry ON memories (expires_at) WHERE expires_at IS NOT NULL AND status = 'current';
CREATE INDEX memories_by_successor ON memories (replaced_by) WHERE replaced_by IS NOT NULL;

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    message_id INTEGER REFERENCES messages ON DELETE SET NULL,
    quote TEXT NOT NULL,                -- a span of the message, word for word
    import_mark BLOB,                   -- the message's, in case its conversation is deleted before this is forgotten
    UNIQUE (memory_id, message_id, quote)
) STRICT;
CREATE INDEX sources_by_message ON sources (message_id);

CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    at REAL NOT NULL,
    action TEXT NOT NULL,
    text TEXT NOT NULL                  -- the memory's text after the action
) STRICT;
CREATE INDEX history_by_memory ON history (memory_id);

CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    older_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    newer_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    UNIQUE (older_id, newer_id)
) STRICT;
CREATE INDEX questions_by_newer ON questions (newer_id);

-- The memory tools used for a message, and the memories that each touched.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    tool TEXT NOT NULL,
    query TEXT NOT NULL
) STRICT;
CREATE INDEX actions_by_message ON actions (message_id);
CREATE TABLE action_memories (
    action_id INTEGER NOT NULL REFERENCES actions ON DELETE CASCADE,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    PRIMARY KEY (action_id, memory_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX action_memories_by_memory ON action_memories (memory_id);

-- The unit of search: a memory, or a span of a message. Passages and their three indexes are derived.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    space_id INTEGER NOT NULL,
    memory_id INTEGER REFERENCES memories ON DELETE CASCADE,
    message_id INTEGER REFERENCES messages ON DELETE CASCADE,
    start INTEGER NOT NULL,
    length INTEGER NOT NULL,
    embedded INTEGER NOT NULL DEFAULT 0,
    CHECK ((memory_id IS NULL) != (message_id IS NULL))
) STRICT;
CREATE INDEX passages_by_memory ON passages (memory_id) WHERE memory_id IS NOT NULL;
CREATE INDEX passages_by_message ON passages (message_id) WHERE message_id IS NOT NULL;
CREATE INDEX passages_to_embed ON passages (message_id) WHERE embedded = 0;

CREATE VIRTUAL TABLE passage_words USING fts5 (words, tokenize = 'porter unicode61 remove_diacritics 2');
INSERT INTO passage_words (passage_words, rank) VALUES ('secure-delete', 1);
CREATE VIRTUAL TABLE memory_vectors USING vec0 (
    embedding float[{VECTOR_SIZE}] distance_metric=cosine, space_id integer, chunk_size=128
);
CREATE VIRTUAL TABLE message_vectors USING vec0 (
    embedding float[{VECTOR_SIZE}] distance_metric=cosine, space_id integer, chunk_size=256
);

-- However a passage goes, its index entries go with it.
CREATE TRIGGER unindex AFTER DELETE ON passages BEGIN
    DELETE FROM passage_words WHERE rowid = old.id;
    DELETE FROM memory_vectors WHERE rowid = old.id;
    DELETE FROM message_vectors WHERE rowid = old.id;
END;

-- What each reply had in front of it.
CREATE TABLE given (
    reply_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    memory_id INTEGER REFERENCES memories ON DELETE CASCADE,
    message_id INTEGER REFERENCES messages ON DELETE CASCADE,
    excerpt TEXT,                       -- the words given, if they came from a message
    in_profile INTEGER NOT NULL,
    score REAL NOT NULL,
    CHECK ((memory_id IS NULL) != (message_id IS NULL))
) STRICT;
CREATE INDEX given_by_reply ON given (reply_id);
CREATE INDEX given_by_memory ON given (memory_id) WHERE memory_id IS NOT NULL;
CREATE INDEX given_by_message ON given (message_id) WHERE message_id IS NOT NULL;

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    priority INTEGER NOT NULL,          -- lowest first
    due REAL NOT NULL,                  -- idle work leaves it until then
    attempts INTEGER NOT NULL DEFAULT 0,
    owner TEXT,
    failure TEXT,
    UNIQUE (message_id, kind)
) STRICT;
CREATE INDEX jobs_in_order ON jobs (priority, id);
CREATE INDEX jobs_in_hand ON jobs (owner) WHERE owner IS NOT NULL;
"""
