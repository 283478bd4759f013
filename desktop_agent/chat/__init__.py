"""One turn of a conversation, from the user's message to the stored reply. It begins in `turn`."""
