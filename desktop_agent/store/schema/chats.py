"""Format 2: what the chat window keeps."""

STEP = """
-- Typed but not sent. With no conversation, it is the start of a new one.
CREATE TABLE drafts (
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    conversation_id INTEGER REFERENCES conversations ON DELETE CASCADE,
    text TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX drafts_by_place ON drafts (space_id, coalesce(conversation_id, 0));
CREATE INDEX drafts_by_conversation ON drafts (conversation_id);

-- The spans of a message whose memory the user took back, so that they are not learned from again.
CREATE TABLE undone (
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    start INTEGER NOT NULL,
    length INTEGER NOT NULL,
    PRIMARY KEY (message_id, start, length)
) STRICT, WITHOUT ROWID;
"""
