"""The preview of an erasure: it searches while it shows its progress, and then lets the user tick what should go."""

import threading
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError, OutdatedPreviewError
from desktop_agent.memory.forgetting.candidates import Candidate
from desktop_agent.memory.forgetting.preview import Preview, place
from desktop_agent.records import Progress
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.forgetting.dialogs import OUT_OF_REACH, ErasingDialog, about_copies
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.layouts import Scrolling, arrange, column, holding
from desktop_agent.ui.widgets.phrases import count, excerpt
from desktop_agent.ui.widgets.progress_bar import ProgressBar
from desktop_agent.ui.widgets.tick_list import TickList

Look = Callable[[Assistant, Callable[[Progress], None], threading.Event], Preview]

_WIDTH = 560
_MOST_NAMED = 50
_TALLEST_CHOICE = 70
_TALLEST_LIST = 300
_LONGEST = 400


def _described(candidate: Candidate) -> tuple[str, str]:
    words = f"{place(candidate)}: “{excerpt(candidate.words, _LONGEST)}”"
    if candidate.sentence not in candidate.words:
        return words, f"Out of “{excerpt(candidate.sentence, _LONGEST)}”"
    title = candidate.stored.within if candidate.stored.conversation else ""
    return words, f"In the conversation “{title}”" if title and title.rstrip("…") not in candidate.words else ""


class ForgetDialog(ErasingDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, title: str, verb: str, look: Look) -> None:
        step, bar, body = Label(look="muted"), ProgressBar(), column(spacing=12)
        searching = holding(column(step, bar))
        super().__init__(parent, bridge, title, verb, searching, body)
        self.setFixedWidth(theme.dialog_width(_WIDTH))
        self._verb, self._look = verb, look
        self._searching, self._step, self._bar, self._body = searching, step, bar, body
        self._preview: Preview | None = None
        self._ticked: set[Candidate] = set()
        self._stop = threading.Event()
        self.finished.connect(self._stop_searching)
        bridge.quitting.connect(self._stop_searching)
        bridge.left.connect(self.reject)
        self._search()

    def write(self) -> Callable[[Assistant], object]:
        preview, ticked = self._preview, list(self._ticked)
        assert preview
        return lambda assistant: assistant.forget_ticked(preview, ticked)

    def _stop_searching(self) -> None:
        self._stop.set()

    def _search(self) -> None:
        bridge, look, stop = self._bridge, self._look, self._stop

        def unless_closed(action: Callable[..., object], news: object) -> None:
            if not stop.is_set():
                action(news)

        def tell(progress: Progress) -> None:
            bridge.post(partial(unless_closed, self._show_progress, progress))

        self.confirm.setEnabled(False)
        arrange(self._body, [])
        self._show_progress(Progress("Searching"))
        self._searching.show()
        bridge.call_apart(
            lambda assistant: look(assistant, tell, stop),
            partial(unless_closed, self._show),
            partial(unless_closed, self._give_up),
        )

    def _show_progress(self, progress: Progress) -> None:
        self._step.setText(f"{progress.step}…")
        self._bar.show_part(progress.done, progress.total)

    def _give_up(self, error: DesktopAgentError) -> None:
        self._searching.hide()
        self.problem.say(str(error))
        self._fit()

    def _fail(self, error: DesktopAgentError) -> None:
        super()._fail(error)
        if isinstance(error, OutdatedPreviewError):
            self.problem.say(f"{error} Check the list again.")
            self.confirm.rename(self._verb)
            self._search()
            self._fit()

    def _show(self, preview: Preview) -> None:
        """After a second search, what was listed before keeps its tick."""
        before = self._preview.candidates if self._preview else []
        chosen = {(one.where, one.id, one.words): one in self._ticked for one in before}
        self._ticked = {one for one in preview.candidates if chosen.get((one.where, one.id, one.words), one.sure)}
        self._preview = preview
        if not preview.memories:
            self._save()
            return
        self._searching.hide()
        arrange(self._body, self._parts(preview))
        self.confirm.setEnabled(True)
        self._fit()

    def _parts(self, preview: Preview) -> list[QWidget]:
        it = "them" if len(preview.memories) > 1 else "it"
        groups = {
            "These words will be erased too:": [one for one in preview.sure if one.where != "memory"],
            f"These memories contain {it}, so they go as well:": [one for one in preview.sure if one.where == "memory"],
            f"These stay, unless you tick any that give {it} away:": [
                one for one in preview.candidates if not one.sure
            ],
        }
        lists: list[QWidget] = [
            TickList(heading, group, self._ticked, _described, self._bridge.post)
            for heading, group in groups.items()
            if group
        ]
        if preview.documents:
            files = excerpt(", ".join(preview.documents), 400)
            lists.append(Label(f"These files of yours may still hold the words, and are not changed: {files}"))
        chosen = [Label(excerpt(memory.text, 300), "strong") for memory in preview.memories[:_MOST_NAMED]]
        if more := len(preview.memories[_MOST_NAMED:]):
            chosen.append(Label(f"And {more:,} more."))
        backups = f", here and in {count(preview.backups, 'backup')}" if preview.backups else ""
        goes = "What you chose and whatever is ticked are" if preview.candidates else "What you chose is"
        unjudged = "A model could not be run, so fewer are ticked than usual. Read the unticked ones with care."
        return [
            self._fitted("What you chose", chosen, _TALLEST_CHOICE if lists else _TALLEST_LIST, 8),
            *([self._fitted("What goes with it", lists, _TALLEST_LIST, 16)] if lists else []),
            *([Label(unjudged, "problem")] if preview.unjudged and len(preview.sure) < len(preview.candidates) else []),
            *about_copies(preview.unreadable_backups, preview.away),
            Label(f"{goes} erased, with any earlier wording{backups}. {OUT_OF_REACH}", "muted"),
        ]

    def _fitted(self, name: str, widgets: Sequence[QWidget], tallest: int, spacing: int) -> Scrolling:
        """As tall as its contents, as far as a small screen allows."""
        scrolling = Scrolling(column(*widgets, None, spacing=spacing))
        scrolling.setAccessibleName(name)
        scrolling.content.ensurePolished()
        scrolling.setFixedHeight(min(tallest, scrolling.content.heightForWidth(self.width() - 60)))
        return scrolling
