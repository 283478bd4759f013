"""What only the user can decide: memories that disagree, suggestions, and what no longer fits in the profile."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from desktop_agent.assistant import Assistant
from desktop_agent.records import Change, Memory, Question
from desktop_agent.ui.bridge import Bridge, Reading
from desktop_agent.ui.controls import Button, Label
from desktop_agent.ui.inspector.cards import CardList
from desktop_agent.ui.layouts import Scrolling, arrange, column, row
from desktop_agent.ui.phrases import day, excerpt, today

_MOST_QUESTIONS = 10
"""The rest take their turn as these are settled."""
Waiting = tuple[list[Question], list[Memory], list[Memory]]


def _read(assistant: Assistant) -> Waiting:
    return assistant.questions(), assistant.suggestions(), assistant.profile_overflow()


class QuestionView(QFrame):
    def __init__(self, bridge: Bridge, question: Question) -> None:
        super().__init__()
        self._bridge = bridge
        self._question = question.id
        self.setObjectName("card")
        layout = column(Label("Which is true?", "strong"), margins=(12, 10), spacing=6)
        for memory in (question.older, question.newer):
            text = excerpt(memory.text, 280)
            keep = Button("Keep this one", partial(self._settle, memory.id), "compact")
            keep.setAccessibleDescription(text)
            foot = row(when := Label(f"Noted {day(memory.said_at, today())}", "small"), keep)
            foot.setStretchFactor(when, 1)
            layout.addLayout(column(Label(text), foot, 4, spacing=2))
        layout.addWidget(Button("Both are true", partial(self._settle, None), "compact"))
        self.setLayout(layout)

    def _settle(self, keep: int | None) -> None:
        question = self._question
        self._bridge.call(lambda assistant: assistant.settle(question, keep))


class ToCheck(Scrolling):
    counted = Signal(int)

    def __init__(self, bridge: Bridge) -> None:
        page = column(margins=(14, 4, 14, 14))
        super().__init__(page)
        self.setAccessibleName("Things to check")
        self._bridge = bridge
        self._reading = Reading(bridge, self._show)
        self._views: dict[Question, QuestionView] = {}
        self._questions = column(spacing=6)
        self.suggestions = CardList("Noticed in several conversations")
        self.overflow = CardList(
            "These no longer fit in what is always kept in mind. They still come up when they are relevant."
            " To make room, unpin, shorten or forget something.",
            quoted=False,
        )
        page.addLayout(column(self._questions, self.suggestions, self.overflow))
        page.addStretch(1)
        bridge.changed.connect(self._note_change)

    def _note_change(self, change: Change) -> None:
        if change.topic == "memories":
            self._reading.request(_read)

    def _show(self, waiting: Waiting) -> None:
        questions, suggestions, overflow = waiting
        self._views = {
            question: self._views.get(question) or QuestionView(self._bridge, question)
            for question in questions[:_MOST_QUESTIONS]
        }
        arrange(self._questions, list(self._views.values()))
        self.suggestions.show_items(suggestions)
        self.overflow.show_items(overflow)
        self.counted.emit(len(questions) + len(suggestions) + len(overflow))
