"""The tools for reminders and lists, under the rules of `tools` and `results`.

Completing or cancelling a reminder deletes it, as does removing an item, so those are left to the user.
"""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated

from pydantic import Field

from desktop_agent.agenda.planner import MOST_DAYS
from desktop_agent.agenda.schedule import typed_time
from desktop_agent.assistant import Assistant
from desktop_agent.language.secrets import mask
from desktop_agent.records import Reminder

When = Annotated[
    str, Field(description="The time on the user's clock, with no offset: '2026-06-19T14:30'. A day alone means 9:00.")
]
ListName = Annotated[str, Field(description="Such as 'shopping'.")]


@dataclass(frozen=True)
class Pending:
    id: int
    text: str
    due: datetime | None
    repeats: str | None


@dataclass(frozen=True)
class AllPending:
    now: datetime
    reminders: list[Pending]


@dataclass(frozen=True)
class Entry:
    day: date
    at: datetime | None
    text: str
    reminder_id: int | None


@dataclass(frozen=True)
class Agenda:
    now: datetime
    entries: list[Entry]


@dataclass(frozen=True)
class OpenItems:
    lists: dict[str, list[str]]


class AgendaTools:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._planner = assistant.planner

    def reminders(self) -> AllPending:
        """List the user's pending reminders, soonest first. `now` is the time on the user's clock."""
        return AllPending(self._planner.now(), list(map(_pending, self._assistant.reminders())))

    def agenda(
        self,
        first_day: Annotated[date | None, Field(description="By default, today.")] = None,
        days: Annotated[int, Field(ge=1, le=MOST_DAYS)] = 7,
    ) -> Agenda:
        """Get what is on: each time of each reminder, and the plans that the user has mentioned, which have no `at`."""
        entries = self._assistant.agenda(first_day, days)
        return Agenda(
            self._planner.now(),
            [Entry(one.day, one.at, mask(one.text), one.reminder.id if one.reminder else None) for one in entries],
        )

    def lists(self) -> OpenItems:
        """Get the user's lists, each with the items that are not ticked off."""
        # An item may be a secret only by the name of its list, such as "door codes".
        lists = self._assistant.lists().items()
        return OpenItems({mask(name): [mask(item, f"{name}: {item}") for item in items] for name, items in lists})

    def set_reminder(
        self,
        text: Annotated[str, Field(description="What to remind the user of: 'Call the dentist'.")],
        when: When,
        repeats: Annotated[str | None, Field(description="An iCalendar RRULE: 'FREQ=WEEKLY;BYDAY=TH'.")] = None,
    ) -> Pending:
        """Set a reminder, which rings on the user's computer while Desktop Agent is running there."""
        return _pending(self._planner.reminders.set(self._assistant.space_id, text, typed_time(when), repeats))

    def move_reminder(self, reminder_id: int, when: When) -> Pending:
        """Give a reminder another time. One that repeats moves as a whole. Only the user can cancel one."""
        return _pending(self._planner.reminders.move(self._assistant.space_id, reminder_id, typed_time(when)))

    def add_to_list(self, name: ListName, items: list[str]) -> OpenItems:
        """Put items on a list, which is made if it is new. An item that was ticked off is unticked."""
        self._planner.lists.add(self._assistant.space_id, name, items)
        return self.lists()

    def tick_off(self, name: ListName, items: list[str]) -> OpenItems:
        """Tick items off a list, by their exact words. The user can untick them."""
        lists, space_id = self._planner.lists, self._assistant.space_id
        lists.tick(space_id, lists.items_called(space_id, name, items))
        return self.lists()


def _pending(reminder: Reminder) -> Pending:
    return Pending(reminder.id, mask(reminder.text), reminder.due, reminder.repeats)
