"""Conversations: sending a message in `messaging`, answering it in `turn`, and reading it later in `history`."""
