"""This computer's clock, and its time zone for any date that a file may hold."""

import ctypes
import sys
import time
from datetime import UTC, datetime, timezone
from pathlib import Path


def local_now() -> datetime:
    """The only source of the date and the time."""
    return datetime.now().astimezone()


def seconds_since_written(file: Path) -> float:
    """The system dates files, so this goes by its clock, whatever time the program has been given."""
    return time.time() - file.stat().st_mtime


def in_local_zone(moment: datetime) -> datetime:
    """A moment with no zone is taken to be local already."""
    try:
        return moment.astimezone()
    except OSError:
        # Windows knows no offset before 2 January 1970 or after the year 3000, so today's stands in.
        zone = local_now().tzinfo
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def as_seen(moment: datetime, now: datetime) -> datetime:
    """An instant as the clock that gave `now` shows it. The offset is fixed, so that comparisons and sums are exact."""
    moment = moment.astimezone(UTC)
    seen = in_local_zone(moment) if _is_local(now) else moment.astimezone(now.tzinfo)
    return moment.astimezone(timezone(seen.replace(tzinfo=UTC) - moment))


def on_the_clock(reading: datetime, now: datetime) -> datetime:
    """When the clock that gave `now` shows this naive reading.

    One that daylight saving skips comes an hour later, and one that it repeats is the first of the two.
    """
    if not _is_local(now):
        return as_seen(reading.replace(tzinfo=now.tzinfo), now)
    try:
        return as_seen(datetime.fromtimestamp(reading.timestamp(), UTC), now)
    except (OSError, OverflowError):
        return in_local_zone(reading)


def _is_local(now: datetime) -> bool:
    """This computer's clock gives only today's offset and its name. The rules for other days are the system's."""
    here = in_local_zone(now.astimezone(UTC))
    return isinstance(now.tzinfo, timezone) and (now.utcoffset(), now.tzname()) == (here.utcoffset(), here.tzname())


def notice_travel() -> None:
    """The C library reads the time zone once, so a program that runs for days must have it look again."""
    if sys.platform == "win32":
        ctypes.cdll.ucrtbase._tzset()
    else:
        time.tzset()
