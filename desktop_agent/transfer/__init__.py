"""Files that come in from elsewhere, and files that go out."""
