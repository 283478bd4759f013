"""A space's latest conversations, for the window to show while the store is still being opened. Nothing is written."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from desktop_agent.errors import DesktopAgentError
from desktop_agent.first_records import Conversation
from desktop_agent.store import files, migrations

MOST_CONVERSATIONS = 60
"""More than a screen can list."""
_LATEST = (
    "SELECT name, c.id, space_id, title, updated_at FROM conversations c JOIN spaces s ON s.id = space_id"
    " WHERE space_id = (SELECT id FROM spaces WHERE {} = ?) ORDER BY updated_at DESC, c.id DESC LIMIT ?"
)


class Glimpse(NamedTuple):
    space: str
    conversations: list[Conversation]


def glimpse(path: Path, space: int | str) -> Glimpse | None:
    """By the space's id or exact name. None if it has no conversations, or for any trouble: opening reports that."""
    with suppress(DesktopAgentError, apsw.Error, OSError, ValueError, OverflowError), files.connected(path) as sql:
        if (sql.pragma("application_id"), files.version(sql)) != (
            migrations.APPLICATION_ID,
            len(migrations.MIGRATIONS),
        ):
            return None
        query = _LATEST.format("name" if isinstance(space, str) else "id")
        if rows := sql.execute(query, (space, MOST_CONVERSATIONS)).fetchall():
            return Glimpse(str(rows[0][0]), [_conversation(row) for row in rows])
    return None


def _conversation(row: Any) -> Conversation:
    _, conversation, space_id, title, at = row
    return Conversation(conversation, space_id, title, datetime.fromtimestamp(at, UTC))
