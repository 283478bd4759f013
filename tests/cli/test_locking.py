import json

import pytest
from typer.testing import CliRunner

from desktop_agent import LockedError, WrongPassphraseError, keys
from desktop_agent.cli import app, doctor, locking, passphrases
from desktop_agent.errors import DesktopAgentError, InvalidInputError
from desktop_agent.inference.process import child_environment
from tests.disk import holding
from tests.mcp_client import connected, program
from tests.scripted import open_scripted

pytestmark = pytest.mark.usefixtures("quick_keys")
PASSPHRASE = "four quiet herons"


@pytest.fixture
def run(monkeypatch, tmp_path):
    monkeypatch.setenv("DESKTOP_AGENT_MODELS_DIR", str(tmp_path / "models"))
    monkeypatch.setattr(doctor, "window_problem", lambda: None)
    monkeypatch.setattr(doctor, "_llama", lambda: ("ok", "not tried"))

    def run(*arguments, passphrase=None, new=None, typed=None):
        variables = {keys.PASSPHRASE_VARIABLE: passphrase, keys.NEW_PASSPHRASE_VARIABLE: new}
        with monkeypatch.context() as patch:
            for module in (passphrases, locking):
                patch.setattr(module, "can_ask", lambda: typed is not None)
            return CliRunner().invoke(app, list(map(str, arguments)), typed, variables, catch_exceptions=False)

    return run


@pytest.fixture
def code(run, data_dir):
    with open_scripted(data_dir) as assistant:
        assistant.remember("I breed quetzals.")
        assistant.backup()
    return json.loads(run("lock", "--json", new=PASSPHRASE).stdout)["recovery_code"]


def test_the_passphrase_comes_from_the_environment_or_the_terminal(run, code, data_dir):
    assert holding(data_dir, "quetzal") == []
    with pytest.raises(LockedError, match=keys.PASSPHRASE_VARIABLE):
        run("memory", "list")
    with pytest.raises(WrongPassphraseError):
        run("memory", "list", passphrase="three loud herons")
    assert "quetzals" in run("memory", "list", passphrase=code).stdout
    second_try = run("memory", "list", typed=f"oops\n{PASSPHRASE}\n")
    assert "quetzals" in second_try.stdout and "not the right passphrase" in second_try.stderr
    assert PASSPHRASE not in second_try.output


def test_no_command_takes_a_passphrase_and_no_worker_inherits_one(run, monkeypatch):
    for command in ([], ["lock"], ["restore"], ["mcp"]):
        assert run(*command, "--passphrase", PASSPHRASE).exit_code == 2
    assert run("lock", PASSPHRASE).exit_code == 2
    monkeypatch.setenv(keys.PASSPHRASE_VARIABLE, PASSPHRASE)
    assert PASSPHRASE not in child_environment().values()


def test_a_new_passphrase_is_typed_twice_and_the_lock_can_be_removed(run, code, data_dir):
    for typed, cause in (("short\nshort\n", "at least 8"), ("seven loud geese\nseven loud goose\n", "not the same")):
        with pytest.raises(InvalidInputError, match=cause):
            run("lock", passphrase=code, typed=typed)
    new_code = run("lock", passphrase=code, typed="seven loud geese\n" * 2).stdout.strip()
    assert "no longer locked" in run("lock", "--remove", passphrase=new_code).stdout
    assert len(holding(data_dir, "quetzal")) == 2


def test_doctor_export_and_restoring_elsewhere(run, code, tmp_path):
    assert "(locked; messages" in run("doctor", "--rebuild", passphrase=PASSPHRASE).stdout
    assert "not encrypted" in run("export", tmp_path / "all.json", passphrase=PASSPHRASE).stderr
    assert "1 memory" in run("restore", passphrase=PASSPHRASE).stdout
    run("backup", saved := tmp_path / "all.db", passphrase=PASSPHRASE)
    with pytest.raises(LockedError):
        run("--data-dir", tmp_path / "new", "restore", saved)
    assert "1 memory" in run("--data-dir", tmp_path / "new", "restore", saved, typed=f"{code}\n").stdout
    assert holding(tmp_path / "new", "quetzal") == []


def test_the_keychain_holds_the_key_only_while_it_is_wanted_and_follows_a_change(run, code, keychain):
    assert keychain.contents() == []
    run("keychain", "on", passphrase=PASSPHRASE)
    assert "quetzals" in run("memory", "list").stdout
    new_code = run("lock", new="seven loud geese").stdout.strip()
    assert keychain.contents() == [new_code]
    run("keychain", "off")
    assert keychain.contents() == []
    with pytest.raises(LockedError):
        run("memory", "list")


def test_a_computer_with_no_keychain_says_so(run, code, monkeypatch):
    import keyring.backends.fail

    monkeypatch.setattr(keyring.core, "_keyring_backend", keyring.backends.fail.Keyring())
    with pytest.raises(DesktopAgentError, match="this computer has none"):
        run("keychain", "on", passphrase=PASSPHRASE)
    assert "quetzals" in run("memory", "list", passphrase=PASSPHRASE).stdout


def test_mcp_never_asks_and_serves_with_the_variable(run, code, monkeypatch):
    with pytest.raises(LockedError):
        run("mcp", typed=f"{PASSPHRASE}\n")
    monkeypatch.setenv(keys.PASSPHRASE_VARIABLE, code)
    with connected(program("mcp"), mode="legacy") as client:
        assert "quetzals" in str(client.call("list_facts"))


def test_mcp_serves_from_the_keychain_until_the_key_is_taken_out(run, code, keychain, data_dir):
    run("keychain", "on", passphrase=PASSPHRASE)
    with connected(program("mcp"), mode="legacy") as client:
        assert "quetzals" in str(client.call("list_facts"))
        run("keychain", "off")
        assert "has locked their memory" in client.refusal("list_facts")
