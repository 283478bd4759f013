"""Learn from a message: propose claims, check their support, compare them with what is known, and store them."""
