"""Backup files: what each says about itself, where they are, and how one is written."""
