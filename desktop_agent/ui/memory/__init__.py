"""The memory window, and the parts of it that the panel beside the chat shares."""
