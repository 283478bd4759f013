"""Try a message: what it would bring to mind, why, and what only just would not."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QWidget

from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Hit, Reason, Trial
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.memory.captions import card_for
from desktop_agent.ui.memory.page import LongViewQuery, MemoryViewPage
from desktop_agent.ui.memory_window.story import LEAD, Links
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import Button, Label, Notice, Pulse
from desktop_agent.ui.widgets.layouts import Scrolling, arrange, centred, column, holding, row
from desktop_agent.ui.widgets.phrases import excerpt, today

_MOST_REASONS = 4


class Weight(QWidget):
    """How much a reason counts, beside the strongest one."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self._share = share
        self.setFixedSize(64, 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for share, colour in (
                (1, colours.hover),
                (self._share, colours.accent if self._share > 0 else colours.caution),
            ):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(0, 0, max(6, abs(share) * self.width()), 6), 3, 3)


def _explained(reason: Reason, share: float, scores: bool) -> str:
    weight = "against it" if share < 0 else "a lot" if share > 0.6 else "somewhat" if share > 0.25 else "a little"
    return f"{reason.label}: counts {weight}" + (f" ({reason.points:+.2f})" if scores else "")


class HitView(QFrame):
    def __init__(self, hit: Hit, strongest: float, scores: bool, links: Links) -> None:
        super().__init__()
        self.setObjectName("card")
        card = card_for(hit, today())
        self.setAccessibleName(text := excerpt(hit.text, LEAD))
        if hit.kind == "message" and hit.conversation:
            follow = Button("Open this message", partial(links.message, hit.conversation, hit.id), "quiet")
        else:
            follow = Button("Details", partial(links.memory, hit.id), "quiet")
        follow.setAccessibleDescription(text)
        notes = [
            card.label,
            card.caption,
            "No longer true" * hit.past,
            f"Score {hit.score:.2f}" * (scores and bool(hit.why)),
        ]
        foot = row(caption := Label(" · ".join(filter(None, notes)), "small"), follow)
        foot.setStretchFactor(caption, 1)
        layout = column(Label(text), margins=(12, 10, 6, 4), spacing=4)
        weightiest = sorted(hit.why, key=lambda reason: -abs(reason.points))
        for reason in weightiest if scores else weightiest[:_MOST_REASONS]:
            share = reason.points / strongest
            if share:
                layout.addLayout(row(Weight(share), Label(_explained(reason, share, scores), "small")))
            else:
                layout.addWidget(Label(reason.label, "small"))
        layout.addLayout(foot)
        self.setLayout(layout)


class TrialPage(MemoryViewPage):
    def __init__(self, bridge: Bridge, links: Links) -> None:
        super().__init__(bridge)
        self._links = links
        self._tried = ""
        self._trial: Trial | None = None
        self._reading = LongViewQuery(bridge, self._show, self._fail)
        self.message = QLineEdit(placeholderText="For example: What should I cook tonight?")
        self.message.setAccessibleName("A message to try")
        self.message.returnPressed.connect(self._try)
        self.scores = QCheckBox("Advanced: show scores")
        self.scores.setAccessibleName(self.scores.text())
        self.scores.toggled.connect(lambda: self._show(self._trial))
        self._waiting = holding(row(Pulse(), Label("Looking… The first try can take a few seconds.", "muted")))
        self._problem = Notice()
        self._results = column(spacing=6)
        page = column(
            Label("Try a message", "title"),
            Label("See what a message would bring to mind, and why. Nothing you type here is sent or saved.", "muted"),
            4,
            row(self.message, Button("Try it", self._try, "primary")),
            *(self._waiting, self._problem, self._results, 8, self.scores, None),
        )
        scrolling = Scrolling(centred(page, 760, (20, 20)))
        scrolling.setAccessibleName("What the message would bring to mind")
        self.setLayout(column(scrolling))
        self.setFocusProxy(self.message)
        self._show(None)

    def refresh(self) -> None:
        # The answer may be slow in coming, and what shows now may just have been forgotten.
        self.clear()
        if text := self._tried:
            self._waiting.show()
            self._reading.request(lambda assistant: assistant.try_message(text))

    def clear(self) -> None:
        self._reading.cancel()
        self._show(None)

    def leave(self) -> None:
        self._tried = ""
        self.message.setText("")
        super().leave()

    def _try(self) -> None:
        self._tried = self.message.text().strip()
        self.refresh()

    def _fail(self, error: DesktopAgentError) -> None:
        self._show(None)
        self._problem.say(str(error))

    def _show(self, trial: Trial | None) -> None:
        self._trial = trial
        self._waiting.hide()
        self._problem.say("")
        self.scores.setVisible(bool(trial))
        arrange(self._results, self._parts(trial) if trial else [])

    def _parts(self, trial: Trial) -> list[QWidget]:
        strongest = max((abs(one.points) for hit in trial.given + trial.left_out for one in hit.why), default=0) or 1
        parts: list[QWidget] = []
        nothing = "Nothing. No memory is close enough to this message to be of use."
        for title, hits, advice in (
            ("Brought to mind by this message", trial.given, "" if trial.given else nothing),
            ("Always kept in mind", trial.profile, "Every conversation starts with these, whatever the message."),
            (
                "Near misses",
                trial.left_out,
                "These came closest, but would be left out. Pinning a memory always includes it.",
            ),
        ):
            if hits or hits is trial.given:
                parts.append(holding(column(Label(title, "strong"), margins=(0, 12, 0, 0))))
                parts += [Label(advice, "muted")] if advice else []
                parts += [HitView(hit, strongest, self.scores.isChecked(), self._links) for hit in hits]
        return parts
