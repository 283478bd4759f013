import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from frozen import entry
from frozen.product import SAMPLES
from launcher import ROOT
from linux import oldest_system
from setup_output import SetupError
from tests.document_files import lines

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it is about Linux")


def test_every_part_that_the_program_starts_with_python_can_be_started_when_frozen():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "desktop_agent").rglob("*.py"))
    started = re.findall(r'sys\.executable, "-P", "-m", "([\w.]+)"', source)
    workers = set(re.findall(r'"(desktop_agent\.\w+\.worker)"', source))
    # One place starts all the workers.
    assert len(started) + 1 == source.count("[sys.executable") and len(workers) > 1
    for module in (*started, *workers):
        assert entry.split_module(["-P", "-m", module, "chat"]) == (module, ["chat"])


@pytest.mark.parametrize("arguments", [[], ["ask", "-m"], ["-P", "-m", "http.server"]])
def test_anything_else_is_for_the_command_line(arguments):
    assert entry.split_module(arguments) == ("desktop_agent", arguments)


@linux_only
@pytest.mark.parametrize("users_own", [{}, {"LD_LIBRARY_PATH": "/opt/theirs"}])
def test_other_programs_get_the_users_libraries_and_not_ours(monkeypatch, users_own):
    saved = {f"{name}_ORIG": value for name, value in users_own.items()}
    monkeypatch.setattr(os, "environ", {"LD_LIBRARY_PATH": "/ours", "QT_PLUGIN_PATH": "/ours/plugins"} | saved)
    entry.spare_other_programs()
    assert os.environ == users_own | {"PYINSTALLER_RESET_ENVIRONMENT": "1"}


@linux_only
def test_the_portable_copys_menu_entry_survives_an_awkward_folder(tmp_path):
    folder = tmp_path / 'Zoë "李" #1 $5 100%'
    (folder / "_internal").mkdir(parents=True)
    shutil.copy(ROOT / "packaging/linux/desktop-agent.desktop", folder / "_internal")
    script = shutil.copy(ROOT / "packaging/linux/add-to-menu.sh", folder)
    subprocess.run([script], env=os.environ | {"XDG_DATA_HOME": str(tmp_path)}, check=True)
    lines = (tmp_path / "applications" / "desktop-agent.desktop").read_text(encoding="utf-8").splitlines()
    commands = [line for line in lines if line.startswith("Exec=")]
    assert commands == [rf'Exec=env "{tmp_path}/Zoë \\"李\\" #1 \\$5 100%%/desktop-agent"']


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_the_samples_hold_what_a_build_looks_for(sample):
    word, wanted = SAMPLES[sample]
    assert any(word in line.lower() and wanted in line for line in lines(sample))


def test_only_the_c_and_cpp_libraries_keep_a_least_version():
    depends = "libc6 (>= 2.35), libgl1, libstdc++6 (>= 12), libzstd1 (>= 1.5.2)"
    assert oldest_system.loosened(depends) == "libc6 (>= 2.35), libgl1, libstdc++6 (>= 12), libzstd1"


@pytest.mark.skipif(sys.platform != "linux", reason="reads a Linux program")
def test_a_build_that_needs_a_newer_c_library_is_refused(monkeypatch):
    files = [Path(__file__), Path("/bin/sh").resolve()]
    monkeypatch.setitem(oldest_system._NEWEST, "GLIBC", (99,))
    oldest_system.require_support(files)
    monkeypatch.setitem(oldest_system._NEWEST, "GLIBC", (2, 3))
    with pytest.raises(SetupError, match="needs GLIBC_2"):
        oldest_system.require_support(files)
