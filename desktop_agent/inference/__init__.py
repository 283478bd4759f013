"""Run models in worker processes."""
