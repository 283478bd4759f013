"""Write out the invitation in a mail (iCalendar). Its time and place are often nowhere in the mail's own words."""

from datetime import date, datetime, timedelta

from icalendar import Calendar, Component

from desktop_agent.documents.blocks import Block, Paragraph
from desktop_agent.language.dates import spelled


def blocks(text: str) -> list[Block]:
    """One that is malformed is kept as it came."""
    try:
        events = Calendar.from_ical(text.encode(errors="replace")).walk("VEVENT")
        return [Paragraph(_described(event)) for event in events]
    except ValueError:
        return [Paragraph(text)]


def _described(event: Component) -> str:
    start, end = (event.decoded(key, None) for key in ("DTSTART", "DTEND"))
    rule = event.get("RRULE")
    lines = {
        "Cancelled event" if event.get("STATUS") == "CANCELLED" else "Event": event.get("SUMMARY", "untitled"),
        "Starts": _moment(start) if isinstance(start, date) else "",
        # The end that is given for whole days is the day after.
        "Ends": _moment(end - timedelta(days=not isinstance(end, datetime))) if isinstance(end, date) else "",
        "Repeats": rule.to_ical().decode() if hasattr(rule, "to_ical") else "",
        "Place": event.get("LOCATION"),
        "Details": event.get("DESCRIPTION"),
    }
    return "\n".join(f"{label}: {value}" for label, value in lines.items() if value)


def _moment(when: date) -> str:
    return f"{spelled(when)}, {when:%H:%M %Z}".rstrip() if isinstance(when, datetime) else spelled(when)
