"""A comment on a reply that has been given a thumb."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import Message
from desktop_agent.text import MOST_COMMENT
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.dialog import Dialog
from desktop_agent.ui.widgets.editor import Editor


class CommentDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, reply: Message) -> None:
        field = Editor("Comment")
        example = "I like having the steps numbered." if reply.helpful else "Too long, use bullet points."
        field.setPlaceholderText(f"For example: {example}")
        field.setFixedHeight(96)
        advice = Label("Your comment is remembered, and used when you ask for something similar.", "muted")
        limit = Label(f"Up to {MOST_COMMENT} characters.", "small")
        title = "What was good about this reply?" if reply.helpful else "What would have been better?"
        super().__init__(parent, bridge, title, "Save", advice, field, limit)
        self._reply = reply
        self.field = field
        field.submitted.connect(self.confirm.click)
        field.setFocus()

    def write(self) -> Callable[[Assistant], object]:
        reply, comment = self._reply, self.field.written().strip()
        return lambda assistant: assistant.give_feedback(reply.id, reply.helpful, comment)
