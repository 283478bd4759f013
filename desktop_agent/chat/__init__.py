"""One turn of a conversation, and the prompt it is given."""
