"""From a PDF's coordinates, where y grows upwards and text may run at any angle, to those of the layout."""

import functools
import math

from desktop_agent.documents.layout.lines import Box

Bounds = tuple[float, float, float, float]
"""Left, bottom, right and top, as the PDF has them."""


def upright(x: float, y: float, angle: int) -> tuple[float, float]:
    """Where a point is once the page is turned so that text at this angle is level."""
    cos, sin = _turn(angle)
    return x * cos + y * sin, x * sin - y * cos


def upright_box(bounds: Bounds, angle: int) -> Box:
    left, bottom, right, top = bounds
    if not angle:
        return Box(left, -top, right, -bottom)
    xs, ys = zip(*(upright(x, y, angle) for x in (left, right) for y in (bottom, top)), strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


@functools.cache
def _turn(angle: int) -> tuple[float, float]:
    return round(math.cos(math.radians(angle)), 9), round(math.sin(math.radians(angle)), 9)
