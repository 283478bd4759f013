import pytest

from desktop_agent import Assistant
from tests.scripted import Clock


@pytest.fixture(scope="module")
def loaded_once(real_model, tmp_path_factory):
    with Assistant.open(tmp_path_factory.mktemp("real"), real_model, now=Clock()) as assistant:
        yield assistant


@pytest.fixture
def real(loaded_once, request):
    """An assistant on the real models, in an empty space."""
    loaded_once.switch_space(request.node.name)
    return loaded_once
