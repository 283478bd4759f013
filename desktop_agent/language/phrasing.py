"""Judge which words of a sentence belong to no statement, and whether a sentence with no final mark is a question.

A small tagger does it, so that forgetting needs no download.
"""

import re
from collections.abc import Iterable
from itertools import takewhile

Span = tuple[int, int]

ASKS = "◇"
"""It stands before the sentence, and the tagger gives it the chance of a question."""
_OPENING, _OPENING_WORDS = 300, 24
_LEAST_ASKING = 0.6
_LAST_EMOJI = re.compile(r"[\s\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]{1,40}$")
_FILLER = 0.97
"""The tagger's chance. It is high, because a word that is taken for filler outlives the forgetting of its statement."""
_DOUBTFUL = 0.1


def as_read(words: list[str]) -> list[str]:
    return [ASKS, *(word.lower() for word in words)]


def asks(sentence: str) -> bool:
    """One that tells something before it asks is no question, so what it tells is not passed over."""
    # Importing numpy would slow every start of the program.
    from desktop_agent.language import tagger

    words = [token[0] for token in tagger.tokens(sentence[:_OPENING])][:_OPENING_WORDS]
    return bool(words) and tagger.shipped("phrasing").chances(as_read(words))[0] >= _LEAST_ASKING


def gaps(sentence: str) -> dict[Span, float]:
    """Each token's place, and the chance that it is filler or parts two statements that each stand alone."""
    from desktop_agent.language import tagger

    tokens = tagger.tokens(sentence)
    chances = tagger.shipped("phrasing").chances(as_read([token[0] for token in tokens]))[1:]
    return {token.span(): chance for token, chance in zip(tokens, chances, strict=True)}


def _filler_length(chances: Iterable[float]) -> int:
    """All of a run or none of it, so that "on the way" does not lose its last word for being like "by the way"."""
    run = list(takewhile(lambda chance: chance >= _DOUBTFUL, chances))
    return len(run) if all(chance >= _FILLER for chance in run) else 0


def without_filler(text: str) -> Span:
    """The start and stop of what is left between the filler at its two ends."""
    bracket = int(text[:1] == "(" and text[-1:] == ")")
    inner = _LAST_EMOJI.sub("", text[bracket : len(text) - bracket])
    judged = gaps(inner)
    chances = list(judged.values())
    kept = list(judged)[_filler_length(chances) : len(judged) - _filler_length(reversed(chances))]
    return (bracket + kept[0][0], bracket + kept[-1][1]) if kept else (0, 0)
