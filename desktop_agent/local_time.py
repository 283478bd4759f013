"""This computer's clock, and its time zone for any date that a file may hold."""

from datetime import datetime


def local_now() -> datetime:
    """The only reading of the wall clock."""
    return datetime.now().astimezone()


def in_local_zone(moment: datetime) -> datetime:
    """A moment with no zone is taken to be local already."""
    try:
        return moment.astimezone()
    except OSError:
        # Windows knows no offset before 2 January 1970 or after the year 3000, so today's stands in.
        zone = local_now().tzinfo
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
