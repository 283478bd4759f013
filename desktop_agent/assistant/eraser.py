"""Erase memories, conversations, documents, an import, a space, or everything.

Each erasure is one transaction. `_after_erasure` then carries it to the prompts, the backups and SQLite's log.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from desktop_agent import paths, settings
from desktop_agent.assistant.switcher import SpaceSwitcher
from desktop_agent.backups import cleaning, sealed_words
from desktop_agent.changes import ALL_CONTENT, Changes
from desktop_agent.chat.history import History
from desktop_agent.chat.transcripts import Transcripts
from desktop_agent.chat.turn import Chat
from desktop_agent.errors import InvalidInputError, NotFoundError, OutdatedPreviewError
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.memory.editing.browser import MemoryBrowser
from desktop_agent.memory.forgetting import forget
from desktop_agent.memory.forgetting.candidates import Candidate
from desktop_agent.memory.forgetting.judge import Judge, Verdicts
from desktop_agent.memory.forgetting.preview import OUTDATED, Preview, Search, SpaceContents, checked_ticks
from desktop_agent.memory.forgetting.targets import targets
from desktop_agent.records import Change, Memory, Message
from desktop_agent.store import Store
from desktop_agent.store.backup import labels
from desktop_agent.store.backup.survey import survey
from desktop_agent.store.history import erasing
from desktop_agent.store.history.erasure_ledger import Erasure, ErasurePlan, Ledger
from desktop_agent.store.history.stored_texts import StoredText
from desktop_agent.store.tables.spaces import DEFAULT_SPACE, Space
from desktop_agent.store.transfer.identities import Identities
from desktop_agent.text import checked_id, checked_ids
from desktop_agent.transfer import undo
from desktop_agent.transfer.progress import OnProgress


@dataclass
class Eraser:
    _store: Store
    _transcripts: Transcripts
    _history: History
    _chat: Chat
    _model: ChatModel
    _encoders: Encoders
    _browser: MemoryBrowser
    _switcher: SpaceSwitcher
    _data_dir: Path
    _clock: Callable[[], datetime]
    _changes: Changes
    _verdicts: Verdicts = field(default_factory=dict)
    """The last preview's, so that forgetting straight afterwards neither waits for them again nor departs from them."""

    def forget_preview(
        self, space: Space, memory_id: int, on_progress: OnProgress | None = None, stop: threading.Event | None = None
    ) -> Preview:
        return self.forget_many_preview(space, [memory_id], on_progress, stop)

    def forget_many_preview(
        self,
        space: Space,
        memory_ids: Iterable[int],
        on_progress: OnProgress | None = None,
        stop: threading.Event | None = None,
    ) -> Preview:
        """List what may give the memories away. The models judge it, which can take some seconds."""
        if not (chosen := self._browser.several(space, memory_ids)):
            raise InvalidInputError("Choose at least one memory to forget.")
        return self._preview(space, chosen, None, on_progress, stop)

    def forget_learned_preview(
        self,
        space: Space,
        conversation: int,
        on_progress: OnProgress | None = None,
        stop: threading.Event | None = None,
    ) -> Preview:
        """For deleting a conversation together with the memories that came from it alone."""
        conversation = self._transcripts.conversation(space.id, conversation).id
        if self._transcripts.holding(conversation) is not self._store:
            raise InvalidInputError("Nothing is learned from a private chat, so it has nothing to forget.")
        return self._preview(space, self._taught_only_by(conversation), conversation, on_progress, stop)

    def forget(self, space: Space, memory_id: int) -> None:
        """Erase a memory, and the candidates that `forget_preview` is sure of. It cannot be undone."""
        self.forget_many(space, [memory_id])

    def forget_many(self, space: Space, memory_ids: Iterable[int]) -> None:
        """All or none. Each backup is rewritten once, however many there are."""
        self._forget(space, self.forget_many_preview(space, memory_ids), None)

    def forget_ticked(self, space: Space, preview: Preview, ticked: Iterable[Candidate]) -> None:
        """Erase a preview's memories, and exactly these of its candidates. It cannot be undone."""
        self._forget(space, preview, checked_ticks(preview, ticked))

    def delete_conversation(self, space: Space, conversation: int, forget_learned: bool = False) -> None:
        """From the automatic backups too. `forget_learned` also forgets the memories that came from it alone."""
        conversation = self._transcripts.conversation(space.id, conversation).id
        kept_in = self._transcripts.holding(conversation)
        if forget_learned and kept_in is self._store:
            self._forget(space, self.forget_learned_preview(space, conversation), None)
        else:
            with kept_in.transaction():
                if kept_in is self._store:
                    self._enter(ErasurePlan(conversations=[conversation]))
                said = forget.delete_conversation(kept_in, conversation)
            self._transcripts.unquote(said)
            self._after_erasure()

    def edit_message(self, space: Space, message_id: int, text: str) -> Message:
        """Put a new message, to be answered with `answer`, in place of one of the user's and all that follows it.

        Those leave the automatic backups too.
        """
        new = self._history.edit_message(space, message_id, text)
        cleaning.resume(self._store, self._data_dir, look_around=True)
        return new

    def remove_document(self, space: Space, document_id: int, from_backups: bool = True) -> None:
        """Erase a document's text from memory and, by default, from the automatic backups. The file is not touched."""
        self.remove_documents(space, [document_id], from_backups)

    def remove_documents(self, space: Space, document_ids: Iterable[int], from_backups: bool = True) -> None:
        """All or none."""
        documents = self._store.documents
        with self._store.transaction():
            chosen = checked_ids(document_ids, "document")
            if missing := [one for one in chosen if not documents.get(space.id, one)]:
                raise NotFoundError(f"There is no document {missing[0]} in the space {space.name}.")
            if from_backups and chosen:
                self._enter(ErasurePlan(documents=documents.fingerprints(chosen)))
            self._store.watched.keep_out_documents(chosen)
            documents.remove(chosen)
        documents.sweep()
        self._after_erasure()

    def undo_import(self, space: Space, import_id: int) -> None:
        """Remove what an import added, taught and suggested, and put back what it replaced. In the backups too."""
        import_id = checked_id(import_id, "import")
        with self._store.transaction():
            if all(past.id != import_id for past in self._store.imports.in_space(space.id)):
                raise NotFoundError(f"There is no import {import_id} to undo in the space {space.name}.")
            plan = ErasurePlan(undone_import=Identities(self._store.db).imports()[import_id])
            Ledger(self._store.db).enter(plan, due=())
            said = undo.undo(self._store, space.id, import_id, self._clock())
        self._transcripts.unquote(said)
        cleaning.resume(self._store, self._data_dir, look_around=True)
        self._after_erasure()

    def erase_preview(self, space: Space, everything: bool = False) -> SpaceContents:
        """What `erase_space` would take, or `erase_everything`."""
        spaces = list(self._store.spaces.names().values()) if everything else [space.name]
        counts = erasing.counts(self._store, None if everything else space.id)
        on_agenda = self._store.agenda.counts(None if everything else space.id)
        return SpaceContents(spaces, *counts, *on_agenda, survey(self._data_dir))

    def erase_space(self, space: Space) -> None:
        """Empty the open space, here and in the automatic backups. The space itself stays."""
        with self._store.transaction():
            # A backup may hold one of its memories in the space that it was moved from.
            memories, default = erasing.memories_in(self._store, space.id), self._store.spaces.is_default(space.id)
            self._enter(ErasurePlan(deleted=memories, space_id=space.id, space_stays=default))
            erasing.empty_space(self._store, space.id)
        if private := self._transcripts.private:
            with private.transaction():
                erasing.empty_space(private, space.id)
        self._after_erasure()

    def erase_everything(self) -> None:
        """Every space, the assistant's instructions and the automatic backups. Models and other settings stay."""
        self._set_instructions("")
        sealed_words.discard(self._data_dir)
        with self._store.transaction():
            # Another program may have the default space open, so it keeps its id.
            default = self._store.spaces.open(DEFAULT_SPACE).id
            erasing.drop_spaces(self._store, but=default)
            erasing.empty_space(self._store, default)
            self._store.spaces.rename(default, DEFAULT_SPACE)
            Ledger(self._store.db).clear()
            self._enter(ErasurePlan(everything=True))
        if private := self._transcripts.private:
            erasing.drop_spaces(private)
        self._switcher.switch_space(DEFAULT_SPACE)
        self._after_erasure()

    def _taught_only_by(self, conversation: int) -> list[Memory]:
        taught = self._store.memories.learned_in(conversation)
        return [one for one in taught if all(source.conversation == conversation for source in one.sources)]

    def _search(self, space: Space, memories: Sequence[Memory], conversation: int | None) -> Search:
        instructions = StoredText("instructions", 0, space.id, settings.load(self._data_dir).instructions)
        return Search(
            self._store, self._transcripts.private, instructions, targets(self._store, memories), conversation
        )

    def _preview(
        self,
        space: Space,
        memories: Sequence[Memory],
        conversation: int | None,
        on_progress: OnProgress | None,
        stop: threading.Event | None,
    ) -> Preview:
        # From within a reply's on_text, the chat model would wait for itself.
        model = None if self._chat.is_answering_here else self._model
        judge = Judge(model, self._encoders, self._store.index.embedder(), self._verdicts, on_progress, stop)
        preview = self._search(space, memories, conversation).preview(memories, judge, survey(self._data_dir))
        self._verdicts = judge.verdicts
        return preview

    def _forget(self, space: Space, preview: Preview, ticked: set[Candidate] | None) -> None:
        store, conversation = self._store, preview.conversation
        with store.transaction():
            memories = self._browser.several(space, [one.id for one in preview.memories])
            if conversation:
                self._transcripts.conversation(space.id, conversation)
                if ticked is None:
                    memories = self._taught_only_by(conversation)
                elif {one.id for one in self._taught_only_by(conversation)} != {one.id for one in memories}:
                    raise OutdatedPreviewError(OUTDATED)
            search = self._search(space, memories, conversation)
            taken, left = search.settle(preview, ticked)
            plan = forget.forget(store, search.wanted, taken, left)
            erasure = self._enter(replace(plan, conversations=[conversation] if conversation else []))
            if conversation:
                store.conversations.delete(conversation)
            # Before the commit: afterwards, a crash would leave no words to look for.
            sealed_words.seal(self._data_dir, erasure.token, search.wanted)
            self._set_instructions(forget.instructions_without(search.instructions.text, taken))
        if private := self._transcripts.private:
            with private.transaction():
                forget.forget(private, (), taken, left)
        self._after_erasure({erasure.token: search.wanted})

    def _set_instructions(self, instructions: str) -> None:
        if instructions != settings.load(self._data_dir).instructions:
            settings.change(self._data_dir, instructions=instructions)
            self._changes.announce(Change("settings"))

    def _enter(self, plan: ErasurePlan) -> Erasure:
        set_aside = [path.name for path in paths.backups(self._data_dir).rglob(labels.SET_ASIDE)]
        self._store.db.note_erasure()
        return Ledger(self._store.db).enter(replace(plan, set_aside=set_aside))

    def _after_erasure(self, known: cleaning.ErasedWords | None = None) -> None:
        """Call once a transaction that noted an erasure has been committed."""
        self._verdicts = {}
        self._changes.announce(*ALL_CONTENT)
        self._chat.drop_caches()
        try:
            cleaning.erase_from_backups_and_log(self._store, self._data_dir, known)
        finally:
            self._changes.announce(Change("backups"))
