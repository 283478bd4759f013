"""Find what bears on a message: gather candidates, rank them, and keep those that are relevant."""
