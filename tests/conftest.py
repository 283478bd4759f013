import os

import pytest
from hypothesis import HealthCheck, settings

from desktop_agent import keys
from desktop_agent.models import other_programs
from desktop_agent.models.choice import Models
from tests import wall_clock
from tests.scripted import Clock, ScriptedModel, open_scripted

wall_clock.pin()
os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

TEST_MODEL = "smollm2-1.7b"


@pytest.fixture(autouse=True)
def _away_from_the_users_data(monkeypatch, tmp_path):
    monkeypatch.setenv("DESKTOP_AGENT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("DESKTOP_AGENT_CONFIG_DIR", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "user-config"))
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS", raising=False)
    monkeypatch.setattr(other_programs, "PROGRAMS", {})
    for variable in ("DESKTOP_AGENT_MODEL", keys.PASSPHRASE_VARIABLE, keys.NEW_PASSPHRASE_VARIABLE):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")


@pytest.fixture
def quick_keys(monkeypatch):
    """A passphrase is otherwise meant to be slow."""
    monkeypatch.setattr(keys, "COST", {"memory_cost": 64, "iterations": 1, "lanes": 1})


@pytest.fixture
def keychain(monkeypatch, tmp_path):
    """In place of the system's, for this process and its children."""
    import keyring.core

    from tests.file_keychain import FileKeychain

    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "tests.file_keychain.FileKeychain")
    monkeypatch.setenv("TEST_KEYCHAIN", str(tmp_path / "keychain"))
    monkeypatch.setattr(keyring.core, "_keyring_backend", kept := FileKeychain())
    return kept


@pytest.fixture
def data_dir(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def assistant(data_dir, model, clock):
    with open_scripted(data_dir, model, clock=clock) as opened:
        yield opened


@pytest.fixture(scope="session")
def real_model(tmp_path_factory):
    """The path of SmolLM2-1.7B, with the search models installed beside it."""
    return Models(tmp_path_factory.mktemp("no-settings")).fetch(TEST_MODEL, on_progress=lambda _: None)
