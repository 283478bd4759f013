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

ONE_VALUED = frozenset({"name", "home", "job", "age", "car"})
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
    frame = _FRAME if new.attribute == old.attribute else set()
    gist, known = _gist(new.text) - frame, _gist(old.text) - frame
    return fold(new.text) == fold(old.text) or (bool(gist) and gist <= known and 2 * len(gist) >= len(known))


def _same_frame(new: str, old: str) -> bool:
    """Whether they open alike, up to and including a word of substance, and then each give something else."""
    a, b = words(new), words(old)
    shared = next((i for i, pair in enumerate(zip(a, b, strict=False)) if pair[0] != pair[1]), 0)
    return bool(content_words(" ".join(a[:shared]))) and shared > 2


def _contradicts(new: Claim, old: Memory) -> bool:
    said = fold(new.sentence)
    changed = bool(_CHANGE.search(said))
    gist, known = _gist(new.text) - _FRAME, _gist(old.text) - _FRAME
    if essential(old.text, old.subject, old.attribute) == Essential.SAFETY and essential(new.text) != Essential.SAFETY:
        return False
    if is_negative(new.text) != is_negative(old.text):
        return bool(gist) and (gist == known or (changed and gist <= known))
    if _ADDITION.search(said) or is_negative(new.text) or not (gist - known and known - gist):
        return False
    if new.attribute == old.attribute and new.attribute in ONE_VALUED:
        return changed or new.attribute == "age" or _same_frame(new.text, old.text)
    if not _same_frame(new.text, old.text) or stems(old.text) & stems(new.text) & _MANY_VALUED:
        return False
    topic = re.match(r"my favou?rite \w+ is ", fold(new.text))
    return fold(old.text).startswith(topic[0]) if topic else changed and len(gist & known) >= len(known - gist)


def reconcile(new: Claim, known: Sequence[Memory]) -> Confirm | Add:
    same_subject = [old for old in known if _subject(old) == new.subject]
    if twin := next((old for old in same_subject if _says_same(new, old)), None):
        return Confirm(twin)
    return Add(tuple(old for old in same_subject if not old.by_user and _contradicts(new, old)))
