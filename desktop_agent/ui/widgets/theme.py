"""Colours and type sizes, light or dark as the user or the system chooses."""

import math
from pathlib import Path
from string import Template
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication

from desktop_agent import paths
from desktop_agent.ui.widgets import fonts, icons

_LEAST_POINTS = 10.0
_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
_IMAGES = {"tick": "ticked", "arrow": "arrow"}
_CODE_FAMILIES = ("SF Mono", "Menlo", "Cascadia Mono", "Consolas", "JetBrains Mono", "DejaVu Sans Mono")


class Colours(NamedTuple):
    page: str
    side: str
    raised: str
    bubble: str
    code: str
    hover: str
    border: str
    outline: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_hover: str
    accent_soft: str
    on_accent: str
    selection: str
    danger: str
    caution: str
    notice: str
    notice_border: str
    keyword: str
    string: str
    number: str
    function: str


LIGHT = Colours(
    page="#ffffff",
    side="#f7f7f5",
    raised="#ffffff",
    bubble="#eef2f0",
    code="#f6f7f7",
    hover="#eaeae7",
    border="#e5e5e1",
    outline="#d4d5d1",
    text="#1d2021",
    muted="#63686c",
    faint="#9a9fa2",
    accent="#0f766e",
    accent_hover="#0b625c",
    accent_soft="#e6f4f1",
    on_accent="#ffffff",
    selection="#b9e4dd",
    danger="#b9342a",
    caution="#96560a",
    notice="#fdf6ea",
    notice_border="#f0dcb8",
    keyword="#9333b8",
    string="#18753c",
    number="#b04f0a",
    function="#1d5fc2",
)
DARK = Colours(
    page="#1d1f21",
    side="#161819",
    raised="#25282b",
    bubble="#2c3134",
    code="#151718",
    hover="#2e3235",
    border="#2f3336",
    outline="#41464a",
    text="#e8eaeb",
    muted="#a0a6ab",
    faint="#6d7378",
    accent="#52cdb9",
    accent_hover="#74dccb",
    accent_soft="#1d3532",
    on_accent="#08231f",
    selection="#27605a",
    danger="#f58a80",
    caution="#eebf73",
    notice="#30291d",
    notice_border="#54452a",
    keyword="#d4a0f5",
    string="#93d6a0",
    number="#f2b577",
    function="#86b9fa",
)


class Tinted:
    """A widget that holds a colour. Watching its own events for a new theme would slow every restyling."""

    def tint(self) -> None:
        raise NotImplementedError


def colours() -> Colours:
    """The colours in use. Widgets that keep any must notice when these change."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def growth() -> float:
    """How much wider a dialog should be than at the usual size of text."""
    return math.sqrt(max(1.0, QApplication.font().pointSizeF() / _LEAST_POINTS))


def dialog_width(usual: int) -> int:
    return min(round(usual * growth()), QApplication.primaryScreen().availableSize().width())


def code_font() -> QFont:
    family = next((family for family in _CODE_FAMILIES if QFontDatabase.hasFamily(family)), None)
    font = QFont(family) if family else QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(QApplication.font().pointSizeF())
    return font


def follow_system(application: QApplication) -> None:
    application.setStyle("Fusion")
    fonts.add_missing()
    _Look(application)


def choose(theme: str, text_size: int) -> None:
    """A theme of `settings.THEMES`, and the text's size as a percentage."""
    if (application := QApplication.instance()) and (look := application.findChild(_Look)):
        look.choose(theme, text_size)


class _Look(QObject):
    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._application = application
        self._font = _interface_font(application.font())
        # Some desktops name no scheme, and only hand over a palette.
        self._schemes = {Qt.ColorScheme.Light: LIGHT, Qt.ColorScheme.Dark: DARK, Qt.ColorScheme.Unknown: colours()}
        self._theme, self._text_size = "system", 100
        self._shown: tuple[Colours, int] | None = None
        application.styleHints().colorSchemeChanged.connect(self._show)
        self._show(application.styleHints().colorScheme())

    def choose(self, theme: str, text_size: int) -> None:
        if (theme, text_size) != (self._theme, self._text_size):
            self._theme, self._text_size = theme, text_size
            hints = self._application.styleHints()
            # Where the system allows it, this also colours the title bar and its own dialogs.
            hints.setColorScheme(_SCHEMES.get(theme, Qt.ColorScheme.Unknown))
            self._show(hints.colorScheme())

    def _show(self, system: Qt.ColorScheme) -> None:
        chosen = self._schemes[_SCHEMES.get(self._theme, system)]
        if (chosen, self._text_size) != self._shown:
            self._shown = chosen, self._text_size
            font = QFont(self._font)
            font.setPointSizeF(font.pointSizeF() * self._text_size / 100)
            self._application.setFont(font)
            _set_palette(self._application, chosen)
            _set_style_sheet(self._application, chosen)
            for widget in self._application.allWidgets():
                if isinstance(widget, Tinted):
                    widget.tint()


def _interface_font(system: QFont) -> QFont:
    font = QFont(system)
    # DejaVu is what Linux falls back on when nobody has chosen a font, and it is too wide for side panels.
    if QFontInfo(system).family() == "DejaVu Sans":
        font.setFamilies(["Inter", "Noto Sans", "Cantarell", "DejaVu Sans"])
    font.setPointSizeF(max(system.pointSizeF(), _LEAST_POINTS))
    return font


def _set_palette(application: QApplication, chosen: Colours) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.raised), QColor(chosen.page))
    for colour, roles in (
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)),
        (chosen.raised, (role.Base, role.ToolTipBase)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.selection, (role.Highlight,)),
        (chosen.accent, (role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    application.setPalette(palette)


def _set_style_sheet(application: QApplication, chosen: Colours) -> None:
    points = application.font().pointSizeF()
    scales = {"small": 0.9, "reading": 1.1, "large": 1.25, "headline": 2.0}
    sizes = {name: f"{points * scale:.1f}pt" for name, scale in scales.items()}
    sheet = Template("\n".join(file.read_text(encoding="utf-8") for file in _style_sheets()))
    images = {name: icons.path(file).as_posix() for name, file in _IMAGES.items()}
    # Replacing one sheet with another restyles each widget once for every widget that it lies in.
    application.setStyleSheet("")
    application.setStyleSheet(sheet.substitute(chosen._asdict() | sizes | images))


def _style_sheets() -> list[Path]:
    """The window's own comes first, so that a part's sheet can override it."""
    sheets = [file for file in paths.resource("styles").iterdir() if file.suffix == ".qss"]
    return sorted(sheets, key=lambda file: (file.stem != "window", file.stem))
