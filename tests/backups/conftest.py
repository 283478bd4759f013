import pytest

from desktop_agent.store import files
from tests.scripted import open_scripted

SAID = "I'm Odile, I breed quetzals."


def known(assistant):
    return [memory.text for memory in assistant.memories()]


def changed_and_backed_up(assistant):
    assistant.remember(f"I own {len(assistant.memories())} hens.")
    return assistant.backup()


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(files, "WAIT_SECONDS", 0.05)


@pytest.fixture
def reopen(data_dir, model, clock):
    return lambda folder=data_dir: open_scripted(folder, model, clock=clock)


@pytest.fixture
def teach(model):
    """Say a name and a secret in one message, and return the memory of the secret."""

    def teach(assistant, before_learning=lambda: None):
        model.facts[SAID] = "name: I'm Odile | other: I breed quetzals."
        model.replies = ["Hello Odile. Quetzals are lovely birds!"]
        assistant.ask(SAID)
        before_learning()
        while assistant.work.step(early=True):
            pass
        return next(memory for memory in assistant.memories() if memory.text == "I breed quetzals.")

    return teach


class Disk:
    """A second place that can be pulled out."""

    def __init__(self, tmp_path):
        self.path, self._away = tmp_path / "usb", tmp_path / "drawer"
        self.path.mkdir()

    def unplug(self):
        self.path.rename(self._away)

    def plug_in(self):
        self._away.rename(self.path)


@pytest.fixture
def disk(tmp_path):
    return Disk(tmp_path)
