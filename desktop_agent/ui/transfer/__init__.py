"""Dialogs for bringing things in, and taking them out."""
