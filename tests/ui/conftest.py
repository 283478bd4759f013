import pytest

from desktop_agent.models import Models
from tests.scripted import open_scripted
from tests.ui.driver import launcher


class NothingMissing(Models):
    def missing(self, chat=True):
        return False


@pytest.fixture
def launch(qtbot):
    with launcher(qtbot) as launch:
        yield launch


@pytest.fixture
def opener(data_dir, model):
    return lambda: open_scripted(data_dir, model, models=NothingMissing(data_dir, folder=data_dir.parent / "models"))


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
