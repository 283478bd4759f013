"""Answer a question about the user's life or documents from the record, or say that it holds no answer."""
