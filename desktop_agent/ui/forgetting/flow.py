"""Preview, confirm, erase."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QWidget

from desktop_agent.memory.forgetting.preview import SpaceContents
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.forgetting.dialogs import EraseEverythingDialog, EraseSpaceDialog
from desktop_agent.ui.forgetting.forget_dialog import ForgetDialog


def forget_memories(parent: QWidget, bridge: Bridge, ids: Iterable[int]) -> None:
    if chosen := list(dict.fromkeys(ids)):
        title = f"Forget these {len(chosen):,} memories?" if len(chosen) > 1 else "Forget this memory?"
        ForgetDialog(
            parent.window(),
            bridge,
            title,
            "Forget",
            lambda assistant, on_progress, stop: assistant.forget_many_preview(chosen, on_progress, stop),
        ).open()


def delete_and_forget(parent: QWidget, bridge: Bridge, conversation: int) -> None:
    title = "Delete it, and forget what it taught?"
    ForgetDialog(
        parent.window(),
        bridge,
        title,
        "Delete and forget",
        lambda assistant, on_progress, stop: assistant.forget_learned_preview(conversation, on_progress, stop),
    ).open()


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
