"""The memories that a search finds by meaning. They follow those found by words, which never wait for a model."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer

from desktop_agent.assistant import Assistant
from desktop_agent.errors import ModelMissingError
from desktop_agent.store.tables.memory_listings import Filter
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.memory.page import LongViewQuery

HEADING = "Similar in meaning"
_PAUSE_MILLISECONDS = 200


def _read(assistant: Assistant, wanted: Filter) -> tuple[Filter, list[int]]:
    try:
        return wanted, assistant.browse_similar(wanted)
    except ModelMissingError:
        return wanted, []


class SimilarMemories(QObject):
    def __init__(self, parent: QObject, bridge: Bridge, changed: Callable[[], object]) -> None:
        super().__init__(parent)
        self.ids: list[int] = []
        self._wanted = Filter()
        self._changed = changed
        self._reading = LongViewQuery(bridge, self._take)
        self._pause = QTimer(self, interval=_PAUSE_MILLISECONDS, singleShot=True)
        self._pause.timeout.connect(self._look)

    def seek(self, wanted: Filter) -> None:
        """What was found for the same filter stays until it has been sought again."""
        if wanted != self._wanted:
            self.clear()
        self._wanted = wanted
        if wanted.words.strip():
            self._pause.start()

    def clear(self) -> None:
        self.ids, self._wanted = [], Filter()
        self._pause.stop()
        self._reading.cancel()

    def _look(self) -> None:
        self._reading.request(partial(_read, wanted=self._wanted))

    def _take(self, read: tuple[Filter, list[int]]) -> None:
        wanted, ids = read
        if wanted == self._wanted and ids != self.ids:
            self.ids = ids
            self._changed()
