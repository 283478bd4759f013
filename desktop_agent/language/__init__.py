"""What can be read from a message's words alone, with no store and no downloaded model."""
