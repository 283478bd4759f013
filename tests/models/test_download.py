import gc
import shutil
import threading
import time
from types import SimpleNamespace

import pytest

from desktop_agent.errors import DownloadError, StoppedError
from desktop_agent.models import download
from desktop_agent.models.hub import OfflineError, UnavailableError
from tests.mock_hub import REVISION, dead_address, noise, serving

DATA = noise(400_000)


@pytest.fixture
def hub(monkeypatch):
    with serving(monkeypatch) as hub:
        yield hub


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "downloads").mkdir()
    return tmp_path / "downloads"


@pytest.fixture
def get(hub, folder):
    snapshot = hub.publish("maker/model", {"model.bin": DATA})

    def get(stop=None):
        events = []
        download.Downloader(events.append, stop or threading.Event()).get(snapshot, folder, "the model")
        assert [path.name for path in folder.iterdir()] == ["model.bin"]
        assert (folder / "model.bin").read_bytes() == DATA
        return events

    return get


def test_a_file_comes_from_its_pinned_revision_with_progress(hub, get):
    events = get()
    assert [path for path, _ in hub.requests] == [f"/maker/model/resolve/{REVISION}/model.bin"]
    assert (events[0].done, events[-1].done, events[-1].total) == (0, len(DATA), len(DATA))


def test_nothing_that_identifies_the_user_is_sent(hub, get, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    get()
    [(_, headers)] = hub.requests
    assert set(headers) == {"Host", "Accept", "Accept-Encoding", "Connection", "User-Agent"}
    assert headers["User-Agent"] == "desktop-agent"


def test_an_installed_file_is_not_requested_again(hub, get):
    get()
    assert get() == []
    assert len(hub.requests) == 1


def test_dropped_connections_resume_for_as_long_as_they_get_further(hub, get):
    hub.faults["model.bin"].extend(["drop"] * 4)
    get()
    assert hub.ranges("model.bin") == [None, "bytes=200000-", "bytes=300000-", "bytes=350000-", "bytes=375000-"]


def test_resuming_survives_a_redirect(hub, get, folder):
    (folder / "model.bin.part").write_bytes(DATA[:1000])
    hub.faults["model.bin"].append(hub.url)
    get()
    assert hub.ranges("model.bin") == ["bytes=1000-"] * 2


def test_a_server_that_ignores_the_range_still_gives_the_right_file(hub, get):
    hub.faults["model.bin"].extend(["drop", "ignore range"])
    get()
    assert len(hub.requests) == 2


def test_a_whole_partial_file_needs_no_request(hub, get, folder):
    (folder / "model.bin.part").write_bytes(DATA)
    get()
    assert hub.requests == []


@pytest.mark.parametrize("kept", [bytes(1000), DATA + b"more"], ids=["wrong", "too long"])
def test_a_damaged_partial_file_is_started_again(get, folder, kept):
    (folder / "model.bin.part").write_bytes(kept)
    assert any(event.notice and "damaged" in event.step for event in get())


@pytest.mark.parametrize("fault", ["corrupt", "login page"])
def test_wrong_bytes_are_never_kept(hub, get, folder, fault):
    hub.faults["model.bin"].append(fault)
    with pytest.raises(UnavailableError, match="checksum"):
        get()
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(("status", "tries"), [(403, 1), (404, 1), (503, 3)])
def test_only_passing_trouble_is_retried_and_not_for_ever(hub, get, status, tries):
    hub.faults["model.bin"].extend([status] * 10)
    with pytest.raises(UnavailableError, match=f"answered {status}"):
        get()
    assert len(hub.requests) == tries


class Waits(threading.Event):
    """Notes each wait, and lets it pass at once."""

    def __init__(self):
        super().__init__()
        self.seconds = []

    def wait(self, timeout):
        self.seconds.append(timeout)


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"RateLimit": '"resolvers";r=0;t=140'}, 140),
        ({"Retry-After": "30"}, 30),
        ({"Retry-After": "-"}, 300),
        ({}, 300),
    ],
)
def test_a_rate_limit_is_waited_out_and_the_wait_is_shown(hub, get, headers, seconds):
    hub.faults["model.bin"].append(headers)
    events = get(waits := Waits())
    assert waits.seconds == [seconds]
    assert any("The server is busy" in event.step for event in events)


