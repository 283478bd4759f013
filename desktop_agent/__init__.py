"""An offline desktop assistant that remembers."""
