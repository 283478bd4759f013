"""Rename or delete a conversation."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import Conversation
from desktop_agent.store.backup.survey import Copies
from desktop_agent.text import MOST_NAME
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.forgetting.dialogs import ErasingDialog, about_copies
from desktop_agent.ui.forgetting.flow import delete_and_forget
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.dialog import Dialog
from desktop_agent.ui.widgets.phrases import excerpt


class RenameConversationDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, conversation: Conversation) -> None:
        field = QLineEdit(conversation.title, maxLength=MOST_NAME)
        field.setAccessibleName("Title")
        super().__init__(parent, bridge, "Rename conversation", "Rename", field)
        self._conversation = conversation.id
        self.field = field
        field.selectAll()
        field.setFocus()

    def write(self) -> Callable[[Assistant], object]:
        conversation, title = self._conversation, self.field.text()
        return lambda assistant: assistant.rename_conversation(conversation, title)


class DeleteDialog(ErasingDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, conversation: Conversation, copies: Copies) -> None:
        title = excerpt(conversation.title, MOST_NAME)
        warning = Label(f"“{title}” will be deleted, here and in your automatic backups. This cannot be undone.")
        forget = QCheckBox("Also forget what was learned from it")
        detail = Label(
            "Anything you also said in another conversation is still remembered. Exports and backup files that you"
            " saved elsewhere are not changed.",
            "small",
        )
        body = (warning, *about_copies(copies.deleted, copies.away), forget, detail)
        super().__init__(parent, bridge, "Delete this conversation?", "Delete", *body)
        self._conversation = conversation.id
        self.forget = forget

    def write(self) -> Callable[[Assistant], object]:
        conversation = self._conversation
        return lambda assistant: assistant.delete_conversation(conversation)

    def _submit(self) -> None:
        if self.forget.isChecked():
            self.accept()
            delete_and_forget(self._asker, self._bridge, self._conversation)
        else:
            super()._submit()
