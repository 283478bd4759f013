"""The open conversation: its messages, and the box to write the next one in."""
