"""The worker that turns a publisher's safetensors into a Q4_K_M GGUF."""

import ctypes
import os
import re
import threading
from pathlib import Path
from typing import TYPE_CHECKING

import llama_cpp

from desktop_agent import filesystem
from desktop_agent.errors import ModelError, StoppedError
from desktop_agent.inference.conversion.gguf_writer import write_gguf
from desktop_agent.records import Progress

if TYPE_CHECKING:
    from desktop_agent.inference.caller import Caller

_POLL_SECONDS = 0.1
_TENSOR_STARTED = re.compile(rb"\[\s*(\d+)/\s*(\d+)\]")


class ConvertService:
    """Good for one call: a stopped quantisation ends only with the process."""

    def __init__(self, caller: "Caller") -> None:
        self._caller = caller
        self._share_quantised = 0.0
        self._last_logged = b""
        # llama.cpp keeps only a pointer to this.
        self._log_callback = llama_cpp.llama_log_callback(self._read_log)

    def convert(self, source: Path, scratch: Path, name: str) -> Path:
        """Returns the finished file. It is in `scratch`, which the caller clears, since this process may be killed."""
        exact, quantised = scratch / "exact.gguf", scratch / "quantised.gguf"
        try:
            write_gguf(source, exact, name, lambda done, total: self._report(f"Converting {name}", done, total))
            self._quantise(exact, quantised, f"Compressing {name}")
            with quantised.open("rb+") as file:
                filesystem.flush(file)
        except OSError as error:
            raise ModelError(f"Writing to {scratch} failed: {error.strerror or 'the disk may be full'}.") from error
        return quantised

    def _quantise(self, exact: Path, quantised: Path, step: str) -> None:
        llama_cpp.llama_log_set(self._log_callback, ctypes.c_void_p(0))
        llama_cpp.llama_backend_init()
        options = llama_cpp.llama_model_quantize_default_params()
        options.ftype = llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_K_M
        outcome: list[int] = []

        def run() -> None:
            # llama.cpp opens its output through the narrow Windows API, which garbles a folder with accents in it.
            os.chdir(exact.parent)
            names = exact.name.encode(), quantised.name.encode()
            outcome.append(llama_cpp.llama_model_quantize(*names, ctypes.byref(options)))

        size = exact.stat().st_size
        # The native call cannot be cancelled, so this thread stays free to answer.
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        while thread.is_alive():
            self._report(step, int(size * self._share_quantised), size)
            thread.join(_POLL_SECONDS)
        if outcome != [0]:
            raise ModelError(f"Compressing it failed ({self._last_logged.decode(errors='replace').strip()}).")
        self._report(step, size, size)

    def _read_log(self, _level: int, text: bytes, _context: ctypes.c_void_p) -> None:
        self._last_logged = text
        if started := _TENSOR_STARTED.match(text):
            self._share_quantised = max(0, int(started[1]) - 1) / int(started[2])

    def _report(self, step: str, done: int, total: int) -> None:
        if self._caller.cancelled.is_set():
            raise StoppedError("The conversion was stopped. The download is kept for next time.")
        self._caller.tell(Progress(step, done, total))
