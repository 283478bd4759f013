"""Apply and remember how the user likes the windows: theme, size of text, and layout."""
