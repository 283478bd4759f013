"""The commands `agenda`, `reminders` and `lists`."""

from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import groupby
from typing import Annotated

import typer

from desktop_agent.agenda import wording
from desktop_agent.agenda.planner import MOST_DAYS
from desktop_agent.agenda.reminders import KEEP, Reminders
from desktop_agent.agenda.schedule import typed_time
from desktop_agent.cli.options import JsonFlag, print_json, say
from desktop_agent.records import NamedList, Reminder

reminders = typer.Typer(help="See and change reminders. They ring while Desktop Agent's window program is running.")
lists = typer.Typer(help="See and change lists.")

ReminderId = Annotated[int, typer.Argument(metavar="ID", help="As shown by `reminders`.")]
_WHEN = "Such as 2026-06-19 14:30. A day alone means 9:00. With an offset or Z, it does not follow you when you travel."
Repeat = Annotated[
    str | None, typer.Option(metavar="RULE", help="daily, weekly, monthly, yearly, never, or an iCalendar RRULE.")
]
ListName = Annotated[str, typer.Argument(metavar="LIST")]
Items = Annotated[list[str], typer.Argument(metavar="ITEM...")]


def agenda(
    context: typer.Context,
    days: Annotated[int, typer.Option(min=1, max=MOST_DAYS, help="How many days to show.")] = 7,
    start: Annotated[
        datetime | None, typer.Option("--from", formats=["%Y-%m-%d"], help="The first day. By default, today.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what is on: this space's reminders, and the plans that it has learned."""
    with context.obj.open() as assistant:
        entries = assistant.agenda(start and start.date(), days)
    if as_json:
        print_json(entries)
        return
    for day, on_it in groupby(entries, lambda entry: entry.day):
        say(wording.day(day))
        for entry in on_it:
            say(f"  {f'{entry.at:%H:%M}' if entry.at else '':5}  {' '.join(entry.text.split())}")
    if not entries:
        say("Nothing is on.", aside=True)


def _line(reminder: Reminder) -> str:
    return f"{reminder.id:>5}  {reminder.text} ({wording.schedule(reminder)})"


def _change(context: typer.Context, as_json: bool, did: str, change: Callable[[Reminders, int], Reminder]) -> None:
    with context.obj.open() as assistant:
        reminder = change(assistant.planner.reminders, assistant.space_id)
    if as_json:
        print_json(reminder)
    else:
        say(f"{did} reminder {_line(reminder).lstrip().replace('  ', ': ', 1)}")


def _rule(repeat: str | None) -> str | None:
    if not repeat or repeat.lower() == "never":
        return None
    return repeat if "=" in repeat else f"FREQ={repeat}"


@reminders.callback(invoke_without_command=True)
def show_reminders(context: typer.Context, as_json: JsonFlag = False) -> None:
    if context.invoked_subcommand:
        return
    with context.obj.open() as assistant:
        pending = assistant.reminders()
    if as_json:
        print_json(pending)
    else:
        say("\n".join(map(_line, pending)) or "There are no reminders.", aside=not pending)


@reminders.command("add")
def add_reminder(
    context: typer.Context,
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    at: Annotated[str, typer.Option(metavar="WHEN", help=_WHEN)],
    repeat: Repeat = None,
    as_json: JsonFlag = False,
) -> None:
    """Set a reminder. To give its time in everyday words, use `ask`."""
    _change(context, as_json, "Set", lambda part, space: part.set(space, text, typed_time(at), _rule(repeat)))


@reminders.command()
def move(
    context: typer.Context,
    reminder: ReminderId,
    when: Annotated[str, typer.Argument(metavar="WHEN", help=_WHEN)],
    repeat: Repeat = None,
    as_json: JsonFlag = False,
) -> None:
    """Give a reminder another time. One that repeats moves as a whole."""
    rule = KEEP if repeat is None else _rule(repeat)
    _change(context, as_json, "Moved", lambda part, space: part.move(space, reminder, typed_time(when), rule))


@reminders.command()
def snooze(
    context: typer.Context,
    reminder: ReminderId,
    minutes: Annotated[int, typer.Option(min=1, max=366 * 24 * 60)] = 10,
    as_json: JsonFlag = False,
) -> None:
    """Have a reminder ring again in a while."""
    _change(context, as_json, "Snoozed", lambda part, space: part.snooze(space, reminder, timedelta(minutes=minutes)))


@reminders.command()
def done(context: typer.Context, reminder: ReminderId, as_json: JsonFlag = False) -> None:
    """Tick a reminder off. One that repeats goes on to its next time."""
    _change(context, as_json, "Ticked off", lambda part, space: part.complete(space, reminder))


@reminders.command()
def cancel(context: typer.Context, reminder: ReminderId, as_json: JsonFlag = False) -> None:
    """Delete a reminder, with all of its repeats."""
    _change(context, as_json, "Cancelled", lambda part, space: part.cancel(space, reminder))


def _show(named: list[NamedList], as_json: bool) -> None:
    if as_json:
        print_json({one.name: one.open for one in named})
        return
    for one in named:
        say("\n".join([one.name, *(f"  [{'x' if item.done else ' '}] {item.text}" for item in one.items)]))
    if not named:
        say("There are no lists.", aside=True)


@lists.callback(invoke_without_command=True)
def show_lists(context: typer.Context, as_json: JsonFlag = False) -> None:
    if not context.invoked_subcommand:
        with context.obj.open() as assistant:
            _show(assistant.planner.lists.all(assistant.space_id), as_json)


@lists.command("add")
def add_items(context: typer.Context, name: ListName, items: Items, as_json: JsonFlag = False) -> None:
    """Put items on a list, which is made if it is new."""
    with context.obj.open() as assistant:
        part, space = assistant.planner.lists, assistant.space_id
        part.add(space, name, items)
        _show([part.named(space, name)], as_json)


@lists.command()
def tick(context: typer.Context, name: ListName, items: Items, as_json: JsonFlag = False) -> None:
    """Tick items off a list. Adding one again unticks it."""
    with context.obj.open() as assistant:
        part, space = assistant.planner.lists, assistant.space_id
        part.tick(space, part.items_called(space, name, items))
        _show([part.named(space, name)], as_json)


@lists.command()
def remove(context: typer.Context, name: ListName, items: Items, as_json: JsonFlag = False) -> None:
    """Take items off a list."""
    with context.obj.open() as assistant:
        part, space = assistant.planner.lists, assistant.space_id
        part.remove(space, part.items_called(space, name, items))
        _show([part.named(space, name)], as_json)


@lists.command()
def delete(context: typer.Context, name: ListName) -> None:
    """Delete a list and all that is on it."""
    with context.obj.open() as assistant:
        part, space = assistant.planner.lists, assistant.space_id
        say(f"Deleted the list {part.delete(space, part.named(space, name).id).name}.")


def register(app: typer.Typer) -> None:
    app.command()(agenda)
    app.add_typer(reminders, name="reminders")
    app.add_typer(lists, name="lists")
