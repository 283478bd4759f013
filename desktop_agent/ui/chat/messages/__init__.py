"""One row of a conversation, and its parts."""
