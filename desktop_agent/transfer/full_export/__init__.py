"""The full export: every space as one JSON file, and merging such a file back in."""

FORMAT = "desktop-agent-export"
VERSION = 1
SOURCE = "Desktop Agent"
