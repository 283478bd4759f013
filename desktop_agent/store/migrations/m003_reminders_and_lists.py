"""Reminders and lists."""

_IDENTIFY = """
CREATE TRIGGER identify_{table} AFTER INSERT ON {table}
WHEN NOT EXISTS (SELECT 1 FROM identities WHERE item_id = new.id) BEGIN
    INSERT INTO identities (uid, item_id, space_id) VALUES (lower(hex(randomblob(8))), new.id, {space});
END;
"""
"""A row that Undo puts back keeps the name that it had in exports."""

_TABLES = """
-- `starts`, `skipped`, `rung_through` and a rule's UNTIL are readings of a clock, such as 2026-03-01T09:00:00.
CREATE TABLE reminders (
    id INTEGER PRIMARY KEY,
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    text TEXT NOT NULL,
    made_at REAL NOT NULL,
    message_id INTEGER REFERENCES messages ON DELETE SET NULL,
    starts TEXT,                        -- the first or only time; NULL while none is known
    zone TEXT NOT NULL,                 -- whose clock that is: an IANA name, or '' for wherever the user is
    rule TEXT NOT NULL,                 -- how it repeats, as an iCalendar RRULE, or ''
    skipped TEXT NOT NULL,              -- the times of a series that are ticked off or left out, with spaces between
    rung_through TEXT,                  -- the latest of its times that is not to ring any more
    rang_at REAL,
    snoozed_until REAL,
    is_event INTEGER NOT NULL           -- from a calendar: it is over when its day is, without being ticked off
) STRICT;
CREATE INDEX reminders_by_space ON reminders (space_id);
CREATE INDEX reminders_by_message ON reminders (message_id) WHERE message_id IS NOT NULL;

CREATE TABLE lists (
    id INTEGER PRIMARY KEY,
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    name TEXT NOT NULL,
    made_at REAL NOT NULL
) STRICT;
CREATE INDEX lists_by_space ON lists (space_id);

CREATE TABLE list_items (
    id INTEGER PRIMARY KEY,
    list_id INTEGER NOT NULL REFERENCES lists ON DELETE CASCADE,
    text TEXT NOT NULL,
    made_at REAL NOT NULL,
    message_id INTEGER REFERENCES messages ON DELETE SET NULL,
    done INTEGER NOT NULL
) STRICT;
CREATE INDEX list_items_by_list ON list_items (list_id);
CREATE INDEX list_items_by_message ON list_items (message_id) WHERE message_id IS NOT NULL;

CREATE INDEX memories_by_day ON memories (space_id, event_date) WHERE event_date IS NOT NULL;
"""

STEP = (
    _TABLES
    + _IDENTIFY.format(table="reminders", space="new.space_id")
    + _IDENTIFY.format(table="lists", space="new.space_id")
    + _IDENTIFY.format(table="list_items", space="(SELECT space_id FROM lists WHERE id = new.list_id)")
)
