"""Add or edit a memory."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import Memory
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.dialog import Dialog
from desktop_agent.ui.widgets.editor import Editor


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
