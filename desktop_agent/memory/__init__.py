"""What is learned, recalled, forgotten and edited. The modules at this level serve all four."""
