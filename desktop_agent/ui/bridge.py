"""The only way from the window to the assistant. Nothing here waits on the UI thread, except `close`.

Reads and writes take turns on one thread, in the order they were asked for; replies and learning have the runner's.
Every result and event comes back on the UI thread, in the order it happened.
"""

import math
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_agent import paths
from desktop_agent.assistant import Assistant
from desktop_agent.background.events import explained
from desktop_agent.background.runner import IDLE_SECONDS, UNLOAD_SECONDS, Runner
from desktop_agent.errors import DesktopAgentError, NotFoundError, StoppedError
from desktop_agent.keys import Keyring
from desktop_agent.records import Change, Message
from desktop_agent.ui.action_queue import ActionQueue

POLL_MILLISECONDS = 1500
UNLOAD_IN_TRAY_SECONDS = 120.0
_EVERYTHING = (
    *(Change("spaces"), Change("settings"), Change("conversations"), Change("messages")),
    *(Change("memories"), Change("documents"), Change("agenda"), Change("backups"), Change("backlog")),
)
T = TypeVar("T")
OnError = Callable[[DesktopAgentError], object]


class Bridge(QObject):
    opened = Signal()
    closed = Signal()
    """`reopen` has begun. Calls made on hearing this still reach the assistant; its ids mean nothing afterwards."""
    left = Signal()
    """The space is closed, emptied or no longer the open one: nothing typed or chosen in it may stay in view."""
    emptying = Signal()
    """The space may be about to be erased. Whatever is still to be written must be asked for now."""
    emptied = Signal()
    refused = Signal(object)
    """Why the assistant could not be opened. `open` may be tried again."""
    changed = Signal(object)
    """A `Change`. Opening announces every topic."""
    heard = Signal(object)
    """An `Event` of the runner's."""
    failed = Signal(object)
    """The error of a call that has no handler of its own."""
    resumed = Signal()
    quitting = Signal()
    """The last chance to queue a write."""

    def __init__(
        self,
        open_assistant: Callable[[], Assistant],
        idle_seconds: float | None = None,
        locate: Callable[[], Path] = paths.data_dir,
        ring: Keyring | None = None,
    ) -> None:
        super().__init__()
        self.ring = ring or Keyring()
        """The keys that the user has given. They outlast `reopen`, and go with `close`."""
        self._locate = locate
        self._reopenings = 0
        self._space_id: int | None = None
        self._open_assistant = open_assistant
        self._idle_seconds = idle_seconds
        self._assistant: Assistant | None = None
        self._runner: Runner | None = None
        self._serial = ThreadPoolExecutor(1, "window")
        self._errands: list[threading.Thread] = []
        self._waiting: list[OnError] = []
        """Who to tell if what waits for a reply to end never gets its turn."""
        self.in_tray = False
        self.closing = threading.Event()
        self._inbox = ActionQueue(self)
        self.emptied.connect(self.left)
        self._poll = QTimer(self, interval=POLL_MILLISECONDS, singleShot=True)
        self._poll.timeout.connect(self._look_outside)

    @property
    def is_open(self) -> bool:
        return self._runner is not None and not self._reopenings

    @property
    def data_dir(self) -> Path:
        """The data folder, even one that could not be opened."""
        assistant = self._assistant
        return assistant.data_dir if assistant else self._locate()

    def open(self) -> None:
        self._poll.start()
        self._serial.submit(partial(self._attempt, self._open, self._announce_opening, self.refused.emit))

    def reopen(
        self,
        between: Callable[[], T] | None = None,
        otherwise: OnError | None = None,
        then: Callable[[T], object] | None = None,
    ) -> None:
        """Close the data folder, run `between` off the UI thread, and open the folder again whatever came of it.

        `then` or `otherwise` hears how `between` went, after `opened` or `refused`.
        """
        if self.closing.is_set():
            return
        self.closed.emit()
        self._reopenings += 1
        self.left.emit()
        self._serial.submit(partial(self._reopen, between, then, otherwise or self.failed.emit))

    def close(self) -> None:
        """Finish the writes already asked for, then close the assistant."""
        if self.closing.is_set():
            return
        self.quitting.emit()
        self.closing.set()
        self._poll.stop()
        self._serial.shutdown()
        if self._runner and self._assistant:
            self._runner.close()
            self._assistant.close()
        for errand in self._errands:
            errand.join(2)
        self.ring.close()

    def call(
        self,
        work: Callable[[Assistant], T],
        then: Callable[[T], object] | None = None,
        otherwise: OnError | None = None,
    ) -> None:
        """Queue a quick read or write."""
        self.call_without(lambda: work(self._require()), then, otherwise)

    def call_without(
        self, work: Callable[[], T], then: Callable[[T], object] | None = None, otherwise: OnError | None = None
    ) -> None:
        """Queue something that needs no assistant, and so can be done while the memory file is refused."""
        if not self.closing.is_set():
            self._serial.submit(partial(self._attempt, work, then, otherwise or self.failed.emit))

    def call_between_replies(
        self, work: Callable[[Assistant], T], then: Callable[[T], object], otherwise: OnError
    ) -> None:
        """Run something that needs the models to itself. Messages sent meanwhile wait for it."""

        def run() -> None:
            self._waiting.remove(otherwise)
            self._attempt(lambda: work(self._require()), then, otherwise)

        if runner := self._runner:
            self._waiting.append(otherwise)
            runner.between_replies(run)
        else:
            self.call(work, then, otherwise)

    def call_apart(self, work: Callable[[Assistant], T], then: Callable[[T], object], otherwise: OnError) -> None:
        """Run something long, such as a download, on a thread of its own."""
        errand = threading.Thread(
            target=self._attempt, args=(lambda: work(self._require()), then, otherwise), name="errand", daemon=True
        )
        self._errands = [*filter(threading.Thread.is_alive, self._errands), errand]
        errand.start()

    def post(self, action: Callable[[], object]) -> None:
        """Run something on the UI thread. Any thread may call this."""
        if not self.closing.is_set():
            self._inbox.put(partial(self._deliver, action))

    def reply_to(self, message: Message, carry_on: bool = False) -> None:
        if runner := self._runner:
            runner.reply_to(message, carry_on)

    def stop(self, message_id: int) -> None:
        if runner := self._runner:
            runner.stop(message_id)

    def warm_up(self, conversation: int | None) -> None:
        if runner := self._runner:
            runner.warm_up(conversation)

    def read_ahead(self, conversation: int | None, text: str) -> None:
        if runner := self._runner:
            runner.read_ahead(conversation, text)

    def resume(self) -> None:
        """Try the models again, after trouble or a change of model."""
        if runner := self._runner:
            runner.resume()
            self.resumed.emit()

    def _open(self) -> None:
        if self._assistant:
            return
        self._assistant = assistant = self._open_assistant()
        self._space_id = assistant.space_id
        assistant.changes.subscribe(partial(self._pass_on, assistant))
        idle_seconds = IDLE_SECONDS if self._idle_seconds is None else self._idle_seconds
        self._runner = assistant.start_runner(
            lambda event: self.post(partial(self.heard.emit, event)),
            idle_seconds=idle_seconds,
            unload_seconds=self._unload_seconds,
        )

    def _unload_seconds(self) -> float:
        """The runner cannot see that an errand, such as the preview of an erasure, is using the models."""
        if any(map(threading.Thread.is_alive, self._errands)):
            return math.inf
        return UNLOAD_IN_TRAY_SECONDS if self.in_tray else UNLOAD_SECONDS

    def _pass_on(self, assistant: Assistant, change: Change) -> None:
        if change.topic == "spaces" and assistant.space_id != self._space_id:
            self._space_id = assistant.space_id
            self.post(self.left.emit)
        self.post(partial(self.changed.emit, change))

    def _reopen(self, between: Callable[[], T] | None, then: Callable[[T], object] | None, otherwise: OnError) -> None:
        outcome: Callable[[], object] | None = None
        try:
            self._shut()
            if between:
                result = between()
                outcome = partial(then, result) if then else None
        except Exception as error:  # noqa: BLE001 - shown to the user, and logged if it is a bug
            outcome = partial(otherwise, explained(error))
        self.post(self._note_reopened)
        self._attempt(self._open, self._announce_opening, self.refused.emit)
        if outcome:
            # It waits behind the reads that opening sets off, or their results would clear its message away.
            self.post(partial(self.call_without, lambda: None, lambda _: outcome()))

    def _shut(self) -> None:
        runner, assistant, self._runner, self._assistant = self._runner, self._assistant, None, None
        if runner and assistant:
            self.ring.add(assistant.locking.key)
            runner.close()
            assistant.close()
        while self._waiting:
            self.post(partial(self._waiting.pop(), StoppedError("The change was not made. Try it again.")))

    def _note_reopened(self) -> None:
        self._reopenings -= 1

    def _announce_opening(self, _: None) -> None:
        self.opened.emit()
        for change in _EVERYTHING:
            self.changed.emit(change)

    def _require(self) -> Assistant:
        if not self._assistant:
            raise DesktopAgentError("Your memory file is not open, so nothing was changed.")
        return self._assistant

    def _attempt(self, work: Callable[[], T], then: Callable[[T], object] | None, otherwise: OnError) -> None:
        try:
            result = work()
        except Exception as error:  # noqa: BLE001 - shown to the user, and logged if it is a bug
            self.post(partial(otherwise, explained(error)))
        else:
            if then:
                self.post(partial(then, result))

    def _deliver(self, action: Callable[[], object]) -> None:
        if not self.closing.is_set():
            action()

    def _look_outside(self) -> None:
        # A file that has gone bad is reported by the next thing the user does, not every other second.
        self.call(
            lambda assistant: assistant.changes.notice_outside(),
            lambda _: self._poll.start(),
            lambda _: self._poll.start(),
        )


class ViewQuery(Generic[T]):
    """What a view reads to refresh itself. A request replaces one that has not begun, so a burst costs one read."""

    def __init__(self, bridge: Bridge, show: Callable[[T], object]) -> None:
        self._bridge = bridge
        self._show = show
        self._lock = threading.Lock()
        self._read: Callable[[Assistant], T] | None = None

    def request(self, read: Callable[[Assistant], T]) -> None:
        """Until the assistant is open this does nothing: opening announces every topic."""
        if not self._bridge.is_open:
            return
        with self._lock:
            queued, self._read = self._read, read
        if not queued:
            self._bridge.call(self._take, self._show, self._fail)

    def _take(self, assistant: Assistant) -> T:
        with self._lock:
            read, self._read = self._read, None
        assert read
        return read(assistant)

    def _fail(self, error: DesktopAgentError) -> None:
        # What was deleted meanwhile is announced as a change, which the view hears of anyway.
        if not isinstance(error, NotFoundError):
            self._bridge.failed.emit(error)
