"""Let the user look over their memories, change them, and undo a change."""
