"""The menus that switch between spaces and between people."""
