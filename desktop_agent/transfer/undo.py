"""Take an import back as a whole, with what it taught and suggested. What the user has made their own stays."""

from datetime import datetime

from desktop_agent.memory import quotations
from desktop_agent.memory.learning import retraction
from desktop_agent.records import Memory, Message
from desktop_agent.store import Store, bulk_deletion
from desktop_agent.store.history.learned import Teaching
from desktop_agent.store.tables.jobs import REFLECT
from desktop_agent.store.transfer import import_changes


def undo(store: Store, space_id: int, import_id: int, now: datetime) -> list[Message]:
    """Returns the messages that went."""
    imports, teaching = store.imports, Teaching(store.db)
    with store.transaction():
        conversations = imports.messages_of(import_id)
        dropped = {message for messages in conversations.values() for message in messages}
        documents = imports.documents_of(import_id)
        import_changes.revert(store, import_id)
        store.reminder_changes.revert(import_id)
        quoting = store.memories.several(teaching.quoting(dropped))
        brought = store.memories.several(imports.memories_of(import_id))
        taken = {one.id for one in quoting if one.space_id == space_id and _taught_only_by(one, dropped)}
        taken |= {one.id for one in brought if _said_nowhere_else(one, dropped)}
        on_agenda = imports.agenda_of(import_id)
        imports.release([*taken, *dropped, *on_agenda])
        store.agenda.erase(on_agenda)
        quotations.remove(store, said := store.messages.several(dropped))
        # Taken from a document that still stood, its passages would count as forgotten.
        store.documents.remove(documents)
        with bulk_deletion.deleting(store.db, len(taken) + len(dropped)):
            for memory in sorted(taken):
                retraction.remove(store, memory, now)
            for kept in quoting:
                teaching.drop_sources(kept.id, (one.message for one in kept.sources if one.message in dropped))
            for conversation, messages in conversations.items():
                _shorten(store, conversation, messages, now)
        imports.delete(import_id, documents)
        store.db.note_erasure()
    return said


def _taught_only_by(memory: Memory, dropped: set[int]) -> bool:
    return not memory.by_user and all(source.message in dropped for source in memory.sources)


def _said_nowhere_else(memory: Memory, dropped: set[int]) -> bool:
    return all(source.message in dropped or source.message is None for source in memory.sources)


def _shorten(store: Store, conversation: int, messages: list[int], now: datetime) -> None:
    """One that began before the import, or has been carried on since, keeps the rest of its messages."""
    first = store.messages.get(messages[0])
    had_episode = first and store.messages.discard_accounts(first, 0)
    store.messages.delete(messages)
    if left := store.messages.in_conversation(conversation):
        store.imports.settle_conversation(conversation)
        retraction.retitle(store, conversation)
        if had_episode:
            store.jobs.add_for_conversation(REFLECT, left[-1], now)
    else:
        store.imports.release([conversation])
        store.conversations.delete(conversation)
