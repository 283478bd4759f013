"""The dialogs for importing and exporting, and the list of past imports."""
