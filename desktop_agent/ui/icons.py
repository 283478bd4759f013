"""The shipped icons, in any colour."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from desktop_agent import paths

# Whole multiples of the size they are shown at, so that they stay sharp on dense screens.
_PIXELS = (16, 32, 48, 64)


def application() -> QIcon:
    return QIcon(str(paths.resource("icons/app.svg")))


@cache
def tinted(name: str, colour: str) -> QIcon:
    drawing = paths.resource(f"icons/{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    renderer = QSvgRenderer(drawing)
    icon = QIcon()
    for pixels in _PIXELS:
        pixmap = QPixmap(pixels, pixels)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        icon.addPixmap(pixmap)
    return icon
