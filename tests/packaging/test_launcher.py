"""Set-up's decisions, with a recorder in place of the commands that would install things."""

import os
import shutil
import subprocess
import sys
import tarfile
from importlib import metadata
from pathlib import Path

import pytest

import compiler
import environment
import launcher
import llama_source
import qt_libraries
import system_packages
from environment import TORCH_CPU_INDEX, Environment
from setup_output import SetupError
from system_packages import Package

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="covers what set-up does on Linux")
LIBRARY = Package("libnot-there.so.9", debian="libnot-there9", arch="not-there", rpm="libnot-there.so.9()(64bit)")


class Recorder:
    def __init__(self):
        self.commands = []
        self.fails = lambda _: False

    def __call__(self, command, **_):
        self.commands.append(" ".join(map(str, command)))
        return not self.fails(self.commands[-1])

    def having(self, text):
        return [command for command in self.commands if text in command]


@pytest.fixture
def run(monkeypatch):
    recorder = Recorder()
    for module in (environment, system_packages, compiler):
        monkeypatch.setattr(module, "run", recorder)
    return recorder


@pytest.fixture
def venv(tmp_path):
    root = tmp_path / "a checkout"
    shutil.copytree(launcher.ROOT / "packaging", root / "packaging")
    shutil.copy(launcher.ROOT / "pyproject.toml", root)
    venv = Environment(root)
    venv.python.parent.mkdir(parents=True)
    venv.python.touch()
    venv.program("desktop-agent").write_text('#!/bin/sh\npwd\nfor word; do echo "$word"; done\ncat\nexit 7\n')
    venv.program("desktop-agent").chmod(0o755)
    return venv


def on_path(monkeypatch, *programs):
    monkeypatch.setattr(shutil, "which", lambda name: name if name in programs else None)


def as_user(monkeypatch, *, root, terminal):
    monkeypatch.setattr(os, "geteuid", lambda: 0 if root else 1000)
    monkeypatch.setattr(os, "isatty", lambda _: terminal)


