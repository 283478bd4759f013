"""Format 2: documents' passages, rolling summaries, and a choice of embedder."""

from desktop_agent.store.schema.first import VECTOR_SIZE

STEP = f"""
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
