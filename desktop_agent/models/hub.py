"""Stream one file from the model hub. This is the only code that uses the network.

A request carries the file's address and a byte range: no token, cookie or identifier.
"""

import contextlib
import os
import queue
import threading
from collections.abc import Generator, Iterator
from http import HTTPStatus
from urllib.parse import quote

from desktop_agent.errors import DownloadError, StoppedError
from desktop_agent.models.catalogue import HubFile, Snapshot

_CONNECT_SECONDS = 10
_SILENCE_SECONDS = 60
_POLL_SECONDS = 0.05
_BUFFERED_CHUNKS = 64
_WORTH_RETRYING = (408, 429, 500, 502, 503, 504)


class UnavailableError(DownloadError):
    """This file cannot be had, though another might. The text is a reason, to be put into a sentence."""


class DroppedError(UnavailableError):
    """The transfer broke in a way that a second try may mend."""


class OfflineError(DownloadError):
    """The hub itself cannot be reached, so no other file is worth trying."""


def stream(snapshot: Snapshot, file: HubFile, start: int, stop: threading.Event) -> Generator[bytes, None, None]:
    """The file from byte `start` on. A thread does the waiting, so that a silent server cannot delay `stop`."""
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "on", "true", "yes"):
        raise OfflineError("A model has to be downloaded, but HF_HUB_OFFLINE is set. Unset it and try again.")
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    url = f"{endpoint}/{snapshot.repository}/resolve/{snapshot.revision}/{quote(file.name)}"
    inbox: queue.Queue[bytes | Exception | None] = queue.Queue(_BUFFERED_CHUNKS)
    abandoned = threading.Event()

    def receive() -> None:
        with contextlib.closing(_outcomes(url, start)) as outcomes:
            for outcome in outcomes:
                if abandoned.is_set():
                    return
                inbox.put(outcome)

    threading.Thread(target=receive, name="download", daemon=True).start()
    try:
        while not stop.is_set():
            try:
                outcome = inbox.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if outcome is None:
                return
            if isinstance(outcome, Exception):
                raise outcome
            yield outcome
        raise StoppedError("The download was stopped. It will carry on from here next time.")
    finally:
        abandoned.set()
        # Frees the thread if it is waiting for room.
        with contextlib.suppress(queue.Empty):
            inbox.get_nowait()


def _outcomes(url: str, start: int) -> Generator[bytes | Exception | None, None, None]:
    try:
        yield from _get(url, start)
    except Exception as error:  # noqa: BLE001 - raised again in the thread that asked
        yield error
    else:
        yield None


def _get(url: str, start: int) -> Iterator[bytes]:
    import httpx2

    headers = {"User-Agent": "desktop-agent", "Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    timeout = httpx2.Timeout(_silence_seconds(), connect=_CONNECT_SECONDS)
    try:
        address = httpx2.URL(url)
        if address.scheme not in ("http", "https") or not address.host:
            raise ValueError("HF_ENDPOINT must be an address starting with https://")
        client = httpx2.Client(headers=headers, timeout=timeout, follow_redirects=True)
    except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
        raise OfflineError(
            f"The network settings cannot be used ({error}). Check HF_ENDPOINT, the proxy and SSL_CERT_FILE."
        ) from error
    try:
        with client, client.stream("GET", address) as response:
            if (status := response.status_code) not in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
                answer = f"{response.url.host} answered {status} {response.reason_phrase}".strip()
                raise DroppedError(answer) if status in _WORTH_RETRYING else UnavailableError(answer)
            # A server may ignore the range and send the whole file.
            unwanted = start if status == HTTPStatus.OK else 0
            for chunk in response.iter_bytes():
                if wanted := chunk[unwanted:]:
                    yield wanted
                unwanted = max(0, unwanted - len(chunk))
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
        # Large files are redirected to other hosts, which a firewall may block while it allows the hub.
        if (elsewhere := error.request.url).netloc != address.netloc:
            raise DroppedError(f"{elsewhere.host} cannot be reached") from error
        raise OfflineError(
            f"{address.host} cannot be reached ({str(error) or 'no answer'}). The internet is needed once, to get the "
            "models. Check the connection and try again: what was already downloaded is kept."
        ) from error
    except httpx2.TimeoutException as error:
        raise DroppedError("the server stopped answering") from error
    except httpx2.HTTPError as error:
        raise DroppedError("the connection was lost") from error


def _silence_seconds() -> int:
    setting = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    return int(setting) if setting.isdecimal() and int(setting) else _SILENCE_SECONDS
