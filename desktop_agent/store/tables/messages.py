"""Messages, kept word for word, and what each reply was given.

A reply sorts straight after the message it answers, even if later messages were sent while it was being written.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from desktop_agent.errors import NotFoundError
from desktop_agent.records import Given, Hit, Message, MessageStatus, Role, Withheld
from desktop_agent.store import process_owners
from desktop_agent.store.bulk_deletion import deleting
from desktop_agent.store.columns import HIT, IN_LIST, listed, time_columns, to_hit, to_time
from desktop_agent.store.connection import Database
from desktop_agent.store.search.index import Index
from desktop_agent.store.tables.jobs import REFLECT, JobTable
from desktop_agent.store.tables.summaries import SummaryTable

_SELECT = (
    "SELECT g.id, conversation_id, space_id, role, text, said_at, utc_offset, status, reply_to, name, source_id,"
    " import_id IS NOT NULL, undated, helpful, withheld FROM messages g JOIN conversations c ON c.id = conversation_id"
)
_PLACE = "coalesce(reply_to, g.id)"
_REPLIES = "conversation_id = ?1 AND coalesce(reply_to, id) = ?2 AND id != ?2"


def _message(row: Any) -> Message:
    message, conversation, space, role, text, at, offset, status, reply_to, name, source, *flags = row
    imported, undated, helpful, withheld = flags
    return Message(
        *(message, conversation, space, role, text, to_time(at, offset), status, reply_to, name, source),
        imported=bool(imported),
        undated=bool(undated),
        helpful=None if helpful is None else bool(helpful),
        withheld=withheld,
    )


class MessageTable:
    def __init__(self, db: Database, index: Index) -> None:
        self._db = db
        self._index = index
        self._given_in_ram: dict[int, Given] = {}
        """A store in RAM has none of the memories that its replies were given, so no row can point at them."""

    def get(self, message: int) -> Message | None:
        return next(iter(self.several([message])), None)

    def several(self, ids: Iterable[int]) -> list[Message]:
        return self._select(f"WHERE g.id {IN_LIST} ORDER BY g.id", listed(ids))

    def in_conversation(self, conversation: int) -> list[Message]:
        return self._select(f"WHERE conversation_id = ? ORDER BY {_PLACE}, g.id", conversation)

    def before(self, message: Message, limit: int) -> list[Message]:
        """The latest messages that come before one of the user's, oldest first."""
        return self._select(
            f"WHERE conversation_id = ? AND {_PLACE} < ? ORDER BY {_PLACE} DESC, g.id DESC LIMIT ?",
            *(message.conversation, message.id, limit),
        )[::-1]

    def first_in(self, conversation: int) -> Message | None:
        return next(
            iter(self._select(f"WHERE conversation_id = ? ORDER BY {_PLACE}, g.id LIMIT 1", conversation)), None
        )

    def ids_from(self, message: Message) -> list[int]:
        """A message of the user's, and all that come after it."""
        return self._db.column(
            f"SELECT id FROM messages g WHERE conversation_id = ? AND {_PLACE} >= ?", message.conversation, message.id
        )

    def delete(self, messages: Iterable[int]) -> None:
        """Their passages, queued jobs and actions go with them."""
        ids = list(messages)
        with deleting(self._db, len(ids)):
            for message in self._db.column(f"DELETE FROM messages WHERE id {IN_LIST} RETURNING id", listed(ids)):
                self._given_in_ram.pop(message, None)

    def discard_accounts(self, turn: Message, stored_since: int) -> bool:
        """Delete the summary that covers a turn, and the episode written since that id. True if there was an episode.

        What the user wrote in the summary, and an episode that they edited, are their own, and stay.
        """
        summaries = SummaryTable(self._db)
        if (summary := summaries.get(turn.conversation)) and summary.through >= turn.id:
            summaries.reduce_to_own(turn.conversation)
        return bool(
            self._db.rows(
                "DELETE FROM memories WHERE conversation_id = ? AND id > ? AND NOT by_user RETURNING id",
                *(turn.conversation, stored_since),
            )
        )

    def add(self, conversation: int, role: Role, text: str, at: datetime, **more: str | int | None) -> Message:
        """`more` holds the columns of an imported message: name, source_id, import_id, undated and reply_to."""
        with self._db.transaction():
            message = self._insert(conversation, role, text, at, **more)
            self._index.put_message(message.id, message.space_id, text, message.name)
        return message

    def withhold(self, message: int, why: Withheld) -> None:
        """Off the record is for good, even if the words that asked for it are later erased."""
        self._db.write("UPDATE messages SET withheld = ? WHERE id = ? AND withheld IS NOT 'all'", why, message)

    def speakers(self, conversation: int) -> list[str]:
        """The names that an imported conversation gives to those on the user's side."""
        return self._db.column(
            "SELECT DISTINCT name FROM messages WHERE conversation_id = ? AND role = 'user' AND name IS NOT NULL",
            conversation,
        )

    def replies_to(self, message: Message) -> list[int]:
        return self._db.column(f"SELECT id FROM messages WHERE {_REPLIES}", message.conversation, message.id)

    def begin_reply(self, to: Message, text: str, at: datetime, given: Given) -> Message:
        """Store the first words of a reply, in place of any earlier reply to that message."""
        with self._db.transaction():
            if not self._db.value("SELECT 1 FROM messages WHERE id = ?", to.id):
                raise NotFoundError("That message has been edited or deleted.")
            earlier = self._db.column(f"DELETE FROM messages WHERE {_REPLIES} RETURNING id", to.conversation, to.id)
            if earlier and self.discard_accounts(to, min(earlier)):
                JobTable(self._db).add_for_conversation(REFLECT, to, at)
            reply = self._insert(
                to.conversation,
                "assistant",
                text,
                at,
                status="writing",
                writer=process_owners.this_process(),
                reply_to=to.id,
            )
            if not self._db.path:
                self._given_in_ram[reply.id] = given
            for in_profile, hits in ((True, given.profile), (False, given.recalled)):
                for hit in hits:
                    self._record_given(reply.id, hit, in_profile)
        return reply

    def resume_reply(self, reply: int) -> bool:
        """Take up a reply again, so that it can be extended. False if it is gone, or is being written already."""
        return bool(
            self._db.write(
                "UPDATE messages SET status = 'writing', writer = ?"
                " WHERE id = ? AND role = 'assistant' AND status != 'writing' RETURNING id",
                *(process_owners.this_process(), reply),
            )
        )

    def extend_reply(self, reply: int, text: str) -> bool:
        """Save a reply so far. False if it has been deleted or rewritten meanwhile."""
        return bool(
            self._db.write("UPDATE messages SET text = ? WHERE id = ? AND status = 'writing' RETURNING id", text, reply)
        )

    def finish_reply(self, reply: int, status: MessageStatus) -> None:
        with self._db.transaction():
            self._db.rows(
                "UPDATE messages SET status = ?, writer = NULL WHERE id = ? AND status = 'writing'", status, reply
            )
            self.reindex(reply)

    def rate(self, reply: int, helpful: bool | None) -> None:
        self._db.write("UPDATE messages SET helpful = ? WHERE id = ?", helpful, reply)

    def recover_replies(self) -> None:
        """Close the replies whose process died while writing them."""
        for reply, writer in self._db.rows("SELECT id, writer FROM messages WHERE writer IS NOT NULL"):
            if not process_owners.is_running(writer):
                self.finish_reply(reply, "interrupted")

    def replies_holding(self, conversation: int, text: str) -> list[Message]:
        return self._select("WHERE conversation_id = ? AND role = 'assistant' AND instr(text, ?)", conversation, text)

    def replies_citing(self, space_id: int) -> list[Message]:
        """Those that name their sources. This uses no search index, because a backup has none."""
        return self._select("WHERE role = 'assistant' AND instr(text, 'Source') AND space_id = ?", space_id)

    def being_written(self) -> list[Message]:
        return self._select("WHERE writer IS NOT NULL")

    def redact(self, message: int, text: str) -> None:
        """Replace a message with what is left of it once some words are forgotten."""
        with self._db.transaction():
            self._db.rows("UPDATE messages SET text = ? WHERE id = ?", text, message)
            self._db.rows("DELETE FROM given WHERE message_id = ?", message)
            self._db.rows("UPDATE import_marks SET message_id = NULL WHERE message_id = ?", message)
            self.finish_reply(message, "stopped")

    def reindex(self, message: int) -> None:
        if stored := self.get(message):
            self._index.put_message(stored.id, stored.space_id, stored.text, stored.name)

    def given_to(self, reply: int) -> Given:
        if reply in self._given_in_ram:
            return self._given_in_ram[reply]
        given = Given([], [])
        for in_profile, *hit in self._db.rows(
            f"SELECT in_profile, coalesce(m.text, excerpt), score, {HIT} FROM given"
            " LEFT JOIN memories m ON m.id = memory_id LEFT JOIN messages g ON g.id = message_id"
            " WHERE reply_id = ?1 AND (m.id IS NULL OR m.space_id = (SELECT c.space_id FROM messages r"
            " JOIN conversations c ON c.id = r.conversation_id WHERE r.id = ?1)) ORDER BY given.rowid",
            reply,
        ):
            (given.profile if in_profile else given.recalled).append(to_hit(*hit))
        return given

    def conversations_given(self, items: Iterable[int], *, profile: bool) -> list[int]:
        """The conversations in which a reply was given any of these: in the profile, or else by recall."""
        ids = listed(items)
        return self._db.column(
            "SELECT DISTINCT conversation_id FROM given JOIN messages g ON g.id = reply_id"
            f" WHERE (memory_id {IN_LIST} OR message_id {IN_LIST}) AND in_profile = ?",
            *(ids, ids, profile),
        )

    def _select(self, rest: str, *values: Any) -> list[Message]:
        return [_message(row) for row in self._db.rows(f"{_SELECT} {rest}", *values)]

    def _insert(self, conversation: int, role: Role, text: str, at: datetime, **more: Any) -> Message:
        message = self._db.next_id()
        said_at, utc_offset = time_columns(at)
        columns: dict[str, Any] = {"id": message, "conversation_id": conversation, "role": role, "text": text}
        columns |= {"status": "complete", "said_at": said_at, "utc_offset": utc_offset} | more
        self._db.rows(
            f"INSERT INTO messages ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})", *columns.values()
        )
        self._db.rows("UPDATE conversations SET updated_at = max(updated_at, ?) WHERE id = ?", said_at, conversation)
        return self.several([message])[0]

    def _record_given(self, reply: int, hit: Hit, in_profile: bool) -> None:
        """Whatever was forgotten since it was recalled is not recorded."""
        if hit.kind == "message":
            row = "NULL, id, ?4 FROM messages WHERE id = ?5"
        else:
            row = "id, NULL, NULL FROM memories WHERE id = ?5"
        self._db.rows(
            f"INSERT INTO given (reply_id, in_profile, score, memory_id, message_id, excerpt) SELECT ?1, ?2, ?3, {row}",
            *(reply, in_profile, hit.score, hit.text, hit.id),
        )
