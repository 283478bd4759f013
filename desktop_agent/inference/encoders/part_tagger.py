"""The checking model with the adapters for learning. Runs only in a worker, and in training."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import numpy as np
import regex
import torch

from desktop_agent.inference.encoders.adapter import Adapter
from desktop_agent.inference.encoders.checker import Checker, quickly
from desktop_agent.inference.encoders.parts import FORMS, ROLES, TOPICS, Bearing, Part

Pair = tuple[str, str]
OUTPUTS = {"role": len(ROLES), "topic": len(TOPICS), "form": len(FORMS), "begins": 1, "person": 1}
BEARINGS = 4
LINE_BREAK = "|"
"""The tokeniser drops line breaks, which often are all that parts two facts."""
_WORD = regex.compile(r"(?V1)[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]+(?:['’][a-z]+)?|\S")
"""Unlike `re`, this takes the vowel signs of Indian scripts for parts of a word."""
_JOINING = ",;:.，；：-=("
_CHANGE_OF_ROLE = 1.5
"""What it costs, as a log-probability, so that one doubtful word neither makes nor breaks a part."""
_FAVOUR = np.array([{"fact": 2.2, "else": -0.3, "forget": 1.0}.get(role, 0.0) for role in ROLES])
"""A fact should run on to its end rather than stop short of a detail, and "forget" only asks."""
_SURELY_BEGINS = 1.0
"""As log-odds. Two facts in one memory are better than one fact cut in two."""


class WordLogits(NamedTuple):
    spans: list[tuple[int, int]]
    outputs: dict[str, Any]


def word_logits(checker: Checker, adapter: Adapter, cases: Sequence[Pair]) -> list[WordLogits]:
    """Each case is what came before a message, and the message."""
    states, offsets = checker.states(adapter, [(before, text.replace("\n", LINE_BREAK)) for before, text in cases])
    logits = (states @ adapter.weights["head"]).float() + adapter.weights["bias"]
    found = []
    for (_, text), own, tokens in zip(cases, logits, offsets, strict=True):
        spans = [word.span() for word in _WORD.finditer(text, 0, int(tokens.max()))]
        edges = torch.tensor(spans).reshape(-1, 2)
        within = ((tokens[:, 0] < edges[:, 1:]) & (tokens[:, 1] > edges[:, :1])).float()
        with torch.autocast("cpu", enabled=False):
            means = within @ own / within.sum(1, keepdim=True).clamp(min=1)
        found.append(WordLogits(spans, dict(zip(OUTPUTS, means.split(list(OUTPUTS.values()), 1), strict=True))))
    return found


def parts(checker: Checker, adapter: Adapter, before: str, text: str) -> list[Part]:
    with quickly():
        ((spans, outputs),) = word_logits(checker, adapter, [(before, text)])
    found: list[Part] = []
    chances = outputs["role"].log_softmax(1).numpy()
    roles = [ROLES[role] for role in _likeliest_path(chances + _FAVOUR)] if spans else []
    # One word alone, such as "actually", is part of the fact that follows it. So is the person whom it is about.
    follows_a_person = (outputs["person"][:, 0] > 0).roll(1)
    opens = outputs["begins"][:, 0] > _SURELY_BEGINS
    begins = (opens & ~opens.roll(1) & ~follows_a_person).tolist()
    begun = list(accumulate(one and roles[max(0, n - 2)] == "fact" and n > 1 for n, one in enumerate(begins)))
    for (role, _), run in groupby(range(len(spans)), lambda n: (roles[n], roles[n] == "fact" and begun[n])):
        if role != "none":
            words = list(run)
            while len(words) > 1 and text[spans[words[-1]][0]] in _JOINING:
                words.pop()
            while len(words) > 1 and text[spans[words[0]][0]] in _JOINING.strip("(-"):
                del words[0]
            topic, form = (int(outputs[name][words].mean(0).argmax()) for name in ("topic", "form"))
            naming = [spans[n] for n in words if outputs["person"][n] > 0]
            person = text[naming[0][0] : naming[-1][1]] if naming and role == "fact" else ""
            chance = float(np.exp(chances[words, ROLES.index(role)].max()))
            start, stop = spans[words[0]][0], spans[words[-1]][1]
            found.append(Part(role, start, stop, TOPICS[topic], FORMS[form], person, chance))
    return found


def _likeliest_path(chances: Any) -> list[int]:
    """By the Viterbi algorithm."""
    best, came_from = chances[0], []
    for row in chances[1:]:
        stays = best >= best.max() - _CHANGE_OF_ROLE
        came_from.append(np.where(stays, np.arange(len(best)), best.argmax()))
        best = row + np.maximum(best, best.max() - _CHANGE_OF_ROLE)
    path = [int(best.argmax())]
    for sources in reversed(came_from):
        path.append(int(sources[path[-1]]))
    return path[::-1]


def bearing_logits(checker: Checker, adapter: Adapter, pairs: Sequence[Pair]) -> Any:
    """For each earlier fact and later statement: the fields of `Bearing`, and last that both are true."""
    states, _ = checker.states(adapter, pairs)
    return (states[:, 0] @ adapter.weights["head"]).float() + adapter.weights["bias"]


def bearings(checker: Checker, adapter: Adapter, pairs: Sequence[Pair]) -> list[Bearing]:
    with quickly():
        return [Bearing(*chances[:-1]) for chances in bearing_logits(checker, adapter, pairs).softmax(1).tolist()]
