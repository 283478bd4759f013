"""Models: getting them, and running them in worker processes."""
