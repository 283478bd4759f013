"""Divide a request for a reminder into its subject and its time.

The classifier says roughly where the time is, and the grammar settles where it begins and ends.
"""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from desktop_agent.inference.encoders.errand import Errand
from desktop_agent.language.when import When
from desktop_agent.language.when_grammar import read_when, when_within
from desktop_agent.language.when_reader import UNIT

_Span = tuple[int, int]
_REACH = 3
"""In words, to either side of what was marked."""
_DEPENDS = re.compile(r"\b(?:after|before|following|prior)\b", re.IGNORECASE)
_LEADS_ON = re.compile(r" (?:after|before|at|on|in|for|by|from|to|of|and|the)$", re.IGNORECASE)
_HEAD = re.compile(
    rf"(?<!\S)(?<!for )(?<!from )(?:at )?(?:an? )?(?:twenty )?\S+ (?:{UNIT}s? from|(?:minutes )?(?:to|past)) ",
    re.IGNORECASE,
)
"""The form of "a week from" and "quarter to", which count from the time that follows. "For a week from" does not."""


def _located(parts: tuple[str, ...], sentence: str) -> list[_Span]:
    spans: list[_Span] = []
    for part in parts:
        if found := re.compile(rf"(?<!\w){re.escape(part)}(?!\w)").search(sentence, spans[-1][1] if spans else 0):
            spans.append(found.span())
    return spans


def _time_in(words: str, now: datetime) -> When | None:
    """None if the last word adds nothing, for then it leads on to the subject, as in "tomorrow after"."""
    when = read_when(words, now)
    return None if _LEADS_ON.search(words) and when == read_when(words.rpartition(" ")[0], now) else when


def _with_head(marked: _Span, sentence: str, now: datetime) -> _Span:
    """With the words that count from it, if they were taken for the end of the subject."""
    start, stop = marked
    for head in _HEAD.finditer(sentence, 0, stop):
        if head.start() < start <= head.end() and read_when(sentence[head.start() : stop], now):
            return head.start(), stop
    return marked


def _readable(marked: _Span, subject: list[_Span], sentence: str, now: datetime) -> _Span | None:
    """The run of words, at or around those marked, that is a time."""
    words = [word.span() for word in re.finditer(r"\S+", sentence)]
    own = [n for n, (start, stop) in enumerate(words) if start < marked[1] and stop > marked[0]]
    as_marked = _time_in(sentence[slice(*marked)], now)
    firsts = range(max(0, own[0] - _REACH), own[-1] + 1)
    runs = [
        (words[a][0], words[b][1]) for a in firsts for b in range(max(a, own[0]), min(len(words), own[-1] + _REACH + 1))
    ]
    for start, stop in sorted(runs, key=lambda run: (max(run[0], marked[0]) - min(run[1], marked[1]), run[1] - run[0])):
        dropped = f"{sentence[marked[0] : start]} {sentence[stop : marked[1]]}".strip()
        if as_marked and (dropped or any(first < stop and last > start for first, last in subject)):
            continue
        if not (when := _time_in(sentence[start:stop], now)) or when == as_marked:
            continue
        # "Tomorrow after work" is tomorrow, but "the Friday after Eid" is not just Friday.
        is_plain = when.repeats or (when.day and when.day <= now.date() + timedelta(days=1))
        stands_alone = is_plain or ((when.day or when.instant) and not _DEPENDS.search(dropped))
        if not dropped or (stands_alone and not re.search(r"\d", dropped) and not when_within(dropped, now)):
            return start, stop
    return marked if as_marked else None


def settled(errand: Errand, sentence: str, now: datetime) -> Errand:
    """With at most one `what`, which has every word of the subject that is not the time."""
    subject, marked = _located(errand.what, sentence), _located(errand.when, sentence)
    marked = [_with_head(span, sentence, now) for span in marked]
    runs = [(span, _readable(span, subject, sentence, now)) for span in marked]
    times = [run for _, run in runs if run]
    unread = " ".join(sentence[slice(*span)] for span, run in runs if not run)
    kept = {n for start, stop in times for n in range(start, stop)}
    said = "".join(letter if n in kept else " " for n, letter in enumerate(sentence))
    if not times or re.search(r"\d", unread) or not read_when(said, now):
        kept, said = {n for start, stop in marked for n in range(start, stop)}, " ".join(errand.when)
    kept = kept if read_when(said, now) else set()
    # What was marked as a time and is none, such as "after work", belongs to the subject that it follows.
    last = subject[-1][1] if subject else 0
    for start, stop in marked:
        last = stop if start >= last and not sentence[last:start].strip(" ,") else last
    text = "".join(" " if n in kept else sentence[n] for n in range(subject[0][0], last)) if subject else ""
    return replace(errand, what=(" ".join(text.split()),) * bool(text), when=(" ".join(said.split()),) * bool(marked))
