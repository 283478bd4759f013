"""The main window: where each part sits, and how the parts are joined."""

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from desktop_agent.errors import DesktopAgentError, LockedError
from desktop_agent.records import MULTILINGUAL
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.chat.pane import ChatPane
from desktop_agent.ui.drops import Drops
from desktop_agent.ui.folders.data_folder import Home
from desktop_agent.ui.inspector.panel import Inspector
from desktop_agent.ui.memory.tidying import TidyingOffer
from desktop_agent.ui.memory_window.window import MemoryWindow
from desktop_agent.ui.menus import Menus
from desktop_agent.ui.preferences import saved_layout
from desktop_agent.ui.preferences.appearance import follow_settings
from desktop_agent.ui.ringing.offers import Offers
from desktop_agent.ui.settings.dialog import SettingsDialog
from desktop_agent.ui.settings.language_offer import LanguageOffer
from desktop_agent.ui.setup.refusal import Refusal
from desktop_agent.ui.setup.screen import SetupScreen
from desktop_agent.ui.setup.unlock_screen import UnlockScreen
from desktop_agent.ui.sidebar.panel import Sidebar
from desktop_agent.ui.switchers.button import Switcher
from desktop_agent.ui.switchers.people import PeopleMenu
from desktop_agent.ui.switchers.spaces import SpaceMenu
from desktop_agent.ui.widgets.controls import Button, Emblem
from desktop_agent.ui.widgets.layouts import column, holding
from desktop_agent.ui.widgets.panes import Panes
from desktop_agent.ui.widgets.phrases import TITLE


