"""The memory panel: what a reply was given, what was learned, and ways to change it."""
