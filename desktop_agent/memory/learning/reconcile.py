"""Decide what a new claim does to the memories already held. Nothing here reads or writes.

Losing a true fact is worse than keeping an old one, so when the comparing model is in doubt, the user is asked.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from desktop_agent.inference.encoders.parts import VITAL, Bearing
from desktop_agent.language.words import clauses, fold, numbers_in_figures, stems
from desktop_agent.memory.learning.claims import Claim
from desktop_agent.memory.learning.grounding import added_words
from desktop_agent.memory.profile import Essential, essential
from desktop_agent.records import Memory

_OUTDATES = 0.75
_REPEATS = 0.7
_DOUBT = 0.45


@dataclass(frozen=True)
class Comparison:
    """Of a claim with one wording of a memory."""

    old: Memory
    repeats: float
    change: Bearing
    """What whichever was said later does to the other. Imports are learned newest first, so it may be the memory."""
    old_is_later: bool = False


@dataclass(frozen=True)
class Confirm:
    twin: Memory


@dataclass(frozen=True)
class Add:
    rivals: tuple[Memory, ...] = ()
    """Memories that cannot be true at the same time as it. Whichever was said last stays current."""
    doubted: tuple[Memory, ...] = ()
    """Memories that it may or may not replace. Both stay, and the user is asked."""


def _says_same(new: Claim, compared: Comparison) -> bool:
    old = compared.old.text
    if fold(new.text) == fold(old):
        return True
    # Two drugs with nearly one name must never pass for one.
    exact = not (new.attribute in (*VITAL, "health") and added_words(new.text, old))
    return compared.repeats >= _REPEATS and exact and numbers_in_figures(new.text) <= numbers_in_figures(old)


def _may_end(new: Claim, compared: Comparison) -> bool:
    """Giving up peanuts does not cure an allergy to them, and outgrowing one of two allergies leaves the other."""
    earlier, later = (new, compared.old) if compared.old_is_later else (compared.old, new)
    if essential(earlier.text, earlier.attribute) != Essential.SAFETY:
        return True
    items = [stems(earlier.text[start:stop]) for start, stop in clauses(earlier.text)]
    covered = len(items) == 1 or all(one <= stems(later.text) for one in items)
    return covered and (later.attribute == "health" or essential(later.text, later.attribute) == Essential.SAFETY)


def reconcile(new: Claim, known: Sequence[Comparison]) -> Confirm | Add:
    if twin := next((one.old for one in known if _says_same(new, one)), None):
        return Confirm(twin)
    likeliest = sorted(known, key=lambda one: -one.change.outdates)
    rivals = [one.old for one in likeliest if one.change.outdates >= _OUTDATES and _may_end(new, one)]
    if new.form == "leaning":
        # "I meant 9" could correct any number, and is about the last one.
        rivals = sorted(rivals, key=lambda old: (old.said_at, old.id))[-1:]
    unsure = sorted(known, key=lambda one: -one.change.outdates - one.change.unsettles)
    doubted = [one.old for one in unsure if one.change.outdates + one.change.unsettles >= _DOUBT]
    return Add(tuple(rivals), () if rivals else tuple(doubted[:1]))
