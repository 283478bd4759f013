"""Memories that the user types or edits. They are stored as given, with no model, and are filed later."""

from datetime import datetime

from desktop_agent.language import dates, secrets
from desktop_agent.language.reading import Reading
from desktop_agent.language.words import words
from desktop_agent.memory.learning import lessons
from desktop_agent.memory.profile import Essential, essential
from desktop_agent.records import Memory, Message
from desktop_agent.store import Store
from desktop_agent.store.tables.memories import NewMemory


def remember(store: Store, space_id: int, text: str, now: datetime, kind: str | None, origin: str = "") -> int:
    draft = NewMemory(
        *(kind or "fact", text, now),
        essential=essential(text),
        event_date=dates.event_date(text, now),
        by_user=True,
        origin=origin,
        guessed_kind=not kind,
    )
    return store.memories.add(space_id, draft, now)


def edit(store: Store, memory: Memory, text: str, now: datetime) -> None:
    """A correction keeps the memory's place in the profile and among its rivals. A whole new text does not."""
    old, new = set(words(memory.text)), set(words(text))
    corrected = 2 * len(old & new) >= len(old)
    subject, attribute = (memory.subject, memory.attribute) if corrected else ("", "")
    # An unchanged "tomorrow" still counts from when it was first said.
    same_date = dates.event_date(text, now) == dates.event_date(memory.text, now)
    day = memory.event_date if same_date and corrected else dates.event_date(text, now)
    if memory.kind == "note":
        subject, attribute = memory.subject, memory.attribute
    rank = essential(text, attribute) if memory.kind in ("fact", "preference") else Essential.NO
    cue = memory.cue if memory.cue in text else ""
    store.memories.rewrite(
        memory.id, NewMemory(memory.kind, text, now, subject, attribute, rank, day, by_user=True, cue=cue)
    )


def give_feedback(store: Store, reply: Message, helpful: bool | None, comment: str, now: datetime) -> int | None:
    """Record a thumb. A comment becomes a lesson for similar requests, whose id is returned."""
    with store.transaction():
        store.messages.rate(reply.id, helpful)
        asked = store.messages.get(reply.reply_to) if reply.reply_to else None
        if not (comment := secrets.mask(" ".join(comment.split()))):
            return None
        on_record = asked and asked.withheld != "all" and not store.conversations.is_off_record(asked.conversation)
        request = Reading(asked.text).request if asked and on_record else ""
        text = lessons.feedback(request, comment, bool(helpful)) if request else f"I said of an answer: “{comment}”"
        lesson = store.memories.add(
            reply.space_id, NewMemory("lesson", text, now, "me", "feedback", by_user=True, cue=request), now
        )
        if asked and request:
            store.memories.add_source(lesson, asked.id, request, now)
    return lesson
