"""Read the examples for the message classifier. Each file says at its top what its labels mean."""

from collections.abc import Iterator
from pathlib import Path

from desktop_agent.chat.reply_check.support import numbers
from desktop_agent.inference.encoders.meaning import ADVICE, AREAS, FOLLOWS, KINDS, QUESTIONS, STANCES
from desktop_agent.language.words import FIRST_PERSON, names
from training import note_examples

_HERE = Path(__file__).parent
Labelled = tuple[str, dict[str, int | list[float]]]
"""A text, and its labels for those outputs on which its file has a view."""


def _lines(file: Path) -> list[str]:
    return [line for line in file.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]


def _labelled(name: str) -> list[list[str]]:
    return [line.split("\t", 1) for line in _lines(_HERE / name)]


def _areas(labels: str) -> list[float]:
    return [float(area in labels.split(",")) for area in AREAS]


def messages() -> list[Labelled]:
    found: list[Labelled] = []
    for file in sorted((_HERE / "requests").glob("*.txt")):
        labels: dict[str, int | list[float]] = {"kind": KINDS.index(file.stem)}
        # Plain chat and drafts may well tell something, and their files do not say which lines do.
        if file.stem in (*QUESTIONS, "followup", "documents", "general"):
            labels |= {"tells": [0.0], "limit": [0.0]}
        found += [(text, labels) for text in _lines(file)]
    for areas, text in _labelled("advice.txt"):
        found.append((text, {"kind": KINDS.index("advice"), "areas": _areas(areas), "limit": [0.0]}))
    for kind, text in _labelled("passing.txt"):
        found.append((text, {"kind": KINDS.index(kind), "tells": [1.0], "limit": [0.0]}))
    for areas, text in _labelled("limits.txt"):
        is_limit = areas != "-"
        found.append((text, {"limit": [1.0], "tells": [1.0], "areas": _areas(areas)} if is_limit else {"limit": [0.0]}))
    found += [(text, {"kind": KINDS.index(kind), "tells": [0.0]}) for text, kind in _about_lives()]
    return found + [(text, {"stance": STANCES.index(stance)}) for stance, text in _labelled("replies.txt")]


def _about_lives() -> Iterator[tuple[str, str]]:
    """Of the questions written for the checking model: lists, totals, and those that name somebody the user knows."""
    for scenario in note_examples.scenarios():
        for question in scenario.questions:
            text, items = question.text, [one for some in question.answers.values() for one in some]
            if scenario.is_document or text.startswith(ADVICE) or FOLLOWS in text:
                continue
            if len(items) > 1 and scenario.file == "lists":
                yield text, "sum" if all(map(numbers, items)) or "how many" in text.lower() else "list"
            elif len(items) == 1 and names(text) and not FIRST_PERSON.search(text):
                yield text, "lookup"
