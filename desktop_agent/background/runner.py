"""One thread that owns the models for an interactive program.

Replies go first, in the order their messages were sent. Warming up and queued work fill the idle time, and give way
as soon as a message arrives or a file is attached.
"""

import contextlib
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from desktop_agent.background.attachments import Attachments
from desktop_agent.background.events import (
    Activity,
    Event,
    ReplyProgress,
    ReplyStep,
    ReplyText,
    Trouble,
    TurnEnded,
    explained,
)
from desktop_agent.background.queued_work import QueuedWork
from desktop_agent.backups.keeper import BackupKeeper
from desktop_agent.changes import Changes
from desktop_agent.chat.messaging import Messaging
from desktop_agent.errors import ModelCrashedError, NotFoundError, StoppedError
from desktop_agent.hardware import on_battery, return_free_ram
from desktop_agent.inference.loading import ModelLoader
from desktop_agent.records import Change, Message
from desktop_agent.store.tables.spaces import Space

IDLE_SECONDS = 1.0
UNLOAD_SECONDS = 30 * 60.0
_TYPING_PAUSE = 3.0
_LONGEST_WAIT = 60.0


class Runner:
    def __init__(
        self,
        loader: ModelLoader,
        messaging: Messaging,
        work: QueuedWork,
        attachments: Attachments,
        backups: BackupKeeper,
        changes: Changes,
        open_space: Callable[[], Space],
        drop_cache: Callable[[], None],
        listener: Callable[[Event], None],
        idle_seconds: float = IDLE_SECONDS,
        unload_seconds: Callable[[], float] = lambda: UNLOAD_SECONDS,
        on_battery: Callable[[], bool] = on_battery,
    ) -> None:
        """The listener is called on the runner's thread, or on the caller's when a waiting message is stopped."""
        self._loader = loader
        self._messaging = messaging
        self._queued = work
        self._attachments = attachments
        self._backups = backups
        self._open_space = open_space
        self._drop_cache = drop_cache
        self._listener = listener
        self._idle_seconds = idle_seconds
        self._unload_seconds = unload_seconds
        self._on_battery = on_battery
        self._wake = threading.Condition()
        self._waiting: deque[tuple[Message, bool]] = deque()
        self._errands: deque[Callable[[], None]] = deque()
        self._answering: Message | None = None
        self._stop = threading.Event()
        self._typed: tuple[int | None, str] | None = None
        self._reading: tuple[int | None] | None = None
        """The conversation that is being warmed up or read ahead, while one is."""
        self._used_at = time.monotonic()
        self._to_warm: list[int | None] = []
        self._work_at: float | None = time.monotonic() + idle_seconds
        self._look_at = time.monotonic() + idle_seconds
        self._resting = False
        self._closed = False
        self._activity = Activity("idle")
        changes.subscribe(self._notice)
        self._thread = threading.Thread(target=self._run, name="runner", daemon=True)
        self._thread.start()

    def reply_to(self, message: Message, carry_on: bool = False) -> None:
        """Queue a stored message. If it has a reply already, that is written again or, with `carry_on`, extended."""
        with self._wake:
            self._waiting.append((message, carry_on))
            # Warming up another conversation afterwards would put this one out of the cache.
            self._resting, self._typed, self._to_warm, self._used_at = False, None, [], time.monotonic()
            # What is being read for this conversation is what its reply needs first.
            if self._reading not in ((message.conversation,), (None,)):
                self._preempt()

    def stop(self, message_id: int) -> None:
        """Stop the reply to a message, or take the message out of the queue. It stays stored."""
        with self._wake:
            dropped = [message for message, _ in self._waiting if message.id == message_id]
            self._waiting = deque(one for one in self._waiting if one[0].id != message_id)
            if self._answering and self._answering.id == message_id:
                self._stop.set()
        for message in dropped:
            self._listener(TurnEnded(message))

    def warm_up(self, conversation: int | None) -> None:
        """Get ready for a message in this conversation, or in a new one."""
        with self._wake:
            self._to_warm, self._typed, self._used_at = [conversation], None, time.monotonic()
            self._preempt()

    def read_ahead(self, conversation: int | None, text: str) -> None:
        """Get ready for a message that is being typed. Only the latest text counts, and queued work holds off."""
        with self._wake:
            self._typed = (conversation, text)
            self._used_at = time.monotonic()
            if self._work_at is not None:
                self._work_at = max(self._work_at, self._used_at + _TYPING_PAUSE)
            if self._reading != (conversation,):
                self._preempt()

    def between_replies(self, task: Callable[[], None]) -> None:
        """Run something that needs the models to itself, once the reply in hand is finished."""
        with self._wake:
            self._errands.append(task)
            self._preempt()

    def resume(self) -> None:
        """Try again after `Trouble`."""
        with self._wake:
            self._resting = False
            self._work_at = time.monotonic()
            self._wake.notify()

    def close(self) -> None:
        """A reply in progress keeps what it has, and queued work stays queued."""
        with self._wake:
            self._closed = True
            self._stop.set()
            self._wake.notify()
        self._thread.join(2)
        if self._thread.is_alive():
            # Loading a model cannot be cancelled, only ended.
            self._loader.unload()
            self._thread.join(10)

    def _preempt(self) -> None:
        if not self._answering:
            self._stop.set()
        self._wake.notify()

    def _notice(self, change: Change) -> None:
        if change.topic in ("backlog", "settings") and threading.current_thread() is not self._thread:
            with self._wake:
                self._work_at = time.monotonic() + self._idle_seconds
                if self._attachments.are_being_read and not self._reading:
                    self._preempt()
                self._wake.notify()

    def _run(self) -> None:
        while task := self._next_task():
            try:
                task()
            except Exception as error:  # noqa: BLE001 - the thread must outlive any one failure, and reports it
                with self._wake:
                    self._resting = True
                if not self._closed:
                    self._listener(Trouble(explained(error)))

    def _next_task(self) -> Callable[[], None] | None:
        with self._wake:
            while not self._closed:
                self._stop.clear()
                self._reading = None
                if self._errands:
                    return self._errands.popleft()
                if self._waiting:
                    self._answering, carry_on = self._waiting.popleft()
                    return partial(self._answer, self._answering, carry_on)
                if self._to_warm and not self._resting:
                    self._reading = (self._to_warm.pop(),)
                    return partial(self._warm_up, *self._reading, None)
                if self._typed and not self._resting:
                    conversation, text = self._typed
                    self._typed, self._reading = None, (conversation,)
                    return partial(self._warm_up, conversation, text)
                now = time.monotonic()
                held = self._resting or self._attachments.are_being_read
                work_at = math.inf if held or self._work_at is None else self._work_at
                if self._look_at <= now:
                    self._look_at = now + min(_LONGEST_WAIT, self._unload_seconds())
                    return self._look_around
                if work_at <= now:
                    self._work_at = None
                    return self._work
                self._report(Activity("idle"))
                self._wake.wait(min(work_at, self._look_at) - now)
        return None

    def _answer(self, message: Message, carry_on: bool) -> None:
        def tell(step: str) -> None:
            self._listener(ReplyStep(message, step))

        ended = TurnEnded(message)
        try:
            if not self._loader.ready:
                self._report(Activity("loading", message))
                self._loader.load()
            self._report(Activity("replying", message))
            with contextlib.suppress(StoppedError):
                self._attachments.wait_for(message, self._stop, tell)
                reply = self._messaging.answer(
                    message.id,
                    on_text=lambda piece: self._listener(ReplyText(message, piece)),
                    stop=self._stop,
                    carry_on=carry_on,
                    on_progress=lambda done, total: self._listener(ReplyProgress(message, done, total)),
                    on_step=tell,
                )
                ended = TurnEnded(message, reply)
        except Exception as error:  # noqa: BLE001 - reported with the message it belongs to
            ended = TurnEnded(message, error=None if self._closed else explained(error))
        with self._wake:
            self._answering, self._used_at = None, time.monotonic()
            self._work_at = time.monotonic() + self._idle_seconds
            if ended.reply and not (self._typed or self._to_warm or self._waiting):
                self._typed = (message.conversation, "")
            # If the models cannot load, queued work would only report the same again.
            self._resting = (
                bool(ended.error) and not self._loader.ready and not isinstance(ended.error, ModelCrashedError)
            )
        self._listener(ended)

    def _warm_up(self, conversation: int | None, typed: str | None) -> None:
        if not self._loader.ready:
            self._report(Activity("loading"))
            self._loader.load()
        self._report(Activity("idle"))
        if typed is None:
            self._messaging.warm_up(self._open_space(), conversation, self._stop)
            return
        with contextlib.suppress(NotFoundError):
            self._messaging.read_ahead(self._open_space(), typed, conversation, self._stop)

    def _look_around(self) -> None:
        """On a timer, because midnight, a disk being plugged in and another program letting go announce nothing."""
        self._backups.keep_safe(self._stop)
        if time.monotonic() - self._used_at >= self._unload_seconds():
            self._messaging.put_aside()
            self._loader.unload()
            self._drop_cache()
            return_free_ram()

    def _work(self) -> None:
        bulk = not self._on_battery()
        if self._queued.is_waiting(imported=bulk):
            self._report(Activity("learning"))
        wait: float | None = 0.0
        if self._queued.step(self._stop, imported=bulk):
            self._used_at = time.monotonic()
        elif bulk:
            wait = self._queued.seconds_to_next()
        else:
            # Being plugged in announces nothing.
            wait = _LONGEST_WAIT
        if wait is not None:
            with self._wake:
                # The timer stands still while the computer sleeps, so a long wait is taken in parts.
                self._work_at = self._work_at or time.monotonic() + min(wait, _LONGEST_WAIT)

    def _report(self, activity: Activity) -> None:
        if activity != self._activity:
            self._activity = activity
            self._listener(activity)
