"""The model, how much it keeps in view, and its instructions."""

from collections.abc import Callable

from PySide6.QtWidgets import QPlainTextEdit

from desktop_agent.errors import DesktopAgentError
from desktop_agent.settings import MOST_INSTRUCTIONS
from desktop_agent.text import storable
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.settings.page import SettingsPage, section
from desktop_agent.ui.sidebar.footer import model_name
from desktop_agent.ui.widgets.controls import Button, ElidedLabel, Label, restyle
from desktop_agent.ui.widgets.drop_down import DropDown
from desktop_agent.ui.widgets.layouts import row

_SIZES = {2048: "Short", 4096: "Usual", 8192: "Long", 16384: "Very long", 32768: "Longest"}
_CONTEXT = (
    "How much of a conversation the assistant reads at once. Older parts are summarised, and can still be recalled."
    " Longer is slower, and needs more RAM."
)
_INSTRUCTIONS = "How the assistant should behave. They apply in every space, from the next reply on."


def _words(tokens: int) -> str:
    return f"about {round(tokens * 0.75, -2):,.0f} words"


class AssistantPage(SettingsPage):
    def __init__(self, bridge: Bridge, choose_model: Callable[[], object]) -> None:
        name = ElidedLabel("")
        model = row(name, Button("Change model…", choose_model))
        model.setStretchFactor(name, 1)
        context = DropDown("Context size", {f"{word}, {_words(size)}": size for size, word in _SIZES.items()})
        apply, outcome = Button("Use this size", lambda: self._resize(), "primary"), Label(look="muted")
        editor = QPlainTextEdit(tabChangesFocus=True, placeholderText="For example: Answer briefly, and in Spanish.")
        length = Label(look="small", wrap=False)
        undo = Button("Undo changes", lambda: editor.setPlainText(self.saved.instructions))
        save = Button("Save instructions", lambda: self.save_instructions(), "primary")
        super().__init__(
            bridge,
            section("Model", "", model),
            section("Context size", _CONTEXT, row(context, apply, None), outcome),
            section("Instructions", _INSTRUCTIONS, editor, row(length, None, undo, save)),
        )
        self.context, self.instructions = context, editor
        self._name, self._apply, self._outcome = name, apply, outcome
        self._length, self._undo, self._save_button = length, undo, save
        self._resizing = False
        self._shown_instructions = ""
        editor.setAccessibleName("Instructions")
        editor.setFixedHeight(120)
        outcome.hide()
        context.picked.connect(self._draw_buttons)
        editor.textChanged.connect(self._draw_buttons)
        self._draw_buttons()

    @property
    def unsaved(self) -> bool:
        return self.instructions.toPlainText() != self._shown_instructions

    def draw(self) -> None:
        self._bridge.call(model_name, self._name.setText)
        if not self._resizing:
            self.context.choose(self.saved.context_tokens, _words(self.saved.context_tokens).capitalize())
        untouched, self._shown_instructions = not self.unsaved, self.saved.instructions
        if untouched and self.unsaved:
            self.instructions.setPlainText(self.saved.instructions)
        self._draw_buttons()

    def save_instructions(self, then: Callable[[], object] = lambda: None) -> None:
        typed = self.instructions.toPlainText()
        if (excess := len(typed) - MOST_INSTRUCTIONS) > 0:
            self.problem.say(f"The instructions are too long by {excess:,}. Shorten them, or undo the changes.")
            return

        def saved(_: None) -> None:
            self._shown_instructions = typed
            self._draw_buttons()
            then()

        self.problem.hide()
        self._bridge.call(lambda assistant: assistant.change_settings(instructions=storable(typed)), saved, self.fail)

    def _draw_buttons(self) -> None:
        self.context.setEnabled(not self._resizing)
        self._apply.setVisible(not self._resizing and self.context.value() != self.saved.context_tokens)
        length = len(self.instructions.toPlainText())
        self._length.setText(f"{length:,} of {MOST_INSTRUCTIONS:,} characters")
        restyle(self._length, "look", "problem" if length > MOST_INSTRUCTIONS else "small")
        self._undo.setEnabled(self.unsaved)
        self._save_button.setEnabled(self.unsaved)

    def _resize(self) -> None:
        size: int = self.context.value()

        def done(held: int) -> None:
            self._resizing = False
            self._outcome.say(f"This model can read {_words(held)} at most." if held < size else "In use from now on.")
            self.read()

        def failed(error: DesktopAgentError) -> None:
            self._resizing = False
            self._outcome.hide()
            self.fail(error)
            # The dialog may have been closed by now.
            if not self.isVisible():
                self._bridge.failed.emit(error)

        self._resizing = True
        self.problem.hide()
        self._outcome.say("Loading the model again, as soon as any reply is finished…")
        self._draw_buttons()
        self._bridge.call_between_replies(lambda assistant: assistant.change_model(context_tokens=size), done, failed)
