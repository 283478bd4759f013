"""The SQL that only imports and the full export need."""
