"""Readings of the indexes, from which a search gathers its candidates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from desktop_agent.records import Hit
from desktop_agent.store.columns import HIT, IN_LIST, listed, to_hit
from desktop_agent.store.connection import Database
from desktop_agent.store.search import bits, keywords, terms
from desktop_agent.store.search.index import IN_DOCUMENTS, TEXT, WITH_TEXT, Shelf

MOST_NEAREST = 4096
"""sqlite-vec's limit for one query."""

_BESIDE = (
    "(SELECT id FROM messages WHERE conversation_id = g.conversation_id"
    " AND coalesce(reply_to, id) {side}= coalesce(g.reply_to, g.id)"
    " AND (coalesce(reply_to, id), id) {side} (coalesce(g.reply_to, g.id), g.id)"
    " ORDER BY coalesce(reply_to, id) {order}, id {order} LIMIT 1 OFFSET {skip})"
)
_ON_RECORD = (
    "NOT off_record AND NOT EXISTS (SELECT 1 FROM messages WHERE id IN (g.id, g.reply_to) AND withheld = 'all')"
)
_NEIGHBOURS = ", ".join(
    _BESIDE.format(side=side, order=order, skip=skip)
    for side, order in (("<", "DESC"), (">", "ASC"))
    for skip in (0, 1)
)
_UNREAD = "SELECT message_id FROM jobs WHERE kind = 'learn' AND priority = 2"
"""The imported messages that are waiting to be learned from. `tables/jobs.py` gives them that priority."""
_IN_CONVERSATION = "p.message_id IN (SELECT id FROM messages WHERE conversation_id = ?)"


@dataclass(frozen=True)
class Passage:
    id: int
    hit: Hit
    """Not yet scored."""
    similarity: float | None
    """To the query; None until it has a vector."""


@dataclass(frozen=True)
class Neighbours:
    """The messages around one in its conversation."""

    before: int | None
    two_before: int | None
    after: int | None
    two_after: int | None


