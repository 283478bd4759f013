"""Do what a button or a menu offers, to one memory or to many."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.forgetting.flow import forget_memories
from desktop_agent.ui.memory.dialogs import MemoryDialog

Offer = Literal["pin", "unpin", "edit", "forget", "confirm", "retire", "restore", "accept", "decline", "details"]
T = TypeVar("T")
_MANY = 200


def change(
    bridge: Bridge, count: int, work: Callable[[Assistant], T], then: Callable[[T], object] | None = None
) -> None:
    """Make a change to that many memories, with a busy pointer if it will take a while."""
    bridge.call(work, then)
    if count >= _MANY:
        QApplication.setOverrideCursor(Qt.CursorShape.BusyCursor)
        # Calls take turns, so this one comes back after it, however it went.
        bridge.call_without(lambda: None, lambda _: QApplication.restoreOverrideCursor())


def take(parent: QWidget, bridge: Bridge, offer: Offer, ids: Sequence[int], show: Callable[[int], object]) -> None:
    """`show` is how this part of the window shows a memory's details."""
    match offer:
        case "details":
            show(ids[0])
        case "edit":
            bridge.call(
                lambda assistant: assistant.detail(ids[0]).entry.memory,
                lambda memory: MemoryDialog(parent, bridge, memory).open(),
            )
        case "forget":
            forget_memories(parent, bridge, ids)
        case "pin" | "unpin":
            change(bridge, len(ids), lambda assistant: assistant.pin_all(ids, offer == "pin"))
        case "confirm" | "restore" | "accept":
            change(bridge, len(ids), lambda assistant: assistant.restore_all(ids))
        case "retire" | "decline":
            change(bridge, len(ids), lambda assistant: assistant.retire_all(ids))
