"""The keyword and vector indexes over memories, documents and messages.

Keywords are indexed in the transaction that writes the text. Vectors follow later; a passage without one is the
record that the work is still to do. New text always gets new passages, so a late vector cannot land on it.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from desktop_agent import unspaced
from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.connection import Database
from desktop_agent.store.search import keywords, terms

Shelf = Literal["memory", "document", "message"]
"""Each has a table of vectors, and is searched apart."""
SHELVES: tuple[Shelf, ...] = ("memory", "document", "message")

_VECTOR_TABLES = ("message_bits", *(f"{shelf}_vectors" for shelf in SHELVES))

WITH_TEXT = "passages p LEFT JOIN memories m ON m.id = p.memory_id LEFT JOIN messages g ON g.id = p.message_id"
_WITH_SPACE = "messages g CROSS JOIN conversations c ON c.id = conversation_id"
TEXT = "substr(coalesce(m.text, g.text), p.start + 1, p.length)"
IN_DOCUMENTS = f"p.memory_id IN (SELECT id FROM memories WHERE document_id {IN_LIST})"
_TO_EMBED = f"SELECT p.id, coalesce(g.name || ': ', '') || {TEXT} FROM {WITH_TEXT} WHERE p.embedded = 0"


class Index:
    def __init__(self, db: Database) -> None:
        self._db = db

    def put_memory(self, memory_id: int, space_id: int, text: str, cue: str) -> None:
        """The cue is also a passage of its own: a similar problem resembles it more than it does the whole lesson."""
        cued = [(text.index(cue), len(cue))] if cue and cue != text and cue in text else []
        place = "iif(document_id IS NULL, 'memory', 'document'), NULL FROM memories"
        self._put("memory_id", place, memory_id, space_id, text, "", [*terms.spans(text), *cued])

    def put_message(self, message_id: int, space_id: int, text: str, speaker: str | None) -> None:
        place = "'message', said_at FROM messages"
        self._put("message_id", place, message_id, space_id, text, speaker or "", terms.spans(text))

    def _put(
        self, column: str, place: str, item: int, space_id: int, text: str, label: str, spans: Iterable[tuple[int, int]]
    ) -> None:
        with self._db.transaction():
            self._db.rows(f"DELETE FROM passages WHERE {column} = ?", item)
            for start, length in spans:
                passage = self._db.value(
                    f"INSERT INTO passages (space_id, start, length, {column}, shelf, message_time)"
                    f" SELECT ?, ?, ?, id, {place} WHERE id = ? RETURNING id",
                    *(space_id, start, length, item),
                )
                words = unspaced.indexable(f"{label} {text[start : start + length]}")
                self._db.rows("INSERT INTO passage_words (rowid, words) VALUES (?, ?)", passage, words)

    def put_everything(self) -> None:
        """Index every memory and message by its words. Vectors follow as queued work."""
        with self._db.transaction():
            for row in self._in_pages("SELECT id, space_id, text, cue FROM memories g WHERE"):
                self.put_memory(*row)
            for row in self._in_pages(f"SELECT g.id, space_id, text, name FROM {_WITH_SPACE} WHERE writer IS NULL AND"):
                self.put_message(*row)
            self._db.rows("DELETE FROM meta WHERE key = 'unindexed'")

    def complete(self) -> None:
        """A backup leaves the indexes out, so they are made when it becomes the memory file."""
        if self._db.value("SELECT 1 FROM meta WHERE key = 'unindexed'"):
            self.put_everything()

    def _in_pages(self, select: str) -> Iterator[Any]:
        last = 0
        while rows := self._db.rows(f"{select} g.id > ? ORDER BY g.id LIMIT 500", last):
            yield from rows
            last = rows[-1][0]

    def clear(self) -> None:
        """Empty every index, also of entries that have lost their passage."""
        with self._db.transaction():
            for table in ("passage_words", *_VECTOR_TABLES, "passages"):
                self._db.rows(f"DELETE FROM {table}")

    def embedder(self) -> str:
        """The one that made every vector in the file."""
        return str(self._db.value("SELECT value FROM meta WHERE key = 'embedder'"))

    def use_embedder(self, embedder: str) -> None:
        """Throw away the vectors of any other, so that they are made again."""
        if self.embedder() == embedder:
            return
        with self._db.transaction():
            self._db.rows("UPDATE meta SET value = ? WHERE key = 'embedder'", embedder)
            self._db.rows("UPDATE passages SET embedded = 0")
            for table in _VECTOR_TABLES:
                self._db.rows(f"DELETE FROM {table}")

    def unembedded(self, shelf: Shelf, limit: int, *, imported: bool = True) -> list[tuple[int, str]]:
        """Passages that lack a vector, newest first."""
        return self._db.rows(
            f"{_TO_EMBED} AND shelf = ? AND (? OR g.import_id IS NULL) ORDER BY message_time DESC, p.id DESC LIMIT ?",
            *(shelf, imported, limit),
        )

    def unembedded_in(self, conversation: int, limit: int, besides: Iterable[int] = ()) -> list[tuple[int, str]]:
        return self._db.rows(
            f"{_TO_EMBED} AND p.message_id IN (SELECT id FROM messages WHERE conversation_id = ? AND id NOT {IN_LIST})"
            " LIMIT ?",
            *(conversation, listed(besides), limit),
        )

    def unembedded_of(self, documents: Iterable[int], limit: int) -> list[tuple[int, str]]:
        return self._db.rows(f"{_TO_EMBED} AND {IN_DOCUMENTS} LIMIT ?", listed(documents), limit)

    def count_unembedded(self) -> int:
        return int(self._db.value("SELECT count(*) FROM passages WHERE embedded = 0"))

    def put_vectors(self, vectors: Iterable[tuple[int, bytes]], embedder: str) -> None:
        """Passages that have gone or are done meanwhile are passed over, and all if the embedder has been changed."""
        with self._db.transaction():
            for passage, vector in vectors if embedder == self.embedder() else ():
                for space_id, shelf in self._db.rows(
                    "UPDATE passages SET embedded = 1 WHERE id = ? AND embedded = 0 RETURNING space_id, shelf", passage
                ):
                    self._db.rows(
                        f"INSERT INTO {shelf}_vectors (rowid, embedding, space_id) VALUES (?, ?, ?)",
                        *(passage, vector, space_id),
                    )
                    if shelf == "message":
                        self._db.rows(
                            "INSERT INTO message_bits (rowid, embedding, space_id)"
                            " VALUES (?, vec_quantize_binary(?), ?)",
                            *(passage, vector, space_id),
                        )

    def memories_like(self, space_id: int, words: Sequence[str], limit: int) -> list[int]:
        """The memories that share the most telling of these words. Documents are left out."""
        best = keywords.best_on_shelf(self._db, words, limit, space_id, "memory")
        return self._db.column(
            "SELECT memory_id FROM json_each(?) j CROSS JOIN passages p ON p.id = j.value ORDER BY j.key", listed(best)
        )

    def memories_nearest(self, space_id: int, vector: bytes, limit: int) -> list[int]:
        """Nearest first. Documents are left out."""
        return self._db.column(
            "WITH near AS MATERIALIZED"
            " (SELECT rowid, distance FROM memory_vectors WHERE embedding MATCH ? AND k = ? AND space_id = ?)"
            " SELECT p.memory_id FROM near JOIN passages p ON p.id = near.rowid ORDER BY distance",
            *(vector, limit, space_id),
        )

    def memories_near(self, space_id: int, memory: int, limit: int, least_similarity: float) -> list[int]:
        """The other memories whose vectors are nearest to this one's. Suggestions are left out."""
        vector = self._db.value(
            "SELECT embedding FROM memory_vectors WHERE rowid = (SELECT min(id) FROM passages WHERE memory_id = ?)",
            memory,
        )
        if not vector:
            return []
        return self._db.column(
            "WITH near AS MATERIALIZED"
            " (SELECT rowid, distance FROM memory_vectors WHERE embedding MATCH ? AND k = ? AND space_id = ?)"
            " SELECT m.id FROM near JOIN passages p ON p.id = near.rowid JOIN memories m ON m.id = p.memory_id"
            " WHERE m.id != ? AND m.status != 'suggested' AND 1 - distance >= ?",
            *(vector, limit, space_id, memory, least_similarity),
        )

    def withheld_after(self, message: int, words: Sequence[str], limit: int) -> list[int]:
        """The user's later messages in that one's space that are withheld and have any of the words. Best first."""
        if not (query := terms.query(words)):
            return []
        return self._db.column(
            "SELECT g.id FROM passage_words w CROSS JOIN passages p ON p.id = w.rowid"
            " CROSS JOIN messages g ON g.id = p.message_id JOIN messages own ON own.id = ?"
            " JOIN conversations c ON c.id = own.conversation_id WHERE passage_words MATCH ?"
            " AND p.space_id = c.space_id AND g.role = 'user' AND g.withheld = 'all'"
            " AND (g.said_at, g.id) > (own.said_at, own.id) ORDER BY w.rank LIMIT ?",
            *(message, query, limit),
        )

    def messages_with(self, space_id: int, words: Sequence[str]) -> list[int]:
        """Every message that has all of the words in one passage."""
        if not (query := terms.query(words, "AND")):
            return []
        return self._db.column(
            "SELECT DISTINCT p.message_id FROM passage_words w CROSS JOIN passages p ON p.id = w.rowid"
            " WHERE passage_words MATCH ? AND p.space_id = ? AND p.message_id IS NOT NULL",
            *(query, space_id),
        )
