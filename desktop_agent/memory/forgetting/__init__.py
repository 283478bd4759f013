"""Erase a memory and every trace of it from one store. `backups.cleaning` repeats the erasure in the backups."""
