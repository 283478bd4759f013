"""What keeps the window quick, as far as it can be counted."""

import pytest
from PySide6.QtCore import QTimer

from desktop_agent.background.runner import Runner
from desktop_agent.ui.chat import typing_ahead
from desktop_agent.ui.chat.transcript import Transcript


@pytest.fixture
def read_ahead(monkeypatch):
    heard = []
    monkeypatch.setattr(Runner, "read_ahead", lambda _, *told: heard.append(told))
    return heard


def test_a_message_is_read_ahead_when_typing_pauses(ui, read_ahead):
    ui.editor.insertPlainText("Hel")
    ui.editor.insertPlainText("lo ")
    ui.until(lambda: read_ahead)
    ui.ask("there")
    ui.editor.insertPlainText("And")
    ui.until(lambda: len(read_ahead) > 1)
    assert read_ahead == [(None, "Hello "), (ui.chat.conversation, "And")]


def test_it_is_read_ahead_during_typing_that_never_pauses(start, read_ahead, monkeypatch):
    monkeypatch.setattr(typing_ahead, "PAUSE_MILLISECONDS", 600_000)
    ui = start()
    keys = QTimer(ui.window, interval=50)
    keys.timeout.connect(lambda: ui.editor.insertPlainText("a"))
    keys.start()
    ui.until(lambda: len(read_ahead) > 1)


def test_a_conversation_is_drawn_a_little_at_a_time_from_its_end(ui, monkeypatch):
    for number in range(4):
        ui.ask(f"Message {number}")
    conversation, whole, steps, draw = ui.chat.conversation, ui.texts(), [], Transcript._draw
    ui.chat.open(None)
    ui.settle()
    monkeypatch.setattr(Transcript, "_draw", lambda *given, **named: (draw(*given, **named), steps.append(ui.texts())))
    ui.chat.open(conversation)
    ui.settle()
    assert next(filter(None, steps)) == whole[-1:] and ui.texts() == whole
