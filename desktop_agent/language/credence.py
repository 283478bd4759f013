"""Decide whether to believe a fact that the tagger has marked. The classifier has a say, since it errs elsewhere."""

from collections.abc import Sequence
from dataclasses import replace

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME
from desktop_agent.inference.encoders.parts import VITAL, Part
from desktop_agent.language import essentials
from desktop_agent.language.words import FIRST_PERSON

_LEAST, _LESS_IF_LIKELY = 0.8, 0.3
"""The chance that at least one word of a fact must reach, and how much lower that is for each sign in its favour."""
_TELLS_NOTHING, _TELLS = 0.25, 0.8
_CERTAIN = 0.93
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
    is_general = whole.kind == "general" and whole.language == ENGLISH_NAME
    is_personal = bool(FIRST_PERSON.search(message))
    # A word problem tells of people's lives, but never of the one who sets it.
    is_a_problem = is_general and len(message) > _LONG and not is_personal
    # They are judged together, since "and is on tablets" tells nothing by itself.
    tells_nothing = is_general and max(one.tells for one in each) < _TELLS_NOTHING

    def believes(fact: Part, tells: float) -> bool:
        certain = fact.chance >= _CERTAIN and (is_personal or fact.form in ("leaning", "answer"))
        if fact.topic not in _MUST_NOT_BE_MISSED and (
            is_a_problem or (tells_nothing and fact.topic not in _OF_THE_WORK and not certain)
        ):
            return False
        in_favour = (
            # The classifier can vouch only for English.
            whole.kind == "chat" or fact.topic in VITAL or whole.language != ENGLISH_NAME,
            tells >= _TELLS and bool(FIRST_PERSON.search(facts[fact])),
        )
        return fact.chance >= _LEAST - _LESS_IF_LIKELY * sum(in_favour)

    doubted = [fact for fact, its in zip(facts, each, strict=True) if not believes(fact, its.tells)]
    # The tagger of essentials may know a danger to health that this one, in another language, only half saw.
    dangers = {
        fact: replace(fact, topic="vital")
        for fact in doubted
        if whole.language != ENGLISH_NAME and essentials.judged(facts[fact]) == "safety"
    }
    return [dangers.get(part, part) for part in parts if part in dangers or part not in doubted]
