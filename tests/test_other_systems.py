"""What Windows does differently, played on any system. Run there, the same tests meet the real thing as well."""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from desktop_agent import filesystem, paths, settings
from desktop_agent.errors import StoreError
from desktop_agent.local_time import in_local_zone, local_now
from desktop_agent.transfer import times


def refuse(monkeypatch, method, times):
    """As when another program has the file open."""
    real, refusals = getattr(Path, method), iter(range(times))

    def step(*arguments, **options):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        return real(*arguments, **options)

    monkeypatch.setattr(filesystem, "RETRY_SECONDS", (0, 0, 0))
    monkeypatch.setattr(Path, method, step)


@pytest.mark.parametrize("method", ["replace", "read_bytes"])
def test_a_setting_is_saved_though_its_file_is_held_for_a_moment(data_dir, monkeypatch, method):
    refuse(monkeypatch, method, 3)
    settings.change(data_dir, theme="dark")
    assert settings.load(data_dir).theme == "dark"


def test_a_file_that_stays_held_is_reported_and_kept(data_dir, monkeypatch):
    settings.change(data_dir, theme="light")
    refuse(monkeypatch, "replace", 4)
    with pytest.raises(StoreError, match="Access is denied"):
        settings.change(data_dir, theme="dark")
    assert settings.load(data_dir).theme == "light"


def test_a_backup_is_made_while_a_virus_scanner_reads_it(assistant, monkeypatch):
    assistant.remember("I keep bees.")
    refuse(monkeypatch, "replace", 3)
    refuse(monkeypatch, "unlink", 3)
    assert assistant.backup().is_file()


def test_a_folder_is_deleted_with_its_read_only_files(tmp_path):
    (inner := tmp_path / "backups" / "older").mkdir(parents=True)
    (inner / "kept.db").touch(mode=0o400)
    filesystem.delete_tree(tmp_path / "backups")
    assert not (tmp_path / "backups").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege there")
def test_deleting_a_folder_spares_what_a_link_in_it_leads_to(tmp_path):
    for name in ("backups", "photos"):
        (tmp_path / name).mkdir()
    (photo := tmp_path / "photos" / "bees.jpg").touch()
    (tmp_path / "backups" / "link").symlink_to(photo.parent)
    filesystem.delete_tree(tmp_path / "backups")
    assert photo.exists()
    assert not (tmp_path / "backups").exists()


class WindowsTime(datetime):
    def astimezone(self, tz=None):
        if self.year <= 1970 and not (tz and self.tzinfo):
            raise OSError(22, "Invalid argument")
        return super().astimezone(tz)


def test_a_time_before_1970_can_be_shown():
    landing = WindowsTime(1969, 7, 20, 20, 17, tzinfo=UTC)
    assert in_local_zone(landing) == landing
    assert in_local_zone(landing).utcoffset() == local_now().utcoffset()


def test_a_local_time_before_1970_can_be_imported(monkeypatch):
    monkeypatch.setattr(times, "datetime", WindowsTime)
    said = times.local(times.parse("1965-03-01T09:30:00"))
    assert f"{said:%Y-%m-%d %H:%M}" == "1965-03-01 09:30"
    assert abs(said - datetime(1965, 3, 1, tzinfo=UTC)) < timedelta(days=1)


def test_wildcards_are_expanded_where_the_shell_does_not(tmp_path, monkeypatch):
    for name in ("b.json", "a.json", "a[1].txt", "a1.txt"):
        (tmp_path / name).touch()
    monkeypatch.setattr(paths, "sys", SimpleNamespace(platform="win32"))
    found = paths.with_wildcards([tmp_path / name for name in ("*.json", "a[1].txt", "*.pdf")])
    assert [path.name for path in found] == ["a.json", "b.json", "a[1].txt", "*.pdf"]
