"""Format 7: the sheet or slide of a passage, the cells of a table's passage, and which readers took a document in."""

STEP = """
ALTER TABLE documents ADD COLUMN reader INTEGER;  -- the readers' version, or NULL from before they had one
ALTER TABLE memories ADD COLUMN part TEXT;        -- such as 'sheet Bills' or 'slide 3'
ALTER TABLE memories ADD COLUMN cells TEXT;       -- the passage's text again, as JSON that says which column is which

-- Words that are forgotten from a passage must not live on in its cells.
CREATE TRIGGER forget_cells AFTER UPDATE OF text ON memories WHEN new.cells NOT NULL AND new.text != old.text BEGIN
    UPDATE memories SET cells = NULL WHERE id = new.id;
END;
"""
