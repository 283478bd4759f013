"""Listings for the memory window. A listing is only ids, so that a long one is cheap; rows are read as they show."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

from desktop_agent.records import MEMORY_KINDS, Memory
from desktop_agent.store.columns import IN_LIST, listed, to_day, to_time
from desktop_agent.store.connection import Database
from desktop_agent.store.search import terms
from desktop_agent.store.tables.memories import ENDING, SUCCESSOR, THEME, MemoryTable

Standing = Literal["current", "pinned", "past", "suggested", "any"]
Order = Literal["newest", "oldest", "alphabet", "kind", "used"]

OWN_KINDS = tuple(kind for kind in MEMORY_KINDS if kind != "document")
ABOUT_KINDS = ("fact", "preference", "decision")
MOST_REPLIES = 30
STANDINGS: dict[Standing, str] = {
    "current": "status = 'current'",
    "pinned": "status = 'current' AND pinned",
    "past": "status = 'past'",
    "suggested": "status = 'suggested'",
    "any": "1",
}
ORDERS: dict[Order, str] = {
    "newest": "said_at DESC, id DESC",
    "oldest": "said_at, id",
    "alphabet": "substr(text, 1, 60) COLLATE NOCASE, id",
    "kind": "kind, said_at DESC, id DESC",
    "used": "(SELECT count(*) FROM given WHERE memory_id = m.id) DESC, said_at DESC, id DESC",
}
_MOST_WORDS = 12
_MATCHING = (
    "SELECT p.memory_id FROM passage_words w CROSS JOIN passages p ON p.id = w.rowid"
    " WHERE passage_words MATCH ? AND p.memory_id IS NOT NULL"
)
_SINCE = (
    "min(m.said_at, coalesce((SELECT min(at) FROM history WHERE memory_id = m.id), m.said_at), coalesce((SELECT"
    " min(g.said_at) FROM sources JOIN messages g ON g.id = message_id WHERE memory_id = m.id), m.said_at))"
)
_HERE = "JOIN conversations c ON c.id = g.conversation_id AND c.space_id = ?2"


@dataclass(frozen=True)
class Filter:
    words: str = ""
    """Each must begin a word of the memory, or be in its document's name."""
    kinds: tuple[str, ...] = OWN_KINDS
    standing: Standing = "current"
    since: datetime | None = None
    before: datetime | None = None
    order: Order = "newest"


@dataclass(frozen=True)
class ListedMemory:
    """A memory, with what a list says beside it."""

    memory: Memory
    since: datetime
    """When it was first said. Saying it again, or editing it, changes only its `said_at`."""
    ending: str
    """How it became past: replaced, merged, retired or lapsed."""
    successor: Memory | None
    file: str | None
    page: int | None
    part: str | None


@dataclass(frozen=True)
class Mention:
    """A message that a memory came from, or a reply that it was given to."""

    text: str
    """The words it came from; for a reply, the start of the message that was answered."""
    said_at: datetime | None
    message: int | None
    """None if its conversation has been deleted, or is in another space."""
    conversation: int | None
    title: str | None


@dataclass(frozen=True)
class Happening:
    at: datetime
    action: str
    text: str
    """The memory's text afterwards."""


@dataclass(frozen=True)
class Detail:
    entry: ListedMemory
    sources: list[Mention]
    history: list[Happening]
    replaced: list[Memory]
    replies: list[Mention]
    """The latest ones."""
    reply_count: int


@dataclass(frozen=True)
class Sorted:
    """Some memories, by what can be done with them."""

    pinned: list[int]
    unpinned: list[int]
    past: list[int]
    suggested: list[int]
    passages: list[int]
    """Of documents. They are in none of the other lists."""
    movable: list[int]


@dataclass(frozen=True)
class Gist:
    """As little of a memory as it takes to judge its topic and its age."""

    id: int
    kind: str
    text: str
    attribute: str
    essential: int
    said_at: datetime
    event_date: date | None
    subject: str
    """Empty until it has been filed."""


