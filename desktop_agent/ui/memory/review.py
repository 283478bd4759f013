"""What only the user can decide: memories that disagree, suggestions, old facts, and what no longer fits."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import Memory, Question
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.memory import offers
from desktop_agent.ui.memory.cards import CardList, Tickable
from desktop_agent.ui.memory.offers import Offer
from desktop_agent.ui.memory.page import LongViewQuery, MemoryViewPage
from desktop_agent.ui.memory.tidying import TidyingOffer
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import Scrolling, arrange, centred, column, holding, row
from desktop_agent.ui.widgets.phrases import day, excerpt, today

_MOST_QUESTIONS = 25
"""The rest take their turn as these are settled."""
Waiting = tuple[list[Question], list[Memory], list[Memory]]
Keep = Callable[[Question], int | None]
_KEEPS: dict[str, Keep] = {
    "Keep the newer": lambda question: question.newer.id,
    "Keep the older": lambda question: question.older.id,
    "Keep both": lambda _: None,
}


def _read(assistant: Assistant) -> Waiting:
    return assistant.questions(), assistant.suggestions(), assistant.profile_overflow()


def _read_stale(assistant: Assistant, limit: int) -> tuple[list[int], list[Memory]]:
    ids = assistant.stale()
    return ids, [entry.memory for entry in assistant.entries(ids[:limit])]


class QuestionView(Tickable):
    def __init__(
        self, question: Question, settle: Callable[[int | None], object], on_tick: Callable[[], object] | None
    ) -> None:
        super().__init__(" Or: ".join(excerpt(one.text, 140) for one in (question.older, question.newer)))
        layout = column(margins=(0, 0, 6, 6), spacing=6)
        for memory in (question.older, question.newer):
            text = excerpt(memory.text, 280)
            keep = Button("Keep this one", partial(settle, memory.id), "compact")
            keep.setAccessibleDescription(text)
            foot = row(when := Label(f"Noted {day(memory.said_at, today())}", "small"), keep)
            foot.setStretchFactor(when, 1)
            layout.addLayout(column(Label(text), foot, spacing=0))
        layout.addLayout(row(None, Button("Both are true", partial(settle, None), "compact")))
        self.fill(layout, on_tick)


class Section(QWidget):
    def __init__(self, title: str, advice: str, body: QWidget, together: Mapping[str, Callable[[], object]]) -> None:
        """`together` settles the ticked ones or, with none ticked, them all."""
        super().__init__()
        self._which = Label(look="small", wrap=False)
        self._offers_bulk = bool(together)
        self._bulk = holding(
            row(self._which, *(Button(*each, "compact") for each in together.items()), None, spacing=6)
        )
        self.setLayout(column(Label(title, "strong"), Label(advice, "small"), self._bulk, body, 12, spacing=6))
        self.hide()

    def show_count(self, total: int, ticked: int) -> None:
        self._which.setText(f"For the {ticked:,} ticked:" if ticked else f"For all {total:,}:")
        self._bulk.setVisible(self._offers_bulk and total > 1)
        self.setVisible(bool(total))


class Review(MemoryViewPage):
    counted = Signal(int)
    memory_wanted = Signal(object)

    def __init__(self, bridge: Bridge, *, brief: bool = False) -> None:
        """A brief one fits a side panel: it leaves out old facts, and settling several at once."""
        super().__init__(bridge)
        self._brief = brief
        self._reading = ViewQuery(bridge, self._show)
        self._stale_reading = LongViewQuery(bridge, self._show_stale)
        self._questions: list[Question] = []
        self._views: dict[Question, QuestionView] = {}
        self._question_list = column(spacing=6)
        self._on_tick = on_tick = None if brief else self._show_counts
        self.suggestions, self.stale = CardList(on_tick=on_tick), CardList(on_tick=on_tick)
        self.overflow = CardList(quoted=False)
        self._listed: dict[CardList, list[int]] = {self.suggestions: [], self.stale: [], self.overflow: []}
        self.conflicts = Section(
            "Which is true?",
            "These seem to disagree. The one you do not keep is marked as no longer true.",
            holding(self._question_list),
            {} if brief else {name: partial(self._settle_together, keep) for name, keep in _KEEPS.items()},
        )
        self.sections = {
            self.suggestions: self._section(
                self.suggestions,
                "Worth remembering?",
                "These came up in several conversations. They are not used unless you accept them.",
                {"Remember them": "accept", "Turn them down": "decline"},
            ),
            self.stale: self._section(
                self.stale,
                "Still true?",
                "You have not mentioned these for a while, or their day has passed.",
                {"They are still true": "confirm", "They are no longer true": "retire"},
            ),
            self.overflow: self._section(
                self.overflow,
                "No room to always keep these in mind",
                "They still come up when they are relevant. To make room, unpin, shorten or forget something.",
                {},
            ),
        }
        self._none = Label("Nothing needs your attention. If memories disagree or grow old, they appear here.", "muted")
        self._lay_out()
        self.stale.grown.connect(self.refresh)

    def refresh(self) -> None:
        self._reading.request(_read)
        if not self._brief:
            self._stale_reading.request(partial(_read_stale, limit=self.stale.limit))

    def clear(self) -> None:
        self._stale_reading.cancel()
        self._show_stale(([], []))
        self._show(([], [], []))

    def note_hidden_change(self) -> None:
        # Its count shows on the button that leads here.
        if self._brief or self.window().isVisible():
            self.refresh()
        else:
            self.clear()

    def _lay_out(self) -> None:
        page = column(self.conflicts, *self.sections.values(), self._none, None)
        if self._brief:
            scrolling = Scrolling(column(page, margins=(14, 4, 14, 14)))
        else:
            offer = TidyingOffer(self._bridge, once=False)
            scrolling = Scrolling(centred(column(Label("To review", "title"), 4, offer, page), 760, (20, 20)))
        scrolling.setAccessibleName("Things to check")
        self.setLayout(column(scrolling))
        self.setFocusProxy(scrolling)

    def _section(self, cards: CardList, title: str, advice: str, together: dict[str, Offer]) -> Section:
        cards.wanted.connect(lambda offer, card: self._take(offer, [card.id]))
        actions = {name: partial(self._take_together, cards, offer) for name, offer in together.items()}
        return Section(title, advice, cards, {} if self._brief else actions)

    def _show(self, waiting: Waiting) -> None:
        self._questions, suggestions, overflow = waiting
        self._views = {
            one: self._views.get(one) or QuestionView(one, partial(self._settle_one, one.id), self._on_tick)
            for one in self._questions[:_MOST_QUESTIONS]
        }
        arrange(self._question_list, list(self._views.values()))
        for cards, memories in ((self.suggestions, suggestions), (self.overflow, overflow)):
            self._listed[cards] = [memory.id for memory in memories]
            cards.show_items(memories)
        self._show_counts()

    def _show_stale(self, read: tuple[list[int], list[Memory]]) -> None:
        self._listed[self.stale], first = read
        self.stale.show_items(first, total=len(read[0]))
        self._show_counts()

    def _show_counts(self) -> None:
        self.conflicts.show_count(len(self._questions), len(self._ticked_questions()))
        for cards, section in self.sections.items():
            section.show_count(len(self._listed[cards]), len(_ticked(cards)))
        total = len(self._questions) + sum(map(len, self._listed.values()))
        self._none.setVisible(not total)
        self.counted.emit(total)

    def _ticked_questions(self) -> list[Question]:
        return [question for question, view in self._views.items() if view.is_ticked()]

    def _take(self, offer: Offer, ids: Sequence[int]) -> None:
        offers.take(self, self._bridge, offer, ids, self.memory_wanted.emit)

    def _take_together(self, cards: CardList, offer: Offer) -> None:
        self._take(offer, _ticked(cards) or self._listed[cards])

    def _settle_one(self, question: int, keep: int | None) -> None:
        self._bridge.call(lambda assistant: assistant.settle(question, keep))

    def _settle_together(self, keep: Keep) -> None:
        answers = {question.id: keep(question) for question in self._ticked_questions() or self._questions}
        self._bridge.call(lambda assistant: assistant.settle_all(answers))


def _ticked(cards: CardList) -> list[int]:
    return [view.card.id for view in cards.views() if view.is_ticked()]