@linux_only
def test_a_later_start_passes_on_arguments_folder_input_and_exit_code_and_says_nothing(venv, run, tmp_path):
    venv.prepare(dev=False)
    command = [sys.executable, venv.root / "packaging" / "launch.py", "ask", "two words"]
    done = subprocess.run(command, cwd=tmp_path, input="piped", capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (7, f"{tmp_path}\nask\ntwo words\npiped", "")


@pytest.mark.parametrize("minor", [9, 15])
def test_a_python_that_is_too_old_or_too_new_gets_a_message(minor):
    launch = str(launcher.ROOT / "packaging" / "launch.py")
    script = f"import runpy, sys; sys.version_info = (3, {minor}, 0); runpy.run_path({launch!r}, run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("Desktop Agent needs a Python from 3.11 to 3.14")


@pytest.mark.parametrize("depth", [20, 54, 55, 150])
def test_on_windows_every_installed_file_has_a_path_of_under_260_characters(monkeypatch, depth):
    longest = max(len(str(file)) for package in metadata.distributions() for file in package.files or ())
    root = Path("/", "c" * (depth - 1))
    with monkeypatch.context() as windows:
        windows.setattr(Path, "home", lambda: Path("/C/Users", "n" * 20))
        windows.setattr(sys, "platform", "win32")
        folder = Environment(root).python.parents[1]
    assert len(str(folder / "Lib" / "site-packages")) + 1 + longest < 260
    assert (folder == root / ".venv") == (depth < 55)


def test_on_windows_llama_is_built_without_its_longest_paths_though_pip_cannot_unpack_it(venv, tmp_path, monkeypatch):
    name = f"llama_cpp_python-{metadata.version('llama-cpp-python')}"
    with tarfile.open(archive := tmp_path / f"{name}.tar.gz", "w:gz") as packed:
        for file in ("CMakeLists.txt", "vendor/llama.cpp/ui/page.svelte"):
            packed.add(__file__, f"{name}/{file}")
    built = []

    def pip(*arguments, **_):
        if arguments[-1].endswith(name):
            built.extend(path.name for path in Path(arguments[-1]).rglob("*"))
        return llama_source.LLAMA not in arguments

    with monkeypatch.context() as windows:
        windows.setattr(llama_source, "SOURCES", tmp_path.as_uri())
        windows.setattr(venv, "_pip", pip)
        windows.setattr(compiler, "require", lambda: None)
        windows.setattr(sys, "platform", "win32")
        venv._install_llama()
        os.truncate(archive, archive.stat().st_size // 2)
        with pytest.raises(SetupError, match="incomplete"):
            venv._install_llama()
    assert built == ["CMakeLists.txt"]


def test_set_up_repeats_only_for_new_pins_or_the_test_tools(venv, run):
    venv.prepare(dev=False)
    assert venv.is_ready(dev=False) and not venv.is_ready(dev=True)
    venv.prepare(dev=True)
    assert venv.is_ready(dev=False) and len(run.having("[dev]")) == 1
    with (venv.root / "packaging" / "constraints.txt").open("a") as file:
        file.write("another==1\n")
    assert not venv.is_ready(dev=False)


def test_every_install_is_pinned(venv, run):
    run.fails = lambda command: "--only-binary" in command
    venv.prepare(dev=True)
    assert run.having("--no-build-isolation llama-cpp-python")
    assert all("constraints.txt" in command for command in run.having("pip install"))


def test_a_failed_set_up_carries_on_in_the_same_environment(venv, run):
    run.fails = lambda command: "--editable" in command
    with pytest.raises(SetupError, match="same command"):
        venv.prepare(dev=False)
    assert not venv.is_ready(dev=False)
    packages = venv.root / ".venv/lib/python3.11/site-packages"
    for name in ("whole-1.dist-info", "half-1.dist-info"):
        (packages / name).mkdir(parents=True)
    (packages / "whole-1.dist-info" / "INSTALLER").touch()
    run.fails = lambda _: False
    venv.prepare(dev=False)
    assert venv.is_ready(dev=False) and not run.having("-m venv")
    assert [path.name for path in packages.iterdir()] == ["whole-1.dist-info"]


@pytest.mark.parametrize("installed", ["apsw-3.55.0.0", "apsw_sqlite3mc-3.54.0.0"])
def test_the_sqlite_of_an_earlier_release_is_removed_before_the_one_with_ciphers_is_installed(venv, run, installed):
    (record := venv.root / f".venv/lib/python3.11/site-packages/{installed}.dist-info").mkdir(parents=True)
    (record / "INSTALLER").touch()
    venv.prepare(dev=False)
    first = next(command for command in run.commands if "install" in command.split("pip", 1)[-1])
    assert ("uninstall --yes apsw" in first) == installed.startswith("apsw-")


def test_an_environment_whose_python_is_broken_is_made_again(venv, run):
    run.fails = lambda command: "pip --version" in command
    venv.prepare(dev=False)
    assert run.having("-m venv --clear")


@linux_only
@pytest.mark.parametrize("offered", [True, False])
def test_the_pytorch_index_is_used_only_if_pip_offers_no_cpu_build(venv, run, offered):
    run.fails = lambda command: not offered and command.endswith("--no-deps torch")
    venv.prepare(dev=False)
    assert bool(run.having(TORCH_CPU_INDEX)) != offered


@linux_only
def test_a_missing_compiler_is_named_before_the_big_downloads(venv, run, monkeypatch):
    run.fails = lambda command: "--only-binary" in command
    monkeypatch.delenv("CXX", raising=False)
    on_path(monkeypatch, "dnf")
    as_user(monkeypatch, root=False, terminal=False)
    with pytest.raises(SetupError, match=r"sudo dnf install -y gcc-c\+\+"):
        venv.prepare(dev=False)
    assert not run.having("--no-deps torch")


@linux_only
def test_a_missing_venv_module_is_named(venv, run, monkeypatch):
    run.fails = lambda command: "pip --version" in command
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    on_path(monkeypatch, "apt-get")
    as_user(monkeypatch, root=False, terminal=False)
    with pytest.raises(SetupError, match=r"sudo apt-get install .* python3\.\d+-venv"):
        venv.prepare(dev=False)


def test_the_build_is_never_left_without_vector_instructions(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1")
    assert "SOURCE_DATE_EPOCH" not in compiler.build_variables()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], False),
        (["--space", "chat", "--data-dir=x"], False),
        (["--space", "Work", "chat"], True),
        (["--help"], True),
        (["--model"], True),
    ],
)
def test_only_a_start_without_a_command_wants_the_window(arguments, expected):
    assert launcher.has_command(arguments) == expected


