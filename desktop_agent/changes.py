"""Tell the views what has changed, so that each can decide whether to refresh."""

from collections.abc import Callable

from desktop_agent.records import Change

ALL_CONTENT = (
    Change("conversations"),
    Change("messages"),
    Change("memories"),
    Change("documents"),
    Change("agenda"),
    Change("backlog"),
)


class Changes:
    def __init__(self, outside_version: Callable[[], int]) -> None:
        self._listeners: list[Callable[[Change], None]] = []
        self._outside_version = outside_version
        self._seen_version = outside_version()

    def subscribe(self, listener: Callable[[Change], None]) -> None:
        """The listener is called after each change, on the thread that made it."""
        self._listeners.append(listener)

    def announce(self, *changes: Change) -> None:
        for change in changes:
            for listener in self._listeners:
                listener(change)

    def notice_outside(self) -> None:
        """Announce everything if another program has written to the file since this was last called."""
        if (version := self._outside_version()) != self._seen_version:
            self._seen_version = version
            self.announce(*ALL_CONTENT)
