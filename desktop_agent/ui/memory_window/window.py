"""The memory window: where each page sits, and the keys that lead to them."""

from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QDialog, QFrame, QLayout, QMainWindow, QSizePolicy, QSplitter, QStackedWidget, QWidget

from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Change
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.documents.page import DocumentsPage
from desktop_agent.ui.memory.review import Review
from desktop_agent.ui.memory.rows import ListPage
from desktop_agent.ui.memory_window.about import About
from desktop_agent.ui.memory_window.all_memories import Everything
from desktop_agent.ui.memory_window.detail import DetailPane
from desktop_agent.ui.memory_window.story import Links
from desktop_agent.ui.memory_window.timeline import TimelinePage
from desktop_agent.ui.memory_window.try_message import TrialPage
from desktop_agent.ui.memory_window.undo_bar import UndoBar
from desktop_agent.ui.preferences import saved_layout
from desktop_agent.ui.widgets.controls import Button, ElidedLabel, Label, Notice
from desktop_agent.ui.widgets.drop_down import DropDown
from desktop_agent.ui.widgets.layouts import column, holding, row
from desktop_agent.ui.widgets.narrow import Narrowing

_PAGES = {
    "all": ("All memories", "memory"),
    "about": ("About you", "you"),
    "timeline": ("Timeline", "timeline"),
    "review": ("To review", "check"),
    "try": ("Try a message", "trial"),
    "documents": ("Documents", "passage"),
}
_PANE_SIZES = [600, 340]
Keys = QKeySequence.StandardKey


def _framed(name: str, layout: QLayout) -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


