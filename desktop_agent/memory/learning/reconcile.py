"""Decide what a new claim does to the memories already held. Nothing here reads or writes.

Losing a true fact is worse than keeping an old one, so a memory is only outdated on two signs that agree.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from desktop_agent.language.words import (
    FIRST_PERSON,
    GRAMMAR,
    content_words,
    fold,
    is_negative,
    stem,
    stems,
    without_negation,
    words,
)
from desktop_agent.memory.learning.grounding import OTHERS, Claim, subject_of
from desktop_agent.memory.profile import Essential, essential
from desktop_agent.records import Memory

ONE_VALUED = {
    "name": r"\b(?:my (?:first )?name|calls? me|called|go by)\b",
    "home": r"\b(?:li(?:ve|ving)|reside|based|settled|home is)(?: \w+)? (?:in|near|outside)\b"
    r"|\b(?:moved|relocated)\b.*\bto\b",
    "job": r"\b(?:i'?m|i am|became)(?: now)? an?\b|\bwork(?:ing)? (?:as|at|for)\b|"
    r"\b(?:job|retired|unemployed|employed)\b",
    "age": r"\d",
    "car": r"\b(?:drive|car is|new car)\b",
}
"""Topics that hold one value, and the wording that gives it. "I work nights" is about a job, but does not name one."""
_ARTICLES = ("a", "an", "the", "now")
_FAVOURITE = stem("favourite")
_MANY_VALUED = stems("like love enjoy hate allergic allergy speak play own keep learn study want need visit read")
_FRAME = stems("live reside home based name called work job like love enjoy stand years old")
_FEELING = stems("adore fan fond keen big huge prefer favourite favorite own lot")
_EMPHASIS = stems(
    "completely totally anymore longer days actually still always anything nowadays lately good def daily remember"
)
_CHANGE = re.compile(
    r"\b(?:now(?:adays)?|these days|any ?more|no (?:longer|more)|instead|moved|relocated|changed|switched|became"
    r"|turned|new (?:job|car|home|name)|left|scrap|(?:went|gone) (?:up|down)"
    r"|quit|stopped|(?:gave|given) up|used to|actually|correction|typo)\b"
)
_CHANGED_TO = re.compile(r"\b(?:changed|moved|switched|renamed|updated) (?:my|our) ([\w ]{2,30}?) to\b")
_THING_IS = re.compile(r"(?i)(?:(?:my|our) |(?=fav))(?P<thing>[\w' ]{2,40}?) (?:is|are) (?P<value>.+)")
_VALUE_TYPES = {
    "weekday": r"(?i)\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b",
    "number": r"\d",
    "name": r" [A-ZÀ-Þ]\w",
}
_NO_PLACE = re.compile(r"\b(?:in|to|near|outside) (?:an?|the|my|our|his|her)\b")
_LONG_AGO = re.compile(r"\bin (?:19|20)\d\d\b|\byears ago\b|\b(?:as a (?:child|kid)|when i was)\b")
_PAST = re.compile(r"\b(?:was|were|had|lived|worked)\b")
_ADDITION = re.compile(r"\b(?:also|too|as well|another|second|on the side|part-time)\b")


@dataclass(frozen=True)
class Confirm:
    twin: Memory


@dataclass(frozen=True)
class Add:
    rivals: tuple[Memory, ...] = ()
    """Memories that cannot be true at the same time as it. Whichever was said last stays current."""
    doubted: tuple[Memory, ...] = ()
    """Memories that it may or may not replace. Both stay, and the user is asked."""


def _gist(text: str) -> set[str]:
    # With a capital, "A" may be a vitamin and "Will" a name.
    named = {word.lower() for word in re.findall(r"(?<=\w )(?:[A-HJ-Z]\b|[A-Z][a-z]+)", text) if not text.isupper()}
    return (stems(without_negation(text)) - _EMPHASIS) | {word for word in named if word in GRAMMAR or len(word) == 1}


def _same_shape(a: str, b: str) -> bool:
    """In the same tense, and with the same words on each side of any comparison or direction."""
    sides = [re.split(r"\b(?:to|over|than|not|from)\b", fold(text), maxsplit=1) for text in (a, b)]
    swapped = all(len(side) == 2 for side in sides) and bool(
        (stems(sides[0][0]) - stems(sides[0][1])) & stems(sides[1][1])
    )
    return not swapped and bool(_PAST.search(fold(a))) == bool(_PAST.search(fold(b)))


def _subject(memory: Memory) -> str:
    return memory.subject or subject_of(memory.text)


def _says_same(new: Claim, old: Memory) -> bool:
    if is_negative(new.text) != is_negative(old.text) or not _same_shape(new.text, old.text):
        return False
    # In a slot "my home is in Ghent" repeats "I live in Ghent". Elsewhere each word counts.
    same_slot = new.attribute == old.attribute != "other" or (
        _states(new.attribute, new.text) and _states(new.attribute, old.text)
    )
    frame = _FRAME if same_slot else set()
    gist, known = _gist(new.text) - frame, _gist(old.text) - frame
    return fold(new.text) == fold(old.text) or (
        bool(gist) and gist <= known and (1 if is_negative(new.text) else 2) * len(gist) >= len(known)
    )


def _frame(new: str, old: str) -> str:
    """The opening that two statements share, if it names something: "i live in", "my phone is"."""
    a, b = ([word for word in words(text) if word not in _ARTICLES] for text in (new, old))
    shared = a[: next((i for i, pair in enumerate(zip(a, b, strict=False)) if pair[0] != pair[1]), 0)]
    return " ".join(shared) if content_words(" ".join(shared)) else ""


def _withdraws(new: Claim, old: Claim | Memory, partly: bool) -> bool:
    """One says yes and the other no, of the same thing."""
    gist, known = _gist(new.text) - _FRAME, _gist(old.text) - _FRAME
    return bool(gist) and (gist == known or (partly and gist <= known))


def _value_type(value: str) -> str:
    """Two values can only be rivals if they are alike: "is called Mia" and "is 7 now" are not."""
    return next((name for name, pattern in _VALUE_TYPES.items() if re.search(pattern, value)), "")


def _replaces(new: Claim, old: Claim | Memory, changed: bool) -> bool:
    """They give two values for something that has one."""
    frame, said = _frame(new.text, old.text), fold(new.text)
    if new.attribute == old.attribute and _states(new.attribute, new.text) and _states(new.attribute, old.text):
        vague = new.attribute == "home" and _NO_PLACE.search(said)
        return not vague and not _LONG_AGO.search(said) and (changed or bool(frame) or new.attribute in ("name", "age"))
    if not (named := _THING_IS.match(old.text)):
        alike = _value_type(new.text[1:]) == _value_type(old.text[1:]) != ""
        # The frame must lead straight up to the value: "we meet on", but not "i go to".
        return changed and alike and not stems(frame) & _MANY_VALUED and frame.endswith((" on", " at", " every"))
    thing = stems(named["thing"])
    if not thing or not thing <= stems(new.text):
        return False
    if _FAVOURITE in thing or ((moved := _CHANGED_TO.search(said)) and stems(moved[1]) == thing):
        return _FAVOURITE not in thing or bool(
            (given := _THING_IS.match(new.text)) and stems(given["thing"]) - _EMPHASIS == thing
        )
    value = re.split(r"\b(?:is|are|it['’]?s|to)\b", new.text, maxsplit=1)[-1]
    placed = re.match(r" (?:in|at|on|with|from) ", value) and not re.match(r"(?:in|at|on) ", named["value"])
    return changed and not placed and _value_type(value) == _value_type(f" {named['value']}") != ""


def _contradicts(new: Claim, old: Claim | Memory) -> bool:
    said = fold(new.sentence)
    changed = bool(_CHANGE.search(said))
    if essential(old.text) == Essential.SAFETY and essential(new.text) != Essential.SAFETY:
        return False
    if is_negative(new.text) != is_negative(old.text):
        # Taking back one of "peanuts and shellfish" must not lose the other.
        return _withdraws(new, old, partly=changed and not re.search(r",(?! please)| and | or ", old.text))
    gist, known = _gist(new.text) - _FRAME, _gist(old.text) - _FRAME
    if _ADDITION.search(said) or is_negative(new.text) or not (gist - known and known - gist):
        return False
    return _replaces(new, old, changed)


def _states(attribute: str, text: str) -> bool:
    return attribute in ONE_VALUED and bool(re.search(ONE_VALUED[attribute], fold(text))) and not is_negative(text)


def _casts_doubt(new: Claim, old: Memory) -> bool:
    """One sign of a contradiction, where two are needed to act on it."""
    if _gist(new.text) == _gist(old.text) and not _same_shape(new.text, old.text):
        return True
    if _ADDITION.search(fold(new.sentence)) or _gist(old.text) - _FRAME <= _gist(new.text):
        return False
    if is_negative(new.text) != is_negative(old.text):
        return _withdraws(new, old, partly=True)
    if old.attribute in (new.attribute, "") and _states(new.attribute, new.text) and _states(new.attribute, old.text):
        return True
    frame = _frame(new.text, old.text)
    return (
        not is_negative(new.text)
        and bool(re.fullmatch(r"(?:my|our) [\w' ]+ is(?: called)?", frame))
        and new.subject == "me"
    )


def is_paraphrase(a: Memory, b: Memory) -> bool:
    """For two memories that the embedder finds alike, as it also would if a name, a number or a "not" differed."""
    differing = _gist(a.text) ^ _gist(b.text)
    extra = _gist(b.text) - _gist(a.text) - _FRAME - _FEELING
    return (
        _subject(a) == _subject(b)
        and is_negative(a.text) == is_negative(b.text)
        and _same_shape(a.text, b.text)
        and not extra
        and len(differing) <= 3
    )


def _names_someone(text: str) -> bool:
    """ "Ana is vegan" and "Ana's cat…" are about Ana."""
    return bool(re.match(r"[A-ZÀ-Þ]\w+(?:['’]s\b| is\b| has\b|:| \w+s\b)", text)) and not FIRST_PERSON.match(text)


def _same_subject(new: Claim, old: Memory) -> bool:
    """A fragment such as "Standup moved" names no owner, and then goes by its first word."""
    ours, theirs = new.subject, _subject(old)
    return ours == theirs or (
        "me" in (ours, theirs)
        and not {ours, theirs} & OTHERS
        and stems(f"{ours} {theirs}") <= stems(new.text) & stems(old.text)
        and not any(map(_names_someone, (new.text, old.text)))
    )


def _as_said(memory: Memory) -> Claim:
    quote = memory.quote or memory.text
    return Claim(memory.text, quote, _subject(memory), memory.attribute, quote)


def reconcile(
    new: Claim, known: Sequence[Memory], said_later: Callable[[Memory], bool] = lambda _: False
) -> Confirm | Add:
    """Imported chats are learned newest first, so the words that tell of a change may be those already known."""
    if new.cue or new.attribute == "solution":
        # Lessons pile up: a second fix for a problem does not undo the first.
        return next((Confirm(old) for old in known if fold(old.text) == fold(new.text)), Add())
    facts = [old for old in known if _same_subject(new, old) and not old.cue]
    if twin := next((old for old in facts if _says_same(new, old)), None):
        return Confirm(twin)
    rivals = tuple(
        old for old in facts if _contradicts(new, old) or (_contradicts(_as_said(old), new) and said_later(old))
    )
    return Add(rivals, tuple(old for old in facts if old not in rivals and _casts_doubt(new, old)))
