"""A clock that stands still until a test moves it, in time or to another zone."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

at = datetime.fromisoformat


def shown(moment):
    return moment and moment.isoformat(" ", "minutes")


class MovedClock:
    def __init__(self, reading, zone="Europe/London"):
        self.now = at(reading).replace(tzinfo=ZoneInfo(zone))

    def __call__(self):
        return self.now

    def go(self, reading):
        self.now = at(reading).replace(tzinfo=self.now.tzinfo)

    def wait(self, **length):
        self.now = (self.now.astimezone(UTC) + timedelta(**length)).astimezone(self.now.tzinfo)

    def fly(self, zone):
        self.now = self.now.astimezone(ZoneInfo(zone))
