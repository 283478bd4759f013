"""Format 2: imports."""

STEP = """
"""
