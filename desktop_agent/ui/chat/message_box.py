"""The box in which a message is written."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QMimeData, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFrame

from desktop_agent.ui.widgets.controls import Button, Label, restyle
from desktop_agent.ui.widgets.editor import Editor
from desktop_agent.ui.widgets.layouts import column, holding, row
from desktop_agent.ui.widgets.phrases import count
from desktop_agent.ui.widgets.pickers import files_in

LONG_PASTE = 20_000
"""Text this long is held beside the box. Inside it, every keystroke would lay it all out again."""
_MOST_LINES = 9
_GAP = "\n\n"
_PROMPT = "Write a message"


@dataclass(frozen=True)
class MessageDraft:
    typed: str = ""
    pasted: str = ""

    @classmethod
    def of(cls, text: str) -> "MessageDraft":
        if len(text) <= LONG_PASTE:
            return cls(text)
        typed, _, pasted = text.partition(_GAP)
        return cls(typed, pasted) if typed and pasted and len(typed) <= LONG_PASTE else cls(pasted=text)

    @property
    def text(self) -> str:
        return _joined(self.typed, self.pasted)

    def followed_by(self, other: "MessageDraft") -> "MessageDraft":
        return MessageDraft(_joined(self.typed, other.typed), _joined(self.pasted, other.pasted))


def _joined(first: str, second: str) -> str:
    return _GAP.join(part for part in (first, second) if part)


def _is_picture(source: QMimeData) -> bool:
    """Cells copied from a spreadsheet come with a picture of them, and a picture from the web with its address."""
    text = source.text().strip()
    return source.hasImage() and (not text or text.startswith(("http://", "https://", "data:")))


class _MessageEditor(Editor):
    pasted_long = Signal(object)
    pasted_files = Signal(object)
    pasted_picture = Signal(object)

    def __init__(self) -> None:
        super().__init__("Message")
        self.setPlaceholderText(_PROMPT)
        self.document().documentLayout().documentSizeChanged.connect(self.grow)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if files := files_in(source):
            self.pasted_files.emit(files)
        elif _is_picture(source):
            self.pasted_picture.emit(QImage(source.imageData()))
        elif len(text := source.text()) > LONG_PASTE:
            self.pasted_long.emit(text)
        else:
            super().insertFromMimeData(source)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.grow()

    def grow(self) -> None:
        # A plain text document gives its height in lines.
        lines = max(1, int(self.document().size().height()))
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policy.ScrollBarAsNeeded if lines > _MOST_LINES else policy.ScrollBarAlwaysOff)
        margins = 2 * self.document().documentMargin()
        self.setFixedHeight(math.ceil(min(lines, _MOST_LINES) * (self.fontMetrics().lineSpacing() + 1) + margins) + 1)


class MessageBox(QFrame):
    submitted = Signal()
    stop_wanted = Signal()
    files_wanted = Signal()
    edited = Signal(object)
    """The `MessageDraft`, whenever it changes other than by `show_draft`."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("message_box")
        self._pasted = ""
        self._replying = False
        self.editor = _MessageEditor()
        self._paste_label = Label(look="badge", wrap=False)
        remove = Button("Remove the pasted text", lambda: self._hold(""), "icon", "close")
        self._paste = holding(row(self._paste_label, remove, None, spacing=2))
        self._stop = Button("Stop", self.stop_wanted.emit, "round", "stop")
        self._send = Button("Send", self._submit, "round", "send")
        buttons = column(None, row(self._stop, self._send, spacing=6), spacing=0)
        attach = Button("Attach a file", self.files_wanted.emit, "icon", "attach")
        self.attachments = column(spacing=2)
        writing = row(column(None, attach, 2, spacing=0), self.editor, buttons, spacing=4)
        self.setLayout(column(self.attachments, self._paste, writing, margins=(10, 7, 8, 7), spacing=2))
        self.setSizePolicy(self.sizePolicy().horizontalPolicy(), self.sizePolicy().Policy.Maximum)
        self.setTabOrder(self.editor, attach)
        self.setFocusProxy(self.editor)
        self.editor.installEventFilter(self)
        self.editor.submitted.connect(self._submit)
        self.editor.textChanged.connect(self._note_edit)
        self.editor.pasted_long.connect(lambda text: self._hold(_joined(self._pasted, text)))
        self.editor.grow()
        self._hold("")

    def draft(self) -> MessageDraft:
        return MessageDraft(self.editor.written(), self._pasted)

    def show_draft(self, draft: MessageDraft) -> None:
        with QSignalBlocker(self):
            self.editor.rewrite(draft.typed)
            self._hold(draft.pasted)

    def set_private(self, private: bool) -> None:
        if private != bool(self.property("private")):
            self.editor.setPlaceholderText("Write a private message" if private else _PROMPT)
            restyle(self, "private", private)

    def set_replying(self, replying: bool) -> None:
        if replying != self._replying:
            self._replying = replying
            self._show_buttons()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            restyle(self, "focused", event.type() == QEvent.Type.FocusIn)
        return False

    def _hold(self, pasted: str) -> None:
        self._pasted = pasted
        self._paste_label.setText(f"Pasted text, {count(len(pasted), 'character')}")
        self._paste.setVisible(bool(pasted))
        self._note_edit()

    def _note_edit(self) -> None:
        self._show_buttons()
        self.edited.emit(self.draft())

    def _has_text(self) -> bool:
        return bool(self._pasted or self.editor.written().strip())

    def _show_buttons(self) -> None:
        has_text = self._has_text()
        self._stop.setVisible(self._replying)
        self._send.setVisible(has_text or not self._replying)
        self._send.setEnabled(has_text)

    def _submit(self) -> None:
        self.editor.finish_composing()
        if self._has_text():
            self.submitted.emit()
