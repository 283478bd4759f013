"""The entry point of a worker process: `python -m desktop_agent.inference.worker ROLE`.

A role is a service class that takes a `Caller`. Its methods are what `Worker.call` can run.
"""

import contextlib
import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable
from typing import IO, Any

from desktop_agent.errors import DesktopAgentError, ModelError
from desktop_agent.inference.caller import Caller

_NO_ERROR_DIALOGS = 0x0003


def _service(role: str) -> Callable[[Caller], object]:
    # Each role imports only its own libraries: torch alone takes seconds and hundreds of megabytes.
    if role in ("chat", "convert", "probe"):
        from desktop_agent.inference import cpu_variants

        cpu_variants.load()
    if role == "probe":
        return cpu_variants.ProbeService
    if role == "chat":
        from desktop_agent.inference.chat.llama_service import LlamaService

        return LlamaService
    if role == "encoders":
        from desktop_agent.inference.encoders.service import EncoderService

        return EncoderService
    if role == "convert":
        from desktop_agent.inference.conversion.service import ConvertService

        return ConvertService
    raise ValueError(f"no worker role is called {role!r}")


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the conversation off descriptors 0 and 1, which native libraries write to and redirect."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return incoming, outgoing


def _listen(incoming: IO[bytes], requests: queue.SimpleQueue[Any], caller: Caller) -> None:
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            if (request := pickle.load(incoming)) is None:
                caller.cancelled.set()
            else:
                caller.cancelled.clear()
                requests.put(request)
    # The main thread may be deep in native code, and nobody is left to hear its answer.
    os._exit(0)


def serve(load: Callable[[], Callable[[Caller], object]]) -> None:
    """Answer calls until the pipe closes. `load` imports the service class."""
    if sys.platform != "win32":
        import resource

        # A core dump would put the prompt on the disk.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    else:
        import ctypes

        # So would Windows' report of a crash, whose dialog would also keep the caller waiting.
        ctypes.windll.kernel32.SetErrorMode(_NO_ERROR_DIALOGS)
    incoming, outgoing = _take_pipes()
    caller = Caller(outgoing)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests, caller), daemon=True).start()
    service = None
    # Import while the caller gets on with other things. A failure happens again, and is reported, at the first call.
    with contextlib.suppress(Exception):
        load()
    while True:
        method, arguments = requests.get()
        try:
            service = service or load()(caller)
            caller.cores.begin()
            result = getattr(service, method)(*arguments)
            caller.cores.threads()
            caller.send("result", result)
        except DesktopAgentError as error:
            caller.send("error", error)
        except Exception as error:  # noqa: BLE001 - whatever a library raises is reported to the caller
            caller.send("error", ModelError(f"The model's software failed ({type(error).__name__}: {error})."))


if __name__ == "__main__":
    serve(lambda: _service(sys.argv[1]))
