"""The keyword and vector indexes over memories and messages.

Keywords are indexed in the transaction that writes the text. Vectors follow later; a passage without one is the
record that the work is still to do. New text always gets new passages, so a late vector cannot land on it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from desktop_agent.records import Hit
from desktop_agent.store import terms
from desktop_agent.store.columns import HIT, IN_LIST, listed, to_hit
from desktop_agent.store.connection import Database

MOST_NEIGHBOURS = 4096
"""sqlite-vec's limit for one query."""

_WITH_TEXT = "passages p LEFT JOIN memories m ON m.id = p.memory_id LEFT JOIN messages g ON g.id = p.message_id"
_TEXT = "substr(coalesce(m.text, g.text), p.start + 1, p.length)"


@dataclass(frozen=True)
class Passage:
    hit: Hit
    """Not yet scored."""
    past: bool
    similarity: float | None
    """To the query; None until it has a vector."""


class Index:
    def __init__(self, db: Database) -> None:
        self._db = db

    def put_memory(self, memory_id: int, space_id: int, text: str, cue: str) -> None:
        """The cue is also a passage of its own: a similar problem resembles it more than it does the whole lesson."""
        cued = [(text.index(cue), len(cue))] if cue and cue != text and cue in text else []
        self._put("memory_id", memory_id, space_id, text, "", [*terms.spans(text), *cued])

    def put_message(self, message_id: int, space_id: int, text: str, speaker: str | None) -> None:
        self._put("message_id", message_id, space_id, text, speaker or "", terms.spans(text))

    def _put(
        self, column: str, item: int, space_id: int, text: str, label: str, spans: Iterable[tuple[int, int]]
    ) -> None:
        with self._db.transaction():
            self._db.rows(f"DELETE FROM passages WHERE {column} = ?", item)
            for start, length in spans:
                passage = self._db.value(
                    f"INSERT INTO passages (space_id, {column}, start, length, shelf)"
                    " VALUES (?, ?, ?, ?, ?) RETURNING id",
                    *(space_id, item, start, length, "memory" if column == "memory_id" else "message"),
                )
                words = terms.indexable(f"{label} {text[start : start + length]}")
                self._db.rows("INSERT INTO passage_words (rowid, words) VALUES (?, ?)", passage, words)

    def unembedded(self, limit: int, *, memories: bool, imported: bool) -> list[tuple[int, str]]:
        """Passages of memories, or else of messages, that lack a vector: newest first."""
        return self._db.rows(
            f"SELECT p.id, coalesce(g.name || ': ', '') || {_TEXT} FROM {_WITH_TEXT}"
            f" WHERE p.embedded = 0 AND p.message_id IS {'' if memories else 'NOT'} NULL"
            " AND (? OR g.import_id IS NULL) ORDER BY p.message_id DESC LIMIT ?",
            *(imported, limit),
        )

    def count_unembedded(self) -> int:
        return int(self._db.value("SELECT count(*) FROM passages WHERE embedded = 0"))

    def put_vectors(self, vectors: Iterable[tuple[int, bytes]]) -> None:
        """Passages that have gone, or that another process has done meanwhile, are passed over."""
        with self._db.transaction():
            for passage, vector in vectors:
                for space_id, memory_id in self._db.rows(
                    "UPDATE passages SET embedded = 1 WHERE id = ? AND embedded = 0 RETURNING space_id, memory_id",
                    passage,
                ):
                    self._db.rows(
                        f"INSERT INTO {_vectors(memory_id is not None)} (rowid, embedding, space_id) VALUES (?, ?, ?)",
                        *(passage, vector, space_id),
                    )

    def has_passages(self, space_id: int, besides: Iterable[int] = ()) -> bool:
        """Whether there is anything to search, besides these messages."""
        return bool(
            self._db.value(
                f"SELECT 1 FROM passages WHERE space_id = ? AND coalesce(message_id, 0) NOT {IN_LIST} LIMIT 1",
                *(space_id, listed(besides)),
            )
        )

    def by_keyword(self, space_id: int, words: Sequence[str], limit: int, *, memories: bool) -> dict[int, float]:
        """The best passages that have any of the words, with their BM25 scores."""
        if not (query := terms.query(words)):
            return {}
        return dict(
            self._db.rows(
                "SELECT p.id, -w.rank FROM passage_words w CROSS JOIN passages p ON p.id = w.rowid"
                " WHERE passage_words MATCH ? AND p.space_id = ? AND (p.message_id IS NULL) = ?"
                " ORDER BY w.rank LIMIT ?",
                *(query, space_id, memories, limit),
            )
        )

    def memories_like(self, space_id: int, words: Sequence[str], limit: int) -> list[int]:
        """The memories that share the most telling of these words."""
        passages = self.by_keyword(space_id, words, limit, memories=True)
        return self._db.column(f"SELECT memory_id FROM passages WHERE id {IN_LIST}", listed(passages))

    def memories_near(self, space_id: int, memory: int, limit: int, least_similarity: float) -> list[int]:
        """The other memories whose vectors are nearest to this one's."""
        vector = self._db.value(
            "SELECT embedding FROM memory_vectors WHERE rowid = (SELECT min(id) FROM passages WHERE memory_id = ?)",
            memory,
        )
        if not vector:
            return []
        near = self.passages(self.by_vector(space_id, vector, limit, memories=True), vector, memories=True).values()
        return [one.hit.id for one in near if one.hit.id != memory and (one.similarity or 0) >= least_similarity]

    def messages_with(self, space_id: int, words: Sequence[str]) -> list[int]:
        """Every message that has all of the words in one passage."""
        if not (query := terms.query(words, "AND")):
            return []
        return self._db.column(
            "SELECT DISTINCT p.message_id FROM passage_words w CROSS JOIN passages p ON p.id = w.rowid"
            " WHERE passage_words MATCH ? AND p.space_id = ? AND p.message_id IS NOT NULL",
            *(query, space_id),
        )

    def by_vector(self, space_id: int, vector: bytes, limit: int, *, memories: bool) -> list[int]:
        """The nearest passages, nearest first."""
        return self._db.column(
            f"SELECT rowid FROM {_vectors(memories)} WHERE embedding MATCH ? AND k = ? AND space_id = ?"
            " ORDER BY distance",
            *(vector, min(limit, MOST_NEIGHBOURS), space_id),
        )

    def passages(self, ids: Iterable[int], vector: bytes, *, memories: bool) -> dict[int, Passage]:
        """Those passages as they read now. A suggestion is not yet a memory, so it is left out."""
        rows = self._db.rows(
            f"SELECT p.id, m.status IS 'past',"
            f" (SELECT 1 - vec_distance_cosine(embedding, ?) FROM {_vectors(memories)} WHERE rowid = p.id),"
            f" iif(m.cue != '', m.text, {_TEXT}), 0.0, {HIT} FROM {_WITH_TEXT}"
            f" WHERE p.id {IN_LIST} AND m.status IS NOT 'suggested'",
            *(vector, listed(ids)),
        )
        return {passage: Passage(to_hit(*hit), bool(past), similarity) for passage, past, similarity, *hit in rows}


def _vectors(memories: bool) -> str:
    return "memory_vectors" if memories else "message_vectors"
