"""Find the memories that a claim may repeat or outdate, and have the comparing model judge each pair."""

from dataclasses import replace

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.parts import Bearing
from desktop_agent.language import secrets
from desktop_agent.language.reading import read
from desktop_agent.language.words import content_words
from desktop_agent.memory.indexing import BATCH, embed
from desktop_agent.memory.learning.claims import Claim, claims_in
from desktop_agent.memory.learning.reconcile import Comparison
from desktop_agent.records import Memory, Message
from desktop_agent.store import Store

_BY_MEANING, _BY_WORDS, _BY_TOPIC, _LATEST = 5, 3, 3, 3
_POOL = 30
_POSSIBLE = 0.3


def compare(store: Store, encoders: Encoders, claim: Claim, message: Message) -> list[Comparison]:
    """With current memories, and with each wording of those that the user has edited or retired since the message."""
    near = _near(store, encoders, claim, message)
    known = [old for old in near if old.status == "current"]
    for old in near:
        if store.memories.settled_after(old.id, message.id):
            known += [replace(old, text=text) for text in store.memories.wordings(old.id)]
    known = list(dict.fromkeys(known))
    if claim.cue or claim.attribute == "solution":
        # Lessons pile up: a second fix for a problem does not undo the first.
        return [Comparison(old, 0.0, Bearing()) for old in known]
    known = [old for old in known if not old.cue]
    later = [old for old in known if said_later(store, old, message)]
    wordings = [(old, text) for old in later for text in dict.fromkeys([old.text, _as_said(store, old)])]
    judged = encoders.compare(
        [(old.text, claim.statement) for old in known] + [(claim.text, text) for _, text in wordings]
    )
    in_order = sorted(zip(wordings, judged[len(known) :], strict=True), key=lambda pair: pair[1].outdates)
    backwards = {old: how for (old, _), how in in_order}

    def change(old: Memory, forwards: Bearing) -> Bearing:
        how = backwards.get(old, forwards)
        if how.outdates < _POSSIBLE:
            return how
        latest = claims_behind(store, encoders, old) if old in backwards else [claim]
        # The comparing model takes a new baby's name for a correction of the first child's, so the user is asked.
        return Bearing(unsettles=how.outdates + how.unsettles) if any(one.of_a_newcomer for one in latest) else how

    return [
        Comparison(old, how.repeats, change(old, how), old in backwards)
        for old, how in zip(known, judged, strict=False)
    ]


def claims_behind(store: Store, encoders: Encoders, memory: Memory) -> list[Claim]:
    """What a learned memory was before it was worded, found by reading its message again."""
    readings = (read(encoders, one, store.messages.before(one, 2)) for one in _first_message(store, memory))
    return [one for reading in readings for one in claims_in(reading, reading.facts) if one.quote == memory.quote]


def _as_said(store: Store, memory: Memory) -> str:
    """ "I have an iPhone" ends nothing, but the "traded it in" that led up to it does."""
    for message in _first_message(store, memory):
        text = secrets.mask(message.text)
        lead_in = text[: (start := text.find(quote := memory.sources[0].quote))].rpartition("\n")[2]
        # What led up to it must be the user's own, and not quoted or pasted.
        if start >= 0 and not message.withheld and set(lead_in).isdisjoint('"“”>`'):
            return Claim(memory.text, quote, lead_in=lead_in.strip()).statement
    return memory.text


def _first_message(store: Store, memory: Memory) -> list[Message]:
    """The one that it was learned from, if it was, and that is still there."""
    return store.messages.several(one.message for one in memory.sources[:1] if one.message and not memory.by_user)


def _near(store: Store, encoders: Encoders, claim: Claim, message: Message) -> list[Memory]:
    memories, space_id = store.memories, message.space_id
    embed(store, encoders, store.index.unembedded("memory", BATCH))
    (vector,) = encoders.embed([claim.text], store.index.embedder())

    def best(ids: list[int], most: int) -> list[Memory]:
        found = {one.id: one for one in memories.several(ids) if one.kind not in ("episode", "note", "document")}
        live = [found[one] for one in ids if one in found and found[one].status != "suggested"]
        return [one for one in live if one.status == "current" or memories.settled_after(one.id, message.id)][:most]

    return [
        *best(store.index.memories_nearest(space_id, vector, _POOL), _BY_MEANING),
        *best(store.index.memories_like(space_id, content_words(claim.text), _POOL), _BY_WORDS),
        *best([one.id for one in memories.in_slot(space_id, claim.subject, claim.attribute, _POOL)], _BY_TOPIC),
        # A correction need share nothing with what it corrects, except that one follows the other.
        *best([one.id for one in reversed(memories.in_space(space_id, ["current"], 2 * _LATEST))], _LATEST),
    ]


def said_later(store: Store, old: Memory, message: Message) -> bool:
    """An import can arrive years late, so its time decides. Among live messages order does: clocks can be wrong."""
    sources = store.messages.several(source.message for source in old.sources if source.message)
    if message.undated:
        # With no time, it follows only other undated messages that came in before it.
        return not any(one.undated and one.id < message.id for one in sources)
    if message.imported or any(source.imported for source in sources):
        return old.said_at > message.said_at
    return max((source.id for source in sources), default=old.id) > message.id
