"""Decide what the model reads for a message, within its context."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from desktop_agent.chat import wording
from desktop_agent.chat.preparation import Prepared
from desktop_agent.chat.prompt import Prompt, Turn, aside_tokens, exchanges, joined, readable, said
from desktop_agent.errors import MessageTooLongError
from desktop_agent.inference.chat_model import ChatModel, Loaded
from desktop_agent.memory.ageing import aged
from desktop_agent.memory.profile import profile
from desktop_agent.memory.ranking import as_hit
from desktop_agent.memory.recall import Recall, Recalled, Situation, said_in
from desktop_agent.memory.words import is_question, stems
from desktop_agent.records import Given, Hit, Message
from desktop_agent.store import Store

KEPT_PROMPTS = 8
MOST_HISTORY = 1000
"""Messages: more than any context that runs on a laptop will hold."""
_LEAST_REPLY = 128
_USUAL_REPLY = 512
_USUAL_NOTES = 200
_ABOUT_THE_USER = re.compile(
    r"(?:(?:do|can) you (?:know|remember|recall|tell me) .*\b(?:i|my|we|our)"
    r"|(?:what|where|when|who|which|how (?:old|many|much|long|often))\b[\w ]{0,20}?"
    r"(?:(?:['’]?s|is|are|was|were|does|did|do) (?:my|our)|(?:am|was|do|did|have|are|were) (?:i|we))"
    r"|(?:am|do|did|have) i|(?:is|are|does) my)\b(?!.*\b(?:need|should|best|to)\b).{0,60}",
    re.IGNORECASE,
)
_NAMING = stems("name called know remember recall tell")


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

    def opening(self, space_id: int, conversation: int | None, history: Sequence[Message], now: datetime) -> list[int]:
        """The tokens that the next turn will start with."""
        answered = [exchange for exchange in exchanges(history) if exchange[-1].role == "assistant"]
        loaded = self._model.load()
        return self._prompt(loaded, space_id, conversation, answered, now, _USUAL_NOTES + _USUAL_REPLY).tokens()

    def compose(self, message: Message, history: Sequence[Message], now: datetime, prepared: Prepared) -> Composed:
        loaded = self._model.load()
        *earlier, last = exchanges([*history, message])
        asked = readable(last, loaded)
        length = len(self._model.tokenize(joined(asked, "user")))
        reserve = length + min(_USUAL_NOTES + _USUAL_REPLY, loaded.context_tokens // 3)
        prompt = self._prompt(loaded, message.space_id, message.conversation, earlier, now, reserve)
        room = loaded.context_tokens - len(prompt.tokens()) - len(loaded.before_reply) - _LEAST_REPLY
        room -= len(self._model.tokenize(prepared.report))
        if length > room:
            raise _too_long(message.text, length, room)
        return self._with_memories(prompt, asked, now, room, prepared)

    def _with_memories(
        self, prompt: Prompt, asked: Sequence[Message], now: datetime, room: int, prepared: Prepared
    ) -> Composed:
        message, loaded = asked[-1], prompt.loaded
        in_view = prompt.in_view() | {one.id for one in asked}
        standing = prompt.standing()
        essentials = [
            aged(as_hit(memory), now)
            for memory in profile(self._store, message.space_id)
            if memory.id in standing or not said_in(memory, in_view)
        ]
        in_profile = {hit.id for hit in essentials}
        recalled = (
            self._recall(message.space_id, message.text, now, Situation(in_view))
            if prepared.needs_model
            else Recalled([])
        )
        found = {hit.id: aged(hit, now) for hit in recalled.hits + prepared.hits}
        relevant = [hit for hit in found.values() if hit.id not in in_profile]
        corrected, withdrawn = self._changes(standing)
        # Asked what it knows, a small model reports only what it was told last.
        fresh = recalled.hits if recalled.overview else [hit for hit in essentials + relevant if hit.id not in standing]
        told = list({hit.id: hit for hit in corrected + fresh}.values())
        day = now.date() if now.date() != prompt.last_day() else None
        text = joined(asked, "user")
        if recalled.overview:
            text += f" {wording.ONLY_TOLD if told else wording.NOT_TOLD}"
        elif not relevant and _asks_the_untold(message.text, prompt, [*standing.values(), *told]):
            text += f" {wording.NOT_TOLD}"
        words = self._model.tokenize(text)
        while len(tokens := aside_tokens(self._model, loaded, wording.asides(told, withdrawn, day)) + words) > room:
            if not told:
                raise _too_long(message.text, len(tokens), room)
            told.pop()
        shown = {*standing, *(hit.id for hit in told)}
        given = Given(
            [hit for hit in essentials if hit.id in shown],
            [hit for hit in relevant if hit.id in shown],
        )
        return Composed(prompt, Turn(said(asked), tokens + loaded.before_reply, told, withdrawn, day), given)

    def _prompt(
        self,
        loaded: Loaded,
        space_id: int,
        conversation: int | None,
        history: Sequence[Sequence[Message]],
        now: datetime,
        reserve: int,
    ) -> Prompt:
        """The conversation's prompt, leaving `reserve` tokens free if it can."""
        if (erasures := self._store.db.erasures()) != self._erasures:
            self._erasures = erasures
            self.discard_prompts()
        room = loaded.context_tokens - reserve
        prompt = self._prompts.pop(conversation, None) if conversation else None
        usable = prompt and prompt.loaded == loaded and prompt.catch_up(self._model, history)
        if not (prompt and usable and len(prompt.tokens()) <= room):
            hits = [aged(as_hit(memory), now) for memory in profile(self._store, space_id)]
            prompt = Prompt.begin(self._model, loaded, hits, now.date())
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
            elif told.text not in memory.text or (memory.said_at != told.said_at and told.text != memory.text.strip()):
                withdrawn.append(told)
                corrected.append(as_hit(memory))
        return corrected, withdrawn


def _asks_the_untold(text: str, prompt: Prompt, known: Sequence[Hit]) -> bool:
    """Whether it asks for a fact about the user that nothing in the prompt mentions. A small model would invent one."""
    if not _ABOUT_THE_USER.fullmatch(text.strip()) or not (wanted := stems(text) - _NAMING or stems(text)):
        return False
    earlier = (said for turn in prompt.turns for _, said in turn.said[:1] if not is_question(said))
    return not wanted & stems(" ".join([*(hit.text for hit in known), *earlier]))


def _too_long(text: str, length: int, room: int) -> MessageTooLongError:
    fits = max(0, int(len(text) * room / length) // 100 * 100)
    return MessageTooLongError(
        f"This message is too long for the model to read at once: it has {len(text):,} characters, and there is room"
        f" for about {fits:,}. It has been saved. Send it again in shorter parts."
    )
