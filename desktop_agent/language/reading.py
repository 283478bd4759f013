"""Read a message once. Obeying, learning, recalling and summarising all work from the same `Reading` of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from desktop_agent.language import orders, own_words, role_play, secrets
from desktop_agent.language.orders import Order
from desktop_agent.language.words import clipped, content_words
from desktop_agent.records import Message

LOOK_BACK = 30
"""How many earlier messages bear on whether one is in earnest."""
LONGEST_REQUEST = 180


@dataclass(frozen=True)
class Reading:
    """What a user's words say. Each part is worked out when it is first wanted, and is word for word from the text.

    `Reading(text)` takes all of a text to be meant. `read` allows for what came before it.
    """

    text: str
    """As much of the message as is in earnest."""

    @property
    def in_earnest(self) -> bool:
        """False during make-believe, and for a text that was handed over to be worked on."""
        return bool(self.text)

    @cached_property
    def typed_sentences(self) -> list[str]:
        """Those that the user wrote, questions and requests among them, and did not paste or quote."""
        return own_words.typed_sentences(self.text)

    @cached_property
    def own_sentences(self) -> list[str]:
        """The parts of the typed sentences that tell something."""
        return own_words.own_sentences(self.typed_sentences, self.text)

    @cached_property
    def orders(self) -> list[Order]:
        """Only typed sentences count, so pasted or recalled text cannot give an order."""
        return [order for sentence in self.typed_sentences if (order := orders.parse(sentence))]

    @property
    def asks_to_forget(self) -> bool:
        return any(order.tool == "forget" for order in self.orders)

    @property
    def wants_outside_action(self) -> bool:
        return any(map(orders.wants_outside_action, self.typed_sentences))

    @cached_property
    def request(self) -> str:
        """The user's own opening words, as one span with no secret in it."""
        text, opening = self.text, self.text[:5000]
        found = [sentence for sentence in self.typed_sentences if len(content_words(sentence)) > 1]
        # A pasted error, with no word around it, is a problem too.
        found = found or re.findall(r"(?m)^\w*(?:Error|Exception)\b.*$", opening)[-1:]
        if not found or secrets.has_secret(found[0], opening):
            return ""
        start = text.index(found[0])
        both = text[start : text.index(found[1], start) + len(found[1])] if found[1:] else found[0]
        fits = len(both) <= LONGEST_REQUEST and "\n" not in both and not secrets.has_secret(both, opening)
        return both if fits else clipped(found[0], LONGEST_REQUEST)


def read(message: Message, earlier: Sequence[Message]) -> Reading:
    return Reading(role_play.in_earnest(message.text, earlier[-LOOK_BACK:]))
