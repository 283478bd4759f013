"""Format 2: words whose memory the user took back."""

STEP = """
-- The spans of a message whose memory the user took back, so that they are not learned from again.
CREATE TABLE undone (
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    start INTEGER NOT NULL,
    length INTEGER NOT NULL,
    PRIMARY KEY (message_id, start, length)
) STRICT, WITHOUT ROWID;
"""