class Lookup:
    def __init__(self, db: Database) -> None:
        self._db = db

    def has_passages(self, space_id: int, besides: Iterable[int] = ()) -> bool:
        """Whether there is anything to search, besides these messages."""
        return bool(
            self._db.value(
                f"SELECT 1 FROM passages WHERE space_id = ? AND coalesce(message_id, 0) NOT {IN_LIST} LIMIT 1",
                *(space_id, listed(besides)),
            )
        )

    def by_keyword(
        self, space_id: int, shelf: Shelf, words: Sequence[str], limit: int, conversation: int | None = None
    ) -> list[int]:
        """The best passages that have any of the words, by BM25."""
        if conversation is None:
            return keywords.best_on_shelf(self._db, words, limit, space_id, shelf)
        part = f"SELECT id FROM passages p WHERE {_IN_CONVERSATION} AND +space_id = ? AND +shelf = ?"
        return keywords.best_among(self._db, words, limit, part, conversation, space_id, shelf)

    def keyword_scores(self, word: str, passages: Iterable[int]) -> dict[int, float]:
        """The BM25 score of one word, in those of the passages that have it."""
        if not (query := terms.query([word])):
            return {}
        # The plus keeps FTS5 from running the query, and counting the word's uses, once for each passage.
        return dict(
            self._db.rows(
                f"SELECT rowid, -rank FROM passage_words WHERE passage_words MATCH ? AND +rowid {IN_LIST}",
                *(query, listed(passages)),
            )
        )

    def by_vector(self, space_id: int, shelf: Shelf, vector: bytes, limit: int) -> list[int]:
        """The nearest passages. Messages are many, so they are picked by their bits: `passages` then measures them."""
        limit = min(limit, MOST_NEAREST)
        if shelf == "message":
            return bits.nearest(self._db, space_id, vector, limit)
        return self._db.column(
            f"SELECT rowid FROM {shelf}_vectors WHERE embedding MATCH ? AND k = ? AND space_id = ? ORDER BY distance",
            *(vector, limit, space_id),
        )

    def nearest_in(self, conversation: int, vector: bytes, limit: int) -> list[int]:
        return self._db.column(
            f"SELECT id FROM passages p WHERE {_IN_CONVERSATION} AND embedded"
            " ORDER BY (SELECT vec_distance_cosine(embedding, ?) FROM message_vectors WHERE rowid = p.id) LIMIT ?",
            *(conversation, vector, limit),
        )

    def unread_imports(self, space_id: int, most: int) -> int:
        """How many imported messages are waiting to be learned from, counting no further than `most`."""
        return int(
            self._db.value(
                "SELECT count(*) FROM (SELECT 1 FROM messages m JOIN conversations c ON c.id = m.conversation_id"
                f" WHERE c.space_id = ? AND m.id IN ({_UNREAD}) LIMIT ?)",
                *(space_id, most),
            )
        )

    def unread_among(self, messages: Iterable[int]) -> list[int]:
        """Those that are imported and waiting to be learned from, or are the reply to one that is."""
        return self._db.column(
            f"SELECT id FROM messages m WHERE id {IN_LIST}"
            f" AND EXISTS ({_UNREAD} AND message_id = coalesce(reply_to, m.id))",
            listed(messages),
        )

    def nearest_read(self, space_id: int, vector: bytes, limit: int, of_latest: int) -> list[int]:
        """The nearest passages of the user's messages, passing over the imports that wait to be learned from."""
        return self._db.column(
            "SELECT id FROM (SELECT p.id FROM passages p JOIN messages m ON m.id = p.message_id"
            f" WHERE p.space_id = ? AND embedded AND role = 'user' AND NOT EXISTS ({_UNREAD} AND message_id = m.id)"
            " ORDER BY p.id DESC LIMIT ?) p"
            " ORDER BY (SELECT vec_distance_cosine(embedding, ?) FROM message_vectors WHERE rowid = p.id) LIMIT ?",
            *(space_id, of_latest, vector, limit),
        )

    def file_names(self, space_id: int) -> dict[int, str]:
        """Of each document."""
        return dict(self._db.rows("SELECT id, name FROM documents WHERE space_id = ? AND writer IS NULL", space_id))

    def best_in(self, document: int, words: Sequence[str], vector: bytes, limit: int) -> list[int]:
        """Its nearest passages, or its first until they have vectors, and the best that have any of the words."""
        found = self._db.column(
            f"SELECT id FROM passages p WHERE {IN_DOCUMENTS} ORDER BY"
            " (SELECT vec_distance_cosine(embedding, ?) FROM document_vectors WHERE rowid = p.id) NULLS LAST,"
            " id LIMIT ?",
            *(listed([document]), vector, limit),
        )
        if len(found) == limit:
            part = f"SELECT id FROM passages p WHERE {IN_DOCUMENTS}"
            found += keywords.best_among(self._db, words, limit, part, listed([document]))
        return found

    def said_between(self, space_id: int, start: float, stop: float, limit: int) -> list[int]:
        """The latest passages of messages in that time."""
        return self._db.column(
            "SELECT id FROM passages WHERE space_id = ? AND shelf = 'message' AND message_time BETWEEN ? AND ?"
            " ORDER BY message_time DESC LIMIT ?",
            *(space_id, start, stop, limit),
        )

    def of_messages(self, messages: Iterable[int], each: int) -> list[int]:
        """The first passages of each."""
        return self._db.column(
            "SELECT p.id FROM json_each(?) j JOIN passages p"
            " ON p.id IN (SELECT id FROM passages WHERE message_id = j.value ORDER BY id LIMIT ?)",
            *(listed(messages), each),
        )

    def neighbours(self, messages: Iterable[int]) -> dict[int, Neighbours]:
        rows = self._db.rows(f"SELECT g.id, {_NEIGHBOURS} FROM messages g WHERE g.id {IN_LIST}", listed(messages))
        return {message: Neighbours(*around) for message, *around in rows}

    def speakers(self, space_id: int) -> list[str]:
        """The names that imported messages bear."""
        # Each step jumps to the next name in the index, so the cost follows the names and not the messages.
        return self._db.column(
            "WITH RECURSIVE names (name) AS (SELECT min(name) FROM messages WHERE name IS NOT NULL UNION ALL"
            " SELECT (SELECT min(name) FROM messages WHERE name > names.name) FROM names WHERE name IS NOT NULL)"
            " SELECT name FROM names WHERE EXISTS (SELECT 1 FROM messages g CROSS JOIN conversations c"
            " ON c.id = g.conversation_id WHERE g.name = names.name AND c.space_id = ?)",
            space_id,
        )

    def openings(self, space_id: int, start: float, stop: float, limit: int) -> list[int]:
        """The user's first message in that time, in each of the conversations that were last active in it."""
        return self._db.column(
            "WITH said AS (SELECT message_id FROM passages WHERE space_id = ? AND shelf = 'message'"
            " AND message_time BETWEEN ? AND ? ORDER BY message_time DESC LIMIT 2000)"
            " SELECT min(g.id) FROM said JOIN messages g ON g.id = message_id"
            " JOIN conversations c ON c.id = conversation_id WHERE role = 'user' AND NOT off_record"
            " AND withheld IS NOT 'all'"
            " GROUP BY conversation_id ORDER BY max(said_at) DESC, conversation_id DESC LIMIT ?",
            *(space_id, start, stop, limit),
        )

    def passages(
        self, shelf: Shelf, ids: Iterable[int], vector: bytes, embedder: str, conversation: int | None = None
    ) -> list[Passage]:
        """Those passages as they read now, without suggestions, and what another conversation has off the record."""
        rows = self._db.rows(
            f"SELECT p.id, (SELECT 1 - vec_distance_cosine(embedding, ?) FROM {shelf}_vectors WHERE rowid = p.id"
            " AND (SELECT value FROM meta WHERE key = 'embedder') = ?),"
            f" iif(m.cue != '', m.text, {TEXT}), 0.0, {HIT} FROM {WITH_TEXT}"
            " LEFT JOIN conversations c ON c.id = g.conversation_id"
            f" WHERE p.id {IN_LIST} AND m.status IS NOT 'suggested' AND (c.id IS NULL OR c.id IS ? OR {_ON_RECORD})",
            *(vector, embedder, listed(ids), conversation),
        )
        return [Passage(passage, to_hit(*hit), similarity) for passage, similarity, *hit in rows]
