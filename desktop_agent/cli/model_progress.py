"""Show the getting of models on stderr: a live bar at a terminal, and a few plain lines in a log."""

import contextlib
from collections.abc import Callable, Iterator

from rich import progress as bars
from rich.console import Console

from desktop_agent.models.choice import describe_size
from desktop_agent.records import Progress

_LINES_PER_STEP = 5


@contextlib.contextmanager
def show_progress() -> Iterator[Callable[[Progress], None]]:
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    if not console.is_interactive:
        yield _Log(console).show
        return
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[amount]}"),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as display:
        yield _Bar(display).show


def _amount(progress: Progress) -> str:
    return f"{describe_size(progress.done)} of {describe_size(progress.total)}" if progress.total else ""


class _Bar:
    def __init__(self, display: bars.Progress) -> None:
        self._display = display

    def show(self, progress: Progress) -> None:
        if progress.notice:
            self._display.console.print(progress.step, soft_wrap=True)
            return
        current = next(iter(self._display.tasks), None)
        if current and current.description == progress.step:
            self._display.update(current.id, completed=progress.done, amount=_amount(progress))
            return
        # A new task, so that the last step's speed does not go into this one's estimate.
        if current:
            self._display.remove_task(current.id)
        self._display.add_task(
            progress.step, total=progress.total or None, completed=progress.done, amount=_amount(progress)
        )


class _Log:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._last: tuple[str, int] | None = None

    def show(self, progress: Progress) -> None:
        stage = (progress.step, progress.done * _LINES_PER_STEP // (progress.total or 1))
        if progress.notice or stage != self._last:
            self._console.print(": ".join(filter(None, [progress.step, _amount(progress)])), soft_wrap=True)
        self._last = stage
