"""Turn printed lines back into paragraphs."""

import re
import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from desktop_agent.documents.blocks import Block, Heading, Paragraph, Table
from desktop_agent.documents.layout import direction
from desktop_agent.documents.layout.lines import MARKER, Line

_COMPOUND = re.compile(r"\b\w{1,40}-\w{1,40}")
_BROKEN = re.compile(r"\b(\w{1,40})-\n(\w{0,40})")
_ENDS_BROKEN = re.compile(r"\w[-\u2010\xad]")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]")
_SENTENCE_ENDS = ".!?:。！？؟"
_HEADING_SIZE = 1.25
_LONGEST_HEADING = 120
_SHORTEST_FULL_LINE = 28


def paragraphs(lines: Sequence[Line], body_size: float) -> list[Block]:
    if not lines:
        return []
    pitch = statistics.median([(below.base - above.base) / above.size for above, below in pairwise(lines)] or [0])
    groups = [[lines[0]]]
    for at, (above, below) in enumerate(pairwise(lines)):
        around = lines[max(0, at - 3) : at + 5]
        margins = min(line.left for line in around), max(line.right for line in around)
        close = below.base - above.base < min(1.3 * pitch, 2.6) * above.size
        if not (close and 0.8 < below.size / above.size < 1.25 and _wraps(above, below, margins, body_size)):
            groups.append([])
        groups[-1].append(below)
    return [_block(group, body_size) for group in groups]


def unwrapped(texts: Sequence[str]) -> str:
    """A line break is left after a hyphen, for `mended` to judge."""
    whole = ""
    for text in filter(None, texts):
        if _ENDS_BROKEN.fullmatch(whole[-2:]):
            whole = f"{whole[:-1]}-\n"
        elif whole and not (_UNSPACED.match(whole[-1]) and _UNSPACED.match(text)):
            whole += " "
        whole += text
    return whole


def runs_on(start: str, end: str) -> bool:
    return len(start) >= _SHORTEST_FULL_LINE and start[-1] not in _SENTENCE_ENDS and end[0].islower()


def carries_on(text: str) -> bool:
    """Whether it starts as only the middle of a sentence would. In a script without capitals, any line may."""
    return text[0].isalpha() and not text[0].isupper() and not MARKER.fullmatch(text.split()[0])


def mended(blocks: Sequence[Block]) -> list[Block]:
    """A word that is broken at a line's end keeps its hyphen if the rest of the document speaks for that."""
    text = _BROKEN.sub(" ", " ".join(block.text for block in blocks if not isinstance(block, Table))).lower()
    known = {*_COMPOUND.findall(text), *re.findall(r"\w{4,}", text)}

    def mend(broken: re.Match[str]) -> str:
        start, end = broken[1].lower(), broken[2]
        is_compound = f"{start}-{end}" in known or ({start, end} <= known and start + end not in known)
        return broken[1] + ("" if start.isalpha() and end[:1].islower() and not is_compound else "-") + end

    return [_edited(block, lambda text: _BROKEN.sub(mend, text) if "\n" in text else text) for block in blocks]


def _edited(block: Block, edit: Callable[[str], str]) -> Block:
    if isinstance(block, Table):
        return replace(block, rows=[list(map(edit, row)) for row in block.rows])
    return replace(block, text=edit(block.text))


def _wraps(above: Line, below: Line, margins: tuple[float, float], body_size: float) -> bool:
    text, following = above.text, below.text
    if text[-1] in _SENTENCE_ENDS or MARKER.fullmatch(following.split()[0]):
        return False
    if _ENDS_BROKEN.fullmatch(text[-2:]) or following[0].islower() or above.size >= _HEADING_SIZE * body_size:
        return True
    if any(after.left - word.right > 2 * line.size for line in (above, below) for word, after in pairwise(line.words)):
        return False
    backwards = direction.is_right_to_left(text)
    room, first = (
        (above.left - margins[0], below.words[-1]) if backwards else (margins[1] - above.right, below.words[0])
    )
    full = room < min(first.right - first.left, 8 * above.size) + 0.15 * (margins[1] - margins[0])
    # Beside an address or a list, the longest line is full too.
    return full and len(text) >= _SHORTEST_FULL_LINE / (1 + bool(_UNSPACED.match(text)))


def _block(lines: Sequence[Line], body_size: float) -> Block:
    text = unwrapped([line.text for line in lines])
    large = lines[0].size >= _HEADING_SIZE * body_size
    is_heading = large and len(text) <= _LONGEST_HEADING and text[-1] not in ".:" and sum(map(str.isalpha, text)) > 2
    return Heading(text) if is_heading else Paragraph(text)
