"""Errands: what is asked about reminders, lists, sums and the time. Code acts on each, and writes the reply."""
