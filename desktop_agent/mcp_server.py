"""The memory tools, served to other programs over stdio."""
