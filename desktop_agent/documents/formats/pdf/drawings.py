"""What a page draws besides its text: the lines of tables, tick boxes, strokes through words, and pictures."""

import ctypes
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import pypdfium2
from pypdfium2 import raw

from desktop_agent.documents.blocks import TICKED, UNTICKED
from desktop_agent.documents.formats.pdf.geometry import Bounds, upright_box
from desktop_agent.documents.layout.lines import Box, Word, lines_of

_THICKEST_RULE = 3
_BOX_SIDES = 6, 18
_MOST_STROKES = 50_000
"""Beyond this the page is a map or a chart, and the rest are only counted."""
_MOST_BOXES = 500
_TICKS = frozenset("xX×✓✔✕✖✗✘☓●■")

_Point = tuple[float, float]


class Drawing:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.pictures: list[Bounds] = []
        self.strokes = 0
        self._rules: list[Bounds] = []
        self._squares: list[Bounds] = []
        self._ticks: list[Bounds] = []
        for thing in page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE]):
            if thing.type == raw.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append(_matrix(thing).on_rect(0, 0, 1, 1))
                continue
            self.strokes += raw.FPDFPath_CountSegments(thing)
            if self.strokes <= _MOST_STROKES:
                self._add(thing)

    def rules(self, angle: int) -> list[Box]:
        return [upright_box(rule, angle) for rule in self._rules]

    def with_tick_boxes(self, words: list[Word], angle: int) -> list[Word]:
        """A form that was printed to a PDF has only drawings of its boxes: small squares, each just before a word."""
        ticks = [upright_box(tick, angle) for tick in self._ticks]
        for box in {upright_box(square, angle) for square in self._squares[:_MOST_BOXES]}:
            side = box.right - box.left
            level = [word for word in words if box.top < word.base - 0.3 * word.size < box.bottom]
            inside = [word for word in level if box.left < word.middle < box.right]
            labels = [word for word in level if word not in inside and 0 < word.left - box.right < 2 * side]
            if labels and all(word.text in _TICKS for word in inside):
                drawn = any(box.holds((one.left + one.right) / 2, (one.top + one.bottom) / 2) for one in ticks)
                sign = replace(labels[0], text=TICKED if inside or drawn else UNTICKED, left=box.left, right=box.right)
                words = [*(word for word in words if word not in inside), sign]
        return words

    def _add(self, path: pypdfium2.PdfObject) -> None:
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(path, filled, stroked)
        inked = bool(filled.value) and not _is_white(path)
        for points in _outlines(path):
            xs, ys = zip(*points, strict=True)
            left, bottom, right, top = bounds = min(xs), min(ys), max(xs), max(ys)
            short, long = sorted((right - left, top - bottom))
            sides = [_rule(*ends) for ends in pairwise(points) if ends[0] != ends[1]]
            is_small_square = all(sides) and _BOX_SIDES[0] <= short <= long <= min(_BOX_SIDES[1], 1.2 * short)
            if is_small_square and stroked.value and not inked and len(sides) >= 4:
                self._squares.append(bounds)
            elif short > _THICKEST_RULE and long <= _BOX_SIDES[1] and (inked or stroked.value):
                self._ticks.append(bounds)
            elif stroked.value:
                self._rules += filter(None, sides)
            elif inked and short <= _THICKEST_RULE:
                x, y = (left + right) / 2, (bottom + top) / 2
                self._rules.append((left, y, right, y) if right - left == long else (x, bottom, x, top))


def with_strikes_marked(words: list[Word], rules: Sequence[Box]) -> list[Word]:
    """A stroke that strikes words out begins and ends with them. A chart's lines do not."""
    level = sorted((rule for rule in rules if rule.top == rule.bottom), key=lambda rule: rule.top)
    heights = [rule.top for rule in level]
    marked = []
    for line in lines_of(words):
        row = line.words
        for rule in level[
            bisect(heights, line.base - 0.45 * line.size) : bisect(heights, line.base - 0.18 * line.size)
        ]:
            struck = [word for word in row if rule.left < word.middle < rule.right]
            if struck and max(abs(struck[0].left - rule.left), abs(struck[-1].right - rule.right)) < 0.7 * line.size:
                text = f"[struck out: {' '.join(word.text for word in struck)}]"
                at = row.index(struck[0])
                row = [*row[:at], replace(struck[0], text=text, right=struck[-1].right), *row[at + len(struck) :]]
        marked += row
    return marked


def _matrix(thing: pypdfium2.PdfObject) -> pypdfium2.PdfMatrix:
    matrix = thing.get_matrix()
    return matrix.multiply(_matrix(thing.container)) if thing.container else matrix


def _is_white(path: pypdfium2.PdfObject) -> bool:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    raw.FPDFPageObj_GetFillColor(path, red, green, blue, alpha)
    return min(red.value, green.value, blue.value) > 240 or not alpha.value


def _outlines(path: pypdfium2.PdfObject) -> Iterator[list[_Point]]:
    matrix, x, y = _matrix(path), ctypes.c_float(), ctypes.c_float()
    points: list[_Point] = []
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO and points:
            yield points
            points = []
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append(matrix.on_point(x.value, y.value))
        if raw.FPDFPathSegment_GetClose(segment):
            points.append(points[0])
    if points:
        yield points


def _rule(start: _Point, end: _Point) -> Bounds | None:
    (left, right), (bottom, top) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    if top - bottom < 0.5:
        return left, top, right, top
    return (left, bottom, left, top) if right - left < 0.5 else None
