"""The data folder that a window belongs to, and keeping to one window for each."""
