import pytest

from desktop_agent import paths
from desktop_agent.models.choice import Models
from tests.moved_clock import MovedClock
from tests.scripted import open_scripted
from tests.ui.driver import launcher


class NothingMissing(Models):
    def checker_missing(self):
        return False

    def missing(self, chat=True, embedder=None):
        return False


@pytest.fixture
def launch(qtbot):
    with launcher(qtbot) as launch:
        yield launch


@pytest.fixture
def opener(data_dir, model):
    models = data_dir.parent / "models"
    return lambda folder=data_dir: open_scripted(folder, model, models=NothingMissing(folder, folder=models))


@pytest.fixture
def unnamed(monkeypatch, data_dir):
    """As for most users: no folder is named for the run, so `data_dir` is the default one."""
    monkeypatch.delenv("DESKTOP_AGENT_DATA_DIR")
    monkeypatch.setattr(paths, "default_data_dir", lambda: data_dir)


@pytest.fixture
def start(launch, opener):
    def start(**options):
        driver = launch(opener, **options)
        driver.settle()
        return driver

    return start


@pytest.fixture
def ui(start):
    return start()


@pytest.fixture
def moved():
    return MovedClock("2026-03-25 10:00")


@pytest.fixture
def timed(launch, data_dir, model, moved):
    """The window, on a clock that the test moves."""
    models = NothingMissing(data_dir, folder=data_dir.parent / "models")
    driver = launch(lambda: open_scripted(data_dir, model, clock=moved, models=models))
    driver.settle()
    return driver
