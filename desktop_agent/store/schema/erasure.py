"""Format 2: erasure."""

STEP = """
"""
