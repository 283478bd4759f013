"""The prompts of the conversations that were last in use, each kept in step with what is stored."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, datetime

from desktop_agent.chat.exchanges import exchanges
from desktop_agent.chat.prompt import wording
from desktop_agent.chat.prompt.tokens import Preamble, Prompt
from desktop_agent.chat.summaries.compaction import standing_lines
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.memory.ageing import aged
from desktop_agent.memory.profile import profile
from desktop_agent.memory.recall.ranking import as_hit
from desktop_agent.records import ContextUse, Message
from desktop_agent.settings import Settings
from desktop_agent.store import Store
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
    def __init__(self, store: Store, model: ChatModel, chosen: Callable[[], Settings]) -> None:
        self._store = store
        self._model = model
        self._chosen = chosen
        self._kept: dict[int, Prompt] = {}
        self._guard = ErasureGuard(store.db)

    def discard(self, conversation: int | None = None) -> None:
        """One conversation's prompt, or all of them."""
        self._kept = {other: prompt for other, prompt in dict(self._kept).items() if conversation not in (None, other)}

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
        if self._guard.tripped():
            self._guard = ErasureGuard(self._store.db)
            self.discard()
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
