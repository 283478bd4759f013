"""The screens that stand in for the chat: choosing a model, and a memory file that cannot be opened."""
