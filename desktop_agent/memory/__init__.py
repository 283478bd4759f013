"""What is learned, recalled and forgotten."""
