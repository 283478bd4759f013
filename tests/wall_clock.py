"""Sets the program's wall clock to a fixed morning, from which it runs on, so that no test depends on today's date."""

import os
import time
from datetime import datetime

from desktop_agent import local_time

START = datetime(2026, 6, 17, 9).astimezone()
# Through the environment, so that the programs that a test starts keep the same time as it does.
_SHIFT = float(os.environ.setdefault("TEST_CLOCK_SHIFT", str(START.timestamp() - time.time())))


class _Shifted(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime.fromtimestamp(time.time() + _SHIFT, tz)


def pin():
    local_time.datetime = _Shifted