@pytest.mark.parametrize(("seconds", "tries"), [("60", 3), ("86400", 1)])
def test_a_rate_limit_that_lasts_is_no_reason_to_try_another_model(hub, get, seconds, tries):
    hub.faults["model.bin"].extend([{"Retry-After": seconds}] * 10)
    with pytest.raises(DownloadError, match="too many requests") as raised:
        get(Waits())
    assert len(hub.requests) == tries and not isinstance(raised.value, UnavailableError)


def test_a_silent_server_is_given_up_on_and_asked_again(hub, get, monkeypatch):
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
    hub.faults["model.bin"].append("stall")
    get()
    assert hub.ranges("model.bin") == [None, "bytes=200000-"]


def test_stop_is_prompt_even_while_the_server_is_silent_and_the_next_run_resumes(hub, get, folder):
    hub.faults["model.bin"].append("stall")
    stop, partial = threading.Event(), folder / "model.bin.part"

    def stop_once_it_has_begun():
        deadline = time.monotonic() + 10
        while not (partial.exists() and partial.stat().st_size) and time.monotonic() < deadline:
            time.sleep(0.01)
        stop.set()

    threading.Thread(target=stop_once_it_has_begun).start()
    started = time.monotonic()
    with pytest.raises(StoppedError):
        get(stop)
    assert time.monotonic() - started < 10
    kept = partial.stat().st_size
    get()
    assert hub.ranges("model.bin") == [None, f"bytes={kept}-"]


def test_being_offline_is_said_at_once(get, monkeypatch):
    monkeypatch.setattr(download, "RETRY_SECONDS", (30,))
    started = time.monotonic()
    with dead_address() as address, pytest.raises(OfflineError, match="Check the connection"):
        monkeypatch.setenv("HF_ENDPOINT", address)
        get()
    assert time.monotonic() - started < 15


def test_a_blocked_file_server_is_not_mistaken_for_being_offline(hub, get):
    with dead_address() as address, pytest.raises(UnavailableError, match="cannot be reached"):
        hub.faults["model.bin"].extend([address] * 10)
        get()


def test_a_proxy_is_used(hub, get, monkeypatch):
    with dead_address() as address:
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("http_proxy", hub.url)
        get()
    assert hub.requests[0][0].startswith(address)


@pytest.mark.parametrize("scheme", ["socks", "socks5", "socks5h"])
def test_a_socks_proxy_is_used(hub, get, monkeypatch, scheme):
    with dead_address() as address:
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("all_proxy", hub.url.replace("http", scheme) + "/")
        get()


@pytest.mark.parametrize("scheme", ["socks", "socks5"])
@pytest.mark.parametrize("variable", ["http_proxy", "no_proxy"])
def test_a_socks_proxy_gives_way_to_a_more_exact_setting(hub, get, monkeypatch, scheme, variable):
    with dead_address() as address:
        monkeypatch.setenv("all_proxy", address.replace("http", scheme))
        monkeypatch.setenv(variable, hub.url if variable == "http_proxy" else "127.0.0.1")
        get()


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_proxy_that_is_not_socks_after_all_is_named(hub, get, monkeypatch):
    hub.faults["SOCKS"].append(400)
    monkeypatch.setenv("all_proxy", hub.url.replace("http", "socks5"))
    with pytest.raises(OfflineError, match="SOCKS5"):
        get()
    # httpx leaves the socket of a failed handshake to the collector.
    gc.collect()


@pytest.mark.parametrize(("variable", "value"), [("HF_HUB_OFFLINE", "1"), ("HF_ENDPOINT", "no scheme")])
def test_a_setting_that_prevents_the_download_is_named(hub, get, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(DownloadError, match=variable):
        get()
    assert hub.requests == []


def test_a_full_disk_is_found_before_anything_is_requested(hub, get, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5_000_000))
    with pytest.raises(DownloadError, match=r"needs 200 MB.* has 5 MB free"):
        get()
    assert hub.requests == []
