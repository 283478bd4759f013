"""Import chats and memories from other programs, and export conversations, memories or everything."""
