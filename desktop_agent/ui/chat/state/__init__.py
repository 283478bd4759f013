"""What the chat has to show. Nothing here draws."""
