"""Learn from one message: find what it claims, in the light of what came before it."""

import threading
from collections.abc import Callable, Sequence
from datetime import datetime

from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import offered_options, secrets
from desktop_agent.language.reading import LOOK_BACK, Reading, read
from desktop_agent.language.statements import trimmed
from desktop_agent.language.words import is_question, sentences
from desktop_agent.memory.learning import lessons, short_answers
from desktop_agent.memory.learning.claims import as_claim, claims_from_order, claims_in
from desktop_agent.memory.learning.grounding import Claim
from desktop_agent.memory.learning.retraction import was_undone
from desktop_agent.memory.learning.storing import keep, keep_once
from desktop_agent.records import Message
from desktop_agent.store import Store
from desktop_agent.store.tables.jobs import Job

_LEAST_FOR_ANSWER = 0.15
"""The question already says that it is about the user."""


class Learner:
    def __init__(self, store: Store, model: ChatModel, encoders: Encoders, clock: Callable[[], datetime]) -> None:
        self._store = store
        self._model = model
        self._encoders = encoders
        self._clock = clock

    def learn(self, job: Job, stop: threading.Event | None) -> bool:
        """Do a claimed job, and say whether any memory changed."""
        store = self._store
        if not (message := store.messages.get(job.message)):
            return False
        earlier = store.messages.before(message, LOOK_BACK)
        reading = read(message, earlier)
        claims = self._claims(message.id, reading, earlier, stop)
        # The turn has stored what it was ordered to, unless the message was imported or never answered.
        ordered = [
            claim
            for order in reading.orders
            if order.tool == "remember"
            for claim in claims_from_order(order.argument, order.sentence, self._encoders)
        ]
        with job.guard.transaction():
            # A reply that is cited may have been written again meanwhile.
            cited = {one for claim in claims for one, _ in claim.cites}
            if len(store.messages.several(cited)) < len(cited):
                store.jobs.put_back(job)
                return False
            if not store.jobs.finish(job):
                return False
            claims, ordered = (
                [claim for claim in found if not was_undone(store, message, claim.quote)] for found in (claims, ordered)
            )
            for claim in claims:
                keep(store, claim, message, self._clock())
            for claim in ordered:
                keep_once(store, claim, message, self._clock())
        return bool(claims or ordered)

    def _claims(
        self, message_id: int, reading: Reading, earlier: Sequence[Message], stop: threading.Event | None
    ) -> list[Claim]:
        reply = earlier[-1] if earlier and earlier[-1].role == "assistant" else None
        claims, answer = self._answered(reading, earlier, reply)
        errands = dict(zip(reading.typed_sentences, self._encoders.errands(reading.typed_sentences), strict=True))
        # A reminder is no memory, and would be a false one once it had been moved.
        ordered = [
            *(order.sentence for order in reading.orders),
            *(one for one in errands if not errands[one].may_be_news),
        ]
        taken = [answer, *ordered]
        said = [one for one in reading.own_sentences if not any(one in words for words in taken)]
        claims += claims_in(said, self._model, self._encoders, stop)
        may_react = not ordered and not any(one.is_request or one.kind == "when" for one in errands.values())
        reaction, verdict = self._reaction(reading, reply) if reply and may_react else ("", "")
        claims = lessons.joined(claims, reading)
        if not reaction and not any(claim.attribute == "solution" for claim in claims):
            return claims
        asked = lessons.problem_in(earlier, self._encoders)
        own_words_suffice = reaction in ("worked", "failed") and lessons.names_its_remedy(verdict)
        if reply and reaction and asked and not (own_words_suffice and claims):
            lasting = [claim for claim in claims if claim.attribute == "instruction" or claim.quote not in verdict]
            if taught := lessons.from_reaction(reaction, verdict, reply, asked, self._encoders):
                return [*lasting, taught]
        return lessons.with_symptom(claims, message_id, reading, asked)

    def _answered(self, reading: Reading, earlier: Sequence[Message], reply: Message | None) -> tuple[list[Claim], str]:
        """What a short answer to the reply's last question says, and the sentence that this accounts for."""
        question = _question_in(reply)
        sentence = next(iter(reading.typed_sentences), "")
        if not short_answers.is_answer(sentence, question) or is_question(sentence):
            return [], ""
        if secrets.has_secret(sentence, f"{question}\n{sentence}"):
            return [], sentence
        found = short_answers.statements_from(question, sentence, [one.text for one in earlier if one.role == "user"])
        judged = zip(found, self._encoders.judge(found), strict=True)
        claims = [
            as_claim(text, sentence, how.topic, sentence) for text, how in judged if how.lasting >= _LEAST_FOR_ANSWER
        ]
        return claims, sentence if found else ""

    def _reaction(self, reading: Reading, reply: Message) -> tuple[str, str]:
        """How a message responds to the reply before it, if it does, and the words in which it does."""
        opening = [trimmed(one) for one in reading.typed_sentences[:2] if not is_question(one)]
        said = [one for one in opening if one and not secrets.has_secret(one)]
        judged = zip(self._encoders.judge(said), said, strict=True)
        reaction = next(((how.reaction, one) for how, one in judged if how.reaction), ("", ""))
        if reaction[0] not in ("worked", "failed") and (
            choice := next((one for one in said if offered_options.is_choice(one, reply.text)), "")
        ):
            return "chosen", choice
        return reaction


def _question_in(reply: Message | None) -> str:
    """The question that a reply ended on, if it did."""
    last = sentences(reply.text[-300:])[-2:] if reply else []
    # "Which phone do you have? An iPhone?" asks the first of these.
    asked = [one for one in last if one.endswith("?") and (one == last[-1] or len(last[-1].split()) < 5)]
    return secrets.mask(asked[0]) if asked and last[-1].endswith("?") else ""
