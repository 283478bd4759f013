"""Read the examples. Each file says at its top what its labels mean."""

from pathlib import Path

from desktop_agent.inference.encoders.meaning import AREAS, KINDS, QUESTIONS, STANCES

_HERE = Path(__file__).parent
Labelled = tuple[str, dict[str, int | list[float]]]
"""A text, and its labels for those outputs on which its file has a view."""
Judged = tuple[tuple[str, str, str], bool]
"""A text, a question and an answer, and whether the text supports that."""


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
    return found + [(text, {"stance": STANCES.index(stance)}) for stance, text in _labelled("replies.txt")]


def support() -> list[list[Judged]]:
    """Grouped by their text, so that none is both taught and held back."""
    groups: list[list[Judged]] = []
    said = ""
    for line in (line for file in sorted((_HERE / "support").glob("*.txt")) for line in _lines(file)):
        if line.startswith(">"):
            said = line[2:]
            groups.append([])
        else:
            question, answer = line[2:].split(" => ")
            groups[-1].append(((said, question, answer), line.startswith("+")))
    return groups
