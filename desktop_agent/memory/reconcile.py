"""Decide what a new claim does to the memories already held. Nothing here reads or writes.

Losing a true fact is worse than keeping an old one, so a memory is only outdated on two signs that agree.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from desktop_agent.memory.grounding import Claim, subject_of
from desktop_agent.memory.profile import Essential, essential
from desktop_agent.memory.words import content_words, fold, is_negative, stems, without_negation, words
from desktop_agent.records import Memory

ONE_VALUED = {
    "name": r"\b(?:name|call|called|go by)\b",
    "home": r"\b(?:li(?:ve|ving)|based|settled|home is)(?: \w+)? (?:in|near|outside)\b|\b(?:moved|relocated)\b.*\bto\b",
    "job": r"\b(?:i'?m|i am|became)(?: now)? an?\b|\bwork(?:ing)? (?:as|at|for)\b|\b(?:job|retired|unemployed)\b",
    "age": r"\d",
    "car": r"\b(?:drive|car is|new car)\b",
}
"""Topics that hold one value, and the wording that gives it. "I work nights" is about a job, but does not name one."""
_ARTICLES = ("a", "an", "the", "now")
_MANY_VALUED = stems("like love enjoy hate allergic allergy speak play own keep learn study want need visit read")
_FRAME = stems("live home based name called work job like love enjoy stand years old")
_EMPHASIS = stems("completely totally anymore longer days actually still always anything nowadays lately")
_CHANGE = re.compile(
    r"\b(?:now(?:adays)?|these days|any ?more|no longer|instead|moved|relocated|changed|switched|became|turned|new"
    r"|quit|stopped|(?:gave|given) up|used to|actually|correction|typo)\b"
)
_ADDITION = re.compile(r"\b(?:also|too|as well|another|second|on the side|part-time)\b")


@dataclass(frozen=True)
class Confirm:
    twin: Memory


@dataclass(frozen=True)
class Add:
    rivals: tuple[Memory, ...] = ()
    """Memories that cannot be true at the same time as it. Whichever was said last stays current."""


def _gist(text: str) -> set[str]:
    return stems(without_negation(text)) - _EMPHASIS


def _subject(memory: Memory) -> str:
    return memory.subject or subject_of(memory.text)


def _says_same(new: Claim, old: Memory) -> bool:
    if is_negative(new.text) != is_negative(old.text):
        return False
    # In a slot "my home is in Ghent" repeats "I live in Ghent". Elsewhere each word counts.
    frame = _FRAME if new.attribute == old.attribute != "other" else set()
    gist, known = _gist(new.text) - frame, _gist(old.text) - frame
    return fold(new.text) == fold(old.text) or (bool(gist) and gist <= known and 2 * len(gist) >= len(known))


def _frame(new: str, old: str) -> str:
    """The opening that two statements share, if it names something: "i live in", "my phone is"."""
    a, b = ([word for word in words(text) if word not in _ARTICLES] for text in (new, old))
    shared = a[: next((i for i, pair in enumerate(zip(a, b, strict=False)) if pair[0] != pair[1]), 0)]
    return " ".join(shared) if content_words(" ".join(shared)) else ""


def _withdraws(new: Claim, old: Memory, changed: bool) -> bool:
    """One says yes and the other no, of the same thing."""
    gist, known = _gist(new.text) - _FRAME, _gist(old.text) - _FRAME
    return bool(gist) and (gist == known or (changed and gist <= known))


def _replaces(new: Claim, old: Memory, changed: bool) -> bool:
    """They give two values for something that has one."""
    frame = _frame(new.text, old.text)
    if new.attribute == old.attribute and (states := ONE_VALUED.get(new.attribute)):
        both_state_it = all(re.search(states, fold(text)) for text in (new.text, old.text))
        return both_state_it and (changed or bool(frame) or new.attribute in ("name", "age"))
    if re.fullmatch(r"my favou?rite [\w ]+ is", frame):
        return True
    if not changed or stems(frame) & _MANY_VALUED:
        return False
    # The frame must lead straight up to the value: "we meet on", but not "i go to".
    return bool(re.fullmatch(r"(?:my|our) [\w ]+ (?:is|are)|[\w' ]+ (?:on|at|every)", frame))


def _contradicts(new: Claim, old: Memory) -> bool:
    said = fold(new.sentence)
    changed = bool(_CHANGE.search(said))
    if essential(old.text) == Essential.SAFETY and essential(new.text) != Essential.SAFETY:
        return False
    if is_negative(new.text) != is_negative(old.text):
        return _withdraws(new, old, changed)
    gist, known = _gist(new.text) - _FRAME, _gist(old.text) - _FRAME
    if _ADDITION.search(said) or is_negative(new.text) or not (gist - known and known - gist):
        return False
    return _replaces(new, old, changed)


def reconcile(new: Claim, known: Sequence[Memory]) -> Confirm | Add:
    same_subject = [old for old in known if _subject(old) == new.subject]
    if twin := next((old for old in same_subject if _says_same(new, old)), None):
        return Confirm(twin)
    return Add(tuple(old for old in same_subject if not old.by_user and _contradicts(new, old)))
