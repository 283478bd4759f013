"""Build the prompt that the chat model reads for a message, and keep it from one turn to the next."""
