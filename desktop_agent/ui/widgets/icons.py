"""The shipped icons, in any colour."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from desktop_agent import paths

_PIXELS = 64
"""Four times the size they are shown at, so that they stay sharp on dense screens."""


@cache
def _folder() -> Path:
    return paths.resource("icons")


def path(name: str) -> Path:
    return _folder() / f"{name}.svg"


@cache
def application() -> QIcon:
    return QIcon(str(path("app")))


@cache
def tinted(name: str, colour: str) -> QIcon:
    drawing = path(name).read_bytes().replace(b"currentColor", colour.encode())
    renderer = QSvgRenderer(drawing)
    pixmap = QPixmap(_PIXELS, _PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        renderer.render(painter)
    return QIcon(pixmap)
