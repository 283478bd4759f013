import json

import pytest

from tests.scripted import open_scripted


@pytest.fixture
def saved(tmp_path):
    """Write text, or anything else as JSON, and give its path."""

    def saved(content, name="conversations.json", encoding="utf-8"):
        (path := tmp_path / name).write_bytes(
            (content if isinstance(content, str) else json.dumps(content)).encode(encoding)
        )
        return path

    return saved


@pytest.fixture
def elsewhere(tmp_path, model, clock):
    """An assistant on another data folder."""
    with open_scripted(tmp_path / "elsewhere", model, clock=clock) as opened:
        yield opened
