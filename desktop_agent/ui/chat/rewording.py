"""Edit a message and send it again."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import Message
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.dialog import Dialog
from desktop_agent.ui.widgets.editor import Editor
from desktop_agent.ui.widgets.phrases import count


class RewordDialog(Dialog):
    resent = Signal(object, object)
    """The old message, and the one that was stored in its place."""

    def __init__(self, parent: QWidget, bridge: Bridge, message: Message, later: int, *, private: bool) -> None:
        """`later` counts the messages after its reply."""
        field = Editor("Your message")
        field.setFixedHeight(140)
        field.rewrite(message.text)
        effect = "The old wording and its reply are deleted."
        if not private:
            effect += " Anything learned only from what is deleted is taken back."
        warning = Label(look="problem")
        verb = "Delete and send" if later else "Send"
        body = (field, Label(effect, "muted"), warning)
        super().__init__(parent, bridge, "Edit and resend", verb, *body, erases=bool(later))
        warning.say(f"{count(later, 'later message')} will be deleted too. This cannot be undone." if later else "")
        self._message = message
        self._new: Message | None = None
        self.field = field
        # A stray Enter must not cost the rest of the conversation.
        field.submitted.connect(self.confirm.setFocus if later else self.confirm.click)
        field.setFocus()
        self.accepted.connect(lambda: self.resent.emit(message, self._new))

    def write(self) -> Callable[[Assistant], object]:
        text = self.field.written()

        def store(assistant: Assistant) -> None:
            self._new = assistant.edit_message(self._message.id, text)

        return store
