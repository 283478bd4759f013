"""Erasing memories and conversations."""

from desktop_agent import paths
from desktop_agent.assistant.core import Core
from desktop_agent.errors import StoreError
from desktop_agent.memory import forget
from desktop_agent.records import (
    Change,
    ForgetPreview,
)


class Forgetting(Core):
    def forget_preview(self, memory_id: int) -> ForgetPreview:
        return forget.preview(self._store, self._memory(memory_id), paths.backups(self.data_dir))

    def forget(self, memory_id: int) -> None:
        """Erase a memory, and what `forget_preview` lists. It cannot be undone."""
        forget.forget(self._store, self._memory(memory_id), paths.backups(self.data_dir))
        self._after_erasure()

    def delete_conversation(self, conversation: int, forget_learned: bool = False) -> None:
        """`forget_learned` also forgets the memories that came from this conversation alone."""
        conversation = self._conversation(conversation)
        if forget_learned:
            for taught in self._store.memories.learned_in(conversation):
                # Forgetting one may take another with it.
                if (memory := self._store.memories.get(taught.id)) and all(
                    source.conversation == conversation for source in memory.sources
                ):
                    forget.forget(self._store, memory, paths.backups(self.data_dir))
        self._transcripts.holding(conversation).conversations.delete(conversation)
        self._after_erasure()

    def _after_erasure(self) -> None:
        self._announce(Change("conversations"), Change("messages"), Change("memories"), Change("backlog"))
        scrubbed = self._store.db.scrub()
        self._chat.drop_caches()
        if not scrubbed:
            raise StoreError(
                "It is gone from your memory, but another program is reading the memory file, so an old copy is still"
                " on the disk. That copy will be erased once the other program has finished."
            )
