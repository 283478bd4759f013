"""Ringing reminders, and being there to ring them."""
