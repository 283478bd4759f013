"""The prompts of the conversations that were last in use, each kept in step with what is stored."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, datetime

from desktop_agent.chat.exchanges import exchanges
from desktop_agent.chat.prompt import wording
from desktop_agent.chat.prompt.shelf import Shelf
from desktop_agent.chat.prompt.tokens import Preamble, Prompt
from desktop_agent.chat.summaries.compaction import standing_lines
from desktop_agent.inference.chat.generation import Lane
from desktop_agent.inference.chat.model import ChatModel, Loaded
from desktop_agent.memory.ageing import aged
from desktop_agent.memory.profile import profile
from desktop_agent.memory.recall.ranking import as_hit
from desktop_agent.records import ContextUse, Message
from desktop_agent.settings import Settings
from desktop_agent.store import FIRST_TRANSIENT_ID, Store
from desktop_agent.store.erasure_guard import ErasureGuard

KEPT = 8
MOST_HISTORY = 1000
"""Messages: more than any context that runs on a laptop will hold."""
_USUAL_TURN = 712
"""Tokens for what is recalled, and for the reply."""
_CHARACTERS_A_TOKEN = 4
_NEARLY_FULL = 0.85


def _room(context: int) -> int:
    """For everything before a new message."""
    return context - min(_USUAL_TURN, context // 3)


class Prompts:
    def __init__(self, store: Store, model: ChatModel, shelf: Shelf, chosen: Callable[[], Settings]) -> None:
        self._store = store
        self._model = model
        self._shelf = shelf
        self._chosen = chosen
        self._kept: dict[int, Prompt] = {}
        self._guard = ErasureGuard(store.db)
        self.in_lane: int | None = None
        """The conversation that the model last read."""
        self._loaded: Loaded | None = None
        self._shelved: list[int] = []
        shelf.tidy()

    def lane(self) -> Lane:
        return Lane("chat", self._model.load().context_tokens)

    def turn_to(self, conversation: int | None) -> None:
        """Call before the model reads a conversation, or a new one. The one that it leaves is put on the shelf."""
        self._drop_what_was_erased()
        if conversation == self.in_lane and self._loaded is self._model.load():
            return
        # A private chat writes nothing at all.
        if (conversation or 0) < FIRST_TRANSIENT_ID:
            self.shelve()
        self.in_lane, self._loaded, self._shelved = conversation, self._model.load(), []
        if conversation and (prompt := self._shelf.take(conversation, self.lane())):
            self._kept.setdefault(conversation, prompt)
            self._shelved = prompt.tokens()

    def shelve(self) -> None:
        """Save what the model has read, unless that is a private chat or has been saved already."""
        if not (self.in_lane and self.in_lane < FIRST_TRANSIENT_ID and self._model.ready):
            return
        prompt = self._kept.get(self.in_lane)
        if prompt and self._loaded is self._model.load() and prompt.tokens() != self._shelved:
            self._shelf.put(self.in_lane, prompt, self.lane(), self._guard)
            self._shelved = prompt.tokens()

    def discard(self, conversation: int) -> None:
        self._kept = {other: prompt for other, prompt in dict(self._kept).items() if other != conversation}
        self._shelf.remove(conversation)

    def discard_all(self) -> None:
        """After an erasure."""
        self._guard, self._kept, self._shelved = ErasureGuard(self._store.db), {}, []
        self._shelf.tidy()

    def _drop_what_was_erased(self) -> None:
        if self._guard.tripped():
            self.discard_all()

    def begin(self, space_id: int, conversation: int | None, now: datetime) -> Prompt:
        """A prompt with no turns yet."""
        hits = [aged(as_hit(memory), now) for memory in profile(self._store, space_id)]
        summary = self._store.summaries.get(conversation) if conversation else None
        so_far = "\n".join(standing_lines(self._store, summary)) if summary else ""
        preamble = Preamble(space_id, self._chosen().instructions, now.date(), hits, summary, so_far)
        return Prompt.begin(self._model, self._model.load(), preamble)

    def head_length(self, message: Message, now: datetime) -> int:
        prompt = self._kept.get(message.conversation)
        if not (prompt and self._holds(prompt, message.space_id)):
            prompt = self.begin(message.space_id, message.conversation, now)
        return len(prompt.head)

    def of(
        self, space_id: int, conversation: int | None, history: Sequence[Sequence[Message]], now: datetime, coming: int
    ) -> Prompt:
        """The conversation's prompt, leaving room if it can for a turn whose message has `coming` tokens."""
        self._drop_what_was_erased()
        room = _room(self._model.load().context_tokens) - coming
        prompt = self._kept.pop(conversation, None) if conversation else None
        if not (
            prompt
            and self._holds(prompt, space_id)
            and prompt.catch_up(self._model, history)
            and len(prompt.tokens()) <= room
        ):
            prompt = self.begin(space_id, conversation, now)
            # All of it has to be read again, so leave room for many turns before the next time.
            prompt.fill(self._model, history, (2 * room + len(prompt.head)) // 3)
        if conversation:
            self._kept = dict([*self._kept.items(), (conversation, prompt)][-KEPT:])
        return prompt

    def _holds(self, prompt: Prompt, space_id: int) -> bool:
        """A summary that has only moved on is no reason to read everything again: the turns are still in view."""
        had = prompt.preamble.summary
        stored = had and self._store.summaries.get(had.conversation)
        same_summary = stored == had or bool(had and stored and stored.through > had.through)
        same_start = (prompt.preamble.space_id, prompt.preamble.instructions) == (space_id, self._chosen().instructions)
        return prompt.loaded == self._model.load() and same_summary and same_start

    def needs_folding(self, prompt: Prompt, history: Sequence[Message]) -> bool:
        """Whether the context is nearly full, or turns have left it that no summary stands for."""
        through = prompt.preamble.summary.through if prompt.preamble.summary else 0
        first = prompt.turns[0].said[0][0] if prompt.turns else None
        lost = any(through < turn[0].id and first and turn[-1].id < first for turn in exchanges(history))
        return lost or len(prompt.tokens()) > _NEARLY_FULL * _room(prompt.loaded.context_tokens)

    def use(self, conversation: int, transcript: Store) -> ContextUse:
        """It waits for no model, so any thread may ask."""
        summary = self._store.summaries.get(conversation)
        turns = exchanges(transcript.messages.in_conversation(conversation)[-MOST_HISTORY:])
        prompt = self._kept.get(conversation)
        if prompt and not self._guard.tripped() and (known := list(prompt.turns)):
            tokens, capacity, first = len(prompt.tokens()), prompt.loaded.context_tokens, known[0].said[0][0]
        else:
            capacity = self._chosen().context_tokens
            head = wording.system(date.min, self._chosen().instructions) + (summary.text if summary else "")
            tokens, first = len(head) // _CHARACTERS_A_TOKEN, turns[-1][0].id if turns else 0
            for turn in reversed(turns):
                size = sum(len(message.text) // _CHARACTERS_A_TOKEN + 5 for message in turn)
                if tokens + size > _room(capacity) or (summary and turn[0].id <= summary.through):
                    break
                tokens, first = tokens + size, turn[0].id
        use = ContextUse(min(tokens, capacity), capacity, first, summary)
        return use if turns and first > turns[0][-1].id else replace(use, first_in_view=None)
