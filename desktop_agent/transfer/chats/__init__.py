"""Import chats, and the memories that another assistant kept."""
