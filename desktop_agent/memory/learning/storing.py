"""Store a claim: as a new source for what is known, as a new memory, or in place of an old one."""

from dataclasses import replace
from datetime import datetime

from desktop_agent.language import dates
from desktop_agent.language.words import content_words
from desktop_agent.memory import notes
from desktop_agent.memory.learning.grounding import Claim
from desktop_agent.memory.learning.reconcile import Confirm, reconcile
from desktop_agent.memory.profile import Essential, essential
from desktop_agent.records import Memory, Message
from desktop_agent.store import Store
from desktop_agent.store.tables.memories import NewMemory

_COMPARED = 30
_KINDS = {
    "taste": "preference",
    "instruction": "preference",
    "decision": "decision",
    "solution": "lesson",
    "feedback": "lesson",
}


def keep(store: Store, claim: Claim, message: Message, now: datetime) -> int:
    """Returns the memory that now holds the claim, which may be past."""
    day = dates.event_date(claim.text, message.said_at)
    if not claim.cue:
        claim = replace(claim, text=dates.anchored(claim.text, message.said_at))
    rank = Essential.NO if claim.cue else essential(claim.text, claim.attribute)
    with store.transaction():
        if message.name and len(store.messages.speakers(message.conversation)) > 1:
            # Several people speak here, so "I" may not be the user.
            claim = replace(claim, text=f"{message.name}: {claim.text}", subject=f"{message.name}: {claim.subject}")
            rank = Essential.NO
        if claim.attribute == "note" and not rank:
            memory = _note(store, claim, message, now)
        else:
            kind = _KINDS.get(claim.attribute, "fact")
            draft = NewMemory(
                kind, claim.text, message.said_at, claim.subject, claim.attribute, rank, day, cue=claim.cue
            )
            memory = _reconciled(store, claim, draft, message, now)
        for cited, quote in ((message.id, claim.quote), *claim.cites):
            store.memories.add_source(memory, cited, quote, message.said_at)
    return memory


def keep_once(store: Store, claim: Claim, message: Message, now: datetime) -> int:
    """For an order, which is met in the turn and again by learning. By then its memory may have been replaced."""
    kept = (memory for memory, quote in store.memories.quotes_of([message.id])[message.id] if quote == claim.quote)
    return next(kept, None) or keep(store, claim, message, now)


def _note(store: Store, claim: Claim, message: Message, now: datetime) -> int:
    """Its key is its first words, numbers aside, so "I parked on level 5" replaces "I parked on level 3"."""
    day = dates.event_date(claim.quote, message.said_at)
    expires_at = max(message.said_at + notes.LIFETIME, notes.end_of(day, message.said_at) if day else message.said_at)
    key = " ".join([word for word in content_words(claim.quote) if word.isalpha()][:4])
    draft = notes.draft(key, claim.text, message.said_at, expires_at, day)
    old = notes.read(store, message.space_id, key)
    if not old or not (old.by_user or _said_later(store, old, message)):
        return notes.write(store, message.space_id, draft, now)
    new = store.memories.add(message.space_id, draft, now)
    if _said_later(store, old, message):
        store.memories.close(new, old.said_at, old.id, now)
    else:
        store.questions.add(old.id, new)
    return new


def _reconciled(store: Store, claim: Claim, draft: NewMemory, message: Message, now: datetime) -> int:
    memories, space_id = store.memories, message.space_id
    alike = memories.several(store.index.memories_like(space_id, content_words(claim.text), _COMPARED))
    known = {old.id: old for old in alike + memories.in_slot(space_id, claim.subject, claim.attribute)}
    comparable = [old for old in known.values() if old.kind not in ("episode", "note")]
    # What the user has corrected or retired since saying this must not come back because learning was slow.
    overruled = [
        replace(old, text=wording)
        for old in comparable
        if memories.settled_after(old.id, message.id)
        for wording in memories.wordings(old.id)
    ]
    if isinstance(decision := reconcile(claim, overruled), Confirm):
        return decision.twin.id
    current = [old for old in comparable if old.status == "current"]
    if isinstance(decision := reconcile(claim, current, lambda old: _said_later(store, old, message)), Confirm):
        return decision.twin.id
    new = memories.add(space_id, draft, now)
    if later := [old for old in decision.rivals if _said_later(store, old, message)]:
        memories.close(new, later[0].said_at, later[0].id, now)
        return new
    for old in decision.rivals:
        if not old.by_user:
            memories.close(old.id, message.said_at, new, now)
    for old in (*decision.doubted, *(old for old in decision.rivals if old.by_user)):
        store.questions.add(old.id, new)
    return new


def _said_later(store: Store, old: Memory, message: Message) -> bool:
    """An import can arrive years late, so its time decides. Among live messages order does: clocks can be wrong."""
    sources = store.messages.several(source.message for source in old.sources if source.message)
    if message.undated:
        # With no time, it follows only other undated messages that came in before it.
        return not any(one.undated and one.id < message.id for one in sources)
    if message.imported or any(source.imported for source in sources):
        return old.said_at > message.said_at
    return max((source.id for source in sources), default=old.id) > message.id