class Window(QMainWindow):
    person_wanted = Signal(object)
    """The data folder of another person, who gets a window of their own."""
    lock_wanted = Signal()
    screen_changed = Signal()
    quick_ask_wanted = Signal()
    closed = Signal()
    _closing = Signal()

    def __init__(self, bridge: Bridge, home: Home, named: Path | None) -> None:
        """`named` is a data folder that was given for this run."""
        # Before any widget exists, or the style sheet would give the window's parts the earlier font.
        follow_settings(bridge)
        super().__init__()
        self.bridge = bridge
        self.home = home
        self._named = named
        self.sidebar = Sidebar(bridge)
        self.chat = ChatPane(bridge)
        self.inspector = Inspector(bridge)
        self.people = PeopleMenu(self, bridge)
        self.spaces = SpaceMenu(self, bridge)
        self.refusal = Refusal(bridge, home)
        self._person = Switcher("Person", "whose", self.people)
        self._space = Switcher("Space", "space", self.spaces)
        self.panes = Panes(self.sidebar, self.chat, self.inspector)
        self._screens = QStackedWidget()
        self._standby = Emblem(60)
        self.menus = Menus(self)
        self._lay_out()
        self._connect()
        # Setting up or a refusal may come next, and the chat must not flash up before them.
        self._show(self._standby)

    @property
    def shows_chat(self) -> bool:
        return self._screens.currentWidget() is self.panes

    @cached_property
    def setup(self) -> SetupScreen:
        screen = SetupScreen(self.bridge)
        screen.finished.connect(self._begin_chat)
        screen.left.connect(lambda: self._show(self.panes))
        self._closing.connect(screen.pause)
        self._screens.addWidget(screen)
        return screen

    @cached_property
    def unlock(self) -> UnlockScreen:
        screen = UnlockScreen(self.bridge, self.home)
        self._screens.addWidget(screen)
        return screen

    @cached_property
    def settings(self) -> SettingsDialog:
        dialog = SettingsDialog(self, self.bridge, self._named)
        dialog.model_wanted.connect(self.choose_model)
        dialog.lock_wanted.connect(self.lock_now)
        self._closing.connect(dialog.memory.stop)
        return dialog

    @cached_property
    def memory(self) -> MemoryWindow:
        # A child window could never go behind this one, so it is only tied to this one's life.
        window = MemoryWindow(self.bridge)
        window.message_wanted.connect(self._show_message)
        self._closing.connect(window.close)
        self.bridge.refused.connect(window.close)
        self.destroyed.connect(window.deleteLater)
        return window

    def show(self) -> None:
        """The panels get their widths before the first paint, or the window would jump and be painted again."""
        super().show()
        self.bridge.in_tray = False
        self.panes.fit()
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def come_forward(self) -> None:
        if self.isHidden():
            self.show()
            if self.shows_chat:
                self.bridge.resume()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def show_today(self, space_id: int | None = None) -> None:
        """In that space, or else in the open one."""
        if space_id:
            self.bridge.call(lambda assistant: assistant.switcher.enter_space(space_id))
        self.inspector.show_today()
        self.come_forward()

    def show_conversation(self, conversation: int | None) -> None:
        self.chat.open(conversation)
        self.come_forward()

    def quit(self) -> None:
        self.close()
        QApplication.quit()

    def show_memory(self, page: str | None = None, memory_id: int | None = None) -> None:
        self.memory.present(page, memory_id)

    def show_settings(self, page: str | None = None) -> None:
        self.settings.present(page)

    def choose_model(self) -> None:
        self.setup.refresh()
        self._show(self.setup)

    def lock_now(self) -> None:
        """A memory that has no lock yet is offered one."""

        def act(locked: bool) -> None:
            if locked:
                self.lock_wanted.emit()
            else:
                self.come_forward()
                self.show_settings("Lock")

        if self.bridge.is_open:
            self.bridge.call(lambda assistant: assistant.is_locked, act)

    def toggle(self, panel: QWidget) -> None:
        panel.setVisible(panel.isHidden())

    def focus_next_panel(self) -> None:
        panels = [panel for panel in (self.chat, self.inspector, self.sidebar) if panel.isVisible()]
        at = next((at for at, panel in enumerate(panels) if panel.isAncestorOf(self.focusWidget())), -1)
        panel = panels[(at + 1) % len(panels)]
        first = {self.chat: self.chat.message_box, self.sidebar: self.sidebar.list}.get(panel) or _first_control(panel)
        first.setFocus(Qt.FocusReason.TabFocusReason)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            QTimer.singleShot(0, self, self.panes.fit)
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._closing.emit()
        self.bridge.in_tray = True
        # The program may stay, but a private chat must not be there for whoever opens it next.
        if self.chat.is_private:
            self.chat.open(None)
        super().closeEvent(event)
        self.closed.emit()

    def _lay_out(self) -> None:
        self.sidebar.set_switcher(holding(column(self._person, self._space, spacing=0)))
        self._person.hide()
        self.chat.add_notice(Offers(self.bridge, self._named))
        self.chat.add_notice(LanguageOffer(self.bridge, self._use_many_languages))
        tidying = TidyingOffer(self.bridge, once=True)
        # That is where the result is, and its Undo.
        tidying.tidied.connect(lambda: self.show_memory("all"))
        self.chat.add_notice(holding(column(tidying, margins=(24, 0))))
        left = Button("Show or hide conversations", lambda: self.toggle(self.sidebar), "icon", "left")
        self.chat.header.insertWidget(0, left)
        self.chat.header.addWidget(Button("Show or hide memory", lambda: self.toggle(self.inspector), "icon", "right"))
        self.panes.splitter.setSizes([236, 600, 300])
        Drops(self.panes, self.bridge, self.chat.attaching.take_files)
        for screen in (self.panes, self.refusal, self._standby):
            self._screens.addWidget(screen)
        self.setCentralWidget(self._screens)
        self.setWindowTitle(TITLE)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.resize(QSize(1280, 820).boundedTo(self.screen().availableSize() * 0.94))
        saved_layout.remember(self, self.bridge, "main", self.panes.splitter, self.sidebar, self.inspector)

    def _use_many_languages(self) -> None:
        self.show_settings("Memory")
        self.settings.memory.switch_to(MULTILINGUAL)

    def _connect(self) -> None:
        self.bridge.opened.connect(self._start)
        self.bridge.refused.connect(self._refuse)
        self.bridge.failed.connect(self._explain)
        self.home.claim.knocked.connect(self.come_forward)
        self.people.wanted.connect(self.person_wanted)
        self.people.switched.connect(self._show_person)
        self.spaces.switched.connect(self._space.show_name)
        for signal in (self.people.switched, self.spaces.switched, self.menus.pause.toggled):
            signal.connect(self._name_window)
        self.sidebar.chosen.connect(self.chat.open)
        self.sidebar.message_chosen.connect(self.chat.open_message)
        self.sidebar.private_chosen.connect(self.chat.open_private)
        self.sidebar.today_chosen.connect(self.inspector.show_today)
        self.inspector.today.counted.connect(self.sidebar.count_today)
        self.sidebar.list.clicked.connect(lambda: self.chat.message_box.setFocus())
        self.sidebar.listed.connect(self.chat.note_conversations)
        self.sidebar.foot.model_wanted.connect(self.choose_model)
        self.sidebar.foot.settings_wanted.connect(self.show_settings)
        self.chat.opened.connect(self.sidebar.mark_open)
        self.chat.opened.connect(lambda opened: self.inspector.show_conversation(opened, self.chat.is_private))
        self.chat.reply_selected.connect(self.inspector.show_reply)
        self.chat.inspection_wanted.connect(self.inspector.reveal)
        self.chat.forget_wanted.connect(self.inspector.forget)
        self.chat.memory_wanted.connect(lambda memory: self.show_memory(memory_id=memory))
        self.chat.model_wanted.connect(self.choose_model)
        self.chat.backups_wanted.connect(lambda: self.show_settings("Backups"))
        self.inspector.window_wanted.connect(lambda memory: self.show_memory(memory_id=memory))

    def _start(self) -> None:
        self.bridge.call(
            lambda assistant: assistant.models.missing(),
            lambda missing: self.choose_model() if missing else self._begin_chat(),
        )

    def _begin_chat(self, news: str = "") -> None:
        self._show(self.panes)
        # A start at login loads no model.
        if self.isVisible():
            self.bridge.resume()
        self.chat.banner.tell(news)

    def _refuse(self, error: DesktopAgentError) -> None:
        if isinstance(error, LockedError):
            self.unlock.prepare()
            self._show(self.unlock)
            return
        self.refusal.explain(error)
        self._show(self.refusal)
        # Nothing can ring until this is put right.
        if self.isHidden():
            self.show()

    def _explain(self, error: DesktopAgentError) -> None:
        """The chat's banner shows any failure, but cannot be seen from the other screens."""
        if self.refusal.isVisible():
            self.refusal.problem.say(str(error))
        elif self._screens.currentWidget() is self._standby:
            self._show(self.panes)
        elif isinstance(self._screens.currentWidget(), UnlockScreen):
            self.unlock.problem.say(str(error))
        elif not self.shows_chat:
            self.setup.notice.say(str(error))

    def _show(self, screen: QWidget) -> None:
        self._screens.setCurrentWidget(screen)
        self.screen_changed.emit()
        (self.chat.message_box if screen is self.panes else screen).setFocus()

    def _show_person(self, name: str) -> None:
        self._person.show_name(name)
        self._person.setVisible(bool(name))

    def _name_window(self) -> None:
        space = self.spaces.chosen if self.spaces.has_several else ""
        # The sidebar says this too, but can be hidden.
        paused = "Learning paused" if self.menus.pause.isChecked() else ""
        # Qt takes "[*]" in a title for a placeholder.
        self.setWindowTitle(
            " – ".join(filter(None, (space, self.people.chosen, paused, TITLE))).replace("[*]", "[*][*]")
        )

    def _show_message(self, conversation: int, message: int) -> None:
        self._show(self.panes)
        self.chat.open_message(conversation, message)
        self.come_forward()


def _first_control(panel: QWidget) -> QWidget:
    controls = (each for each in panel.findChildren(QWidget) if each.isVisible() and each.isEnabled())
    return next((each for each in controls if each.focusPolicy().value & Qt.FocusPolicy.TabFocus.value), panel)
