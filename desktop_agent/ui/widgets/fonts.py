"""A font for Chinese, Japanese and Korean, on a computer that has none. Without one, Qt draws empty boxes."""

from PySide6.QtGui import QFontDatabase

from desktop_agent import paths

_System = QFontDatabase.WritingSystem
_NEEDED = {_System.SimplifiedChinese, _System.TraditionalChinese, _System.Japanese, _System.Korean}


def add_missing() -> None:
    """Qt falls back on it by itself. Where the computer has its own fonts, they suit their languages better."""
    if not _NEEDED.issubset(QFontDatabase.writingSystems()):
        QFontDatabase.addApplicationFont(str(paths.resource("fonts/wqy-microhei.ttc")))
