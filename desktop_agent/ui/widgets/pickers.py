"""Ask for a file or a folder without making the window wait."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

Mode = QFileDialog.FileMode


def pick_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    picker = _picker(parent, title, Mode.Directory)
    picker.setOption(QFileDialog.Option.ShowDirsOnly)
    picker.fileSelected.connect(lambda folder: then(Path(folder)))
    picker.open()


def pick_file(parent: QWidget, title: str, kind: str, then: Callable[[str], object]) -> None:
    picker = _picker(parent, title, Mode.ExistingFile, kind)
    picker.fileSelected.connect(then)
    picker.open()


def pick_files(parent: QWidget, title: str, kind: str, then: Callable[[list[str]], object]) -> None:
    picker = _picker(parent, title, Mode.ExistingFiles, kind)
    picker.filesSelected.connect(then)
    picker.open()


def files_in(source: QMimeData) -> list[Path]:
    """Those that were dropped or pasted."""
    return [Path(address.toLocalFile()) for address in source.urls() if address.isLocalFile()]


def _picker(parent: QWidget, title: str, mode: Mode, kind: str = "") -> QFileDialog:
    picker = QFileDialog(parent, title, str(Path.home()), kind and f"{kind};;All files (*)")
    picker.setFileMode(mode)
    picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return picker
