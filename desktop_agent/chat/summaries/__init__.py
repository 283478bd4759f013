"""Summaries of long conversations, documents and pastes."""
