"""The tools. A method's name, arguments and docstring are what a client sees, and the first two never change.

No tool erases anything. A client acts on text that anyone may have written, so the user can undo all that it does.
"""

from typing import Annotated, Literal

from mcp.server.mcpserver import Context
from pydantic import Field

from desktop_agent.assistant import Assistant
from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.language.secrets import MASK
from desktop_agent.mcp_server.results import Memories, Note, Recalled, Remembered, Results, found, remembered
from desktop_agent.memory.editing.editor import TYPED_KINDS
from desktop_agent.records import Memory

TypedKind = Literal["fact", "preference", "decision", "lesson"]
MemoryKind = Literal[TypedKind, "note", "episode"]
Kind = Literal[MemoryKind, "document", "message"]
MemoryId = Annotated[int, Field(description="The id of a memory, as another tool gave it.")]
Key = Annotated[str, Field(description="A short name for the note, such as 'parking'.")]
Statement = Annotated[str, Field(description="One short sentence as the user would say it: 'I prefer tabs.'")]
_LONGEST_CLIENT_NAME = 60


class ReadTools:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant

    def recall(self, query: Annotated[str, Field(description="The user's request, or a question.")]) -> Recalled:
        """Get what is worth knowing before answering: the user's profile, and only the memories, past messages and
        document passages that bear on the query. An unrelated query gets no results."""
        hits = self._assistant.recall(query)
        return Recalled(self.profile().memories, [found(hit) for hit in hits])

    def search(
        self,
        query: Annotated[str, Field(description="Words or a question. Times such as 'last week' are understood.")],
        limit: Annotated[int, Field(ge=1, le=100)] = 10,
        kinds: Annotated[list[Kind] | None, Field(description="Only these kinds. By default, all.")] = None,
    ) -> Results:
        """Search the user's memories, conversations and documents, best match first, however weak. A result that is
        `past` is no longer true, and one whose `role` is 'assistant' is not the user's word."""
        return Results([found(hit) for hit in self._assistant.search(query, limit, kinds or None)])

    def profile(self) -> Memories:
        """Get the few things that always matter: who the user is, and their standing preferences."""
        memories = self._assistant.profile()
        return Memories([remembered(memory) for memory in memories], len(memories))

    def list_facts(
        self,
        kind: Annotated[MemoryKind | None, Field(description="Only this kind. By default, all.")] = None,
        past: Annotated[bool, Field(description="Include what is no longer true.")] = False,
        limit: Annotated[int, Field(ge=1, le=200)] = 50,
        offset: Annotated[int, Field(ge=0, description="How many to skip, to get the next page.")] = 0,
    ) -> Memories:
        """List what is remembered about the user, newest first."""
        memories = [memory for memory in reversed(self._assistant.memories(past)) if kind in (None, memory.kind)]
        return Memories([remembered(memory) for memory in memories[offset : offset + limit]], len(memories))

    def read_note(self, key: Key) -> Note:
        """Read a short-term note. `note` is null if there is none with that key, or it has expired."""
        note = self._assistant.read_note(key)
        return Note(remembered(note) if note else None)


class WriteTools:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant

    def remember(self, context: Context[None], text: Statement, kind: TypedKind | None = None) -> Remembered:
        """Keep something lasting that the user said or decided. Never store a password or key."""
        twins = (one for one in self._assistant.memories() if one.text == text and one.kind in TYPED_KINDS)
        return remembered(next(twins, None) or self._assistant.remember(text, kind, origin=_client(context)))

    def write_note(
        self,
        context: Context[None],
        key: Key,
        value: str,
        hours: Annotated[float, Field(description="How long it lasts, up to a year.")] = 24,
    ) -> Remembered:
        """Keep something for a while, such as the task in hand, in place of any note with that key."""
        return remembered(self._assistant.write_note(key, value, hours, origin=_client(context)))

    def edit(self, context: Context[None], memory_id: MemoryId, text: Statement) -> Remembered:
        """Correct a fact, preference, decision or lesson. The result has a new id, and the old one becomes past."""
        old = self._memory(memory_id)
        if old.status == "past":
            raise InvalidInputError(f"Memory {old.id} is no longer true. Use remember for what is true now.")
        if old.kind not in TYPED_KINDS:
            raise InvalidInputError(f"Memory {old.id} is of the kind {old.kind}, which cannot be edited from here.")
        if MASK in text:
            raise InvalidInputError(f"{MASK} stands for a secret that this edit would lose. The user can edit it.")
        if text == old.text:
            return remembered(old)
        new = self._assistant.remember(text, old.kind, origin=_client(context))
        if old.pinned:
            self._assistant.pin(new.id)
        self._assistant.retire(old.id)
        return remembered(new)

    def retire(self, memory_id: MemoryId) -> Remembered:
        """Mark a memory or note as no longer true. It is kept as past. Only the user can erase it, in Desktop Agent."""
        return remembered(self._assistant.retire(self._memory(memory_id).id))

    def _memory(self, memory_id: int) -> Memory:
        """Suggestions and the passages of documents have ids too, and are the user's alone to change."""
        if memory := next((one for one in self._assistant.memories(past=True) if one.id == memory_id), None):
            return memory
        raise NotFoundError(f"There is no memory {memory_id} here. Messages and documents cannot be changed.")


def _client(context: Context[None]) -> str:
    """What the client calls itself."""
    introduction = context.session.client_params
    name = (introduction.client_info.title or introduction.client_info.name) if introduction else ""
    return "".join(filter(str.isprintable, name))[:_LONGEST_CLIENT_NAME].strip() or "MCP client"
