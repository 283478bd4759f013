"""A reader for each format but PDF and pictures, and what they share."""
