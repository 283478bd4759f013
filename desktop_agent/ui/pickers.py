"""Ask for a folder without making the window wait."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget


def pick_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    picker = QFileDialog(parent, title, str(Path.home()))
    picker.setFileMode(QFileDialog.FileMode.Directory)
    picker.setOption(QFileDialog.Option.ShowDirsOnly)
    picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    picker.fileSelected.connect(lambda folder: then(Path(folder)))
    picker.open()
