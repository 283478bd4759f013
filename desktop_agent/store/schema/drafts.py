"""Format 2: messages that were typed but not sent."""

STEP = """
-- With no conversation, it is the start of a new one.
CREATE TABLE drafts (
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    conversation_id INTEGER REFERENCES conversations ON DELETE CASCADE,
    text TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX drafts_by_place ON drafts (space_id, coalesce(conversation_id, 0));
CREATE INDEX drafts_by_conversation ON drafts (conversation_id);
"""
