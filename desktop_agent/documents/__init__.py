"""Reading the user's documents, and adding them to a space."""