class MemoryWindow(QMainWindow):
    message_wanted = Signal(object, object)
    """A conversation, and the message in it to show."""

    def __init__(self, bridge: Bridge, parent: QWidget | None = None) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self._bridge = bridge
        links = Links(self.message_wanted.emit, partial(self.present, None), partial(self.present, "documents"))
        self.everything, self.about, self.timeline = Everything(bridge), About(bridge), TimelinePage(bridge)
        self.review, self.trial = Review(bridge), TrialPage(bridge, links)
        self.detail, self.undo_bar = DetailPane(bridge, links), UndoBar(bridge)
        self.pages: dict[str, QWidget] = {
            "all": self.everything,
            "about": self.about,
            "timeline": self.timeline,
            "review": self.review,
            "try": self.trial,
            "documents": DocumentsPage(bridge),
        }
        self._tabs = {
            page: Button(_PAGES[page][0], partial(self._turn_to, page), "row", _PAGES[page][1]) for page in self.pages
        }
        self._drop_down = DropDown("Page", {_PAGES[page][0]: page for page in self.pages})
        self._spaces = beside_tabs, beside_drop_down = ElidedLabel("small"), ElidedLabel("small")
        for label in self._spaces:
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        title = column(Label("Memory", "title", wrap=False), beside_tabs, margins=(10, 4, 0, 12), spacing=2)
        self._left = _framed("memoryPages", column(title, *self._tabs.values(), None, margins=(10, 14), spacing=2))
        top = row(Label("Memory", "title", wrap=False), beside_drop_down, self._drop_down, margins=(18, 12, 18, 0))
        top.setStretchFactor(beside_drop_down, 1)
        self._top = holding(top)
        self._space_reading = ViewQuery(bridge, self._show_space)
        self._problem = Notice(Button("Dismiss", lambda: self._problem.say(""), "compact"))
        self._stack = QStackedWidget()
        self._side = _framed("inspector", column(self.detail))
        self._foot = _framed("undoBar", column(self.undo_bar))
        self._panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._lay_out()
        self._add_keys()
        self._connect()
        self._turn_to("all")
        saved_layout.remember(self, bridge, "memory", self._panes)
        Narrowing(self, 900, self._fit_width)

    def present(self, page: str | None = None, memory_id: int | None = None) -> None:
        """Bring the window forward: at a page, at a memory, or else as it was left."""
        if page or memory_id:
            self._turn_to("all" if memory_id or not page else page)
        if memory_id:
            self.everything.seek(memory_id)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def showEvent(self, event: QShowEvent) -> None:
        self._read_space()
        self.review.refresh()

    def _lay_out(self) -> None:
        """From the outside inwards, because all that is in a widget is restyled whenever it gets a new parent."""
        body = column(self._top, self._problem, self._panes, spacing=0)
        body.setStretchFactor(self._panes, 1)
        whole = row(self._left, body, spacing=0)
        whole.setStretchFactor(body, 1)
        self.setCentralWidget(holding(whole))
        self._panes.addWidget(self._stack)
        for page in self.pages.values():
            self._stack.addWidget(page)
        self._panes.addWidget(self._side)
        self._panes.setStretchFactor(0, 3)
        self._panes.setStretchFactor(1, 1)
        self._panes.setSizes(_PANE_SIZES)
        body.addWidget(self._foot)
        self.setWindowTitle("Memory")
        self.resize(QSize(1140, 760).boundedTo(self.screen().availableSize() * 0.94))

    def _fit_width(self, narrow: bool) -> None:
        self._left.setVisible(not narrow)
        self._top.setVisible(narrow)
        self._side.setMaximumWidth(self.maximumWidth() if narrow else 520)
        if (
            orientation := Qt.Orientation.Vertical if narrow else Qt.Orientation.Horizontal
        ) != self._panes.orientation():
            self._panes.setOrientation(orientation)
            self._panes.setSizes(_PANE_SIZES)

    def _add_keys(self) -> None:
        QShortcut(Keys.Find, self).activated.connect(self._find)
        QShortcut(Keys.New, self).activated.connect(self._add)
        QShortcut(QKeySequence("Ctrl+W"), self).activated.connect(self.close)
        for number, page in enumerate(self.pages, 1):
            QShortcut(QKeySequence(f"Ctrl+{number}"), self).activated.connect(self._tabs[page].click)

    def _connect(self) -> None:
        for page in (self.everything, self.about, self.timeline):
            page.list.chosen.connect(self._show_selection)
            page.list.wanted.connect(self.detail.take)
            page.list.customContextMenuRequested.connect(partial(self._pop_up, page))
        self._drop_down.picked.connect(self._turn_to)
        self.review.counted.connect(self._show_waiting)
        self.review.memory_wanted.connect(partial(self.present, None))
        self._bridge.changed.connect(self._note_change)
        self._bridge.left.connect(self._leave)
        self._bridge.failed.connect(self._show_problem)

    def _turn_to(self, name: str) -> None:
        page = self.pages[name]
        self._stack.setCurrentWidget(page)
        self._side.setVisible(isinstance(page, ListPage))
        self._foot.setVisible(name != "documents")
        self._drop_down.choose(name)
        for other, tab in self._tabs.items():
            tab.mark(other == name)
        self._show_selection()
        page.setFocus()

    def _find(self) -> None:
        self._turn_to("all")
        self.everything.search.selectAll()

    def _add(self) -> None:
        self._turn_to("all")
        self.everything.add()

    def _pop_up(self, page: ListPage, at: QPoint) -> None:
        self.detail.pop_up(page.list.viewport().mapToGlobal(at))

    def _show_selection(self) -> None:
        page = self._stack.currentWidget()
        self.detail.select(page.list.selected() if isinstance(page, ListPage) else [])

    def _show_waiting(self, waiting: int) -> None:
        self._tabs["review"].rename(_PAGES["review"][0] + (f" ({waiting:,})" if waiting else ""))
        shown = self._drop_down.value()
        self._drop_down.offer({tab.accessibleName(): page for page, tab in self._tabs.items()})
        self._drop_down.choose(shown)

    def _show_problem(self, error: DesktopAgentError) -> None:
        if self.isActiveWindow():
            self._problem.say(str(error))

    def _note_change(self, change: Change) -> None:
        if change.topic == "spaces":
            self._read_space()

    def _read_space(self) -> None:
        self._space_reading.request(lambda assistant: assistant.space)

    def _show_space(self, name: str) -> None:
        for label in self._spaces:
            label.setText(f"Space: {name}")

    def _leave(self) -> None:
        self._problem.say("")
        for dialog in self.findChildren(QDialog):
            dialog.reject()
