"""What the terminal says while a reply waits for a search."""

import io
import sys
from types import SimpleNamespace

import pytest

from desktop_agent.chat.answers.answerer import LOOKING
from desktop_agent.cli import chat, models
from tests.scripted import LOOKUP, open_scripted

WHERE = "Where does my sister live?"


@pytest.mark.parametrize("terminal", [True, False])
@pytest.mark.parametrize("command", [lambda context: chat.ask(context, WHERE), chat.chat], ids=["ask", "chat"])
def test_a_step_is_shown_once_and_only_on_a_terminal(monkeypatch, capsys, data_dir, model, command, terminal):
    with open_scripted(data_dir, model) as assistant:
        assistant.ask("My sister lives in Lisbon.")
    model.meanings[WHERE], model.key_words, model.sentence = LOOKUP, ["Lisbon"], "Your sister lives in Lisbon."
    monkeypatch.setattr(models, "ensure", lambda *_, **__: None)
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{WHERE}\n"))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    command(SimpleNamespace(obj=SimpleNamespace(open=lambda: open_scripted(data_dir, model))))
    printed, asides = capsys.readouterr()
    assert printed.startswith("Your sister lives in Lisbon.")
    assert LOOKING not in printed
    assert asides.count(LOOKING) == terminal
