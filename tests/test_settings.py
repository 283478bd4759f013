import json

import pytest

from desktop_agent import settings
from desktop_agent.errors import InvalidInputError

WRONG = [
    ("instructions", "x" * 1001),
    ("instructions", "half \ud83d"),
    ("instructions", None),
    ("learning", "false"),
    ("learning", 0),
    ("embedder", "french"),
    ("embedder", ["english"]),
    ("backup_folder", 7),
    ("backup_folder", "a\0b"),
    ("theme", "Dark"),
    ("text_size", 500),
    ("text_size", 100.0),
    ("context_tokens", True),
    ("last_space", "Work"),
]


@pytest.mark.parametrize(("name", "value"), WRONG, ids=range(len(WRONG)))
def test_a_wrong_value_is_named_whether_it_is_saved_or_read(data_dir, name, value):
    settings.change(data_dir, theme="dark")
    with pytest.raises(InvalidInputError, match=f'"{name}" must be'):
        settings.change(data_dir, **{name: value})
    assert settings.load(data_dir) == settings.Settings(theme="dark")
    (data_dir / settings.FILE_NAME).write_text(json.dumps({name: value}))
    with pytest.raises(InvalidInputError, match=f'settings.json, "{name}" must be'):
        settings.load(data_dir)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_saved_by_any_editor_is_read_and_what_a_newer_version_wrote_is_kept(data_dir, encoding):
    data_dir.mkdir()
    (file := data_dir / settings.FILE_NAME).write_bytes(
        '{"instructions": "Sé breve",\r\n"new": 1}\r\n'.encode(encoding)
    )
    settings.change(data_dir, theme="dark")
    assert settings.load(data_dir) == settings.Settings(instructions="Sé breve", theme="dark")
    assert json.loads(file.read_text())["new"] == 1


def test_an_unchanged_file_is_not_parsed_again_and_every_change_is_seen(data_dir):
    for size in (100, 110, 120):
        settings.change(data_dir, text_size=size)
        assert settings.load(data_dir).text_size == size
        assert settings.load(data_dir) is settings.load(data_dir)
