"""How values are written in columns and bound in queries."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Takes one `listed` argument, however long the list."""


def listed(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))


def time_columns(moment: datetime) -> tuple[float, int]:
    return moment.timestamp(), int((moment.utcoffset() or timedelta()).total_seconds())


def to_time(seconds: float, offset: int = 0) -> datetime:
    return (_EPOCH + timedelta(seconds=seconds)).astimezone(timezone(timedelta(seconds=offset)))
