"""Conversations and memories as Markdown."""
