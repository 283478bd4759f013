"""Format 2: browsing."""

STEP = """
"""
