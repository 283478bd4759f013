"""Preview, confirm, erase."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QWidget

from desktop_agent.memory.forgetting.preview import SpaceContents
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.forgetting.dialogs import EraseEverythingDialog, EraseSpaceDialog, ForgetDialog


def forget_memories(parent: QWidget, bridge: Bridge, ids: Iterable[int]) -> None:
    if chosen := list(ids):
        # The card or row that asked may be gone by the time the preview is ready.
        window = parent.window()
        bridge.call(
            lambda assistant: assistant.forget_many_preview(chosen),
            lambda preview: ForgetDialog(window, bridge, preview).open(),
        )


def erase_space(parent: QWidget, bridge: Bridge, then: Callable[[], object] = lambda: None) -> None:
    """`then` is called once the space is empty."""
    window = parent.window()

    def ask(contents: SpaceContents) -> None:
        dialog = EraseSpaceDialog(window, bridge, contents)
        dialog.accepted.connect(bridge.emptied)
        dialog.accepted.connect(then)
        dialog.open()

    bridge.emptying.emit()
    bridge.call(lambda assistant: assistant.erase_preview(), ask)


def erase_everything(parent: QWidget, bridge: Bridge) -> None:
    window = parent.window()

    def ask(contents: SpaceContents) -> None:
        dialog = EraseEverythingDialog(window, bridge, contents)
        dialog.accepted.connect(bridge.emptied)
        dialog.open()

    bridge.emptying.emit()
    bridge.call(lambda assistant: assistant.erase_preview(everything=True), ask)
