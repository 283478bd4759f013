"""What happens between a message and the model's reply to it: its orders are obeyed."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from desktop_agent.chat.orders import Orders
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language.reading import Reading
from desktop_agent.language.words import content_words
from desktop_agent.records import Action, Message
from desktop_agent.store import Store

CANNOT_ACT = "I can't send, book or schedule anything myself, but I can help you prepare it."


@dataclass(frozen=True)
class Prepared:
    actions: list[Action]
    report: str
    """The reply opens with this."""
    needs_model: bool
    """False if the report says all there is to say."""


class Preparer:
    def __init__(self, store: Store, encoders: Encoders, learn_now: Callable[[threading.Event], None]) -> None:
        """`learn_now` finishes the learning that is queued."""
        self._store = store
        self._encoders = encoders
        self._learn_now = learn_now

    def prepare(
        self, message: Message, reading: Reading, now: datetime, stop: threading.Event, *, private: bool
    ) -> Prepared:
        orders = reading.orders
        if reading.asks_to_forget and not private:
            # What was said a moment ago can only be forgotten once it is a memory.
            self._learn_now(stop)
        obey = Orders(self._store, self._encoders, message, now, private=private).obey
        results = [obey(order) for order in orders]
        reports = list(dict.fromkeys(result.report for result in results if result.report))
        if not orders and reading.wants_outside_action:
            reports.append(CANNOT_ACT)
        actions = [result.action for result in results if result.action]
        if not private:
            self._store.actions.record(message.id, actions)
        rest = message.text
        for order in orders:
            rest = rest.replace(order.sentence, "")
        needs_model = not orders or len(content_words(rest)) > 1 or "?" in rest
        return Prepared(actions, " ".join(reports), needs_model)
