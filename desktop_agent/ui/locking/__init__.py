"""Locking the memory, changing its passphrase, and unlocking it."""
