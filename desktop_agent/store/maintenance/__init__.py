"""Work on a memory file as a whole: checking, rebuilding, restoring and moving it."""
