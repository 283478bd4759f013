"""Cut a picture into snippets of one line each.

Tesseract can find lines itself, but it drops lone digits and parts of amounts, as in any receipt or table.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

_SMALLEST_LETTER = 7
"""In pixels. Anything lower is punctuation or dirt."""
_COARSE = 2
"""Marks are gathered into lines on a grid of this many pixels."""

_Mask = NDArray[np.bool_]
_Boxes = NDArray[np.int64]
"""A row for each mark: its top, bottom, left and right."""


@dataclass(frozen=True)
class Snippet:
    picture: Image.Image
    """With a margin, and with nothing of its neighbours."""
    left: int
    top: int
    base: float
    ascent: float
    """How far its tall letters rise above `base`."""
    marks: int
    is_one_line: bool


def snippets(picture: Image.Image) -> list[Snippet]:
    grey = np.asarray(picture)
    ink = grey < _threshold(picture)
    labels, boxes = _marks(ink)
    heights = boxes[:, 1] - boxes[:, 0]
    if not (heights >= _SMALLEST_LETTER).any():
        return []
    letter = _usual_height(boxes)
    if _erase_rules(ink, labels, boxes, letter):
        labels, boxes = _marks(ink)
    return [_snippet(grey, labels, boxes, line) for line in _lines(boxes, letter, grey.shape)]


def _threshold(picture: Image.Image) -> float:
    """Between the paper and the ink, however faded that is."""
    counts = np.cumsum(picture.histogram()[:210])
    return 255 - 0.42 * (255 - float(np.searchsorted(counts, 0.3 * counts[-1])))


def _marks(ink: _Mask) -> tuple[NDArray[np.int32], _Boxes]:
    labels, _ = ndimage.label(ink, np.ones((3, 3)))
    found = [(ys.start, ys.stop, xs.start, xs.stop) for ys, xs in ndimage.find_objects(labels)]
    return labels, np.array(found, np.int64).reshape(-1, 4)


def _usual_height(boxes: _Boxes) -> float:
    heights = boxes[:, 1] - boxes[:, 0]
    return float(np.percentile(heights[heights >= _SMALLEST_LETTER], 60))


def _erase_rules(ink: _Mask, labels: NDArray[np.int32], boxes: _Boxes, letter: float) -> bool:
    """The lines of tables, underlining and the edges of the paper. Letters that touch them are kept."""
    erased = False
    for index in np.nonzero(np.maximum(boxes[:, 1] - boxes[:, 0], boxes[:, 3] - boxes[:, 2]) > 6 * letter)[0]:
        top, bottom, left, right = boxes[index]
        own = labels[top:bottom, left:right] == index + 1
        straight = np.zeros_like(own)
        for axis in (0, 1):
            length = int(3 * letter) | 1
            cores = ndimage.minimum_filter1d(own, length, axis, mode="constant")
            straight |= ndimage.maximum_filter1d(cores, length, axis, mode="constant")
        ink[top:bottom, left:right] &= ~(ndimage.maximum_filter(straight, 5) & own)
        erased |= bool(straight.any())
    return erased


def _lines(boxes: _Boxes, letter: float, shape: tuple[int, ...]) -> list[list[int]]:
    """The marks of each line. Letters reach out sideways to each other, and smaller marks join the nearest line."""
    heights, widths = boxes[:, 1] - boxes[:, 0], boxes[:, 3] - boxes[:, 2]
    is_letter = (heights >= max(_SMALLEST_LETTER, 0.6 * letter)) & (heights < 8 * letter)
    is_letter &= (widths > heights / 4) | (heights < 1.7 * letter)
    reach = np.zeros((shape[0] // _COARSE + 1, shape[1] // _COARSE + 1), bool)
    for top, bottom, left, right in boxes[is_letter].tolist():
        inset, arm = 0.3 * (bottom - top), 0.75 * max(bottom - top, letter)
        rows = slice(int(top + inset) // _COARSE, int(bottom - inset) // _COARSE + 1)
        reach[rows, max(0, int(left - arm)) // _COARSE : int(right + arm) // _COARSE + 1] = True
    owners, count = ndimage.label(reach)
    ys, xs = (boxes[:, 0] + boxes[:, 1]) // 2 // _COARSE, (boxes[:, 2] + boxes[:, 3]) // 2 // _COARSE
    tallest = np.zeros(count + 1)
    np.maximum.at(tallest, owners[ys, xs][is_letter], heights[is_letter])
    lines = defaultdict(list)
    around = int(0.7 * letter) // _COARSE + 1
    for index in np.nonzero(heights * widths > (letter / 12) ** 2)[0].tolist():
        y, x = ys[index], xs[index]
        column = owners[max(0, y - around) : y + around + 1, x]
        if len(near := np.nonzero(column)[0]):
            owner = column[near[np.abs(near - min(y, around)).argmin()]]
            # A tall, thin mark is an "l" beside letters as tall, and otherwise the edge of something.
            if heights[index] < 1.5 * tallest[owner]:
                lines[owner].append(index)
    return list(lines.values())


def _snippet(grey: NDArray[np.uint8], labels: NDArray[np.int32], boxes: _Boxes, line: list[int]) -> Snippet:
    own = boxes[line]
    heights = own[:, 1] - own[:, 0]
    letters = own[heights >= 0.5 * np.percentile(heights, 90)]
    tall = float(np.percentile(letters[:, 1] - letters[:, 0], 90))
    top, bottom, left, right = own[:, 0].min(), own[:, 1].max(), own[:, 2].min(), own[:, 3].max()
    # The pale edges of a letter help to tell it.
    mask = ndimage.maximum_filter(np.isin(labels[top:bottom, left:right], np.add(line, 1), kind="table"), 5)
    margin = round(0.4 * tall)
    cut = np.pad(np.where(mask, grey[top:bottom, left:right], 255), margin, constant_values=255)
    base = float(np.median(letters[:, 1]))
    ascent = min(tall, base - float(np.percentile(letters[:, 0], 10)))
    return Snippet(
        Image.fromarray(cut), left - margin, top - margin, base, ascent, len(letters), bottom - top < 2.2 * tall
    )
