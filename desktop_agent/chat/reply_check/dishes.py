"""Find the dishes in a reply that hide something to avoid, as pancakes hide eggs.

A small model cannot tell whether a dish is safe, but it knows what usually goes into one. So it lists that, and code
compares the lists.
"""

import threading
from collections.abc import Sequence

from desktop_agent.chat.reply_check.precautions import Precautions
from desktop_agent.chat.reply_check.screen import LEAST_WARNING
from desktop_agent.chat.reply_check.support import mentions
from desktop_agent.inference.chat.generation import Lane
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.chat.tasks import WorkedExamples, complete
from desktop_agent.inference.encoders.client import Encoders

_LANE = Lane("dishes", 512)
_MOST_TOKENS = 70
_EXAMPLES = """\
Text: For a starter, try bruschetta or a bowl of minestrone.
bruschetta: bread, tomato, garlic, olive oil
minestrone: beans, pasta, celery, tomato, stock

Text: Let it cool for ten minutes before you serve it.
none

Text: 2. Korma with naan: a mild curry that children like.
korma: chicken, cream, yogurt, almonds, cashews
naan: flour, yogurt, butter

Text: You could bring a quiche and some grapes.
quiche: eggs, cream, cheese, bacon, flour

Text:"""
_TASK = "Name each dish or sauce in the text, and its usual ingredients."
_PROMPT = WorkedExamples(_LANE, "You are a cook.", _TASK, _EXAMPLES)


def named_in(model: ChatModel, text: str, stop: threading.Event) -> dict[str, list[str]]:
    """Each dish, with its usual ingredients."""
    case = model.tokenize(f" {' '.join(text.split())}\n")
    listed = complete(model, _LANE, _PROMPT.tokens(model) + case, _MOST_TOKENS, stop, ("\n\n", "Text"), case).text
    lines = [line.partition(":") for line in listed.splitlines()]
    return {dish: [one.strip() for one in made_of.split(",")] for dish, _, made_of in lines if mentions(text, dish)}


class Dishes:
    """Those of one reply."""

    def __init__(
        self,
        model: ChatModel,
        encoders: Encoders,
        precautions: Precautions,
        spoken_of: Sequence[str],
        stop: threading.Event,
    ) -> None:
        """A dish is exempt if it is in one of the texts `spoken_of`, such as the request."""
        self._model = model
        self._encoders = encoders
        self._precautions = precautions
        self._exempt = list(spoken_of)
        self._stop = stop

    def unsafe_in(self, sentence: str) -> list[str]:
        """Those that usually break a limit, unless the sentence warns of them or leaves out whatever does."""
        unsafe = []
        for dish, ingredients in named_in(self._model, sentence, self._stop).items():
            breaking = list(filter(self._precautions.rules_out, ingredients))
            if not breaking or any(mentions(text, dish) for text in self._exempt):
                continue
            claims = [f"Avoid {dish}.", *(f"It has no {one}." for one in breaking)]
            warns, *lacks = self._encoders.support([(sentence.strip(), claim) for claim in claims])
            if min(lacks) >= LEAST_WARNING:
                # The steps for egg-free pancakes must be free to speak of pancakes.
                self._exempt.append(dish)
            elif warns < LEAST_WARNING:
                unsafe.append(dish)
        return unsafe
