"""Store a claim: as a new source for what is known, as a new memory, or in place of an old one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from desktop_agent.language import dates
from desktop_agent.language.reading import Reading
from desktop_agent.language.words import content_words
from desktop_agent.memory import notes
from desktop_agent.memory.learning.claims import Claim
from desktop_agent.memory.learning.comparing import said_later
from desktop_agent.memory.learning.reconcile import Comparison, Confirm, reconcile
from desktop_agent.memory.profile import RANKS, Essential
from desktop_agent.records import Message
from desktop_agent.store import Store
from desktop_agent.store.tables.memories import NewMemory

KINDS = {
    "taste": "preference",
    "instruction": "preference",
    "decision": "decision",
    "solution": "lesson",
    "feedback": "lesson",
}


def withhold(store: Store, message: Message, reading: Reading) -> None:
    """Keep from other conversations what was not meant, or not meant to be remembered."""
    if reading.withheld:
        store.messages.withhold(message.id, reading.withheld)
    if reading.having("hushall"):
        store.conversations.take_off_record(message.conversation)


def keep(store: Store, claim: Claim, known: Sequence[Comparison], message: Message, now: datetime) -> int:
    """Returns the memory that now holds the claim, which may be past."""
    day = dates.event_date(claim.text, message.said_at)
    if not claim.cue:
        claim = replace(claim, text=dates.anchored(claim.text, message.said_at))
    rank = RANKS.get(claim.attribute, Essential.NO)
    with store.transaction():
        if message.name and len(store.messages.speakers(message.conversation)) > 1:
            # Several people speak here, so "I" may not be the user.
            claim = replace(claim, text=f"{message.name}: {claim.text}", subject=f"{message.name}: {claim.subject}")
            rank, known = Essential.NO, [one for one in known if one.old.subject.startswith(f"{message.name}: ")]
        if claim.attribute == "note":
            memory = _note(store, claim, message, now)
        else:
            kind = KINDS.get(claim.attribute, "fact")
            draft = NewMemory(
                kind, claim.text, message.said_at, claim.subject, claim.attribute, rank, day, cue=claim.cue
            )
            memory = _reconciled(store, claim, known, draft, message, now)
        for cited, quote in ((message.id, claim.quote), *claim.cites):
            store.memories.add_source(memory, cited, quote, message.said_at)
    return memory


def keep_once(store: Store, claim: Claim, known: Sequence[Comparison], message: Message, now: datetime) -> int:
    """For an order, which is met in the turn and again by learning. By then its memory may have been replaced."""
    kept = (memory for memory, quote in store.memories.quotes_of([message.id])[message.id] if quote == claim.quote)
    return next(kept, None) or keep(store, claim, known, message, now)


def _note(store: Store, claim: Claim, message: Message, now: datetime) -> int:
    """Its key is its first words, numbers aside, so "I parked on level 5" replaces "I parked on level 3"."""
    day = dates.event_date(claim.quote, message.said_at)
    expires_at = max(message.said_at + notes.LIFETIME, notes.end_of(day, message.said_at) if day else message.said_at)
    key = " ".join(content_words(re.sub(r"[A-Za-z]*\d+[A-Za-z]*", " ", claim.quote))[:4])
    draft = notes.draft(key, claim.text, message.said_at, expires_at, day)
    old = notes.read(store, message.space_id, key)
    if not old or not (old.by_user or said_later(store, old, message)):
        return notes.write(store, message.space_id, draft, now)
    new = store.memories.add(message.space_id, draft, now)
    if said_later(store, old, message):
        store.memories.close(new, old.said_at, old.id, now)
    else:
        store.questions.add(old.id, new)
    return new


def _reconciled(
    store: Store, claim: Claim, known: Sequence[Comparison], draft: NewMemory, message: Message, now: datetime
) -> int:
    memories, space_id = store.memories, message.space_id
    # They were compared outside this transaction, and may have changed since.
    held = {one.id: one for one in memories.several(one.old.id for one in known) if one.space_id == space_id}
    known = [one for one in known if one.old.id in held]
    # What the user has corrected or retired since saying this must not come back because learning was slow.
    overruled = [one for one in known if memories.settled_after(one.old.id, message.id)]
    if isinstance(decision := reconcile(claim, overruled), Confirm):
        return decision.twin.id
    current = [
        replace(one, old=old)
        for one in known
        if (old := held[one.old.id]).status == "current" and old.text == one.old.text
    ]
    if isinstance(decision := reconcile(claim, current), Confirm):
        return decision.twin.id
    new = memories.add(space_id, draft, now)
    if later := [old for old in decision.rivals if said_later(store, old, message)]:
        memories.close(new, later[0].said_at, later[0].id, now)
        return new
    for old in decision.rivals:
        if not old.by_user:
            memories.close(old.id, message.said_at, new, now)
    for old in (*decision.doubted, *(old for old in decision.rivals if old.by_user)):
        store.questions.add(old.id, new)
    return new
