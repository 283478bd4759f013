"""Attach files and pasted pictures to the message that is being written, and show how each stands."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from desktop_agent.background.attachments import Attachment
from desktop_agent.documents.adding import Pasted
from desktop_agent.documents.folders import is_folder
from desktop_agent.local_time import local_now
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.chat.message_box import MessageBox
from desktop_agent.ui.chat.state.open_conversations import OpenConversations
from desktop_agent.ui.documents.adding import add_documents, pick_documents
from desktop_agent.ui.widgets.controls import Button, ElidedLabel, Label
from desktop_agent.ui.widgets.layouts import arrange, column, row
from desktop_agent.ui.widgets.phrases import excerpt

MOST = 6
"""More files than this, or a folder, are added as documents and not attached."""
_PRIVATE = "A private chat saves nothing, so a file cannot be attached to it. Attach it in an ordinary conversation."
_LIGHTLY_PACKED = 80
"""Packing a PNG harder would hold the window up."""


class _Chip(QWidget):
    def __init__(self, attachment: Attachment, remove: Callable[[], object]) -> None:
        super().__init__()
        self._attachment = attachment
        self._name, self._state = ElidedLabel("strong"), Label(look="small", wrap=False)
        self._name.setText(name := " ".join(attachment.name.split()))
        self._problem, self._notes = Label(look="problem"), Label(look="small")
        self.remove = Button(f"Remove {name}", remove, "icon", "close")
        line = row(self._name, self._state, self.remove, None)
        self.setLayout(column(line, self._problem, self._notes, margins=(8, 0), spacing=0))

    def draw(self) -> None:
        attachment = self._attachment
        self._state.setText(
            "Not added" if attachment.problem else "Ready" if attachment.done else f"Reading, {attachment.percent}%"
        )
        self._problem.say(excerpt(attachment.problem, 400))
        self._notes.say(excerpt(" ".join(attachment.notes), 400))


class Attaching(QObject):
    def __init__(self, bridge: Bridge, chats: OpenConversations, box: MessageBox, tell: Callable[[str], None]) -> None:
        super().__init__(box)
        self._bridge = bridge
        self._chats = chats
        self._box = box
        self._tell = tell
        self._chips: dict[Attachment, _Chip] = {}
        box.files_wanted.connect(self.choose)
        box.editor.pasted_files.connect(self.take_files)
        box.editor.pasted_picture.connect(self._take_picture)
        chats.redrafted.connect(self.draw)
        bridge.emptied.connect(lambda: bridge.call(lambda assistant: assistant.attachments.stop()))

    def choose(self) -> None:
        if self._is_allowed():
            pick_documents(self._box, "Attach files", lambda files: self.take_files([*map(Path, files)]))

    def take_files(self, paths: Sequence[Path]) -> None:
        if not self._is_allowed():
            return
        attached = [one.source for one in self._chats.current.attached if not one.problem]
        new = [path for path in paths if path not in attached]
        if len(attached) + len(new) > MOST or any(map(is_folder, new)):
            add_documents(self._box, self._bridge, new)
        else:
            for path in new:
                self._attach(path)

    def draw(self) -> None:
        self._chips = {
            one: self._chips.get(one) or _Chip(one, partial(self._remove, one)) for one in self._chats.current.attached
        }
        arrange(self._box.attachments, [*self._chips.values()])
        for chip in self._chips.values():
            chip.draw()
            QWidget.setTabOrder(self._box.editor, chip.remove)

    def _is_allowed(self) -> bool:
        if private := self._chats.current.private:
            self._tell(_PRIVATE)
        return not private

    def _take_picture(self, picture: QImage) -> None:
        if self._is_allowed():
            # The stubs ask for bytes as the format, which PySide refuses.
            picture.save(packed := QBuffer(), "PNG", _LIGHTLY_PACKED)  # type: ignore[call-overload]
            self._attach(Pasted(f"Pasted picture {local_now():%Y-%m-%d %H.%M.%S}.png", bytes(packed.data().data())))

    def _attach(self, source: Path | Pasted) -> None:
        bridge, attachment = self._bridge, Attachment(source)
        self._chats.current.attached.append(attachment)
        note_change = partial(bridge.post, self.draw)
        bridge.call(lambda assistant: assistant.attachments.read(assistant.switcher.current, attachment, note_change))
        self.draw()
        self._box.setFocus()

    def _remove(self, attachment: Attachment) -> None:
        self._chats.current.attached.remove(attachment)
        self._bridge.call(
            lambda assistant: assistant.attachments.withdraw(attachment, assistant.eraser.remove_document)
        )
        self.draw()
        self._box.setFocus()
