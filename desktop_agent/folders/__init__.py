"""Data folders: whose each one is, whether its place is safe, and moving it."""
