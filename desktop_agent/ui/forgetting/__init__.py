"""Asking before anything is erased for good."""
