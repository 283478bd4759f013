"""Decide which of the recalled limits a reply must allow for, and in what way it is to be written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from desktop_agent.chat.reply_check import dishes, precautions
from desktop_agent.chat.reply_check.precautions import Precautions
from desktop_agent.chat.reply_in_progress import Asking
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME
from desktop_agent.language.reading import Reading
from desktop_agent.memory.recall import constraints
from desktop_agent.memory.recall.query import ends
from desktop_agent.memory.recall.selection import RecallResult
from desktop_agent.records import Hit

_STEP = "Checking what to avoid"
_MOST_TRIED = 3
_LONGEST = 300
_LIKELY = 0.5
_ANY_DISH = "what to cook"
"""Told of the dish, the model would list its ingredients as things to avoid, whatever the limit."""


@dataclass(frozen=True)
class Heeding:
    """For one reply."""

    model: ChatModel
    encoders: Encoders
    request: str
    reading: Reading
    asking: Asking
    is_begun: bool

    def of(self, recalled: RecallResult) -> Precautions:
        # Someone who asks to have a taxi booked wants no advice, so only a clear limit is brought up.
        possible = {one: lean for one, lean in recalled.limits.items() if lean > 0 or not self.reading.having("act")}
        if not possible:
            return Precautions()
        self.asking.on_step(_STEP)
        bearing = constraints.bearing_on(self.encoders, recalled.request, possible)
        each = [self._against(limit, words, self.request) for limit, words in bearing.items()]
        (cues,) = self.encoders.cues([self.request])
        if ("food" in recalled.meaning.areas or "how_to" in cues) and not recalled.meaning.is_news:
            each += self._broken_by_a_dish([one for one in possible if one not in bearing])
        found = precautions.together(each, self.request)
        found = replace(found, opens_the_reply=recalled.meaning.language == ENGLISH_NAME and not self.is_begun)
        return replace(found, by_ideas=bool(found.opening) and "ideas" in cues)

    def _against(self, limit: Hit, words: str, request: str) -> Precautions:
        return precautions.against(self.model, self.encoders, limit, words, request, self.asking.stop)

    def _broken_by_a_dish(self, limits: Sequence[Hit]) -> Iterator[Precautions]:
        """The checking model does not know that a dish which the user asks for is made with flour."""
        judged = zip(limits, self.encoders.classify([one.text for one in limits]), strict=True)
        on_food = [limit for limit, told in judged if told.limit >= _LIKELY and "food" in told.areas][:_MOST_TRIED]
        recipes = dishes.named_in(self.model, ends(self.request, _LONGEST), self.asking.stop) if on_food else {}
        for limit in on_food if recipes else ():
            found = self._against(limit, "", _ANY_DISH)
            if any(found.rules_out(one) for ingredients in recipes.values() for one in ingredients):
                yield found
