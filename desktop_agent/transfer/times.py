"""Times as files spell them. One that could be read in two ways is refused."""

import re
from datetime import MAXYEAR, MINYEAR, UTC, datetime
from typing import Any

from dateutil import parser

from desktop_agent.local_time import in_local_zone
from desktop_agent.text import storable


def local(time: datetime) -> datetime:
    return time if time.tzinfo else in_local_zone(time)


def parse(value: Any) -> datetime | None:
    """With no offset if the value gives none. A ValueError says what is wrong with it."""
    if not (text := "" if value is None else str(value).strip()):
        return None
    try:
        if re.fullmatch(r"(?:\d{9,13}|\d{16}|\d{19})(?:\.\d+)?", text):
            seconds = float(text)
            while seconds > 1e11:
                seconds /= 1000
            return in_local_zone(datetime.fromtimestamp(seconds, UTC))
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = _spelled_time(text)
        # One at the very end of the calendar could be stored, but not read back in every zone.
        if local(moment).astimezone(UTC).year in (MINYEAR, MAXYEAR):
            raise ValueError(text)
        return moment
    except (ValueError, OverflowError, OSError) as error:
        cause = "could be day first or month first" if isinstance(error, _AmbiguousError) else "is not a date"
        raise ValueError(
            f'its time "{storable(text[:40])}" {cause}; write it like 2026-03-01T09:30:00+01:00'
        ) from error


class _AmbiguousError(ValueError):
    pass


def _spelled_time(text: str) -> datetime:
    if len(text) > 64:
        raise ValueError(text)
    year_first = bool(re.match(r"\d{4}\D", text))
    # Two different defaults show whether any part of the date was left out.
    readings: set[datetime] = {
        parser.parse(text, default=datetime(year, year - 2000, year - 2000), dayfirst=day_first, tzinfos=_zone)  # noqa: DTZ001
        for year in (2001, 2003)
        for day_first in (False, not year_first)
    }
    if len({reading.year for reading in readings}) > 1 or len(readings) > 2:
        raise ValueError(text)
    if len(readings) > 1:
        raise _AmbiguousError(text)
    return readings.pop()


def _zone(name: str | None, offset: int | None) -> int | None:
    """An abbreviation such as CST stands for several zones."""
    if name and offset is None:
        raise ValueError(name)
    return offset
