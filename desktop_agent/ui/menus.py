"""The menu bar, and every shortcut."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from desktop_agent.errors import LockedError
from desktop_agent.paths import MissingFolderError
from desktop_agent.records import Change
from desktop_agent.ui.backups.flow import restore_backup
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.documents.adding import add_documents
from desktop_agent.ui.forgetting.flow import erase_everything
from desktop_agent.ui.help import show_about, show_shortcuts
from desktop_agent.ui.preferences.appearance import step_text_size
from desktop_agent.ui.transfer.exporting import export_calendar, export_conversation, export_everything, export_memory
from desktop_agent.ui.transfer.history import show_imports
from desktop_agent.ui.transfer.importing import import_files, paste_memories
from desktop_agent.ui.widgets.phrases import TITLE

if TYPE_CHECKING:
    from desktop_agent.ui.window import Window

Keys = QKeySequence.StandardKey
Role = QAction.MenuRole
_EDITS = (
    ("&Undo", Keys.Undo, "undo"),
    ("&Redo", Keys.Redo, "redo"),
    ("Cu&t", Keys.Cut, "cut"),
    ("&Copy", Keys.Copy, "copy"),
    ("&Paste", Keys.Paste, "paste"),
    ("Select &all", Keys.SelectAll, "selectAll"),
)
_MEMORY_PAGES = {
    "About &you": "about",
    "&Timeline": "timeline",
    "To &review": "review",
    "Try a &message": "try",
    "&Documents": "documents",
}
# On macOS, Command+M minimises a window.
_MEMORY_KEYS = "Ctrl+Alt+M" if sys.platform == "darwin" else "Ctrl+M"


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self._bridge = window.bridge
        self._for_chat: list[QAction] = []
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_conversation(bar.addMenu("&Conversation"))
        self._fill_memory(bar.addMenu("&Memory"))
        self._fill_view(bar.addMenu("&View"))
        self._fill_help(bar.addMenu("&Help"))
        window.screen_changed.connect(lambda: self.allow_chat(window.shows_chat))
        self.allow_chat(window.shows_chat)

    def allow_chat(self, allowed: bool) -> None:
        """Most commands make no sense on the screens that stand in for the chat."""
        for action in self._for_chat:
            action.setEnabled(allowed)

    def _fill_file(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "&New conversation", lambda: window.chat.open(None), Keys.New)
        self._add(menu, "New pri&vate chat", window.chat.open_private, "Ctrl+Shift+N")
        self._add(menu, "Quic&k ask", window.quick_ask_wanted.emit)
        menu.addSeparator()
        self._for_chat.append(menu.addMenu(window.spaces))
        menu.addMenu(window.people)
        menu.addSeparator()
        self._add(menu, "Add &documents…", self._flow(add_documents), Keys.Open)
        taking = menu.addMenu("&Import")
        self._add(taking, "&Chats or memories from a file…", self._flow(import_files))
        self._add(taking, "A ca&lendar…", self._flow(import_files))
        self._add(taking, "A &pasted list of memories…", self._flow(paste_memories))
        self._add(taking, "&Earlier imports…", self._flow(show_imports))
        giving = menu.addMenu("&Export")
        this = self._add(giving, "This &conversation…", self._export_conversation, always=True)
        this.setEnabled(window.chat.conversation is not None)
        window.chat.opened.connect(lambda opened: this.setEnabled(opened is not None))
        self._add(giving, "This space's &memory…", self._flow(export_memory))
        self._add(giving, "This space's &agenda, as a calendar…", self._flow(export_calendar))
        self._add(giving, "&Everything…", self._flow(export_everything))
        self._for_chat += [taking.menuAction(), giving.menuAction()]
        menu.addSeparator()
        self._add(menu, "&Backups…", lambda: window.show_settings("Backups"))
        restore = self._add(menu, "&Restore a backup…", self._flow(restore_backup), always=True)
        self._bridge.opened.connect(lambda: restore.setEnabled(True))
        self._bridge.refused.connect(
            lambda error: restore.setEnabled(not isinstance(error, MissingFolderError | LockedError))
        )
        self._add(menu, "Er&ase everything…", self._flow(erase_everything))
        menu.addSeparator()
        self._add(menu, "Choose a &model…", window.choose_model)
        self._add(menu, "Se&ttings…", window.show_settings, "Ctrl+,").setMenuRole(Role.PreferencesRole)
        menu.addSeparator()
        self._add(menu, "&Lock now", window.lock_now, "Ctrl+Shift+L")
        self._add(menu, "&Close the window", window.close, "Ctrl+W", always=True)
        self._add(menu, "&Quit", window.quit, "Ctrl+Q", always=True).setMenuRole(Role.QuitRole)

    def _fill_edit(self, menu: QMenu) -> None:
        for text, keys, method in _EDITS:
            action = self._add(menu, text, partial(self._edit, method), keys, always=True)
            # The keys are only shown here: each control handles them itself.
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            if method == "redo":
                menu.addSeparator()

    def _fill_conversation(self, menu: QMenu) -> None:
        chat, sidebar = self._window.chat, self._window.sidebar
        self._add(menu, "&Write a message", chat.message_box.setFocus, "Ctrl+L")
        self._add(menu, "&Find in conversations", sidebar.find_conversation, "Ctrl+K")
        self._add(menu, "&Stop the reply", chat.stop, "Esc")
        self._add(menu, "Re&generate the last reply", chat.regenerate, "Ctrl+R")
        self._add(menu, "&Copy the last reply", chat.copy_reply, "Ctrl+Shift+C")
        menu.addSeparator()
        self._add(menu, "&Rename…", sidebar.rename_open, "F2")
        self._add(menu, "&Delete…", sidebar.delete_open)

    def _fill_memory(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "&Open the memory window", window.show_memory, _MEMORY_KEYS)
        for text, page in _MEMORY_PAGES.items():
            self._add(menu, text, partial(window.show_memory, page))
        menu.addSeparator()
        self._add(menu, "&Add a memory…", window.inspector.add, "Ctrl+Shift+M")
        self._add(menu, "&Find a memory", window.inspector.find_memory, Keys.Find)
        menu.addSeparator()
        self.pause = self._add(menu, "&Pause learning", self._pause_learning)
        self.pause.setCheckable(True)
        self._bridge.changed.connect(self._note_change)

    def _fill_view(self, menu: QMenu) -> None:
        window, bridge = self._window, self._bridge
        self._add(menu, "&Today", window.show_today, "Ctrl+T")
        self._add(menu, "Show or hide &conversations", lambda: window.toggle(window.sidebar), "Ctrl+B")
        self._add(menu, "Show or hide &memory", lambda: window.toggle(window.inspector), "Ctrl+I")
        self._add(menu, "Go to the &next panel", window.focus_next_panel, "F6")
        menu.addSeparator()
        self._add(menu, "&Larger text", lambda: step_text_size(bridge, 1), "Ctrl++", "Ctrl+=")
        self._add(menu, "&Smaller text", lambda: step_text_size(bridge, -1), "Ctrl+-")
        self._add(menu, "&Usual text size", lambda: step_text_size(bridge, 0), "Ctrl+0")
        menu.addSeparator()
        full = "Ctrl+Meta+F" if sys.platform == "darwin" else "F11"
        self._add(menu, "&Full screen", self._toggle_full_screen, full, always=True)

    def _fill_help(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "&Keyboard shortcuts", lambda: show_shortcuts(window), "F1", always=True)
        self._add(menu, f"&About {TITLE}", lambda: show_about(window), always=True).setMenuRole(Role.AboutRole)

    def _add(
        self, menu: QMenu, text: str, act: Callable[[], object], *keys: Keys | str, always: bool = False
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcuts([QKeySequence(each) for each in keys])
        # macOS would otherwise guess a role from the words, and move the entry.
        action.setMenuRole(Role.NoRole)
        action.triggered.connect(lambda: act())
        if not always:
            self._for_chat.append(action)
        return action

    def _flow(self, begin: Callable[[QWidget, Bridge], object]) -> Callable[[], object]:
        return partial(begin, self._window, self._bridge)

    def _export_conversation(self) -> None:
        if (conversation := self._window.chat.conversation) is not None:
            export_conversation(self._window, self._bridge, conversation)

    def _edit(self, method: str) -> None:
        # On macOS this menu also serves the other windows.
        if act := getattr((QApplication.activeWindow() or self._window).focusWidget(), method, None):
            act()

    def _toggle_full_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _pause_learning(self) -> None:
        learning = not self.pause.isChecked()
        self._bridge.call(lambda assistant: assistant.set_learning(learning))
        # If it could not be saved, the tick goes back.
        self._note_change(Change("settings"))

    def _note_change(self, change: Change) -> None:
        if change.topic == "settings":
            self._bridge.call(lambda assistant: not assistant.learning, self.pause.setChecked)
