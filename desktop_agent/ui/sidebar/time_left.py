"""Estimate how long queues of work will take, from how fast each has been shrinking."""

from collections import defaultdict, deque
from collections.abc import Sequence

from desktop_agent.ui.widgets.phrases import count

_FEWEST_STEPS = 3
_MOST_STEPS = 200


class TimeLeftEstimator:
    def __init__(self) -> None:
        self._steps: dict[int, deque[tuple[int, float]]] = defaultdict(lambda: deque(maxlen=_MOST_STEPS))
        self._last: tuple[Sequence[int], float] | None = None

    def note(self, lengths: Sequence[int], now: float) -> None:
        """One queue is worked on at a time, so the time since the last change belongs to whichever has shrunk."""
        if self._last:
            before, then = self._last
            if lengths == before:
                return
            for queue, (old, new) in enumerate(zip(before, lengths, strict=True)):
                if new < old:
                    self._steps[queue].append((old - new, now - then))
        self._last = lengths, now

    def rest(self) -> None:
        """The time until the next note was not spent on the queues."""
        self._last = None

    def seconds_left(self, lengths: Sequence[int]) -> list[float | None]:
        """None for a queue that has not been watched for long enough."""
        return [self._seconds(self._steps[queue], length) for queue, length in enumerate(lengths)]

    @staticmethod
    def _seconds(steps: Sequence[tuple[int, float]], length: int) -> float | None:
        if len(steps) < _FEWEST_STEPS:
            return None
        return length * sum(seconds for _, seconds in steps) / sum(done for done, _ in steps)


def time_left(seconds: float | None) -> str:
    """Nothing if it is unknown, or too short to matter."""
    if seconds is None or seconds < 10:
        return ""
    if seconds < 60:
        return "Under a minute left"
    if seconds < 90 * 60:
        return f"About {count(round(seconds / 60), 'minute')} left"
    return f"About {count(round(seconds / 3600), 'hour')} left"
