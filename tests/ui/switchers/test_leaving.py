"""Nothing that was typed in a space can be seen, or brought back by Undo, once it is left or erased."""

import pytest
from PySide6.QtWidgets import QLineEdit

from desktop_agent.assistant import Assistant
from tests.disk import holding


def switch(ui):
    ui.read(lambda assistant: assistant.create_space("Work"))


def empty(ui):
    ui.choose("File", "Space", "Empty this space…")
    ui.confirm("Erase")


def erase(ui):
    ui.choose("File", "Erase everything…")
    ui.dialog().field.setText("erase")
    ui.confirm("Erase everything")


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("leave", [switch, empty, erase])
def test_what_was_typed_goes_with_the_space(ui, data_dir, leave, private):
    memory = ui.window.memory
    fields = [ui.sidebar.search.field, ui.inspector.all.filter, memory.everything.search, memory.trial.message]
    if private:
        ui.chat.open_private()
    for field in fields:
        field.insert("quetzal")
    ui.editor.insertPlainText("My quetzal")
    leave(ui)
    ui.settle()
    for field in (*fields, ui.editor):
        field.undo()
    assert [*map(QLineEdit.text, fields), ui.editor.toPlainText()] == [""] * 5
    ui.editor.insertPlainText("A new draft")
    ui.until(lambda: ui.read(Assistant.drafts) == {None: "A new draft"})
    assert bool(holding(data_dir, "quetzal")) == (leave is switch and not private)
