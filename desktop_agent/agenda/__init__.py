"""Reminders, lists and the agenda of a span of days."""
