"""Check a reply against the record and the user's limits before it is shown."""
