"""The last change, and the buttons that take it back or make it again."""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut

from desktop_agent.assistant import Assistant
from desktop_agent.memory.editing.undo import Replayed, Step
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.memory import offers, wording
from desktop_agent.ui.memory.page import MemoryViewPage
from desktop_agent.ui.widgets.controls import Button, Label, plain_tip
from desktop_agent.ui.widgets.layouts import row

Steps = tuple[Step | None, Step | None]


class UndoBar(MemoryViewPage):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self._reading = ViewQuery(bridge, self._show)
        self._steps: Steps = (None, None)
        self._partly: tuple[Steps, int] | None = None
        self._last = Label(look="muted")
        self._undo = Button("Undo", partial(self._replay, backwards=True), "compact")
        self._redo = Button("Redo", partial(self._replay, backwards=False), "compact")
        for button, keys in ((self._undo, QKeySequence.StandardKey.Undo), (self._redo, QKeySequence.StandardKey.Redo)):
            QShortcut(keys, self).activated.connect(button.click)
        self.setLayout(line := row(self._last, self._undo, self._redo, margins=(20, 7, 18, 7), spacing=6))
        line.setStretchFactor(self._last, 1)
        self.clear()

    def refresh(self) -> None:
        self._reading.request(Assistant.undoable)

    def clear(self) -> None:
        self._show((None, None))

    def _replay(self, *, backwards: bool) -> None:
        def replay(assistant: Assistant) -> tuple[Replayed | None, Steps]:
            # A held key asks more often than there are steps.
            if not assistant.undoable()[0 if backwards else 1]:
                return None, assistant.undoable()
            return assistant.undo() if backwards else assistant.redo(), assistant.undoable()

        step = self._steps[0 if backwards else 1]
        offers.change(self._bridge, step.count if step else 0, replay, self._note_outcome)

    def _note_outcome(self, outcome: tuple[Replayed | None, Steps]) -> None:
        replayed, steps = outcome
        self._partly = (steps, replayed.left) if replayed and replayed.left else None
        self._show(steps)

    def _show(self, steps: Steps) -> None:
        done, undone = self._steps = steps
        if self._partly and self._partly[0] == steps:
            said = f"{wording.memories(self._partly[1])} had changed again since, and could not be put back."
        else:
            self._partly = None
            said = f"Undone: {wording.step(undone)}." if undone else f"{wording.step(done)}." if done else ""
        self._last.setText(said or "You can undo any change here, except forgetting.")
        for button, step in ((self._undo, done), (self._redo, undone)):
            button.setEnabled(bool(step))
            button.setToolTip(plain_tip(wording.step(step)) if step else "")
