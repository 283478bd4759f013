"""What keeps one memory from another: spaces and people."""
