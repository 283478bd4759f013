"""What happens between a message and the model's reply to it: its errands and orders are carried out."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from desktop_agent.chat.errands.runner import Errands
from desktop_agent.chat.orders import Orders
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language.reading import Reading
from desktop_agent.language.words import content_words, is_question, sentences
from desktop_agent.memory.learning.storing import withhold
from desktop_agent.records import Action, Message
from desktop_agent.store import Store

CANNOT_ACT = "I can't send, book or buy anything myself, but I can help you prepare it."


@dataclass(frozen=True)
class Prepared:
    actions: list[Action]
    report: str
    """The reply opens with this."""
    needs_model: bool
    """False if the report says all there is to say."""


class Preparer:
    def __init__(
        self, store: Store, encoders: Encoders, errands: Errands, learn_now: Callable[[threading.Event], None]
    ) -> None:
        """`learn_now` finishes the learning that is queued."""
        self._store = store
        self._encoders = encoders
        self._errands = errands
        self._learn_now = learn_now

    def prepare(
        self,
        message: Message,
        reading: Reading,
        history: Sequence[Message],
        now: datetime,
        stop: threading.Event,
        *,
        private: bool,
    ) -> Prepared:
        if not private:
            withhold(self._store, message, reading)
        outcomes = self._errands.run(message, reading, history, now, stop, private=private)
        done = [part for outcome in outcomes for part in outcome.covers]
        orders = [order for order in reading.orders if not any(order.sentence in part for part in done)]
        if any(order.tool == "forget" for order in orders) and not private:
            # What was said a moment ago can only be forgotten once it is a memory.
            self._learn_now(stop)
        obeying = Orders(self._store, self._encoders, message, reading, history, now, private=private)
        results = [obeying.obey(order) for order in orders]
        if reading.off_record and not private:
            results.append(obeying.go_off_record())
        reports = [" ".join(dict.fromkeys(result.report for result in results)), *(one.report for one in outcomes)]
        done += [order.sentence for order in orders]
        if not done and reading.having("act"):
            reports.append(CANNOT_ACT)
        actions = [result.action for result in results if result.action]
        if not private:
            self._store.actions.record(message.id, actions)
        rest = message.text
        for part in done:
            rest = rest.replace(part, "")
        needs_model = not done or len(content_words(rest)) > 1 or "?" in rest
        if reading.off_record and not (private or done or any(map(is_question, said := sentences(rest)))):
            # With nothing left to answer, a small model goes on from the report with anything at all.
            needs_model = any(meaning.kind != "chat" for meaning in self._encoders.classify(said[:1] + said[-3:]))
        return Prepared(actions, "\n\n".join(filter(None, reports)), needs_model)
