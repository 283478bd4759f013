"""Choose a model and get it: at the first start, and whenever the user wants another."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QButtonGroup

from desktop_agent.errors import DesktopAgentError, StoppedError
from desktop_agent.models import removable_disks
from desktop_agent.models.choice import Models, describe_size
from desktop_agent.records import Progress
from desktop_agent.ui.backups.flow import restore_backup
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.setup.choices import ChoiceCard, Offer, cards_for
from desktop_agent.ui.setup.progress import DownloadProgress
from desktop_agent.ui.widgets.controls import Button, Emblem, Label, Notice
from desktop_agent.ui.widgets.layouts import Scrolling, arrange, centred, column, holding, row
from desktop_agent.ui.widgets.pickers import pick_file

_WELCOME = "An assistant that remembers, and runs entirely on this computer. It needs a model to think with"
_BY_DOWNLOAD = f"{_WELCOME}. After this one download, it works without the internet."
_BY_STICK = f"{_WELCOME}, and there is one on your USB stick."
_BY_OTHERS = f"{_WELCOME}, and there is one on this computer already."
_CHANGE = "Larger models give better answers, more slowly. Your conversations and memories stay as they are."
_ONE_MORE = "Your chat model is here, but one more download is needed. Your conversations and memories are unchanged."
_EXTRA = "The download includes {size} for searching your memories and checking replies."
_STICK_POLL_MILLISECONDS = 1000
_CARDS_AT_FIRST = 4
"""More would push the button that starts off a small screen."""


def _lead_for(offer: Offer) -> str:
    if not offer.missing:
        return _CHANGE
    if offer.in_use:
        return _ONE_MORE
    if offer.on_sticks:
        return _BY_STICK
    return _BY_OTHERS if offer.best_found() else _BY_DOWNLOAD


def _fetch(
    models: Models, source: str | Path, report: Callable[[Progress], None], stop: threading.Event
) -> tuple[Path, str]:
    """Get a model. With its path comes news for the user, if another had to stand in."""
    if isinstance(source, Path):
        kept = models.keep(source, on_progress=report, stop=stop)
        models.fetch(chat=False, checker=True, on_progress=report, stop=stop)
        return kept, ""
    path = models.fetch(source, on_progress=report, stop=stop)
    assert path
    wanted, got = models.choice(source), next(choice for choice in models.choices() if choice.path == str(path))
    news = f"{wanted.name} could not be downloaded, so {got.name} is being used instead."
    return path, "" if got == wanted else news


class SetupScreen(Scrolling):
    finished = Signal(str)
    """A model is ready to be used. If it is not the one that was chosen, the text says so."""
    left = Signal()

    def __init__(self, bridge: Bridge) -> None:
        page = column(spacing=10)
        super().__init__(centred(page, 630, (24, 20)))
        self.setAccessibleName("Choose a model")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._bridge = bridge
        self._reading = ViewQuery(bridge, self._show_offer)
        self._offer: Offer | None = None
        self._stop: threading.Event | None = None
        self._paused: str | Path | None = None
        self._notices: list[str] = []
        self.cards: list[ChoiceCard] = []
        self._radios = QButtonGroup(self)
        self._radios.buttonToggled.connect(self._draw)
        self.heading = Label(look="headline", centred=True)
        self._lead = Label(look="lead", centred=True)
        self._column = column()
        self._unfolded = False
        self._more = Button("Show more models", self._unfold, "quiet", "down")
        self._more.hide()
        self._choices = holding(column(self._column, row(self._more, None), spacing=4))
        self._extra = Label(look="small")
        self.notice = Notice()
        self._progress = DownloadProgress()
        self._restore = Button(
            "Used it before? Restore from a backup…", lambda: restore_backup(self, bridge), "quiet", "again"
        )
        self._back = Button("Back", self.left.emit, icon="back")
        self._own = Button("Use a model file I have…", self._pick_file)
        self._pause = Button("Pause", self.pause)
        self.start = Button("Download", self._start, "primary")
        buttons = row(self._back, self._own, None, self._pause, self.start)
        parts = (
            Emblem(56),
            self.heading,
            self._lead,
            8,
            self._choices,
            self._extra,
            self.notice,
            self._progress,
            4,
            buttons,
            row(None, self._restore, None),
        )
        page.addLayout(column(None, *parts, None, spacing=10))
        self._sticks_seen = removable_disks.plugged_in()
        self._stick_watch = QTimer(self, interval=_STICK_POLL_MILLISECONDS)
        self._stick_watch.timeout.connect(self._notice_sticks)
        self._stick_watch.start()
        self._draw()

    def refresh(self) -> None:
        self._reading.request(lambda assistant: Offer.read(assistant.models))

    def pause(self) -> None:
        """What has been downloaded is kept."""
        if self._stop:
            self._stop.set()
            self._draw()

    def use_file(self, path: str) -> None:
        self._get(Path(path))

    def _notice_sticks(self) -> None:
        if self.isVisible() and not self._stop and (found := removable_disks.plugged_in()) != self._sticks_seen:
            self._sticks_seen = found
            self.refresh()

    def _unfold(self) -> None:
        self._unfolded = True
        self.refresh()

    def _chosen(self) -> str | Path | None:
        return next((card.source for card in self.cards if card.radio.isChecked()), None)

    def _show_offer(self, offer: Offer) -> None:
        in_use = offer.own_file() or next((choice.id for choice in offer.choices if offer.is_in_use(choice)), None)
        arrived = [path for path in offer.on_sticks if not self._offer or path not in self._offer.on_sticks]
        wanted = arrived[0] if arrived and offer.missing else self._chosen() or in_use
        self._offer = offer
        for card in self.cards:
            self._radios.removeButton(card.radio)
        cards, always = cards_for(offer), (wanted, in_use, offer.included, *offer.on_sticks)
        self.cards = [
            card
            for place, card in enumerate(cards)
            if self._unfolded or place < _CARDS_AT_FIRST or card.source in always
        ]
        self._more.setVisible(len(self.cards) < len(cards))
        arrange(self._column, self.cards)
        for card in self.cards:
            self._radios.addButton(card.radio)
        next((card for card in self.cards if card.source == wanted), self.cards[0]).radio.setChecked(True)
        self.heading.setText("Welcome to Desktop Agent" if offer.missing else "Choose a model")
        extra = offer.to_download[None]
        self._extra.say(_EXTRA.format(size=describe_size(extra)) if extra else "")
        self._lead.setText(_lead_for(offer))
        if self.hasFocus():
            self.start.setFocus()

    def _draw(self) -> None:
        offer, busy, chosen = self._offer, self._stop is not None, self._chosen()
        self._choices.setEnabled(not busy)
        self._back.setVisible(bool(offer and not offer.missing) and not busy)
        self._restore.setVisible(bool(offer and offer.missing) and not busy)
        self._own.setVisible(bool(offer) and not busy)
        self.start.setVisible(bool(offer) and not busy)
        self._pause.setVisible(busy)
        self._pause.setEnabled(bool(self._stop and not self._stop.is_set()))
        if offer and chosen:
            size = offer.to_download[chosen if isinstance(chosen, str) else None]
            verb = "Resume" if chosen == self._paused else "Download"
            self.start.rename(f"{verb} ({describe_size(size)})" if size else "Use this model")

    def _pick_file(self) -> None:
        pick_file(self, "Choose a chat model", "GGUF models (*.gguf)", self.use_file)

    def _start(self) -> None:
        if chosen := self._chosen():
            self._get(chosen)

    def _get(self, source: str | Path) -> None:
        self._stop = stop = threading.Event()
        self._notices = []
        self.notice.hide()
        self._show_progress(Progress("Getting ready"))
        self._draw()

        def report(progress: Progress) -> None:
            self._bridge.post(partial(self._show_progress, progress))

        self._bridge.call_apart(
            lambda assistant: _fetch(assistant.models, source, report, stop),
            lambda fetched: self._load(source, *fetched),
            partial(self._fail, source),
        )

    def _load(self, source: str | Path, path: Path, news: str) -> None:
        self._show_progress(Progress("Starting the model, once any reply is finished"))
        self._pause.setEnabled(False)
        self._bridge.call_between_replies(
            lambda assistant: assistant.change_model(path), lambda _: self._succeed(news), partial(self._fail, source)
        )

    def _show_progress(self, progress: Progress) -> None:
        if progress.notice:
            self._add_notice(progress.step)
        else:
            self._progress.show_step(progress)

    def _add_notice(self, text: str) -> None:
        self._notices.append(text)
        self.notice.say("\n".join(self._notices))

    def _succeed(self, news: str) -> None:
        self._stop = self._paused = None
        self._progress.hide()
        self.notice.hide()
        self._draw()
        self.finished.emit(news)

    def _fail(self, source: str | Path, error: DesktopAgentError) -> None:
        self._stop = None
        if paused := isinstance(error, StoppedError):
            self._paused = source
            self._progress.halt("Paused." if isinstance(source, Path) else "Paused. What has been downloaded is kept.")
        else:
            self._add_notice(str(error))
        self._progress.setVisible(paused)
        self._draw()
        self.refresh()
