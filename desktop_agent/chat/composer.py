"""Decide what the model reads for a message, within its context."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from desktop_agent.chat import wording
from desktop_agent.chat.prompt import Prompt, Turn, exchanges, joined, said
from desktop_agent.errors import MessageTooLongError
from desktop_agent.inference.chat_model import ChatModel, Loaded
from desktop_agent.memory.profile import profile
from desktop_agent.memory.recall import Recall, as_hit, said_in
from desktop_agent.records import Given, Hit, Message
from desktop_agent.store import Store

KEPT_PROMPTS = 8
MOST_HISTORY = 1000
"""Messages: more than any context that runs on a laptop will hold."""
_LEAST_REPLY = 128
_USUAL_REPLY = 512
_USUAL_NOTES = 200


@dataclass(frozen=True)
class Composed:
    prompt: Prompt
    turn: Turn
    """The new turn, up to where the reply begins."""
    given: Given


class Composer:
    def __init__(self, store: Store, model: ChatModel, recall: Recall) -> None:
        self._store = store
        self._model = model
        self._recall = recall
        self._prompts: dict[int, Prompt] = {}
        self._erasures = store.db.erasures()

    def discard_prompts(self) -> None:
        self._prompts.clear()

    def opening(self, space_id: int, conversation: int | None, history: Sequence[Message], today: date) -> list[int]:
        """The tokens that the next turn will start with."""
        answered = [exchange for exchange in exchanges(history) if exchange[-1].role == "assistant"]
        loaded = self._model.load()
        return self._prompt(loaded, space_id, conversation, answered, today, _USUAL_NOTES + _USUAL_REPLY).tokens()

    def compose(self, message: Message, history: Sequence[Message], today: date) -> Composed:
        loaded = self._model.load()
        *earlier, asked = exchanges([*history, message])
        length = len(self._model.tokenize(joined(asked, "user")))
        if len(asked) > 1 and length > loaded.context_tokens // 4:
            # The messages before it got no reply, and may be the reason why.
            asked, length = [message], len(self._model.tokenize(message.text))
        reserve = length + min(_USUAL_NOTES + _USUAL_REPLY, loaded.context_tokens // 3)
        prompt = self._prompt(loaded, message.space_id, message.conversation, earlier, today, reserve)
        room = loaded.context_tokens - len(prompt.tokens()) - len(loaded.before_reply) - _LEAST_REPLY
        if length > room:
            raise _too_long(message.text, length, room)

        in_view = prompt.in_view() | {one.id for one in asked}
        standing = prompt.standing()
        essentials = [
            as_hit(one)
            for one in profile(self._store, message.space_id)
            if one.id in standing or not said_in(one, in_view)
        ]
        in_profile = {hit.id for hit in essentials}
        relevant = self._recall(message.space_id, message.text, in_view)
        corrected, withdrawn = self._changes(standing)
        fresh = {hit.id: hit for hit in (*essentials, *relevant) if hit.id not in standing}
        told = [*corrected, *fresh.values()]
        day = today if today != prompt.last_day() else None
        while (
            len(tokens := self._model.tokenize(wording.user_turn(joined(asked, "user"), told, withdrawn, day))) > room
        ):
            if not told:
                raise _too_long(message.text, len(tokens), room)
            told.pop()
        shown = {*standing, *(hit.id for hit in told)}
        given = Given(
            [hit for hit in essentials if hit.id in shown],
            [hit for hit in relevant if hit.id in shown and hit.id not in in_profile],
        )
        return Composed(prompt, Turn(said(asked), tokens + loaded.before_reply, told, withdrawn, day), given)

    def _prompt(
        self,
        loaded: Loaded,
        space_id: int,
        conversation: int | None,
        history: Sequence[Sequence[Message]],
        today: date,
        reserve: int,
    ) -> Prompt:
        """The conversation's prompt, leaving `reserve` tokens free if it can."""
        if (erasures := self._store.db.erasures()) != self._erasures:
            self._erasures = erasures
            self.discard_prompts()
        room = loaded.context_tokens - reserve
        prompt = self._prompts.pop(conversation, None) if conversation else None
        usable = prompt and prompt.loaded == loaded and prompt.catch_up(self._model, history) and prompt.turns
        if not (prompt and usable and len(prompt.tokens()) <= room):
            hits = [as_hit(memory) for memory in profile(self._store, space_id)]
            prompt = Prompt.begin(self._model, loaded, hits, today)
            # All of it has to be read again, so leave room for many turns before the next time.
            prompt.fill(self._model, history, room * 2 // 3)
        if conversation:
            self._prompts[conversation] = prompt
            while len(self._prompts) > KEPT_PROMPTS:
                del self._prompts[next(iter(self._prompts))]
        return prompt

    def _changes(self, standing: dict[int, Hit]) -> tuple[list[Hit], list[Hit]]:
        """Of what the model has been told: the new texts of edited memories, and all that no longer holds."""
        corrected, withdrawn = [], []
        for memory in self._store.memories.several(standing):
            told = standing[memory.id]
            if memory.status != "current":
                withdrawn.append(told)
            elif told.text not in memory.text or (memory.said_at != told.said_at and told.text != memory.text):
                withdrawn.append(told)
                corrected.append(as_hit(memory))
        return corrected, withdrawn


def _too_long(text: str, length: int, room: int) -> MessageTooLongError:
    fits = max(0, int(len(text) * room / length) // 100 * 100)
    return MessageTooLongError(
        f"This message is too long for the model to read at once: it has {len(text):,} characters, and there is room"
        f" for about {fits:,}. It has been saved. Send it again in shorter parts."
    )
