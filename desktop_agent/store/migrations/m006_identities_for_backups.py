"""The memory as a whole, each space and each document get an identity, which every copy of them shares."""

ORIGINS = """
SELECT json_object(
    'last_id', (SELECT value FROM meta WHERE key = 'last_id'),
    'first_items', json((
        SELECT json_group_array(json_array(item_id, uid || iif(import_id IS NULL, '', ' imported')))
        FROM (SELECT * FROM identities WHERE item_id > 0 ORDER BY item_id LIMIT 200)
    ))
)"""
"""What the backups from before this step, which name no memory, are recognised by."""

_NEW_UID = "lower(hex(randomblob(16)))"

STEP = f"""
-- A backup that has been recognised is given these two before it is upgraded.
INSERT OR IGNORE INTO meta VALUES ('memory', {_NEW_UID}), ('origins', ({ORIGINS}));

-- The memory that an erasure was made in. It is repeated in copies of that one alone.
ALTER TABLE erasures ADD COLUMN memory TEXT NOT NULL DEFAULT '';
UPDATE erasures SET memory = (SELECT value FROM meta WHERE key = 'memory');

-- What is here already must get the same uid in each copy. Within one memory, no id has been given out twice.
ALTER TABLE spaces ADD COLUMN uid TEXT NOT NULL DEFAULT '';
UPDATE spaces SET uid = CAST(id AS TEXT);
CREATE TRIGGER identify_space AFTER INSERT ON spaces WHEN new.uid = '' BEGIN
    UPDATE spaces SET uid = {_NEW_UID} WHERE id = new.id;
END;

ALTER TABLE documents ADD COLUMN uid TEXT NOT NULL DEFAULT '';
UPDATE documents SET uid = 'document ' || id;
CREATE TRIGGER identify_document AFTER INSERT ON documents BEGIN
    UPDATE documents SET uid = {_NEW_UID} WHERE id = new.id;
END;
"""
