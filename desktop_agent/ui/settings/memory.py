"""Learning, and the language of search."""

import threading
from functools import partial

from PySide6.QtWidgets import QCheckBox

from desktop_agent.errors import DesktopAgentError, StoppedError
from desktop_agent.records import Progress
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.settings.page import SettingsPage, section
from desktop_agent.ui.setup.progress import DownloadProgress
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.drop_down import DropDown
from desktop_agent.ui.widgets.layouts import row

_LEARNING = (
    "While learning is paused, nothing new is noted from what you say. Conversations are still saved and can be"
    " recalled. For one that is not saved at all, start a private chat."
)
_LANGUAGES = {"English": "english", "Many languages": "multilingual"}
_SEARCH = (
    "Choose many languages if you often write in another. The first time, that is a download of about 480 MB."
    " Your memories are then prepared again in the background, and meanwhile are found by their words."
)


class MemoryPage(SettingsPage):
    def __init__(self, bridge: Bridge) -> None:
        learning = QCheckBox("Learn from my conversations")
        language = DropDown("Language of search", _LANGUAGES)
        switch = Button("Switch", lambda: self._switch(), "primary")
        stop = Button("Stop", lambda: self.stop())
        progress, outcome = DownloadProgress(), Label(look="muted")
        super().__init__(
            bridge,
            section("Learning", _LEARNING, learning),
            section("Language of search", _SEARCH, row(language, switch, stop, None), progress, outcome),
        )
        self.learning, self.language = learning, language
        self._switch_button, self._stop_button, self._progress, self._outcome = switch, stop, progress, outcome
        self._stop: threading.Event | None = None
        learning.clicked.connect(lambda: self.saver("learning")(learning.isChecked()))
        language.picked.connect(self._draw_buttons)
        outcome.hide()
        self._draw_buttons()

    def draw(self) -> None:
        self.learning.setChecked(self.saved.learning)
        if not self._stop:
            self.language.choose(self.saved.embedder)
        self._draw_buttons()

    def switch_to(self, embedder: str) -> None:
        if not self._stop:
            self.language.choose(embedder)
            self._switch()

    def stop(self) -> None:
        """What has been downloaded is kept."""
        if self._stop:
            self._stop.set()

    def _draw_buttons(self) -> None:
        busy = self._stop is not None
        self.language.setEnabled(not busy)
        self._switch_button.setVisible(not busy and self.language.value() != self.saved.embedder)
        self._stop_button.setVisible(busy)
        self._progress.setVisible(busy)

    def _switch(self) -> None:
        self._stop = stop = threading.Event()
        language = self.language.value()

        def report(progress: Progress) -> None:
            self._bridge.post(partial(self._progress.show_step, progress))

        self.problem.hide()
        self._outcome.hide()
        self._progress.show_step(Progress("Getting ready"))
        self._draw_buttons()
        self._bridge.call_apart(lambda assistant: assistant.set_embedder(language, report, stop), self._done, self._end)

    def _done(self, _: object) -> None:
        self._stop = None
        self._outcome.say("Switched. Any work left to do is shown at the bottom left of the window.")
        self._bridge.resume()
        self.read()

    def _end(self, error: DesktopAgentError) -> None:
        self._stop = None
        if isinstance(error, StoppedError):
            self._outcome.say("Stopped. What has been downloaded is kept for next time.")
            self.read()
            return
        self.fail(error)
        if not self.isVisible():
            self._bridge.failed.emit(error)
