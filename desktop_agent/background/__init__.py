"""The runner, whose thread writes replies and does the queued jobs whenever no reply is wanted."""
