"""The window. Importing this package does not import Qt; its modules do."""
