"""How the memory window words kinds, dates, histories and changes. Nothing here draws."""

from datetime import date, datetime

from desktop_agent.local_time import in_local_zone
from desktop_agent.memory.editing.undo import Step
from desktop_agent.store.tables.memory_listings import Happening, ListedMemory
from desktop_agent.ui.widgets.phrases import count, day, excerpt, moment

KINDS = {
    "fact": "Fact",
    "preference": "Preference",
    "decision": "Decision",
    "note": "Note",
    "lesson": "Lesson",
    "episode": "Conversation summary",
    "document": "Document passage",
}
_HAPPENINGS = {
    "learned": "Learned",
    "typed": "Added",
    "edited": "Edited",
    "tidied": "Put more clearly",
    "replaced": "Replaced by something newer",
    "merged": "Joined with a memory that says the same",
    "retired": "Marked as no longer true",
    "lapsed": "Its time ran out",
    "confirmed": "Marked as true",
    "reinstated": "True again, because what replaced it was taken back",
    "moved": "Moved from one space to another",
}
_ENDINGS = {
    "replaced": "Something newer replaced it {}.",
    "merged": "It was joined {} with a memory that says the same.",
    "retired": "You marked it as no longer true {}.",
    "lapsed": "Its time ran out {}.",
}
_STEPS = {
    "add": "Added {}",
    "edit": "Edited {}",
    "pin": "Pinned {}",
    "unpin": "Unpinned {}",
    "retire": "Marked {} as no longer true",
    "restore": "Marked {} as true",
    "move": "Moved {} to another space",
    "settle": "Settled {}",
    "tidy": "Tidied {}",
}


def memories(number: int) -> str:
    return count(number, "memory", "memories")


def short_date(when: datetime) -> str:
    local = in_local_zone(when)
    return f"{local.day} {local:%b %Y}"


def exact(when: datetime) -> str:
    local = in_local_zone(when)
    return f"{local.day} {local:%B %Y} at {local:%H:%M}"


def place(file: str, part: str | None, page: int | None) -> str:
    return excerpt(file, 80) + (f", {excerpt(part, 80)}" if part else "") + (f", page {page}" if page else "")


def caption(entry: ListedMemory) -> str:
    """The line under a memory in a list."""
    memory = entry.memory
    parts = [
        place(entry.file, entry.part, entry.page) if entry.file else KINDS[memory.kind],
        short_date(memory.said_at),
    ]
    return " · ".join([*parts, *([f"from {excerpt(memory.origin, 40)}"] if memory.origin else [])])


def standing(entry: ListedMemory) -> str:
    """A word or two for whatever is unusual about it."""
    memory = entry.memory
    if memory.status == "past":
        return {"merged": "Joined with another", "lapsed": "Ran out"}.get(entry.ending, "No longer true")
    return "Suggested" if memory.status == "suggested" else "May be out of date" if memory.stale else ""


def period(entry: ListedMemory) -> str:
    ended = entry.memory.ended_at
    if ended and short_date(ended) == short_date(entry.since):
        return f"Only on {short_date(ended)}"
    return f"{short_date(entry.since)} to {short_date(ended)}" if ended else f"Since {short_date(entry.since)}"


def remarks(entry: ListedMemory, now: date) -> list[str]:
    """Whole sentences on how a memory stands."""
    memory, said = entry.memory, []
    if memory.ended_at:
        said.append(_ENDINGS.get(entry.ending, "It ended {}.").format(day(memory.ended_at, now)))
    elif memory.status == "suggested":
        said.append("This is only a suggestion. It is not used until you accept it.")
    elif memory.expires_at:
        said.append(f"Kept until {moment(memory.expires_at, now)}.")
    if memory.pinned and memory.status == "current":
        said.append("Pinned, so it is always kept in mind, as far as there is room.")
    if memory.stale:
        said.append(f"It may be out of date: it was last mentioned {day(memory.said_at, now)}.")
    if dated := memory.event_date:
        said.append(f"It is about {dated.day} {dated:%B %Y}.")
    return said


def happening(what: Happening) -> str:
    return f"{_HAPPENINGS.get(what.action, 'Changed')} · {short_date(what.at)}"


def step(taken: Step) -> str:
    return _STEPS[taken.verb].format(
        count(taken.count, "question") if taken.verb == "settle" else memories(taken.count)
    )
