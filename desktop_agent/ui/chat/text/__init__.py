"""Draw the text of a message, plain or as Markdown."""
