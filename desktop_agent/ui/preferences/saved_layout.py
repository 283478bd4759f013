"""Where each window was and how it was divided, kept in `layout.json` in the data folder. It holds no user text."""

import contextlib
from typing import Any, Protocol, runtime_checkable

from PySide6.QtCore import QByteArray, QEvent, QObject
from PySide6.QtWidgets import QWidget

from desktop_agent import paths, settings
from desktop_agent.errors import DesktopAgentError
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets.panes import GAVE_WAY


@runtime_checkable
class _Divided(Protocol):
    def saveState(self) -> QByteArray: ...

    def restoreState(self, state: QByteArray, /) -> bool: ...


def remember(window: QWidget, bridge: Bridge, name: str, *parts: QWidget) -> None:
    """Put a window back as it was, and note how it is whenever it hides.

    Of a splitter or a table's header among the `parts`, the sizes are kept; of anything else, whether it is hidden.
    """
    saved = _read(bridge).get(name)
    if isinstance(saved, list) and len(saved) == 1 + len(parts):
        window.restoreGeometry(_decoded(saved[0]))
        for part, state in zip(parts, saved[1:], strict=True):
            if isinstance(part, _Divided):
                part.restoreState(_decoded(state))
            elif state is True:
                part.hide()
    window.installEventFilter(_Noting(window, bridge, name, parts))


class _Noting(QObject):
    def __init__(self, window: QWidget, bridge: Bridge, name: str, parts: tuple[QWidget, ...]) -> None:
        super().__init__(window)
        self._bridge = bridge
        self._name = name
        self._parts = parts

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and isinstance(watched, QWidget):
            self._save([_encoded(watched.saveGeometry()), *map(_state, self._parts)])
        return False

    def _save(self, states: list[str | bool]) -> None:
        # A folder that is missing or refused is left as it is, and a layout is not worth an error.
        if self._bridge.is_open and paths.database(self._bridge.data_dir).exists():
            with contextlib.suppress(DesktopAgentError):
                settings.write_object(paths.layout(self._bridge.data_dir), _read(self._bridge) | {self._name: states})


def _read(bridge: Bridge) -> dict[str, Any]:
    try:
        return settings.read_object(paths.layout(bridge.data_dir))
    except DesktopAgentError:
        return {}


def _state(part: QWidget) -> str | bool:
    return _encoded(part.saveState()) if isinstance(part, _Divided) else part.isHidden() and not part.property(GAVE_WAY)


def _encoded(state: QByteArray) -> str:
    return state.toBase64().toStdString()


def _decoded(state: object) -> QByteArray:
    return QByteArray.fromBase64(str(state).encode(errors="replace"))
