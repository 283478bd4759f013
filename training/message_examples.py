"""Read the examples for the message classifier. Each file says at its top what its labels mean."""

from pathlib import Path

from desktop_agent.inference.encoders.meaning import AREAS, KINDS, QUESTIONS, STANCES

_HERE = Path(__file__).parent
Labelled = tuple[str, dict[str, int | list[float]]]
"""A text, and its labels for those outputs on which its file has a view."""


def _lines(file: Path) -> list[str]:
    return [line for line in file.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]


def labelled(name: str) -> list[list[str]]:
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
    for areas, text in labelled("advice.txt"):
        found.append((text, {"kind": KINDS.index("advice"), "areas": _areas(areas), "limit": [0.0]}))
    for kind, text in labelled("passing.txt"):
        found.append((text, {"kind": KINDS.index(kind), "tells": [1.0], "limit": [0.0]}))
    for areas, text in labelled("limits.txt"):
        is_limit = areas != "-"
        found.append((text, {"limit": [1.0], "tells": [1.0], "areas": _areas(areas)} if is_limit else {"limit": [0.0]}))
    return found + [(text, {"stance": STANCES.index(stance)}) for stance, text in labelled("replies.txt")]
