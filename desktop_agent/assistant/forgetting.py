"""Erasing memories, conversations, a space, or everything."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from desktop_agent import paths, settings
from desktop_agent.assistant.core import DEFAULT_SPACE, Core
from desktop_agent.errors import InvalidInputError
from desktop_agent.memory.forgetting import forget, preview
from desktop_agent.memory.forgetting.preview import Preview, SpaceContents
from desktop_agent.memory.forgetting.targets import Target, targets
from desktop_agent.records import Change, Memory
from desktop_agent.store import FIRST_TRANSIENT_ID, Store, backup
from desktop_agent.store.history import erasing
from desktop_agent.store.history.erasure_ledger import Erasure, ErasurePlan, Ledger


class Forgetting(Core):
    def forget_preview(self, memory_id: int) -> Preview:
        return self.forget_many_preview([memory_id])

    def forget_many_preview(self, memory_ids: Iterable[int]) -> Preview:
        return preview.preview(self._store, self._private_store(), self._chosen(memory_ids), self.data_dir)

    def forget(self, memory_id: int) -> None:
        """Erase a memory, and what `forget_preview` lists. It cannot be undone."""
        self.forget_many([memory_id])

    def forget_many(self, memory_ids: Iterable[int]) -> None:
        """All or none. Each backup is rewritten once, however many there are."""
        self._forget(lambda: self._chosen(memory_ids))

    def delete_conversation(self, conversation: int, forget_learned: bool = False) -> None:
        """`forget_learned` also forgets the memories that came from it alone, and deletes it from the backups."""
        conversation = self._conversation(conversation)
        kept_in = self._transcripts.holding(conversation)
        if forget_learned and kept_in is self._store:
            self._forget(lambda: self._taught_only_by(conversation), conversation)
        else:
            forget.delete_conversation(kept_in, conversation)
            self._after_erasure()

    def erase_preview(self, everything: bool = False) -> SpaceContents:
        """What `erase_space` would take, or `erase_everything`."""
        spaces = list(self._store.spaces.names().values()) if everything else [self._space]
        counts = erasing.counts(self._store, None if everything else self._space_id)
        return SpaceContents(spaces, *counts, preview.survey(self.data_dir))

    def erase_space(self) -> None:
        """Empty the open space, here and in the automatic backups. The space itself stays."""
        with self._store.transaction():
            default = self._store.spaces.find(DEFAULT_SPACE) == self._space_id
            self._enter(forget.empty_space(self._store, self._space_id, default=default))
        if private := self._private_store():
            with private.transaction():
                erasing.empty_space(private, self._space_id)
        self._after_erasure()

    def erase_everything(self) -> None:
        """Every space, the assistant's instructions and the automatic backups. Models and other settings stay."""
        self._set_instructions("")
        with self._store.transaction():
            # Another program may have the default space open, so it keeps its id.
            default, _ = self._store.spaces.open(DEFAULT_SPACE)
            erasing.drop_spaces(self._store, but=default)
            erasing.empty_space(self._store, default)
            self._store.spaces.rename(default, DEFAULT_SPACE, DEFAULT_SPACE)
            Ledger(self._store.db).clear()
            self._enter(ErasurePlan(everything=True))
        self._space_id, self._space = default, DEFAULT_SPACE
        if private := self._private_store():
            erasing.drop_spaces(private)
        self._announce(Change("spaces"))
        self._after_erasure()

    def _chosen(self, memory_ids: Iterable[int]) -> list[Memory]:
        if isinstance(memory_ids, (str, bytes)) or not isinstance(memory_ids, Iterable):
            raise InvalidInputError(f"Give a list of memories' ids, not {type(memory_ids).__name__}.")
        if not (chosen := {memory.id: memory for memory in map(self._memory, memory_ids)}):
            raise InvalidInputError("Choose at least one memory to forget.")
        return list(chosen.values())

    def _taught_only_by(self, conversation: int) -> list[Memory]:
        taught = self._store.memories.learned_in(conversation)
        return [one for one in taught if all(source.conversation == conversation for source in one.sources)]

    def _private_store(self) -> Store | None:
        store = self._transcripts.holding(FIRST_TRANSIENT_ID + 1)
        return None if store is self._store else store

    def _forget(self, choose: Callable[[], Sequence[Memory]], conversation: int | None = None) -> None:
        with self._store.transaction():
            wanted = targets(self._store, choose())
            erasure = self._enter(forget.forget(self._store, wanted, conversation))
            # Before the commit: afterwards, a crash would leave no words to look for.
            self._set_instructions(self._instructions_without(wanted))
        if private := self._private_store():
            forget.forget_in_private(private, wanted)
        self._after_erasure({erasure.token: wanted})

    def _instructions_without(self, wanted: Sequence[Target]) -> str:
        instructions = settings.load(self.data_dir).instructions
        for sentence in forget.in_instructions(instructions, wanted):
            instructions = instructions.replace(f"{sentence} ", "").replace(sentence, "").strip()
        return instructions

    def _set_instructions(self, instructions: str) -> None:
        if instructions != settings.load(self.data_dir).instructions:
            settings.change(self.data_dir, instructions=instructions)
            self._announce(Change("settings"))

    def _enter(self, plan: ErasurePlan) -> Erasure:
        set_aside = [path.name for path in backup.set_aside(paths.backups(self.data_dir))]
        Ledger(self._store.db).add(erasure := Erasure(replace(plan, set_aside=set_aside)))
        self._store.db.note_erasure()
        return erasure
