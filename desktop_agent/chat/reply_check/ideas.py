"""Choose what to suggest under a limit before any of it is shown.

Left to write freely, a small model goes on until it names something unsafe, and assures the user that it is safe. It
ranks several things better than it judges one. So it names a few unseen, and the safest are kept.
"""

import math
import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace

from desktop_agent.chat.citations import as_text
from desktop_agent.chat.reply_check.risks import Risks
from desktop_agent.chat.reply_check.screen import NOTHING_SAFE, SentenceCheck
from desktop_agent.errors import StoppedError
from desktop_agent.inference.chat.generation import Request
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.chat.tasks import STOPPED
from desktop_agent.language.words import stems

STEP = "Choosing what would suit"
_ASK = " Name six different, everyday options that suit that, a few words each, with no explanation."
_NAMED, _MOST_KEPT, _MOST_TOKENS = 6, 3, 14
_AFTER_A_NAME = ("\n", ":", " (", " - ", " – ")
_MOST_RISK, _LEAST_SPAN = -1.0, 0.9
"""These are log-odds. An idea of which the model is unsure is not worth showing."""
_WORST_STANDING, _BEHIND_BEST = 2 / 3, 1 / 3


def named(model: ChatModel, asked: Request, opening: str, stop: threading.Event) -> tuple[list[str], int]:
    """Some ideas, and how many tokens had to be read for them. The prompt ends in the user's turn, still open."""
    prompt = asked.prompt + model.tokenize(_ASK) + model.load().before_reply
    prompt += model.tokenize(f"{opening} these would suit:\n")
    found, evaluated = dict[frozenset[str], str](), 0
    # The list is numbered for the model, and any explanation is cut off.
    for number in range(1, _NAMED + 1):
        prompt = prompt + model.tokenize(f"\n{number}.")
        if len(prompt) + _MOST_TOKENS > asked.lane.size:
            break
        written = model.generate(replace(asked, prompt=prompt, max_tokens=_MOST_TOKENS, until=_AFTER_A_NAME), stop=stop)
        if written.finish == "stopped":
            raise StoppedError(STOPPED)
        name = re.split("|".join(map(re.escape, _AFTER_A_NAME)), written.text)[0].replace("*", "").strip(". ")
        prompt, evaluated = prompt + model.tokenize(f" {name}"), evaluated + written.evaluated
        if written.finish == "end" and stems(name):
            found.setdefault(frozenset(stems(name)), name)
    return list(found.values()), evaluated


def safest(ideas: Sequence[str], risks: Risks, check: SentenceCheck) -> list[str]:
    """Best first, and perhaps none."""
    standings = [_standing({idea: risks.of(idea, note) for idea in ideas}) for note in risks.notes if ideas]
    worst = {idea: max(standing[idea] for standing in standings) for idea in ideas}
    kept, most = list[str](), _WORST_STANDING
    for idea in sorted(ideas, key=lambda one: worst[one]):
        if len(kept) < _MOST_KEPT and worst[idea] <= most and check.verdict_on(idea) == "sound":
            kept.append(idea)
            most = min(most, worst[idea] + _BEHIND_BEST)
    return kept


def _standing(risks: Mapping[str, float]) -> dict[str, float]:
    """From 0 for the safest to 1 for the riskiest, since the odds differ in scale between limits and between models."""
    least = min(risks.values())
    span = max(_LEAST_SPAN, max(risks.values()) - least)
    return {idea: math.inf if odds > _MOST_RISK else (odds - least) / span for idea, odds in risks.items()}


def lines(ideas: Sequence[str]) -> list[str]:
    """What follows the reply's opening."""
    return [" I suggest:\n", *(f"\n- {as_text(one)}" for one in ideas)] if ideas else [f" {NOTHING_SAFE}"]
