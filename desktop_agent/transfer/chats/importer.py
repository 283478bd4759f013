"""Add chats and suggestions to a space, leaving out whatever an earlier import already brought."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from desktop_agent.language.titles import title_from
from desktop_agent.records import Message
from desktop_agent.store.tables.jobs import LEARN, REFLECT
from desktop_agent.transfer import times
from desktop_agent.transfer.chats.suggestions import Suggester
from desktop_agent.transfer.import_run import Run, digest
from desktop_agent.transfer.parsed import Cause, ImportedChat, Line, Suggestion

BATCH = 500
"""Messages to a transaction, so that other writers get their turn. An interrupted import can simply be repeated."""
_BATCH_CHARACTERS = 1_000_000
_FORGOTTEN = Cause(
    "message that was forgotten here, or answers one that was.",
    "messages that were forgotten here, or answer one that was.",
)


def _instant(time: datetime | None) -> str | None:
    """A time with no offset must give the same mark in whatever zone it is imported."""
    return (time.astimezone(UTC) if time.tzinfo else time).isoformat() if time else None


def _marked(key: str, chat: ImportedChat) -> Iterator[tuple[Line, bytes]]:
    """Each line with a mark that stays the same when the file is saved again or extended.

    The marks of transcripts are in users' files, so how they are made can never change.
    """
    seen: Counter[bytes] = Counter()
    mark = b""
    for line in chat.lines:
        # Products write the same time with more or fewer decimals from one export to the next.
        time = None if chat.product else line.time
        # With neither a time nor an id, only its place tells one "Thanks!" from another file's.
        place = "" if time or line.id else mark.hex()
        said = json.dumps([key, line.role, line.id, _instant(time), place, line.known_as or line.text])
        seen[same := digest(said)] += 1
        own = digest(f"{seen[same]}{said}")
        mark = mark if line.beside else own
        yield line, own


@dataclass
class _Thread:
    """How far one chat has got."""

    chat: ImportedChat
    said_at: datetime
    undated: bool
    conversation: int | None = None
    asked: int | None = None
    question: bytes = b""
    """The mark of the user's latest message, which an earlier import may have brought."""
    last: Message | None = None


class Importer:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._store = run.store
        self._suggester = Suggester(run)
        self._batch: list[tuple[_Thread, Line, bytes] | Suggestion] = []
        self._characters = 0
        self._tried: set[bytes] = set()
        self._forgotten = run.store.imports.outliving_marks(run.space_id)

    def add(self, found: Iterable[ImportedChat | Suggestion]) -> None:
        """The file is read between transactions, not in them."""
        for one in found:
            if isinstance(one, Suggestion):
                self._run.source = self._run.source or one.origin
                self._queue(one, one.text)
                continue
            self._run.source = self._run.source or one.product
            first_time = next((line.time for line in one.lines if line.time), one.started)
            key = self._key(one)
            withheld = set(self._withheld(key, one)) if self._forgotten else set()
            self._run.skipped.count(_FORGOTTEN, len(withheld))
            # Its title may well be about what was forgotten.
            chat = replace(one, title="") if withheld else one
            thread = _Thread(chat, times.local(first_time or self._run.now), undated=not first_time)
            for line, mark in _marked(key, chat):
                if mark not in withheld:
                    self._queue((thread, line, mark), line.text)
        self._write()

    def _withheld(self, key: str, chat: ImportedChat) -> Iterator[bytes]:
        """Forgetting cannot have been through the replies of a conversation that was already deleted."""
        asked_forgotten = False
        for line, mark in _marked(key, chat):
            if line.role == "user":
                asked_forgotten = mark in self._forgotten
            if asked_forgotten or mark in self._forgotten:
                yield mark

    def _key(self, chat: ImportedChat) -> str:
        """Two files can each have a "c1" that opens with "Hi". One that goes its own way is a new conversation."""
        imports, space_id, key = self._store.imports, self._run.space_id, chat.key
        while not chat.product:
            line, first = next(_marked(key, chat))
            if line.time or line.id or not (stored := imports.conversation_of(space_id, first)):
                break
            marks = enumerate(mark for _, mark in _marked(key, chat))
            new = next(((place, mark) for place, mark in marks if not imports.conversation_of(space_id, mark)), None)
            if not new or imports.count_marks(stored) <= new[0]:
                break
            key += new[1].hex()
        return key

    def _queue(self, entry: tuple[_Thread, Line, bytes] | Suggestion, text: str) -> None:
        self._batch.append(entry)
        self._characters += len(text)
        if len(self._batch) >= BATCH or self._characters >= _BATCH_CHARACTERS:
            self._write()
            self._run.watch.advance()

    def _write(self) -> None:
        batch, self._batch, self._characters = self._batch, [], 0
        with nullcontext() if self._run.trial else self._store.transaction():
            threads: dict[int, _Thread] = {}
            for entry in batch:
                if isinstance(entry, Suggestion):
                    self._suggester.offer(entry)
                    continue
                thread, line, mark = entry
                # The user may have deleted it since the last transaction.
                if id(thread) not in threads and not self._exists(thread.conversation):
                    thread.conversation = thread.asked = None
                threads[id(thread)] = thread
                self._take(thread, line, mark)
            for thread in threads.values():
                self._finish(thread)

    def _exists(self, conversation: int | None) -> bool:
        return bool(conversation and (self._run.trial or self._store.conversations.get(conversation)))

    def _take(self, thread: _Thread, line: Line, mark: bytes) -> None:
        run = self._run
        thread.said_at = times.local(line.time) if line.time else thread.said_at
        thread.question = mark if line.role == "user" else thread.question
        earlier = self._store.imports.conversation_of(run.space_id, mark)
        if earlier or mark in self._tried:
            if earlier != thread.conversation and (not earlier or self._store.conversations.get(earlier)):
                thread.conversation = earlier or -1
            thread.asked = None
            run.counts["known"] += 1
            return
        run.counts["conversations"] += not thread.conversation
        run.counts["messages"] += 1
        if run.trial:
            self._tried.add(mark)
            thread.conversation = -1
        else:
            self._store_message(thread, line, mark)

    def _store_message(self, thread: _Thread, line: Line, mark: bytes) -> None:
        store, chat = self._store, thread.chat
        if not thread.conversation:
            title = chat.title or title_from(line.text)
            thread.conversation = store.conversations.create(self._run.space_id, title, thread.said_at)
            if chat.title:
                # As the user's own, so that learning leaves it.
                store.conversations.rename(thread.conversation, title, by_user=True)
        answers = None
        if line.role == "assistant":
            # A reply that an earlier import missed goes with its question, and not at the end.
            answers = thread.asked or store.imports.question(thread.conversation, thread.question, line.beside)
        thread.last = message = store.messages.add(
            *(thread.conversation, line.role, line.text, thread.said_at),
            name=line.name,
            source_id=line.id,
            import_id=self._run.record(),
            undated=thread.undated,
            reply_to=answers,
        )
        store.imports.mark(mark, message)
        if line.role == "user":
            thread.asked = message.id
            store.jobs.add(LEARN, message.id, bulk=True)
        elif not line.beside:
            thread.asked = None

    def _finish(self, thread: _Thread) -> None:
        last, thread.last = thread.last, None
        if thread.chat.off_record and thread.conversation and not self._run.trial:
            self._store.conversations.take_off_record(thread.conversation)
        elif last:
            self._store.jobs.add_for_conversation(REFLECT, last, self._run.now)
