"""Make backups when due, clean what was erased out of them, and restore one. `store/backup/` handles the files."""
