import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from desktop_agent import Assistant, paths, settings
from desktop_agent.errors import InvalidInputError, StoreError
from desktop_agent.folders import people, relocation, unsafe_places
from desktop_agent.paths import MissingFolderError

SECRET = "The key is under the quince."


@pytest.fixture
def source(monkeypatch, data_dir):
    monkeypatch.delenv("DESKTOP_AGENT_DATA_DIR")
    monkeypatch.setattr(paths, "default_data_dir", lambda: data_dir)
    with Assistant.open() as assistant:
        assistant.remember(SECRET)
        assistant.change_settings(theme="dark")
        assistant.backup()
    return data_dir


@pytest.fixture
def target(tmp_path):
    return tmp_path / "disk" / "mémoire"


def holding_secret(root):
    return {file for file in root.rglob("*") if file.is_file() and SECRET.encode() in file.read_bytes()}


def opened_whole(folder=None):
    with Assistant.open(folder) as assistant:
        assert [memory.text for memory in assistant.memories()] == [SECRET]
        assert assistant.settings.theme == "dark" and holding_secret(paths.backups(assistant.data_dir))
        return assistant.data_dir


def test_everything_moves_and_every_way_in_finds_it(source, target):
    (source / "letter.txt").write_text("Not ours")
    assert relocation.move(source, target) == target
    assert {entry.name for entry in source.iterdir()} == {"letter.txt", "moved-to.json"}
    assert opened_whole() == opened_whole(source) == target
    shutil.rmtree(source)
    listing = [sys.executable, "-m", "tests.program", "memory", "list"]
    assert SECRET in subprocess.run(listing, capture_output=True, text=True, check=True).stdout


def test_a_folder_named_for_the_run_wins_and_moving_it_leaves_the_usual_one_alone(
    source, target, tmp_path, monkeypatch
):
    relocation.move(source, target)
    monkeypatch.setenv("DESKTOP_AGENT_DATA_DIR", str(tmp_path / "named"))
    with Assistant.open() as assistant:
        assert assistant.memories() == []
    relocation.move(tmp_path / "named", tmp_path / "elsewhere")
    assert (paths.data_dir(), paths.first_data_dir()) == (tmp_path / "elsewhere", target)


def test_it_can_move_back(source, target):
    assert relocation.move(relocation.move(source, target), source) == opened_whole() == source
    assert not holding_secret(target)


class Killed(BaseException):
    pass


def test_an_interruption_at_any_step_leaves_one_whole_memory_and_no_stray_copy(source, target, tmp_path, monkeypatch):
    steps = []

    def dying(real):
        def step(*arguments, **options):
            if steps and not steps.pop():
                raise Killed
            return real(*arguments, **options)

        return step

    for name in ("replace", "rename", "unlink", "rmdir"):
        monkeypatch.setattr(os, name, dying(getattr(os, name)))
    ended_in = set()
    for survived in itertools.count():
        steps[:] = [False, *[True] * survived]
        try:
            relocation.move(source, target)
            break
        except Killed:
            ended_in.add(home := opened_whole())
        assert holding_secret(tmp_path) == holding_secret(home)
        if home == target:
            relocation.move(target, source)
    steps.clear()
    assert ended_in == {source, target}


def test_a_bad_copy_is_noticed_and_removed(source, target, monkeypatch):
    monkeypatch.setattr(shutil, "copyfile", lambda file, copy: copy.write_bytes(file.read_bytes()[:-1] + b"?"))
    with pytest.raises(StoreError, match=r"was not moved.*did not match"):
        relocation.move(source, target)
    assert opened_whole() == source and list(target.iterdir()) == []


def test_a_disk_without_room_is_refused(source, target, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(StoreError, match="has 1 kB free"):
        relocation.move(source, target)
    assert opened_whole() == source


def test_it_does_not_move_from_under_another_program(source, target):
    with Assistant.open(), pytest.raises(StoreError, match="Another program is using your memory"):
        relocation.move(source, target)
    assert opened_whole() == source and not target.exists()


def test_a_destination_is_a_folder_of_its_own_outside_every_other(source, target, tmp_path):
    other = people.add("Ben", source).folder
    Assistant.open(target).close()
    (tmp_path / "file").touch()
    refusals = {source: "already", source / "in": "already", other / "in": "Ben's", target: "holds a memory"}
    for chosen, reason in (refusals | {tmp_path / "file": "cannot be used"}).items():
        with pytest.raises(InvalidInputError, match=reason):
            relocation.destination(source, chosen)
    assert relocation.destination(source, tmp_path) == tmp_path / "Desktop Agent"


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_a_missing_folder_is_reported_and_nothing_is_made(source, target, tmp_path, mount_point_stays):
    relocation.move(source, target).rename(tmp_path / "unplugged")
    if mount_point_stays:
        target.mkdir()
    for folder in (None, source):
        with pytest.raises(MissingFolderError, match="mémoire"):
            Assistant.open(folder)
    assert target.exists() == mount_point_stays and not paths.database(target).exists()
    assert not paths.database(source).exists()


@pytest.mark.parametrize("contents", ["{", "[]", '{"first": 3}', '{"names": ["Ben"]}'])
def test_a_damaged_list_of_folders_is_reported_and_a_named_folder_still_opens(source, contents):
    settings.write_object(paths.people_file(), {})
    paths.people_file().write_text(contents)
    with pytest.raises(InvalidInputError, match=r"people\.json"):
        Assistant.open()
    assert opened_whole(source) == source


@pytest.mark.parametrize(
    ("folder", "service"),
    [
        ("Dropbox (Personal)/x", "Dropbox"),
        ("OneDrive - Contoso/Documents", "OneDrive"),
        ("Library/Mobile Documents/com~apple~CloudDocs", "iCloud"),
        ("Library/CloudStorage/GoogleDrive-a@example.com/x", "Google Drive"),
        ("Nextcloud2", "Nextcloud"),
        ("marked/inside", "Syncthing"),
        ("Documents/Dropboxing club", None),
    ],
)
def test_synced_folders_are_recognised(tmp_path, folder, service):
    (tmp_path / "marked" / ".stfolder").mkdir(parents=True)
    warning = unsafe_places.warning(tmp_path / folder)
    assert f"synced by {service}." in warning if service else warning == ""


def test_documents_that_macos_syncs_are_recognised(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    assert not unsafe_places.warning(tmp_path / "Documents" / "memory")
    (tmp_path / "Library/Mobile Documents/com~apple~CloudDocs/Documents").mkdir(parents=True)
    assert "synced by iCloud" in unsafe_places.warning(tmp_path / "Documents" / "memory")
    assert not unsafe_places.warning(tmp_path / "Music")


def test_a_network_folder_is_recognised_by_its_nearest_mount(tmp_path, monkeypatch):
    mounts = {Path(tmp_path.anchor): "ext4", tmp_path / "nas": "cifs", tmp_path / "nas" / "stick": "vfat"}
    disks = [SimpleNamespace(mountpoint=str(place), fstype=kind, opts="rw") for place, kind in mounts.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: disks)
    warned = ["network" in unsafe_places.warning(tmp_path / name) for name in ("nas/x", "nasty", "nas/stick/x")]
    assert warned == [True, False, False]
