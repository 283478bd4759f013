"""The memory window and its pages."""
