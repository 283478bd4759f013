import hashlib
import shutil

import httpx2
import pytest

import ocr_data
from desktop_agent.documents import ocr
from setup_output import SetupError


@pytest.fixture
def makers(monkeypatch):
    """What their server holds, on a computer with no apt."""
    held = {"eng": b"letters"}

    def get(url, **_):
        data = held.pop(url.rpartition("/")[2].removesuffix(".traineddata"), None)
        return httpx2.Response(200 if data else 404, content=data, request=httpx2.Request("GET", url))

    monkeypatch.setattr(shutil, "which", lambda _: None)
    monkeypatch.setattr(httpx2, "get", get)
    monkeypatch.setattr(ocr_data, "CHECKSUMS", {"eng": hashlib.sha256(b"letters").hexdigest()})
    return held


def test_set_up_gets_every_language_that_is_read():
    assert set(ocr_data.CHECKSUMS) == set(ocr.LANGUAGES.values())


def test_a_damaged_file_is_replaced_and_a_whole_one_is_not_fetched_again(makers, tmp_path):
    (tmp_path / "eng.traineddata").write_bytes(b"let")
    ocr_data.provide(tmp_path)
    ocr_data.provide(tmp_path)
    assert (tmp_path / "eng.traineddata").read_bytes() == b"letters"


@pytest.mark.parametrize(("served", "cause"), [(b"Please sign in", "checksum"), (None, "could not be downloaded")])
def test_a_wrong_or_missing_file_stops_the_set_up(makers, tmp_path, served, cause):
    makers["eng"] = served
    with pytest.raises(SetupError, match=cause):
        ocr_data.provide(tmp_path)
