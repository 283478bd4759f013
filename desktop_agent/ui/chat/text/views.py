"""Selectable text that is as tall as its contents: plain for the user's words, Markdown for replies."""

import math

from PySide6.QtCore import QEvent, QMimeData, QRectF, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QCursor,
    QDesktopServices,
    QFocusEvent,
    QFont,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
    QTextOption,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QTextBrowser, QToolTip

from desktop_agent.ui.chat.text import markdown
from desktop_agent.ui.chat.text.highlight import Colouring
from desktop_agent.ui.chat.text.markdown import CODE_HEADER, CODE_PADDING, Code, Decorations
from desktop_agent.ui.chat.text.streaming_markdown import StreamingMarkdown
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import CopyButton, plain_tip

_CODE_BAR = 32


class TextView(QTextBrowser):
    clicked = Signal()
    font_changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._new_font = QTimer(self, interval=0, singleShot=True)
        self._new_font.timeout.connect(self._compare_font)
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setAcceptDrops(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setMinimumWidth(1)
        self.document().setDocumentMargin(0)
        self.document().setUndoRedoEnabled(False)
        self.ensurePolished()
        self._drawn_in = QFont(self.font())

    def fit(self) -> None:
        self.setFixedHeight(math.ceil(self.document().size().height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._new_font.start()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            event.accept()
            self.clicked.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        # Each message has a selection of its own, and only the one that Copy would take should show.
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.moveCursor(QTextCursor.MoveOperation.Start)
        super().focusOutEvent(event)

    def createMimeDataFromSelection(self) -> QMimeData:
        # Rich text would carry this theme's colours into whatever it is pasted in.
        data = QMimeData()
        data.setText(self.textCursor().selection().toPlainText())
        return data

    def _compare_font(self) -> None:
        """A style sheet sets the font several times over whenever a row is put together, ending where it began."""
        if self.font() != self._drawn_in:
            self._drawn_in = QFont(self.font())
            self.font_changed.emit()


class MarkdownView(TextView):
    def __init__(self) -> None:
        super().__init__("Reply")
        self._markdown = ""
        self._colours = theme.colours()
        self._decorations = Decorations()
        self._copy_buttons: list[CopyButton] = []
        self._growing = StreamingMarkdown(self.document())
        self._colouring = Colouring(self.document())
        self._next_step = QTimer(self, interval=1, singleShot=True)
        self._next_step.timeout.connect(self._write)
        self.font_changed.connect(self._rewrite)
        self.anchorClicked.connect(self._open)
        self.highlighted.connect(self._show_address)

    @property
    def is_drawn(self) -> bool:
        return not self._next_step.isActive()

    def show_markdown(self, text: str) -> None:
        if text != self._markdown:
            self._markdown = text
            self._write()

    def fit(self) -> None:
        super().fit()
        for code, button in zip(self._decorations.code, self._copy_buttons, strict=True):
            button.adjustSize()
            box = self._code_box(code)
            button.move(int(box.right()) - button.width() - 4, int(box.top() + (_CODE_BAR - button.height()) / 2) + 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        if colours is not self._colours:
            # The theme has changed. Only the replies that come into view pay for it.
            self._colours = colours
            QTimer.singleShot(0, self, self._rewrite)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = QApplication.font()
            font.setPointSizeF(font.pointSizeF() * 0.9)
            painter.setFont(font)
            for code in self._decorations.code:
                box = self._code_box(code)
                bar = QRectF(box.left(), box.top(), box.width(), _CODE_BAR)
                painter.setPen(QColor(colours.border))
                painter.setBrush(QColor(colours.code))
                painter.drawRoundedRect(box, 10, 10)
                painter.drawLine(bar.bottomLeft(), bar.bottomRight())
                painter.setPen(QColor(colours.muted))
                label = bar.adjusted(CODE_PADDING, 0, 0, 0)
                painter.drawText(label, Qt.AlignmentFlag.AlignVCenter, code.language or "code")
            for first, last, left in self._decorations.quotes:
                top, bottom = self._block_box(first).top(), self._block_box(last).bottom()
                painter.fillRect(QRectF(left + 6, top, 3, bottom - top), QColor(colours.outline))
        super().paintEvent(event)

    def _rewrite(self) -> None:
        """All at once, or the page would jump."""
        self._colours = theme.colours()
        self._growing.start_again()
        self._write()
        while not self.is_drawn:
            self._write()

    def _write(self) -> None:
        selected = self.textCursor()
        anchor, position = selected.anchor(), selected.position()
        self._next_step.stop()
        if not self._growing.advance(self._markdown):
            self._next_step.start()
        self._decorations = self._growing.decorations
        self._colouring.show(self._decorations.code)
        # A reply that is still growing keeps what the user has selected in it.
        cursor, end = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(min(anchor, end))
        cursor.setPosition(min(position, end), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)
        while len(self._copy_buttons) > len(self._decorations.code):
            spare = self._copy_buttons.pop()
            spare.hide()
            spare.deleteLater()
        while len(self._copy_buttons) < len(self._decorations.code):
            self._add_copy_button(len(self._copy_buttons))
        self.fit()

    def _add_copy_button(self, place: int) -> None:
        button = CopyButton("Copy code", lambda: self._decorations.code[place].text, "quiet")
        button.setParent(self)
        button.show()
        self._copy_buttons.append(button)

    def _block_box(self, number: int) -> QRectF:
        return self.document().documentLayout().blockBoundingRect(self.document().findBlockByNumber(number))

    def _code_box(self, code: Code) -> QRectF:
        text = self._block_box(code.block)
        top, bottom = round(text.top()) - CODE_HEADER, round(text.bottom()) + CODE_PADDING
        return QRectF(code.left + 0.5, top + 0.5, self.viewport().width() - code.left - 1, bottom - top - 2)

    def _open(self, address: QUrl) -> None:
        if markdown.may_open(address):
            QDesktopServices.openUrl(address)

    def _show_address(self, address: QUrl) -> None:
        """A link's words need not say where it leads."""
        if address.isEmpty():
            QToolTip.hideText()
        else:
            QToolTip.showText(QCursor.pos(), plain_tip(bytes(address.toEncoded().data()).decode()[:300]), self)
