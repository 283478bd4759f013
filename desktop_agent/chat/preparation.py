"""What happens between a message and the model's reply to it: orders are obeyed, and tools are called."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from desktop_agent.chat import honesty
from desktop_agent.chat.tool_calls import call_tools
from desktop_agent.chat.tools import Toolbox
from desktop_agent.inference.chat_model import ChatModel
from desktop_agent.inference.encoders import Encoders
from desktop_agent.memory import commands, pretence
from desktop_agent.memory.recall import Recall
from desktop_agent.memory.words import content_words
from desktop_agent.records import Action, Hit, Message
from desktop_agent.store import Store


@dataclass(frozen=True)
class Prepared:
    actions: list[Action]
    hits: list[Hit]
    report: str
    """The reply opens with this."""
    needs_model: bool
    """False if the report says all there is to say."""


class Preparer:
    def __init__(
        self,
        store: Store,
        model: ChatModel,
        encoders: Encoders,
        recall: Recall,
        learn_now: Callable[[threading.Event], None],
        tools: Callable[[], str],
    ) -> None:
        """`learn_now` finishes the learning that is queued. `tools` reads the setting."""
        self._store = store
        self._model = model
        self._encoders = encoders
        self._recall = recall
        self._learn_now = learn_now
        self._tools = tools

    def prepare(
        self, message: Message, earlier: Sequence[Message], now: datetime, stop: threading.Event, *, private: bool
    ) -> Prepared:
        toolbox = Toolbox(self._store, self._encoders, self._recall, message, now, private=private)
        meant = pretence.in_earnest(message, earlier[-pretence.LOOK_BACK :]).text
        orders = commands.parse(meant)
        if any(order.tool == "forget" for order in orders) and not private:
            # What was said a moment ago can only be forgotten once it is a memory.
            self._learn_now(stop)
        results = [toolbox.obey(order) for order in orders]
        if not orders and {"on": True, "off": False}.get(self._tools(), self._model.load().calls_tools):
            results = call_tools(self._model, toolbox, meant, stop)
        reports = list(dict.fromkeys(result.report for result in results if result.report))
        if not orders and commands.wants_outside_action(meant):
            reports.append(honesty.CANNOT_ACT)
        actions = [result.action for result in results if result.action]
        if not private:
            self._store.actions.record(message.id, actions)
        rest = message.text
        for order in orders:
            rest = rest.replace(order.sentence, "")
        needs_model = not orders or len(content_words(rest)) > 1 or "?" in rest
        return Prepared(actions, [hit for result in results for hit in result.hits], " ".join(reports), needs_model)
