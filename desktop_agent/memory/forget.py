"""Erase a memory and its traces, from the store and from its backups.

Backups go first. If that is interrupted the memory is still listed, and forgetting it again finishes the job.
"""

import re
from dataclasses import replace
from pathlib import Path

from desktop_agent.errors import StoreError
from desktop_agent.memory import traces
from desktop_agent.memory.titles import title_from
from desktop_agent.memory.traces import Target
from desktop_agent.records import BLANK, ForgetPreview, Memory
from desktop_agent.store import Store, backup


def blank_out(text: str, spans: list[str]) -> str:
    for span in sorted(spans, key=len, reverse=True):
        # Whole words where it can be: "I'm 34" is not in "I'm 345 km away".
        whole, count = re.subn(rf"(?<![^\W_]){re.escape(span)}(?:(?<=\W)|(?![^\W_]))", BLANK, text)
        text = whole if count else text.replace(span, BLANK)
    return re.sub(rf"{re.escape(BLANK)}(?: *{re.escape(BLANK)})+", BLANK, text)


def preview(store: Store, memory: Memory, backups: Path) -> ForgetPreview:
    found = traces.find(store, traces.target(store, memory))
    copies = backup.existing(backups)
    unreadable = [copy.name for copy in copies if not backup.is_readable(copy)]
    passages = [(message.role, span) for message, spans in found.passages for span in spans]
    titles = [conversation.title for conversation in found.titled]
    return ForgetPreview(memory, passages, found.derived, titles, len(copies) - len(unreadable), unreadable)


def forget(store: Store, memory: Memory, backups: Path) -> None:
    """The caller must then scrub the store's log."""
    what = traces.target(store, memory)
    for path in backup.existing(backups):
        if backup.is_readable(path):
            with Store(path, shared=False) as copy:
                _erase(copy, what)
            continue
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise StoreError(
                f"The backup {path} can be neither cleaned nor deleted ({error.strerror}), so the memory has not"
                " been forgotten yet. Remove that file and try again."
            ) from error
    _erase(store, what)


def _erase(store: Store, what: Target) -> None:
    with store.transaction():
        memory = store.memories.get(what.memory)
        # In a copy of some other memory file, the same id is an unrelated memory.
        if memory and set(store.memories.wordings(memory.id)) & what.texts:
            what |= traces.target(store, memory)
        else:
            what = replace(what, memory=0)
        found = traces.find(store, what)
        if what.stated:
            store.imports.keep_marks_of(what.memory)
        store.actions.blank_queries(found.exposed)
        for erased in (what.memory, *(one.id for one in found.derived)):
            store.memories.delete(erased)
        for message, spans in found.passages:
            text = blank_out(message.text, spans)
            store.messages.redact(message.id, text)
            for other, quote in store.memories.quotes_of([message.id], stated=False)[message.id]:
                if quote not in text:
                    left = blank_out(quote, spans)
                    store.memories.requote(other, message.id, quote, left if left in text else BLANK)
        for span in what.quotes:
            for other, quote in store.memories.orphaned_quotes_with(what.space_id, span):
                store.memories.requote(other, None, quote, blank_out(quote, [span]))
        for conversation in found.titled:
            messages = store.messages.in_conversation(conversation.id)
            title = title_from(messages[0].text.replace(BLANK, "") if messages else "")
            store.conversations.rename(conversation.id, title, by_user=False)
        store.db.note_erasure()