@linux_only
@pytest.mark.parametrize(
    ("root", "terminal", "may_ask", "prefix"),
    [(True, False, False, ""), (False, True, True, "sudo "), (False, True, False, None), (False, False, True, None)],
)
def test_system_packages_are_installed_as_root_or_by_asking_and_otherwise_named(
    run, monkeypatch, capsys, root, terminal, may_ask, prefix
):
    monkeypatch.setattr(qt_libraries, "_ALWAYS", (LIBRARY,))
    monkeypatch.setattr(qt_libraries, "_has_font", lambda: False)
    on_path(monkeypatch, "apt-get", "sudo")
    as_user(monkeypatch, root=root, terminal=terminal)
    assert not qt_libraries.provide("offscreen", may_ask=may_ask)
    command = "apt-get install -y --no-install-recommends fonts-dejavu-core libnot-there9"
    assert run.commands[-1:] == ([] if prefix is None else [prefix + command])
    assert command in capsys.readouterr().err.splitlines()[-1]


@linux_only
def test_a_window_that_cannot_open_gives_way_to_the_terminal_chat(venv, run, monkeypatch):
    monkeypatch.setattr(launcher, "ROOT", venv.root)
    monkeypatch.setattr(qt_libraries, "_ALWAYS", (LIBRARY,))
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(os, "execv", lambda _, command: run(command))
    as_user(monkeypatch, root=False, terminal=False)
    launcher.main(["--space", "Work"])
    assert run.commands[-1].endswith("desktop-agent --space Work chat")


def test_one_failed_check_fails_the_run_and_the_rest_still_run(venv, run, monkeypatch, capsys):
    monkeypatch.setattr(launcher, "ROOT", venv.root)
    monkeypatch.setattr(subprocess, "call", lambda command, **_: 0 if run(command) else 1)
    run.fails = lambda command: command.endswith("-m mypy")
    assert launcher.main(["--test", "-x"]) == 1
    assert run.commands[-1].endswith("-m pytest -x")
    assert capsys.readouterr().err.endswith("Failed: mypy.\n")


def test_with_no_arguments_the_scripted_tests_run_and_then_the_real_ones(venv, run, monkeypatch):
    monkeypatch.setattr(launcher, "ROOT", venv.root)
    monkeypatch.setattr(subprocess, "call", lambda command, **_: 0 if run(command) else 1)
    assert launcher.main(["--test"]) == 0
    assert "-m not real and not long --numprocesses" in run.commands[-2]
    assert "-m real and not long" in run.commands[-1]


@linux_only
def test_the_list_of_libraries_covers_what_qt_links_to():
    import PySide6

    qt = Path(PySide6.__file__).parent / "Qt"
    linked = set()
    for name in ("lib/libQt6Gui.so.6", "lib/libQt6XcbQpa.so.6", "plugins/platforms/libqxcb.so"):
        listing = subprocess.run(["readelf", "-d", qt / name], capture_output=True, text=True, check=True).stdout
        linked |= {line.split("[")[1].rstrip("]") for line in listing.splitlines() if "(NEEDED)" in line}
    listed = {library.provides for library in (*qt_libraries._ALWAYS, *qt_libraries._FOR_PLUGIN["xcb"])}
    # These come with every system, or in the same package as one that is listed.
    implied = ("ld-linux", "libQt6", "libc.", "libm.", "libgcc_s", "libstdc++", "libz.", "libgthread", "libxcb.")
    assert {name for name in linked - listed if not name.startswith(implied)} == set()
