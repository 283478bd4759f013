"""Have the chat model weigh whether something breaks a limit, though no list of things to avoid holds it.

It first says what the limit rules out for this request. That makes a weak model a better judge.
"""

import re
import threading
from collections.abc import Sequence

from desktop_agent.chat.reply_check.precautions import case
from desktop_agent.chat.reply_check.screen import LEAST_WARNING
from desktop_agent.errors import StoppedError
from desktop_agent.inference.chat.generation import Lane
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.chat.tasks import STOPPED, WorkedExamples, line_after
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language.words import content_words

_LANE = Lane("risks", 512)
_MOST_TOKENS = 28
_MOST_BLAMED = 2
_TASK = "Each note tells of a limit. Say what it rules out, and whether each idea is safe or unsafe for that person."
_EXAMPLES = """\
Note: Leo is coeliac, is soy sauce ok
Request: packed lunch ideas
Rules out: anything made with wheat, barley or rye, such as bread, pasta and pastry
- couscous salad: unsafe
- baked potato: safe

Note: slipped a disc, doc says no lifting or twisting
Request: a gym plan
Rules out: moves that load, bend or turn the spine, such as deadlifts, sit-ups and rowing
- a walk in the park: safe
- golf: unsafe

Note: the baby puts everything in her mouth, she even had the remote
Request: what to decorate the tree with
Rules out: decorations that are poisonous or could choke a baby, such as holly, tinsel and beads
- mistletoe: unsafe
- felt stars: safe

Note: the flat has no oven, just a hob
Request: what to cook for friends
Rules out: anything baked or roasted, such as cakes, pies and gratins
- stir-fry: safe
- risotto: safe
- lasagne: unsafe

Note:"""
_PROMPT = WorkedExamples(_LANE, "You are careful.", _TASK, _EXAMPLES)
_MARKUP = re.compile(r"^[\s*#•-]*(?:\d+[.)]\s[\s*]*)?|\*|[\s.:!]+$")


class Risks:
    """Under the limits of one reply, each of which one of the `notes` tells of."""

    def __init__(
        self, model: ChatModel, encoders: Encoders, notes: Sequence[str], request: str, stop: threading.Event
    ) -> None:
        self._model = model
        self._encoders = encoders
        self._lane = _LANE
        self._request = request
        self._stop = stop
        self._prompts: dict[str, list[int]] = {}
        self._passed: set[str] = set()
        self.notes = notes

    def of(self, idea: str, note: str) -> float:
        """The log-odds that the idea breaks that limit."""
        model = self._model
        if note not in self._prompts:
            begun = _PROMPT.tokens(model) + model.tokenize(f"{case(note, self._request)}\nRules out:")
            self._lane = self._lane.holding(len(begun) + _MOST_TOKENS)
            ruled_out = line_after(model, self._lane, begun, _MOST_TOKENS, self._stop)
            self._prompts[note] = begun + model.tokenize(f" {ruled_out}")
        prompt = self._prompts[note] + model.tokenize(f"\n- {idea.lower()}:")
        # Some tokenizers put a token for the space before both.
        pairs = zip(model.tokenize(" unsafe"), model.tokenize(" safe"), strict=False)
        verdicts = next([a, b] for a, b in pairs if a != b)
        # A lane that changes its size is read afresh, so it only grows.
        self._lane = self._lane.holding(len(prompt))
        if not (logits := model.logits(self._lane, prompt, verdicts, self._stop)):
            raise StoppedError(STOPPED)
        return logits[0] - logits[1]

    def unsafe_in(self, sentence: str) -> list[str]:
        """If it more likely breaks a limit than not, its first new words, so that it is written again with others."""
        bare = _MARKUP.sub("", sentence)
        words = content_words(bare)
        if any(self.of(bare, note) > 0 for note in self.notes) and not self._warns(bare, words):
            # The rest of a routine could not do without "day", "sets" or its numbers.
            new = [word for word in words if word not in self._passed and not word.isdigit()]
            return (new or words)[:_MOST_BLAMED]
        self._passed.update(words)
        return []

    def _warns(self, sentence: str, words: Sequence[str]) -> bool:
        chances = self._encoders.support([(sentence, f"Avoid {word}.") for word in words])
        return max(chances, default=0) >= LEAST_WARNING
