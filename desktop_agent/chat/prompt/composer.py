"""Decide what the model reads for a message, within its context."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from desktop_agent.chat import pastes
from desktop_agent.chat.exchanges import exchanges, joined
from desktop_agent.chat.preparation import Prepared
from desktop_agent.chat.prompt import wording
from desktop_agent.chat.prompt.cache import Prompts
from desktop_agent.chat.prompt.tokens import Key, Prompt, PromptTurn, aside_tokens, key, readable, said
from desktop_agent.chat.reply_check.precautions import Precautions
from desktop_agent.errors import MessageTooLongError
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.meaning import Meaning
from desktop_agent.memory.ageing import aged
from desktop_agent.memory.profile import profile
from desktop_agent.memory.recall.ranking import as_hit
from desktop_agent.memory.recall.selection import Recall, RecallResult, Situation, said_in
from desktop_agent.records import Given, Hit, Message
from desktop_agent.store import Store

_LEAST_REPLY = 128
_MOST_ABRIDGED = 1000
"""In tokens: reading more of a text that cannot be read whole would only add to the wait."""
_LEAST_ABRIDGED = 100
_LEAST_ASIDE = 48
"""In tokens: enough to say that the day has changed."""


@dataclass(frozen=True)
class Composed:
    prompt: Prompt
    turn: PromptTurn
    """The new turn, up to where the reply begins."""
    given: Given
    precautions: Precautions = field(default_factory=Precautions)
    meaning: Meaning = field(default_factory=Meaning)
    roundup: bool = False
    """The message asks what is known or what was said."""


class PromptComposer:
    def __init__(self, store: Store, model: ChatModel, recall: Recall, prompts: Prompts) -> None:
        self._store = store
        self._model = model
        self._recall = recall
        self._prompts = prompts

    def compose(
        self,
        transcript: Store,
        message: Message,
        history: Sequence[Message],
        now: datetime,
        prepared: Prepared,
        begun: int,
        against: Callable[[RecallResult], Precautions] | None = None,
    ) -> Composed:
        """`begun` is the length in tokens of what the reply is to open with.

        `against` works out the precautions for what was recalled. Without it, the turn ends at the message's last word.
        """
        loaded = self._model.load()
        *earlier, last = exchanges([*history, message])
        asked = readable(last, loaded)
        text = joined(asked, "user")
        # A message may take all but the room for the head and a short reply.
        most = loaded.context_tokens - self._prompts.head_length(message, now) - 2 * _LEAST_REPLY - begun
        if too_long := (words := pastes.tokens_within(self._model, text, most)) is None:
            text, words = self._abridged(text, min(most, _MOST_ABRIDGED))
        prompt = self._prompts.of(message.space_id, message.conversation, earlier, now, len(words or ()) + begun)
        room = loaded.context_tokens - len(prompt.tokens()) - len(loaded.before_reply) - _LEAST_REPLY - begun
        in_view = prompt.in_view() | {one.id for one in asked}
        recalled = (
            self._recalled(transcript, message, history, now, in_view) if prepared.needs_model else RecallResult([])
        )
        precautions = against(recalled) if against else Precautions()
        room -= len(self._model.tokenize(precautions.opening))
        manner = wording.manner(recalled.meaning) if against else ""
        if len(self._model.tokenize(text + precautions.reminder + manner)) + _LEAST_ASIDE <= room:
            text += precautions.reminder + manner
        composed = self._with_memories(prompt, asked, text, now, room, recalled)
        listed = {hit.id for hit in (*composed.given.profile, *composed.given.recalled)}
        composed.given.recalled.extend(hit for hit in precautions.limits if hit.id not in listed)
        turn = replace(composed.turn, abridged=frozenset(one.id for one in asked if too_long))
        return Composed(prompt, turn, composed.given, precautions, recalled.meaning, bool(recalled.roundup))

    def _abridged(self, text: str, room: int) -> tuple[str, list[int]]:
        length = 4 * room
        while length >= _LEAST_ABRIDGED:
            if (tokens := pastes.tokens_within(self._model, part := pastes.abridged(text, length), room)) is not None:
                return part, tokens
            length = length * 2 // 3
        raise _no_room()

    def _recalled(
        self, transcript: Store, message: Message, history: Sequence[Message], now: datetime, in_view: set[int]
    ) -> RecallResult:
        before = [one.text for one in history if one.role == "user"]
        # A reply that is being written again, and whatever followed it, is no source for its successor.
        unsent = set(transcript.messages.ids_from(message))
        hidden = unsent | in_view
        situation = Situation(
            hidden, message.conversation, before, unsent, None if transcript is self._store else transcript
        )
        recalled = self._recall(message.space_id, message.text, now, situation)
        if transcript is self._store or all(one.id in in_view for one in history):
            return recalled
        private = self._recall.of(transcript)(
            message.space_id, message.text, now, replace(situation, private=None)
        ).hits
        own = [hit for hit in private if hit.conversation == message.conversation]
        return replace(recalled, hits=recalled.hits + own)

    def _with_memories(
        self, prompt: Prompt, asked: Sequence[Message], text: str, now: datetime, room: int, recalled: RecallResult
    ) -> Composed:
        message, loaded = asked[-1], prompt.loaded
        in_view = prompt.in_view() | {one.id for one in asked}
        standing = prompt.standing()
        essentials = [
            aged(hit, now)
            for memory in profile(self._store, message.space_id)
            if key(hit := as_hit(memory)) in standing or not said_in(memory, in_view)
        ]
        in_profile = {hit.id for hit in essentials}
        found = {key(hit): aged(hit, now) for hit in recalled.hits}
        relevant = [hit for hit in found.values() if hit.id not in in_profile]
        corrected, withdrawn = self._changes(standing)
        # Asked what it knows, a small model reports only what it was told last.
        fresh = [
            hit for hit in essentials + relevant if key(hit) not in standing or hit.past != standing[key(hit)].past
        ]
        told = list({key(hit): hit for hit in corrected + (recalled.hits if recalled.roundup else fresh)}.values())
        day = now.date() if now.date() != prompt.last_day() else None
        if recalled.roundup == "overview" or (recalled.roundup and not told):
            text += f" {wording.ONLY_TOLD if told else wording.NOT_TOLD}"

        def spelled_out() -> list[int]:
            enclosed = [hit for hit in told if wording.is_enclosed(hit, message.conversation)]
            rest = [hit for hit in told if hit not in enclosed]
            asides = wording.asides(rest, withdrawn, now.date(), new_day=bool(day), recap=recalled.roundup == "recap")
            return aside_tokens(self._model, loaded, asides) + self._model.tokenize(wording.enclosures(enclosed) + text)

        while len(tokens := spelled_out()) > room:
            if not (told or withdrawn):
                raise _no_room()
            (told or withdrawn).pop()
        shown = {*standing, *map(key, told)}
        given = Given(*([hit for hit in hits if key(hit) in shown] for hits in (essentials, relevant)))
        return Composed(prompt, PromptTurn(said(asked), tokens + loaded.before_reply, told, withdrawn, day), given)

    def _changes(self, standing: dict[Key, Hit]) -> tuple[list[Hit], list[Hit]]:
        """Of what the model has been told: the new texts of edited memories, and all that no longer holds."""
        corrected, withdrawn = [], []
        stored = {memory.id: memory for memory in self._store.memories.several(item for item, _ in standing)}
        for told in standing.values():
            if not (memory := stored.get(told.id)):
                continue
            if memory.status != "current":
                withdrawn += [] if told.past else [told]
            elif told.text not in memory.text or (memory.said_at != told.said_at and told.text != memory.text.strip()):
                withdrawn.append(told)
                corrected.append(as_hit(memory))
        return corrected, withdrawn


def _no_room() -> MessageTooLongError:
    return MessageTooLongError(
        "The assistant's instructions and what it always knows about you leave it no room to read this message, which"
        " has been saved. In Settings, shorten the instructions or choose a larger context size."
    )
