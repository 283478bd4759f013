"""What the model reads for a message."""
