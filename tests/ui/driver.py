"""Use the window as a person would: by the names on its controls, and by what it shows."""

import contextlib
import inspect
from datetime import datetime

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QMenu, QPushButton

from desktop_agent.background.events import Activity
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.window_host import WindowHost


class Driver:
    def __init__(self, qtbot, open_assistant, patience=20, idle_seconds=0.0, size=(1024, 700), hidden=False):
        """`open_assistant` may take the data folder, for journeys that change it."""
        if not QApplication.instance().styleSheet():
            theme.follow_system(QApplication.instance())
        self.qtbot = qtbot
        self.patience = patience
        self._size = size
        takes_folder = "folder" in inspect.signature(open_assistant).parameters
        self.host = WindowHost(
            open_assistant if takes_folder else lambda _: open_assistant(), idle_seconds=idle_seconds
        )
        assert self.host.start(hidden=hidden)
        self.take_window()

    def take_window(self):
        self.window = window = self.host.window
        self.bridge = window.bridge
        self.chat, self.sidebar, self.inspector = window.chat, window.sidebar, window.inspector
        self.editor = self.chat.message_box.editor
        self._learning = False
        self.bridge.heard.connect(self._hear)
        if self._size:
            window.resize(*self._size)

    def quit(self):
        self.host.close()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=self.patience * 1000)

    def read(self, work):
        """Ask the window's own assistant, after everything that the window has asked of it."""
        results = []
        self.bridge.call(work, results.append, results.append)
        self.until(lambda: results)
        return results[0]

    def settle(self):
        """Let the reads that are queued come back, and those that they set off."""
        for _ in range(3):
            self.read(lambda _: None)
            self.until(lambda: self.chat.transcript.is_drawn)

    def words(self, within=None):
        labels = (within or self.window).findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible()).replace("\u200b", "")

    def see(self, text, within=None):
        def shown():
            assert text in self.words(within)

        self.qtbot.waitUntil(shown, timeout=self.patience * 1000)

    def buttons(self, name, within=None):
        found = (within or self.window).findChildren(QPushButton)
        return [button for button in found if button.isVisible() and button.accessibleName().startswith(name)]

    def click(self, name, within=None):
        self.until(lambda: any(button.isEnabled() for button in self.buttons(name, within)))
        (button,) = self.buttons(name, within)
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        self.qtbot.keyClick(self.window.focusWidget(), key, modifier)

    def choose(self, *path):
        """Pick an entry of the menu bar by its words, such as ("File", "Space", "Work")."""
        menu = self.window.menuBar()
        for words in path:
            (action,) = [action for action in menu.actions() if action.text().replace("&", "") == words]
            assert action.isEnabled() and action.isVisible()
            menu = next((each for each in self.window.findChildren(QMenu) if each.menuAction() is action), None)
        action.trigger()
        self.settle()

    def dialog(self):
        self.until(self._dialogs)
        return self._dialogs()[0]

    def confirm(self, verb):
        self.click(verb, self.dialog())
        self.until(lambda: not self._dialogs())
        self.settle()

    def send(self, text):
        self.editor.insertPlainText(text)
        self.qtbot.keyClick(self.editor, Qt.Key.Key_Return)

    def ask(self, text):
        self.send(text)
        return self.answer()

    def answer(self):
        """Wait for every reply, and give the last."""
        self.settle()
        self.until(lambda: not self.chat.turns.awaited)
        self.settle()
        return self.texts()[-1]

    def remind(self, text, when, repeats=None):
        made = self.read(lambda a: a.planner.reminders.set(a.space_id, text, datetime.fromisoformat(when), repeats))
        self.settle()
        return made

    def learn(self):
        self.until(lambda: not self.read(lambda assistant: assistant.work.backlog().to_learn))
        # A job leaves the backlog before its result is announced, so the runner must have come to rest as well.
        self.until(lambda: not self._learning)
        self.settle()

    def views(self):
        return self.chat.transcript.views()

    def texts(self):
        return [view.text.toPlainText() for view in self.views()]

    def states(self):
        return [view.row.state for view in self.views() if view.row.role == "assistant"]

    def titles(self):
        return [entry.title for entry in self.sidebar.model.entries if not isinstance(entry, str)]

    def place_of(self, title):
        self.until(lambda: title in self.titles())
        model = self.sidebar.model
        index = next(index for row in range(model.rowCount()) if (index := model.index(row)).data() == title)
        self.sidebar.list.scrollTo(index)
        return self.sidebar.list.visualRect(index)

    def open(self, title):
        place = self.place_of(title).center()
        self.qtbot.mouseClick(self.sidebar.list.viewport(), Qt.MouseButton.LeftButton, pos=place)
        self.settle()

    def _hear(self, event):
        if isinstance(event, Activity):
            self._learning = event.doing == "learning"

    def _dialogs(self):
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]


def cards(card_list):
    return [view.card.text for view in card_list.views()]


@contextlib.contextmanager
def launcher(qtbot, **defaults):
    """A function that opens a window. Every one is closed afterwards."""
    with contextlib.ExitStack() as stack:

        def launch(open_assistant, **options):
            driver = Driver(qtbot, open_assistant, **defaults | options)
            stack.callback(driver.quit)
            return driver

        yield launch
