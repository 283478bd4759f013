"""The lists of memories are searched by meaning too, and their words never wait for that."""

import threading

import pytest

from desktop_agent.errors import ModelMissingError
from desktop_agent.ui.memory.similar import HEADING
from tests.scripted import WordEncoders
from tests.ui.driver import cards
from tests.ui.memory_window.test_memory_window import Visit

FIESTA, CARDS = "I drive a Fiesta.", "I play cards."


@pytest.fixture
def thinking(monkeypatch):
    """While this is set, the embedder answers, and takes "car" to mean driving."""
    embed, gate = WordEncoders.embed, threading.Event()

    def knowing(self, texts, embedder="english"):
        assert gate.wait(30)
        return embed(self, ["drive" if text == "car" else text for text in texts], embedder)

    monkeypatch.setattr(WordEncoders, "embed", knowing)
    gate.set()
    yield gate
    gate.set()


@pytest.fixture
def user(start):
    ui = start(idle_seconds=600)
    ui.read(lambda assistant: [assistant.remember(text) for text in (FIESTA, CARDS, "I keep bees.")])
    return Visit(ui)


def test_words_are_found_at_once_and_meanings_follow(user, thinking):
    thinking.clear()
    user.page.search.setText("car")
    user.lists([CARDS])
    thinking.set()
    user.lists([CARDS, HEADING, FIESTA])
    user.see("2 memories")
    user.select(FIESTA)
    user.click("No longer true")
    user.lists([CARDS])
    user.page.standing.setCurrentText("No longer true")
    user.lists([HEADING, FIESTA])


@pytest.mark.usefixtures("thinking")
def test_the_list_beside_the_chat_finds_meanings_too(user):
    user.ui.inspector.find_memory()
    user.ui.inspector.all.filter.setText("car")
    user.ui.until(lambda: cards(user.ui.inspector.all.cards) == [CARDS, FIESTA])


def test_with_no_model_words_are_still_found_and_nothing_complains(user, monkeypatch):
    asked, failures = [], []

    def missing(*_):
        asked.append(True)
        raise ModelMissingError("The models are not here.")

    monkeypatch.setattr(WordEncoders, "embed", missing)
    user.ui.bridge.failed.connect(failures.append)
    user.page.search.setText("car")
    user.ui.until(lambda: asked)
    user.ui.settle()
    user.lists([CARDS])
    assert failures == []
