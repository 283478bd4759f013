"""What is known about the user, by topic and by person."""

from desktop_agent.assistant import Assistant
from desktop_agent.memory.editing.topics import Group
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.memory.listing import Line
from desktop_agent.ui.memory.page import LongViewQuery
from desktop_agent.ui.memory.rows import ListPage
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.drop_down import DropDown
from desktop_agent.ui.widgets.layouts import column, row

_WHOLE = {"Everything": None, "Only you": False, "Only other people": True}


class About(ListPage):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge, "What is known about you")
        self._reading = LongViewQuery(bridge, self._show)
        self._groups: list[Group] = []
        self.part = DropDown("Topic or person", _WHOLE)
        self.part.setMaximumWidth(240)
        self.part.currentIndexChanged.connect(lambda: self._draw(from_start=True))
        head = column(
            row(Label("About you", "title", wrap=False), None, self.part),
            Label("What the assistant takes to be true of you and the people in your life.", "muted"),
            margins=(12, 0),
            spacing=4,
        )
        self.setLayout(column(head, self.body, margins=(8, 16, 8, 0), spacing=0))
        self.setFocusProxy(self.part)

    def refresh(self) -> None:
        if not self._groups:
            self.show_lines([], "Sorting what is known…")
        self._reading.request(Assistant.about)

    def clear(self) -> None:
        self._reading.cancel()
        self._groups = []
        self.part.offer(_WHOLE)
        super().clear()

    def _show(self, groups: list[Group]) -> None:
        self._groups = groups
        self.part.offer(_WHOLE | {group.title: group.title for group in groups})
        self._draw(from_start=False)

    def _draw(self, *, from_start: bool) -> None:
        part = self.part.value()
        lines: list[Line] = []
        for group in self._groups:
            if part in (None, group.is_person, group.title):
                lines += [group.title, *group.memories]
        about = "the people in your life" if part is True else "yourself"
        if_none = f"Nothing here yet. When you mention something about {about} in a conversation, it appears here."
        self.show_lines(lines, if_none, from_start=from_start)
