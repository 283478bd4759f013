"""Do what a button or a menu offers, to one memory or to many."""

from collections.abc import Callable, Sequence
from typing import Literal

from PySide6.QtWidgets import QWidget

from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.forgetting.flow import forget_memories
from desktop_agent.ui.memory.dialogs import MemoryDialog

Offer = Literal["pin", "unpin", "edit", "forget", "confirm", "retire", "restore", "accept", "decline", "details"]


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
            bridge.call(lambda assistant: assistant.pin_all(ids, offer == "pin"))
        case "confirm" | "restore" | "accept":
            bridge.call(lambda assistant: assistant.restore_all(ids))
        case "retire" | "decline":
            bridge.call(lambda assistant: assistant.retire_all(ids))
