"""A column with a widget for each of some keys. A widget takes a millisecond to make, so many come a few at a time."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from PySide6.QtWidgets import QBoxLayout, QWidget
from shiboken6 import isValid

from desktop_agent.ui.widgets.layouts import arrange

Key = TypeVar("Key", bound=Hashable)
Post = Callable[[Callable[[], object]], None]
"""`Bridge.post`, which spreads a burst of actions over turns of the event loop."""
_AT_A_TIME = 4


class Rows(Generic[Key]):
    def __init__(self, box: QBoxLayout, make: Callable[[Key], QWidget], post: Post) -> None:
        self._box = box
        self._make = make
        self._post = post
        self._keys: Sequence[Key] = ()
        self.widgets: dict[Key, QWidget] = {}

    def show(self, keys: Sequence[Key], at_once: int = _AT_A_TIME) -> None:
        """Those that are there already keep their widgets."""
        self._keys = keys
        self._add(at_once)
        for _ in range(len(self.widgets), len(keys), _AT_A_TIME):
            self._post(self._add_more)

    def _add_more(self) -> None:
        if isValid(self._box) and len(self.widgets) < len(self._keys):
            self._add(_AT_A_TIME)

    def _add(self, most: int) -> None:
        missing = [key for key in dict.fromkeys(self._keys) if key not in self.widgets]
        made = self.widgets | {key: self._make(key) for key in missing[:most]}
        self.widgets = {key: made[key] for key in self._keys if key in made}
        arrange(self._box, list(self.widgets.values()))
