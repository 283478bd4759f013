"""Making backups, restoring one, and saying when something needs attention."""
