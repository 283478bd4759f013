"""A memory's story: the words it came from, what replaced it, its history, and the replies that it was given to."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_agent.records import Memory
from desktop_agent.store.tables.memory_listings import Detail, Mention
from desktop_agent.text import MOST_MEMORY
from desktop_agent.ui.memory import wording
from desktop_agent.ui.widgets.controls import Button, Label, plain_tip
from desktop_agent.ui.widgets.layouts import column
from desktop_agent.ui.widgets.phrases import count, excerpt

LEAD = 320
"""How much of a memory's text is shown above its buttons."""
_MOST_LISTED = 30


@dataclass(frozen=True)
class Links:
    """Where a click can lead."""

    message: Callable[[int, int], object]
    memory: Callable[[int], object]
    documents: Callable[[], object]


class LinkCard(Button):
    """A button that holds wrapped text."""

    def __init__(self, name: str, words: str, caption: str, action: Callable[[], object]) -> None:
        super().__init__("", action, "card")
        self.setAccessibleName(f"{name}: {words}")
        self.setAccessibleDescription(caption)
        self.setToolTip(plain_tip(name))
        labels = [Label(words), *([Label(caption, "small")] if caption else [])]
        for label in labels:
            label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._content = column(*labels, margins=(11, 8), spacing=3)
        self.setLayout(self._content)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._content.minimumSize()


class Story(QWidget):
    def __init__(self, detail: Detail, links: Links) -> None:
        super().__init__()
        self._detail = detail
        self._links = links
        entry, layout = detail.entry, column(spacing=6)
        whole = [Label(excerpt(entry.memory.text, MOST_MEMORY))] if len(entry.memory.text) > LEAD else []
        for title, parts in (
            ("In full", whole),
            ("What took its place", self._memories([entry.successor] if entry.successor else [])),
            ("Where it came from", list(self._origins())),
            ("It took the place of", self._memories(detail.replaced)),
            ("History", list(self._history())),
            ("Replies it was given to", list(self._replies())),
        ):
            if parts:
                layout.addSpacing(12)
                for part in (Label(title, "strong"), *parts):
                    layout.addWidget(part)
        self.setLayout(layout)

    def _memories(self, memories: list[Memory]) -> list[QWidget]:
        return [
            LinkCard("Show this memory", excerpt(one.text, LEAD), "", partial(self._links.memory, one.id))
            for one in memories[-_MOST_LISTED:]
        ]

    def _origins(self) -> Iterator[QWidget]:
        entry, sources = self._detail.entry, self._detail.sources
        if entry.file:
            added = f"Added {wording.exact(entry.since)}"
            yield LinkCard(
                "Show in Documents", wording.place(entry.file, entry.part, entry.page), added, self._links.documents
            )
        elif origin := entry.memory.origin:
            yield Label(f"Another program: {excerpt(origin, 200)}, {wording.exact(entry.since)}.", "muted")
        elif not sources:
            typed = any(one.action == "typed" for one in self._detail.history)
            yield Label(f"{'You added it' if typed else 'It was noted'} on {wording.exact(entry.since)}.", "muted")
        for source in sources[:_MOST_LISTED]:
            yield from self._mention("Open this message", f"“{excerpt(source.text, MOST_MEMORY)}”", source)
        if len(sources) > _MOST_LISTED:
            yield Label(f"And {count(len(sources) - _MOST_LISTED, 'later mention')}.", "small")

    def _history(self) -> Iterator[QWidget]:
        history = self._detail.history[-_MOST_LISTED:]
        reworded, before = len({one.text for one in history}) > 1, ""
        for one in history:
            yield Label(wording.happening(one), "muted")
            if reworded and one.text != before:
                yield Label(excerpt(before := one.text, LEAD), "quote")

    def _replies(self) -> Iterator[QWidget]:
        replies, total = self._detail.replies, self._detail.reply_count
        if not replies:
            yield Label("None so far.", "muted")
        for reply in replies:
            words = f"The reply to “{excerpt(reply.text, 90)}”" if reply.text else "A reply"
            yield from self._mention("Open this reply", words, reply)
        if total > len(replies):
            yield Label(f"And {count(total - len(replies), 'earlier one')}.", "small")

    def _mention(self, name: str, words: str, mention: Mention) -> Iterator[QWidget]:
        when = [wording.exact(mention.said_at)] if mention.said_at else []
        if mention.conversation and mention.message:
            caption = " · ".join([*when, excerpt(mention.title or "", 60)])
            yield LinkCard(name, words, caption, partial(self._links.message, mention.conversation, mention.message))
        else:
            yield Label(words, "quote")
            yield Label(" · ".join([*when, "That conversation was deleted, or is in another space."]), "small")
