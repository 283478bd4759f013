"""The cards, lists and dialogs of memories that the memory window and the panel beside the chat share."""
