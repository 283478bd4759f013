"""What was learned, changed and erased, and the writes that take it back or repeat it."""
