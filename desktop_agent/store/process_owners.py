"""Names for processes, so that work left by a dead one can be told from work in hand."""

import psutil


def this_process() -> str:
    process = psutil.Process()
    return f"{process.pid}:{process.create_time()}"


def is_running(owner: str) -> bool:
    """The start time tells a process from a later one with the same id."""
    pid, started = owner.split(":")
    try:
        process = psutil.Process(int(pid))
        return process.status() != psutil.STATUS_ZOMBIE and abs(process.create_time() - float(started)) < 2
    except psutil.Error:
        return False
