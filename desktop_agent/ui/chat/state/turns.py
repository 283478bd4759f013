"""The replies that are awaited, in every conversation, and why the latest attempts failed."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from PySide6.QtCore import QObject, Signal

from desktop_agent.background.events import Activity, Event, ReplyProgress, ReplyStep, ReplyText, TurnEnded
from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Message
from desktop_agent.ui.bridge import Bridge

Phase = Literal["waiting", "loading", "thinking", "reading", "writing", "stopping"]


@dataclass(frozen=True)
class PendingTurn:
    message: Message
    phase: Phase = "waiting"
    text: str = ""
    progress: tuple[int, int] | None = None
    step: str = ""


class Turns(QObject):
    changed = Signal()
    grew = Signal(object)
    """The conversation in which a reply has more text."""
    ended = Signal()

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self.loading = False
        self.awaited: dict[int, PendingTurn] = {}
        """By the id of the user's message, in the order they will be answered."""
        self.unanswered: dict[int, DesktopAgentError | None] = {}
        """The turns that failed, with why, and those stopped before they began."""
        bridge.heard.connect(self._hear)
        bridge.closed.connect(self._abandon)

    def request(self, message: Message, so_far: str = "") -> None:
        """With `so_far`, the reply that has that text is continued."""
        if message.id not in self.awaited and self._bridge.is_open:
            self.unanswered.pop(message.id, None)
            self.awaited[message.id] = PendingTurn(message, text=so_far)
            self._bridge.reply_to(message, carry_on=bool(so_far))
            self._advance()

    def stop(self, message_id: int) -> None:
        if turn := self.awaited.get(message_id):
            self.awaited[message_id] = replace(turn, phase="stopping")
            self._bridge.stop(message_id)
            self.changed.emit()

    def stop_from(self, conversation: int, first_message: int) -> None:
        for turn in reversed(self.in_conversation(conversation)):
            if turn.message.id >= first_message:
                self.stop(turn.message.id)

    def stop_if_deleted(self, unlisted: Collection[int]) -> None:
        """A conversation also leaves the list when the space changes, and its reply then carries on."""
        asked = [turn.message for turn in self.awaited.values() if turn.message.conversation in unlisted]

        def stop_those_in(space_id: int) -> None:
            for message in reversed(asked):
                if message.space_id == space_id:
                    self.stop(message.id)

        if asked:
            self._bridge.call(lambda assistant: assistant.space_id, stop_those_in)

    def in_conversation(self, conversation: int | None) -> list[PendingTurn]:
        return [turn for turn in self.awaited.values() if turn.message.conversation == conversation]

    def _hear(self, event: Event) -> None:
        if isinstance(event, ReplyText):
            if turn := self.awaited.get(event.message.id):
                phase: Phase = "stopping" if turn.phase == "stopping" else "writing"
                self.awaited[event.message.id] = PendingTurn(turn.message, phase, turn.text + event.piece)
                self.grew.emit(event.message.conversation)
        elif isinstance(event, ReplyProgress):
            if (turn := self.awaited.get(event.message.id)) and turn.phase != "stopping":
                progress = (min(event.done + 1, event.total), event.total)
                self.awaited[event.message.id] = replace(turn, phase="reading", progress=progress)
                self.changed.emit()
        elif isinstance(event, ReplyStep):
            if turn := self.awaited.get(event.message.id):
                self.awaited[event.message.id] = replace(turn, step=event.step)
                self.changed.emit()
        elif isinstance(event, TurnEnded):
            # The streamed text stays up until the read of the stored reply, which is already queued, has come back.
            if event.message.id in self.awaited:
                self._bridge.call(lambda _: event, self._end)
        else:
            self.loading = isinstance(event, Activity) and event.doing == "loading"
            self._advance()

    def _end(self, ended: TurnEnded) -> None:
        self.awaited.pop(ended.message.id, None)
        if not ended.reply:
            self.unanswered[ended.message.id] = ended.error
        self._advance()
        self.ended.emit()

    def _abandon(self) -> None:
        self.loading, self.awaited, self.unanswered = False, {}, {}
        self.changed.emit()

    def _advance(self) -> None:
        first = next(iter(self.awaited.values()), None)
        if first and first.phase not in ("reading", "writing", "stopping"):
            self.awaited[first.message.id] = replace(first, phase="loading" if self.loading else "thinking")
        self.changed.emit()
