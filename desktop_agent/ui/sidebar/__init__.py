"""The list of conversations, and the state of background work beneath it."""
