"""Write an ordinary reply under its checks, and end it with its cautions and sources."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import accumulate

from desktop_agent.chat import citations, pastes, streaming
from desktop_agent.chat.prompt import wording
from desktop_agent.chat.prompt.composer import Composed
from desktop_agent.chat.reply_check import ideas, precautions, screen
from desktop_agent.chat.reply_check.dishes import Dishes
from desktop_agent.chat.reply_check.risks import Risks
from desktop_agent.chat.reply_in_progress import ReplyInProgress
from desktop_agent.inference.chat.generation import Generation, Request
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME, QUESTIONS
from desktop_agent.language.reading import Reading
from desktop_agent.language.words import is_question, sentences
from desktop_agent.memory import profile
from desktop_agent.memory.recall import constraints
from desktop_agent.memory.recall.ranking import as_hit
from desktop_agent.records import Message, MessageStatus
from desktop_agent.store import Store

_MAY_ASK = 0.03
_MOST_OF_A_PASTE = 50_000
"""In characters, for checking a reply against."""
_STATUS: dict[str, MessageStatus] = {"end": "complete", "length": "cut_off", "stopped": "stopped"}


@dataclass
class Writer:
    _store: Store
    _model: ChatModel
    _encoders: Encoders

    def write(
        self,
        request: Request,
        messages: Sequence[Message],
        composed: Composed,
        reading: Reading,
        out: ReplyInProgress,
        now: datetime,
    ) -> Generation:
        """The last of the `messages` is the one to answer."""
        meaning, message, heeded = composed.meaning, messages[-1], composed.precautions
        risks = Risks(self._model, self._encoders, heeded.notes, message.text, out.asking.stop)
        check = self._check(messages, composed, reading, risks, out, now)
        if heeded.by_ideas:
            generation = self._suggest(request, composed, risks, check, out)
        else:
            out.show(heeded.opening)
            generation = streaming.stream(self._model, request, check, out)
        if generation.finish == "end" and out.draft.text:
            drawn_on = [*heeded.limits, *citations.used(composed.given.recalled, message.text, out.draft.text)]
            if check.earnest and constraints.is_for_doing(message.text, meaning):
                out.show(self._caution(message, composed, out))
            if heeded.limits and "medicine" in meaning.areas:
                out.show(precautions.ON_MEDICINES)
            out.show(citations.sources(drawn_on, message.text, heeded.opening, now))
        out.status = _STATUS[generation.finish]
        return generation

    def _check(
        self,
        messages: Sequence[Message],
        composed: Composed,
        reading: Reading,
        risks: Risks,
        out: ReplyInProgress,
        now: datetime,
    ) -> screen.SentenceCheck:
        meaning, message = composed.meaning, messages[-1]
        told = [*composed.prompt.standing().values(), *composed.turn.told, *composed.precautions.limits]
        in_view = composed.prompt.in_view()
        typed = [one.text for one in messages if one.role == "user" and one.id in in_view]
        typed.append(pastes.ends(message.text, _MOST_OF_A_PASTE))
        preamble = composed.prompt.preamble
        record = screen.record_of(told, [*typed, preamble.so_far, wording.system(now.date(), preamble.instructions)])
        heeded = composed.precautions
        unlisted = [risks.unsafe_in] if heeded.limits and not heeded.by_ideas else []
        if heeded.limits and "food" in meaning.areas:
            spoken_of = [message.text, *sentences(out.draft.text)]
            unlisted.append(Dishes(self._model, self._encoders, heeded, spoken_of, out.asking.stop).unsafe_in)
        # All of a recap is memory. So is the answer to a clipped question that may only have passed for small talk.
        may_ask = meaning.kind == "chat" and meaning.chance(*QUESTIONS) >= _MAY_ASK and is_question(message.text)
        about_the_user = composed.roundup or (may_ask and reading.in_earnest and meaning.language == ENGLISH_NAME)
        return screen.SentenceCheck(
            self._encoders,
            record,
            heeded.avoid,
            meaning=meaning,
            earnest=reading.in_earnest,
            about_the_user=about_the_user,
            unlisted=unlisted,
        )

    def _suggest(
        self, request: Request, composed: Composed, risks: Risks, check: screen.SentenceCheck, out: ReplyInProgress
    ) -> Generation:
        out.asking.on_step(ideas.STEP)
        prompt = composed.prompt.tokens() + composed.turn.tokens
        asked = replace(request, prompt=prompt[: len(prompt) - len(self._model.load().before_reply)])
        named, evaluated = list[str](), 0
        # A small model ranks a brand of ibuprofen safe for a stomach ulcer, so it may not choose a remedy.
        told = self._encoders.classify(composed.precautions.notes)
        if not any("medicine" in one.areas & composed.meaning.areas for one in told):
            named, evaluated = ideas.named(self._model, asked, composed.precautions.opening, out.asking.stop)
        lines = ideas.lines(ideas.safest(named, risks, check))
        # Cut short, "peanut-free bars" would be another idea.
        fitting = (text for text in accumulate(lines) if len(self._model.tokenize(text)) <= request.max_tokens)
        text, whole = max(fitting, key=len, default=""), "".join(lines)
        out.show(composed.precautions.opening + text)
        return Generation(text, self._model.tokenize(text), evaluated, "end" if text == whole else "length")

    def _caution(self, message: Message, composed: Composed, out: ReplyInProgress) -> str:
        heeded = {limit.id for limit in composed.precautions.limits}
        dangers = [
            as_hit(one)
            for one in profile.dangers(self._store, message.space_id)
            if heeded.isdisjoint([one.id, *(source.message for source in one.sources)])
        ]
        return precautions.caution(self._model, self._encoders, dangers, message.text, out.draft.text, out.asking.stop)
