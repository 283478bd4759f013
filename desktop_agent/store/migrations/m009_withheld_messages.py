"""Which messages other conversations may not draw on."""

STEP = """
-- 'unreal' if it holds make-believe or another's words, and 'all' if it is off the record.
ALTER TABLE messages ADD COLUMN withheld TEXT;

-- Those that learning has yet to reach will be marked then. The others are read once more, newest first.
INSERT INTO jobs (kind, message_id, priority, due)
SELECT 'read', id, 2, -max(said_at, 0) FROM messages
WHERE role = 'user' AND id NOT IN (SELECT message_id FROM jobs WHERE kind = 'learn');
"""
