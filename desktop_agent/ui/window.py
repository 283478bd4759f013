"""The main window: where each part sits, and the menus."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QSplitter, QStackedWidget, QWidget

from desktop_agent.errors import DesktopAgentError
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.chat.pane import ChatPane
from desktop_agent.ui.controls import Button
from desktop_agent.ui.inspector.panel import Inspector
from desktop_agent.ui.setup.refusal import Refusal
from desktop_agent.ui.setup.screen import SetupScreen
from desktop_agent.ui.sidebar.panel import Sidebar
from desktop_agent.ui.tool_menu import ToolMenu

TITLE = "Desktop Agent"
Keys = QKeySequence.StandardKey


class Window(QMainWindow):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.sidebar = Sidebar(bridge)
        self.chat = ChatPane(bridge)
        self.inspector = Inspector(bridge)
        self.setup = SetupScreen(bridge)
        self.refusal = Refusal(bridge.open)
        self.tool_menu = ToolMenu(bridge, self)
        self._panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._screens = QStackedWidget()
        self._chat_actions: list[QAction] = []
        self._lay_out()
        self._add_menus()
        self._connect()
        self._show(self._panes)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.setup.pause()
        super().closeEvent(event)

    def _lay_out(self) -> None:
        for pane in (self.sidebar, self.chat, self.inspector):
            self._panes.addWidget(pane)
        self._panes.setStretchFactor(1, 1)
        self._panes.setSizes([236, 600, 300])
        for screen in (self._panes, self.setup, self.refusal):
            self._screens.addWidget(screen)
        self.setCentralWidget(self._screens)
        self.setWindowTitle(TITLE)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.resize(QSize(1280, 820).boundedTo(self.screen().availableSize() * 0.94))

    def _add_menus(self) -> None:
        file = self.menuBar().addMenu("&File")
        self._add(file, "&New conversation", Keys.New, lambda: self.chat.open(None))
        self._add(file, "Choose a &model…", "", self._choose_model)
        file.addSeparator()
        leave = file.addAction("&Quit", self.close)
        leave.setShortcuts([QKeySequence("Ctrl+Q"), QKeySequence("Ctrl+W")])
        leave.setMenuRole(QAction.MenuRole.QuitRole)

        talk = self.menuBar().addMenu("&Conversation")
        self._add(talk, "&Write a message", "Ctrl+L", self.chat.composer.setFocus)
        self._add(talk, "&Stop the reply", "Esc", self.chat.stop)
        self._add(talk, "Re&generate the last reply", "Ctrl+R", self.chat.regenerate)
        self._add(talk, "&Copy the last reply", "Ctrl+Shift+C", self.chat.copy_reply)
        talk.addSeparator()
        self._add(talk, "&Rename…", "F2", self.sidebar.rename_open)
        self._add(talk, "&Delete…", "", self.sidebar.delete_open)

        memory = self.menuBar().addMenu("&Memory")
        self._add(memory, "&Add a memory…", "Ctrl+Shift+M", self.inspector.add)
        self._add(memory, "&Find a memory", Keys.Find, self.inspector.find_memory)
        memory.addSeparator()
        self._chat_actions.append(memory.addMenu(self.tool_menu))

        view = self.menuBar().addMenu("&View")
        left = self._add(view, "Show or hide &conversations", "Ctrl+B", lambda: _toggle(self.sidebar))
        right = self._add(view, "Show or hide &memory", "Ctrl+I", lambda: _toggle(self.inspector))
        self.chat.header.insertWidget(0, Button("Show or hide conversations", left.trigger, "icon", "left"))
        self.chat.header.addWidget(Button("Show or hide memory", right.trigger, "icon", "right"))

    def _add(self, menu: QMenu, text: str, keys: Keys | str, act: Callable[[], object]) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: act())
        self._chat_actions.append(action)
        return action

    def _connect(self) -> None:
        self._bridge.opened.connect(self._start)
        self._bridge.refused.connect(self._refuse)
        self.sidebar.chosen.connect(self.chat.open)
        self.sidebar.list.clicked.connect(lambda: self.chat.composer.setFocus())
        self.sidebar.listed.connect(self.chat.note_conversations)
        self.sidebar.status.model_wanted.connect(self._choose_model)
        self.chat.opened.connect(self.sidebar.mark_open)
        self.chat.opened.connect(self.inspector.show_conversation)
        self.chat.reply_selected.connect(self.inspector.show_reply)
        self.chat.inspection_wanted.connect(self.inspector.reveal)
        self.chat.transcript.forget_wanted.connect(self.inspector.forget)
        self.chat.model_wanted.connect(self._choose_model)
        self.setup.finished.connect(self._begin_chat)
        self.setup.left.connect(lambda: self._show(self._panes))

    def _start(self) -> None:
        self._bridge.call(
            lambda assistant: assistant.models.missing(),
            lambda missing: self._choose_model() if missing else self._begin_chat(),
        )

    def _begin_chat(self, news: str = "") -> None:
        self._show(self._panes)
        self._bridge.resume()
        self.chat.banner.tell(news)

    def _choose_model(self) -> None:
        self.setup.refresh()
        self._show(self.setup)

    def _refuse(self, error: DesktopAgentError) -> None:
        self.refusal.explain(error)
        self._show(self.refusal)

    def _show(self, screen: QWidget) -> None:
        self._screens.setCurrentWidget(screen)
        for action in self._chat_actions:
            action.setEnabled(screen is self._panes)
        (self.chat.composer if screen is self._panes else screen).setFocus()


def _toggle(panel: QWidget) -> None:
    panel.setVisible(panel.isHidden())
