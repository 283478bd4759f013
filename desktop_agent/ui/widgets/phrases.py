"""Counts, dates and excerpts, as the window words them."""

import re
from datetime import date, datetime, timedelta

from desktop_agent.local_time import in_local_zone, local_now

TITLE = "Desktop Agent"


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def today() -> date:
    return local_now().date()


def day(when: datetime, now: date) -> str:
    """Such as "today" or "on 3 March", to follow a verb."""
    said = in_local_zone(when).date()
    if (ago := (now - said).days) in (0, 1):
        return ("today", "yesterday")[ago]
    return f"on {said.day} {said:%B}" + ("" if said.year == now.year else f" {said.year}")


def moment(when: datetime, now: date) -> str:
    """Such as "17:00 tomorrow" or "the end of 3 March", to follow "until"."""
    local = in_local_zone(when)
    if midnight := (local.hour, local.minute) == (0, 0):
        local -= timedelta(minutes=1)
    named = "tomorrow" if (local.date() - now).days == 1 else day(local, now)
    return f"the end of {named.removeprefix('on ')}" if midnight else f"{local:%H:%M} {named}"


def excerpt(text: str, length: int) -> str:
    """The start of some text, on one line, with places to wrap in any long word such as an address."""
    line = " ".join(text[: 4 * length].split())
    if len(line) > length or len(text) > 4 * length:
        line = line[:length].rstrip() + "…"
    return re.sub(r"([!-~]{22})(?=[!-~])", "\\1\u200b", line)


def qt_length(text: str) -> int:
    """Qt counts an emoji as two characters."""
    return len(text.encode("utf-16-le")) // 2
