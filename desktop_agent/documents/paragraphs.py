"""Turn the printed lines of a page back into paragraphs."""

import re
from collections.abc import Sequence

_COMPOUND = re.compile(r"\b\w{1,40}-\w{1,40}")
_BROKEN = re.compile(r"\b([^\W\d_]{1,40}) ?[-\u2010]\n([^\W\d_]{1,40})")
_SOFTLY_BROKEN = re.compile(r"\xad\s*\n")
_LEADER = re.compile(r"(?: ?\.){5,}")
_ITEM = re.compile(r"[-–•*▪●◦]|\d{1,3}[.)]\s")
_UNSPACED = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
_FULL_LINE = 0.75
_NARROWEST_COLUMN = 30


def without_soft_breaks(text: str) -> str:
    return _SOFTLY_BROKEN.sub("", text)


def paragraphs(pages: Sequence[str]) -> list[str]:
    """A word that is broken at a line's end keeps its hyphen only if the document has it so elsewhere."""
    compounds = {word.lower() for page in pages for word in _COMPOUND.findall(page)}

    def mend(broken: re.Match[str]) -> str:
        hyphenated = f"{broken[1]}-{broken[2]}"
        whole = broken[2][0].islower() and hyphenated.lower() not in compounds
        return broken[1] + broken[2] if whole else hyphenated

    return [_unwrapped(_BROKEN.sub(mend, _LEADER.sub(" …", page))) for page in pages]


def _unwrapped(page: str) -> str:
    lines = [" ".join(line.split()) for line in page.split("\n")]
    # Mending joins two lines into one, so the very longest say nothing of the column's width.
    width = sorted(map(len, lines))[len(lines) * 3 // 4]
    joints = [_joint(line, following, width) for line, following in zip(lines, [*lines[1:], ""], strict=True)]
    return "".join(line + joint for line, joint in zip(lines, joints, strict=True))


def _joint(line: str, following: str, width: int) -> str:
    if not line or not following or line[-1] in ".!?:。！？" or _ITEM.match(following):
        return "\n"
    full = len(line) >= _FULL_LINE * width
    if full and _UNSPACED.match(line[-1]):
        return ""
    wrapped = following[0].islower() or (full and width >= _NARROWEST_COLUMN and not line[-1].isdigit())
    return " " if wrapped else "\n"
