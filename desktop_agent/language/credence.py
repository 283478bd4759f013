"""Decide whether to believe a fact that the tagger has marked. The classifier has a say, since it errs elsewhere."""

from collections.abc import Sequence

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME, Meaning
from desktop_agent.inference.encoders.parts import VITAL, Part
from desktop_agent.language.words import FIRST_PERSON

_LEAST, _LESS_IF_LIKELY = 0.8, 0.3
"""The chance that at least one word of a fact must reach, and how much lower that is for each sign in its favour."""
_TELLS_NOTHING, _TELLS = 0.25, 0.8
_MUST_NOT_BE_MISSED = (*VITAL, "instruction")
_OF_THE_WORK = ("solution", "decision", "note")
"""Topics of facts that tell nothing of the user's life."""
_LONG, _MOST_READ = 200, 2000


def believed(encoders: Encoders, message: str, parts: Sequence[Part]) -> list[Part]:
    """Without the facts that are too doubtful."""
    facts = {part: message[part.start : part.stop] for part in parts if part.role == "fact"}
    if not facts:
        return list(parts)
    whole, *each = encoders.classify([message[:_MOST_READ], *facts.values()])
    doubted = [one for one, its in zip(facts, each, strict=True) if not _believes(one, facts[one], its, message, whole)]
    return [part for part in parts if part not in doubted]


def _believes(fact: Part, words: str, of_words: Meaning, message: str, of_message: Meaning) -> bool:
    if of_message.kind == "general" and of_message.language == ENGLISH_NAME and fact.topic not in _MUST_NOT_BE_MISSED:
        # A word problem tells of people's lives, but never of the one who sets it.
        if len(message) > _LONG and not FIRST_PERSON.search(message):
            return False
        if of_words.tells < _TELLS_NOTHING and fact.topic not in _OF_THE_WORK:
            return False
    in_favour = (
        of_message.kind == "chat" or fact.topic in VITAL,
        of_words.tells >= _TELLS and bool(FIRST_PERSON.search(words)),
    )
    return fact.chance >= _LEAST - _LESS_IF_LIKELY * sum(in_favour)