class MemoryListings:
    def __init__(self, db: Database, memories: MemoryTable) -> None:
        self._db = db
        self._memories = memories

    def ids(self, space_id: int, wanted: Filter) -> list[int]:
        words = list(dict.fromkeys(re.findall(r"[^\W_][^\s!-/:-@\[-`{-~\u2000-\u206f\u3000-\u3003]*", wanted.words)))
        if wanted.words.strip() and not words:
            # The index has no punctuation or emoji.
            matches: list[tuple[str, list[Any]]] = [("instr(text, ?)", [wanted.words.strip()])]
        else:
            matches = [_beginning(word, "document" in wanted.kinds) for word in words[:_MOST_WORDS]]
        if "document" in wanted.kinds and wanted.standing in ("suggested", "any"):
            # These are the passages of a document that is still being added.
            matches.append(("NOT (kind = 'document' AND status = 'suggested')", []))
        matches += [
            (f"said_at {sign} ?", [moment.timestamp()])
            for sign, moment in ((">=", wanted.since), ("<", wanted.before))
            if moment
        ]
        return self._db.column(
            f"SELECT id FROM memories m WHERE space_id = ? AND +kind {IN_LIST} AND +{STANDINGS[wanted.standing]}"
            f"{''.join(f' AND {condition}' for condition, _ in matches)} ORDER BY {ORDERS[wanted.order]}",
            *(space_id, listed(wanted.kinds), *(value for _, values in matches for value in values)),
        )

    def entries(self, space_id: int, ids: Sequence[int]) -> list[ListedMemory]:
        """In the order asked for, without those that have gone."""
        rows = {
            row[0]: row[1:]
            for row in self._db.rows(
                f"SELECT m.id, n.id, {_SINCE}, iif(m.status = 'past', {ENDING}, ''), d.name, m.page, m.part"
                f" FROM memories m LEFT JOIN {SUCCESSOR} LEFT JOIN documents d ON d.id = m.document_id"
                f" WHERE m.id {IN_LIST} AND +m.space_id = ?",
                *(listed(ids), space_id),
            )
        }
        held = {one.id: one for one in self._memories.several([*rows, *(row[0] for row in rows.values() if row[0])])}
        return [
            ListedMemory(held[one], to_time(since), ending or "", held.get(successor), file, page, part)
            for one in ids
            if one in rows and one in held
            for successor, since, ending, file, page, part in [rows[one]]
        ]

    def detail(self, entry: ListedMemory) -> Detail:
        where = entry.memory.id, entry.memory.space_id
        sources = self._db.rows(
            "SELECT quote, iif(undated, NULL, said_at), iif(c.id, g.id, NULL), c.id, title FROM sources s"
            f" LEFT JOIN messages g ON g.id = message_id LEFT {_HERE} WHERE memory_id = ?1 ORDER BY s.id",
            *where,
        )
        given = f"FROM given JOIN messages g ON g.id = reply_id {_HERE} WHERE memory_id = ?1"
        replies = self._db.rows(
            "SELECT coalesce((SELECT substr(text, 1, 400) FROM messages WHERE id = g.reply_to), ''), said_at, g.id,"
            f" c.id, title {given} GROUP BY reply_id ORDER BY reply_id DESC LIMIT {MOST_REPLIES}",
            *where,
        )
        history = self._db.rows("SELECT at, action, text FROM history WHERE memory_id = ? ORDER BY id", where[0])
        replaced = self._db.column("SELECT id FROM memories WHERE replaced_by = ?1 AND +space_id = ?2", *where)
        return Detail(
            entry,
            _mentions(sources),
            [Happening(to_time(at), action, text) for at, action, text in history],
            self._memories.several(replaced),
            _mentions(replies),
            self._db.value(f"SELECT count(DISTINCT reply_id) {given}", *where),
        )

    def sorted_out(self, space_id: int, ids: Iterable[int]) -> Sorted:
        found = Sorted([], [], [], [], [], [])
        for memory, status, pinned, kind in self._db.rows(
            f"SELECT id, status, pinned, kind FROM memories WHERE id {IN_LIST} AND +space_id = ?",
            *(listed(ids), space_id),
        ):
            if kind == "document":
                found.passages.append(memory)
                continue
            current = found.pinned if pinned else found.unpinned
            {"current": current, "past": found.past, "suggested": found.suggested}[status].append(memory)
            if kind != "episode" and status != "suggested":
                found.movable.append(memory)
        return found

    def stamps(self, space_id: int) -> dict[int, str]:
        """The current facts, preferences and decisions, newest first, each with a stamp that changes with its gist."""
        return dict(
            self._db.rows(
                "SELECT id, concat(said_at, ' ', length(text), attribute, subject, filing) FROM memories"
                f" WHERE space_id = ? AND +status = 'current' AND +kind {IN_LIST}"
                f" ORDER BY {ORDERS['newest']}",
                *(space_id, listed(ABOUT_KINDS)),
            )
        )

    def gists(self, ids: Iterable[int]) -> list[Gist]:
        rows = self._db.rows(
            "SELECT id, kind, text, attribute, essential, said_at, utc_offset, event_date,"
            f" iif(filing = 'done', subject, '') FROM memories WHERE id {IN_LIST}",
            listed(ids),
        )
        return [
            Gist(memory, kind, text, attribute, rank, to_time(at, offset), to_day(day), subject)
            for memory, kind, text, attribute, rank, at, offset, day, subject in rows
        ]

    def spans(self, space_id: int, since: datetime | None) -> list[tuple[int, int | None, bool]]:
        """What was true at some time since then, latest change first: its id, its successor, and whether it is past."""
        return self._db.rows(
            f"SELECT m.id, n.id, m.status = 'past' FROM memories m LEFT JOIN {SUCCESSOR}"
            f" WHERE m.space_id = ? AND +m.kind {IN_LIST}"
            f" AND (+m.status = 'current' OR m.ended_at >= ? AND {ENDING} IS NOT 'merged'"
            # A suggestion that was turned down was never true.
            f" AND (m.attribute != '{THEME}' OR m.by_user))"
            " ORDER BY coalesce(m.ended_at, m.said_at) DESC, m.id DESC",
            *(space_id, listed(ABOUT_KINDS), since.timestamp() if since else float("-inf")),
        )

    def earliest(self, ids: Iterable[int]) -> datetime | None:
        at = self._db.value(f"SELECT min({_SINCE}) FROM memories m WHERE id {IN_LIST}", listed(ids))
        return None if at is None else to_time(at)


def _beginning(word: str, in_names: bool) -> tuple[str, list[Any]]:
    """The condition that a memory has a word that begins so."""
    found, values = _MATCHING, [f"{terms.query([word], 'AND')}*"]
    if word.isascii() and len(word) > 2:
        # The index holds stems, so "gardeni" does not begin what it has for "gardening". Two letters always do.
        found += f" UNION ALL {_MATCHING} AND ' ' || lower(w.words) GLOB ?"
        values += [f"{terms.query([word[:2]])}*", f"*[^a-z0-9]{word.lower()}*"]
    if in_names:
        found += (
            " UNION ALL SELECT id FROM memories"
            " WHERE document_id IN (SELECT id FROM documents WHERE instr(lower(name), lower(?)))"
        )
        values.append(word)
    return f"id IN ({found})", values


def _mentions(rows: list[Any]) -> list[Mention]:
    return [Mention(text, None if at is None else to_time(at), *where) for text, at, *where in rows]
