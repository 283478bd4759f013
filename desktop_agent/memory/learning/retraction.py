"""Take back what was said or learned, as if it never had been: what it replaced is current again.

This is not forgetting: any other messages that say the same are left alone.
"""

from collections.abc import Collection
from datetime import datetime

from desktop_agent.language.titles import title_from
from desktop_agent.memory import quotations
from desktop_agent.records import Memory, Message
from desktop_agent.store import Store
from desktop_agent.store.history.learned import Teaching


def undo(store: Store, memory: Memory, now: datetime) -> None:
    """Remove a learned memory. The words that it came from stay, but do not teach it again."""
    teaching = Teaching(store.db)
    with store.transaction():
        for source in memory.sources:
            message = store.messages.get(source.message) if source.message else None
            if message and (start := message.text.find(source.quote)) >= 0:
                teaching.mark_undone(message.id, start, len(source.quote))
        for twin in teaching.closed_by(memory.id, merged=True):
            remove(store, twin, now)
        remove(store, memory.id, now)
        # Prompts that hold it must be built again, and learning that is under way must start over.
        store.db.note_erasure()


def was_undone(store: Store, message: Message, quote: str) -> bool:
    """Whether the user has taken back what these words of a message taught."""
    spans = Teaching(store.db).undone_in(message.id)
    if not spans or (start := message.text.find(quote)) < 0:
        return False
    return any(start < other + length and other < start + len(quote) for other, length in spans)


def discard(store: Store, message: Message, dropped: Collection[int], now: datetime) -> list[Message]:
    """Delete messages of one conversation, of which `message` is the first, with whatever rests on them alone.

    Returns the messages as they were.
    """
    teaching = Teaching(store.db)
    with store.transaction():
        for memory in store.memories.several(teaching.quoting(dropped)):
            if _taught_only_by(memory, dropped, message):
                remove(store, memory.id, now)
            else:
                teaching.drop_sources(memory.id, dropped)
        store.messages.discard_accounts(message, message.id)
        quotations.remove(store, said := store.messages.several(dropped))
        store.messages.delete(dropped)
        store.db.note_erasure()
    return said


def retitle(store: Store, conversation: int) -> None:
    """A title that was not chosen by the user, or imported, may repeat words that are gone."""
    if (first := store.messages.first_in(conversation)) and not first.imported:
        store.conversations.suggest_title(conversation, title_from(first.text))


def _taught_only_by(memory: Memory, dropped: Collection[int], message: Message) -> bool:
    """The first source is the one that taught it. A lesson also cites the earlier messages that it is about."""
    if memory.by_user or memory.space_id != message.space_id:
        return False
    others = [source for source in memory.sources if source.conversation != message.conversation]
    return memory.sources[0].message in dropped and not others


def remove(store: Store, memory: int, now: datetime) -> None:
    """Delete a memory, and close the gap that leaves among those before and after it. Call inside a transaction."""
    teaching = Teaching(store.db)
    replaced = teaching.closed_by(memory, merged=False)
    if successor := store.memories.successor(memory):
        teaching.hand_over(memory, successor)
    elif replaced:
        # One that was stored after it, from an old import, has never been current.
        back = [old for old in replaced if old < memory] or replaced[-1:]
        for old in replaced:
            if old in back:
                teaching.reinstate(old, now)
            else:
                teaching.follow_with(old, back[-1])
    store.memories.delete(memory)
