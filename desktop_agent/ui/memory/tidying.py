"""Offer to tidy the memories that an earlier release learned, and show what that would change."""

import threading
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError
from desktop_agent.memory.editing.proposals import Proposal, TidyPreview
from desktop_agent.records import Change, Progress
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.memory import wording
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import Button, Label, Notice
from desktop_agent.ui.widgets.dialog import Dialog
from desktop_agent.ui.widgets.layouts import Scrolling, arrange, column, holding, row
from desktop_agent.ui.widgets.phrases import excerpt
from desktop_agent.ui.widgets.progress_bar import ProgressBar
from desktop_agent.ui.widgets.tick_list import TickList

_WIDTH, _TALLEST, _LONGEST = 620, 380, 400
_HEADINGS = {
    "reword": "Put more clearly:",
    "split": "Split into separate facts:",
    "replace": "Replace with what you said later:",
    "retire": "Mark as no longer true:",
}


def _described(proposal: Proposal) -> tuple[str, str]:
    old = excerpt(proposal.memory.text, _LONGEST)
    care = "" if proposal.sure else " Check this one before you tick it."
    if not proposal.texts:
        return old, proposal.reason + care
    return "\n".join(excerpt(text, _LONGEST) for text in proposal.texts), f"In place of “{old}”{care}"


class TidyDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge) -> None:
        step, bar, body, stop = (
            Label("Loading the models…", "muted"),
            ProgressBar(),
            column(spacing=12),
            threading.Event(),
        )
        reading = holding(column(step, bar, row(Button("Stop here and show what is found", stop.set, "quiet"), None)))
        super().__init__(parent, bridge, "Tidy older memories", "Tidy", reading, body)
        self.setFixedWidth(round(_WIDTH * theme.growth()))
        self._step, self._bar, self._body, self._reading, self._stop = step, bar, body, reading, stop
        self._preview: TidyPreview | None = None
        self._ticked: set[Proposal] = set()
        self._closed = closed = threading.Event()
        self.confirm.setEnabled(False)
        self.finished.connect(self._stop_reading)
        bridge.quitting.connect(self._stop_reading)
        bridge.left.connect(self.reject)

        def unless_closed(action: Callable[..., object], news: object) -> None:
            if not closed.is_set():
                action(news)

        def tell(progress: Progress) -> None:
            bridge.post(partial(unless_closed, self._show_progress, progress))

        bridge.call_apart(
            lambda assistant: assistant.tidy_preview(tell, stop),
            partial(unless_closed, self._show),
            partial(unless_closed, self._give_up),
        )

    def write(self) -> Callable[[Assistant], object]:
        preview, ticked = self._preview, list(self._ticked)
        assert preview
        return lambda assistant: assistant.tidy(preview, ticked)

    def _stop_reading(self) -> None:
        self._closed.set()
        self._stop.set()

    def _show_progress(self, progress: Progress) -> None:
        self._step.setText(f"{progress.step}: {progress.done:,} of {progress.total:,}. Nothing is changed yet.")
        self._bar.show_part(progress.done, progress.total)

    def _give_up(self, error: DesktopAgentError) -> None:
        self._reading.hide()
        self.problem.say(str(error))
        self._fit()

    def _show(self, preview: TidyPreview) -> None:
        self._preview, self._ticked = preview, set(preview.sure)
        read = f"Read {wording.memories(len(preview.read))}."
        read += f" {wording.memories(preview.left)} can be read another time." if preview.left else ""
        if preview.proposals:
            parts = [self._listing(preview), Label(f"{read} Nothing is erased, and Undo takes it all back.", "muted")]
        else:
            parts = [Label(f"{read} There is nothing to change.")]
            self.confirm.rename("Done")
        self._reading.hide()
        arrange(self._body, parts)
        self.confirm.setEnabled(True)
        self._fit()

    def _listing(self, preview: TidyPreview) -> QWidget:
        groups = {words: [one for one in preview.proposals if one.action == kind] for kind, words in _HEADINGS.items()}
        lists = (
            TickList(words, group, self._ticked, _described, self._bridge.post)
            for words, group in groups.items()
            if group
        )
        scrolling = Scrolling(column(*lists, None, spacing=16))
        scrolling.setAccessibleName("Proposed changes")
        scrolling.content.ensurePolished()
        scrolling.setFixedHeight(min(_TALLEST, scrolling.content.heightForWidth(self.width() - 60)))
        return scrolling


class TidyingOffer(Notice):
    tidied = Signal()

    def __init__(self, bridge: Bridge, *, once: bool) -> None:
        """With `once` it can be declined, and either answer ends it. Otherwise it stays while any are left."""
        buttons = [Button("Preview tidying…", lambda: self._accept()), Button("Not now", lambda: self._end())]
        super().__init__(*buttons[: 1 + once])
        self.setAccessibleName("Older memories can be tidied")
        self._bridge = bridge
        self._once = once
        self._counting = ViewQuery(bridge, self._show)
        bridge.changed.connect(self._note_change)
        self._counting.request(self._count)

    def _note_change(self, change: Change) -> None:
        if change.topic in ("memories", "spaces", "settings"):
            self._counting.request(self._count)

    def _count(self, assistant: Assistant) -> int:
        return len(assistant.untidied()) if assistant.settings.offer_tidying or not self._once else 0

    def _show(self, waiting: int) -> None:
        offer = (
            f"An earlier version learned {wording.memories(waiting)} here, and could keep scraps of chat or miss a"
            " change. I can read your words again, and show you what I would tidy."
        )
        later = " You can also do it later, under To review in the memory window." if self._once else ""
        self.say(offer + later if waiting else "")

    def _accept(self) -> None:
        self._end()
        dialog = TidyDialog(self, self._bridge)
        dialog.accepted.connect(self.tidied)
        dialog.open()

    def _end(self) -> None:
        self._bridge.call(lambda assistant: assistant.change_settings(offer_tidying=False))
