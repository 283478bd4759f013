import itertools
from types import SimpleNamespace

import psutil
import pytest

from desktop_agent.documents import reader_process
from desktop_agent.documents.contents import UnreadableError

SLOW = b"<p>word " * 500_000


@pytest.fixture
def reader():
    """The process that the next file will be given to."""
    reader_process.read(b"Hello", ".txt", lambda _: None)
    return psutil.Process(list(reader_process._idle)[-1].worker.call("process_id"))


def test_a_crash_fails_one_file_and_the_rest_are_added(assistant, reader, tmp_path):
    (tmp_path / "a.html").write_bytes(SLOW)
    (tmp_path / "b.txt").write_text("Fine.")
    looks = itertools.count()
    # It is asked once before the file is read, and then while the reader is at work.
    stop = SimpleNamespace(is_set=lambda: next(looks) == 1 and reader.kill())
    report = assistant.add_documents([tmp_path / "a.html", tmp_path / "b.txt"], stop=stop)
    assert report.skipped == ["a.html could not be read: the reader crashed on it. It may be damaged."]
    assert [one.name for one in report.added] == ["b.txt"]


@pytest.mark.parametrize(("limit", "cause"), [("MOST_MEMORY", "MB of memory"), ("MOST_SECONDS_STUCK", "no further")])
def test_a_reader_past_a_limit_is_ended(reader, monkeypatch, limit, cause):
    monkeypatch.setattr(reader_process, limit, 0)
    with pytest.raises(UnreadableError, match=cause):
        reader_process.read(SLOW, ".html", lambda _: None)
    assert not reader.is_running()
