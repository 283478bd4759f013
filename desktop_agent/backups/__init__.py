"""Clean what was erased out of the backups, and restore one. `store.backup` makes the files."""
