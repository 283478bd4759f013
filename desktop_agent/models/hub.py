"""Stream one file from the model hub. This is the only code that uses the network.

A request carries the file's address and a byte range: no token, cookie or identifier.
"""

import contextlib
import os
import queue
import re
import threading
from collections.abc import Generator, Iterator, Mapping
from http import HTTPStatus
from typing import TYPE_CHECKING
from urllib.parse import quote

from desktop_agent.errors import DownloadError, StoppedError
from desktop_agent.models.catalogue import HubFile, Snapshot

if TYPE_CHECKING:
    import httpx2

_CONNECT_SECONDS = 10
_SILENCE_SECONDS = 60
_POLL_SECONDS = 0.05
_BUFFERED_CHUNKS = 64
_WORTH_RETRYING = (408, 500, 502, 503, 504)
_LIMIT_RESET_SECONDS = 300
"""The hub counts requests over five minutes."""


class UnavailableError(DownloadError):
    """This file cannot be had, though another might. The text is a reason, to be put into a sentence."""


class DroppedError(UnavailableError):
    """The transfer broke in a way that a second try may mend."""


class OfflineError(DownloadError):
    """The hub itself cannot be reached, so no other file is worth trying."""


class RateLimitedError(DownloadError):
    """The hub has had too many requests from this network, so no other file is worth trying either."""

    def __init__(self, host: str, seconds: int) -> None:
        super().__init__(
            f"{host} has had too many requests from your network. Try again later: what was already downloaded is kept."
        )
        self.seconds = seconds
        """Until it takes requests again."""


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
    from socksio import SOCKSError

    headers = {"User-Agent": "desktop-agent", "Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    timeout = httpx2.Timeout(_silence_seconds(), connect=_CONNECT_SECONDS)
    try:
        address = httpx2.URL(url)
        if address.scheme not in ("http", "https") or not address.host:
            raise ValueError("HF_ENDPOINT must be an address starting with https://")
        client = httpx2.Client(headers=headers, timeout=timeout, follow_redirects=True, transport=_transport(address))
    except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
        raise OfflineError(
            f"The network settings cannot be used ({error}). Check HF_ENDPOINT, the proxy and SSL_CERT_FILE."
        ) from error
    try:
        with client, client.stream("GET", address) as response:
            if (status := response.status_code) == HTTPStatus.TOO_MANY_REQUESTS:
                raise RateLimitedError(response.url.host, _seconds_to_wait(response.headers))
            if status not in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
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
    except SOCKSError as error:
        raise OfflineError("The proxy does not answer as a SOCKS5 proxy does. Check its address and port.") from error
    except httpx2.TimeoutException as error:
        raise DroppedError("the server stopped answering") from error
    except httpx2.HTTPError as error:
        raise DroppedError("the connection was lost") from error


def _transport(address: "httpx2.URL") -> "httpx2.HTTPTransport | None":
    """None leaves the choice of proxy to httpx, which refuses to start if one is written `socks://`, as GNOME does."""
    from urllib.request import getproxies, proxy_bypass

    import httpx2

    proxies = getproxies()
    if not any(proxy.startswith("socks://") for proxy in proxies.values()):
        return None
    if proxy_bypass(address.host) or not (proxy := proxies.get(address.scheme) or proxies.get("all")):
        return httpx2.HTTPTransport()
    return httpx2.HTTPTransport(proxy=proxy.replace("socks://", "socks5://") if "://" in proxy else f"http://{proxy}")


def _seconds_to_wait(headers: Mapping[str, str]) -> int:
    """The hub sends `RateLimit: "resolvers";r=0;t=55`, and other servers `Retry-After: 55`."""
    stated = re.search(r";\s*t=(\d{1,9})", headers.get("RateLimit", "")) or re.fullmatch(
        r"(\d{1,9})", headers.get("Retry-After", "")
    )
    return int(stated[1]) if stated else _LIMIT_RESET_SECONDS


def _silence_seconds() -> int:
    setting = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    return int(setting) if setting.isdecimal() and int(setting) else _SILENCE_SECONDS
