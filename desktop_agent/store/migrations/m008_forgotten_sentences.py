"""What keeps a forgotten sentence out of its document when the file is read again."""

STEP = """
CREATE TABLE forgotten_sentences (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    digest BLOB NOT NULL,
    PRIMARY KEY (document_id, digest)
) STRICT, WITHOUT ROWID;
"""
