"""A model hub on loopback that can be told to misbehave, and a catalogue of tiny models that it serves."""

import contextlib
import hashlib
import random
import socket
import threading
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from desktop_agent.models import download
from desktop_agent.models.catalogue import Catalogue, ChatEntry, HubFile, Snapshot
from tests.tiny_models import gguf_bytes, llama_files

REVISION = "0123abcd" * 5


class MockHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.faults = defaultdict(deque)
        """By file name, what to do to its next requests: a status, the headers of a 429, a redirect's address, or
        one of `_Handler`'s."""
        self.requests = []
        self.released = threading.Event()

    def publish(self, repository, files):
        self.files |= {f"/{repository}/resolve/{REVISION}/{name}": data for name, data in files.items()}
        listed = (HubFile(name, len(data), hashlib.sha256(data).hexdigest()) for name, data in files.items())
        return Snapshot(repository, REVISION, tuple(listed))

    def refuse(self, *names):
        for name in names:
            self.faults[name].extend([403] * 100)

    def ranges(self, name):
        return [headers.get("Range") for path, headers in self.requests if path.endswith(f"/{name}")]

    def catalogue(self):
        def entry(name, ram_gb, **more):
            gguf = self.publish(f"maker/{name}-GGUF", {f"{name}.gguf": gguf_bytes(name=name)})
            return ChatEntry(name, name.title(), f"The {name} one.", ram_gb, gguf, **more)

        small = entry(
            "small", 4, weights=self.publish("maker/small", llama_files()), converted_name="small.converted.gguf"
        )
        return Catalogue(
            embedder=self.publish("maker/embedder", {"embedder.bin": noise(3000), "pooling/config.json": b"{}"}),
            reranker=self.publish("maker/reranker", {"reranker.bin": noise(2000)}),
            checker=self.publish("maker/checker", {"checker.bin": noise(1000)}),
            chat=(entry("large", 16, by_choice_only=True), entry("medium", 8), small),
        )


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        """It is also a SOCKS5 proxy, which leads to itself whatever address it is asked for."""
        if self.rfile.peek(1)[:1] == b"\x05":
            self.rfile.read(3)
            self.wfile.write(b"HTTP/1.1 400 Bad Request" if self.server.faults["SOCKS"] else b"\x05\x00")
            if not self.rfile.read(10):
                return
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        super().handle()

    def do_GET(self):
        hub = self.server
        hub.requests.append((self.path, self.headers))
        # A proxy is asked for the whole address.
        path = "/" + self.path.split("/", 3)[3] if self.path.startswith("http") else self.path
        faults = hub.faults[path.rpartition("/")[2]]
        fault = faults.popleft() if faults else None
        if isinstance(fault, dict):
            self.send_response(429)
            for header in fault.items():
                self.send_header(*header)
            self.end_headers()
            return
        if isinstance(fault, int) or path not in hub.files:
            self.send_error(fault or 404)
            return
        if fault and fault.startswith("http"):
            self.send_response(302)
            self.send_header("Location", fault + path)
            self.end_headers()
            return
        whole = b"<html>Log in to the Wi-Fi</html>" if fault == "login page" else hub.files[path]
        asked = None if fault == "ignore range" else self.headers.get("Range")
        start = int(asked.removeprefix("bytes=").rstrip("-")) if asked else 0
        body = whole[start:]
        if fault == "corrupt":
            body = body[:-1] + bytes([body[-1] ^ 1])
        self.send_response(206 if asked else 200)
        if asked:
            self.send_header("Content-Range", f"bytes {start}-{len(whole) - 1}/{len(whole)}")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body[: len(body) // 2])
            if fault == "stall":
                hub.released.wait(30)
            if fault != "drop":
                self.wfile.write(body[len(body) // 2 :])

    def log_message(self, *_):
        pass


def noise(size):
    return random.Random(size).randbytes(size)


@contextlib.contextmanager
def serving(monkeypatch):
    with MockHub() as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        for variable in ("HF_HUB_OFFLINE", "DESKTOP_AGENT_MODEL"):
            monkeypatch.delenv(variable, raising=False)
        for variable in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            monkeypatch.delenv(variable, raising=False)
            monkeypatch.delenv(variable.upper(), raising=False)
        monkeypatch.setattr(download, "RETRY_SECONDS", (0, 0))
        try:
            yield hub
        finally:
            hub.released.set()
            hub.shutdown()


@contextlib.contextmanager
def dead_address():
    """A port that is ours and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"
