"""Add, edit or forget a memory."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import ForgetPreview, Memory
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.chat.composer import Editor
from desktop_agent.ui.controls import Label
from desktop_agent.ui.dialog import Dialog
from desktop_agent.ui.layouts import Scrolling, column
from desktop_agent.ui.phrases import count, excerpt

_MOST_LISTED = 50
_MOST_UNSCROLLED = 4


class MemoryDialog(Dialog):
    saved = Signal(object)
    """The memory's id."""

    def __init__(self, parent: QWidget, bridge: Bridge, memory: Memory | None) -> None:
        """With no memory it adds one."""
        field = Editor("Memory")
        field.setPlaceholderText("For example: I prefer short answers.")
        field.setFixedHeight(96)
        field.rewrite(memory.text if memory else "")
        advice = Label("Write one short sentence, the way you would say it yourself.", "muted")
        super().__init__(parent, bridge, "Edit memory" if memory else "Add a memory", "Save", advice, field)
        self._memory = memory
        self.field = field
        field.submitted.connect(self.confirm.click)
        field.setFocus()

    def write(self) -> Callable[[Assistant], object]:
        memory, text = self._memory, self.field.written().strip()

        def save(assistant: Assistant) -> None:
            written = assistant.edit(memory.id, text) if memory else assistant.remember(text)
            self._bridge.post(partial(self.saved.emit, written.id))

        return save


class ForgetDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, preview: ForgetPreview) -> None:
        body: list[QWidget] = [Label(excerpt(preview.memory.text, 300), "strong")]
        if traces := _traces(preview):
            body.append(Label("These words will also be erased from your conversations:"))
            body += _listed(traces)
        if derived := [f"“{excerpt(memory.text, 200)}”" for memory in preview.derived]:
            body.append(Label("These memories mention it, so they will be forgotten too:"))
            body += _listed(derived)
        if preview.unreadable_backups:
            names = excerpt(", ".join(preview.unreadable_backups), 400)
            body.append(Label(f"These backups cannot be cleaned, so they will be deleted: {names}", "problem"))
        backups = f"It will be erased from {count(preview.backups, 'backup')} too. " if preview.backups else ""
        body.append(Label(f"{backups}This cannot be undone. Copies you have saved elsewhere are not changed.", "muted"))
        super().__init__(parent, bridge, "Forget this memory?", "Forget", *body, erases=True)
        self._memory = preview.memory.id

    def write(self) -> Callable[[Assistant], object]:
        memory = self._memory
        return lambda assistant: assistant.forget(memory)


def _traces(preview: ForgetPreview) -> list[str]:
    found = [("You" if role == "user" else "The assistant", words) for role, words in preview.passages]
    found += [("A title", title) for title in preview.titles]
    return [f"{where}: “{excerpt(words, 200)}”" for where, words in found]


def _listed(lines: list[str]) -> list[QWidget]:
    if len(lines) > _MOST_LISTED:
        lines = [*lines[:_MOST_LISTED], f"And {len(lines) - _MOST_LISTED:,} more."]
    labels: list[QWidget] = [Label(line, "quote") for line in lines]
    if len(labels) <= _MOST_UNSCROLLED:
        return labels
    scrolling = Scrolling(column(*labels, None))
    # Two of these must fit on a small screen.
    scrolling.setFixedHeight(140)
    return [scrolling]
