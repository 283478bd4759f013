from datetime import date, timedelta

import pytest

from desktop_agent.agenda import wording
from desktop_agent.errors import InvalidInputError, NotFoundError
from tests.moved_clock import at, shown


def due(assistant):
    return [shown(one.due) for one in assistant.reminders()]


def days(assistant, first, last):
    return assistant.planner.days(assistant.space_id, date.fromisoformat(first), date.fromisoformat(last))


def test_pending_ones_come_soonest_first_and_only_in_their_own_space(assistant, reminders, space):
    reminders.set(space, "Some day", None)
    reminders.set(space, "Later", at("2026-04-01 09:00"))
    first = reminders.set(space, " Call\nthe vet ", at("2026-03-26 09:00"))
    assert reminders.set(space, "call the vet", at("2026-03-26 09:00")) == first
    assert [one.text for one in assistant.reminders()] == ["Call the vet", "Later", "Some day"]
    assert due(assistant) == ["2026-03-26 09:00+00:00", "2026-04-01 09:00+01:00", None]
    assert assistant.memories() == []
    assistant.switch_space("Work")
    assert assistant.reminders() == []
    with pytest.raises(NotFoundError):
        reminders.cancel(assistant.space_id, first.id)


@pytest.mark.parametrize(
    ("start", "rule", "words", "dates"),
    [
        ("2026-03-25", "FREQ=DAILY;COUNT=3", "every day until 27 March 2026", ["03-26", "03-27"]),
        ("2026-03-25", "FREQ=WEEKLY;BYDAY=TH", "every Thursday", ["03-26", "04-02", "04-09"]),
        ("2026-03-27", "FREQ=WEEKLY;INTERVAL=2;BYDAY=TH", "every other week on Thursday", ["04-02", "04-16", "04-30"]),
        ("2026-03-27", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "every weekday", ["03-27", "03-30", "03-31"]),
        ("2026-03-31", "FREQ=MONTHLY", "every month on the 31st", ["03-31", "04-30", "05-31"]),
        ("2026-03-25", "rrule:freq=monthly;byday=-1fr", "every month on the last Friday", ["03-27", "04-24", "05-29"]),
    ],
)
def test_a_series_falls_on_its_days_at_the_same_hour(assistant, reminders, space, start, rule, words, dates):
    assert wording.repetition(reminders.set(space, "Bins", at(f"{start} 08:00"), rule)) == words
    found = days(assistant, "2026-03-01", "2026-12-31")[:3]
    assert [f"{one.at:%m-%d %H:%M}" for one in found] == [f"{day} 08:00" for day in dates]


@pytest.mark.parametrize(
    "rule",
    ["weekly", "FREQ=SECONDLY", "FREQ=DAILY;INTERVAL=0", "FREQ=WEEKLY;BYDAY=XX", "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"],
)
def test_a_rule_that_cannot_be_followed_is_refused(assistant, reminders, space, rule):
    with pytest.raises(InvalidInputError, match="way of repeating"):
        reminders.set(space, "Bins", at("2026-03-26 08:00"), rule)
    assert assistant.reminders() == []


def test_a_moved_series_follows_its_new_day(assistant, reminders, space):
    bins = reminders.set(space, "Bins", at("2026-03-26 08:00"), "FREQ=WEEKLY;BYDAY=TH")
    reminders.move(space, bins.id, at("2026-03-27 19:00"))
    found = days(assistant, "2026-03-25", "2026-04-05")
    assert [shown(one.at) for one in found] == ["2026-03-27 19:00+00:00", "2026-04-03 19:00+01:00"]
    assert reminders.move(space, bins.id, at("2026-03-27 19:00"), None).repeats is None


@pytest.mark.parametrize(("now", "following"), [("26 07:50", 27), ("26 08:05", 27), ("26 23:00", 27), ("27 07:30", 28)])
def test_ticking_off_a_series_takes_only_the_time_in_hand(reminders, space, clock, now, following):
    pill = reminders.set(space, "Pill", at("2026-03-26 08:00"), "FREQ=DAILY")
    clock.go(f"2026-03-{now}")
    ticked = reminders.complete(space, pill.id)
    assert (ticked.done, ticked.due.day) == (False, following)


def test_ticking_off_an_hourly_one_late_does_not_skip_the_next(reminders, space, clock):
    water = reminders.set(space, "Water", at("2026-03-25 11:00"), "FREQ=HOURLY")
    clock.go("2026-03-25 11:40")
    assert reminders.complete(space, water.id).due.hour == 12


def test_ticking_off_a_snoozed_ring_takes_the_time_that_was_snoozed(assistant, reminders, space, clock):
    pill = reminders.set(space, "Pill", at("2026-03-25 11:00"), "FREQ=DAILY;COUNT=1")
    clock.go("2026-03-25 11:00")
    reminders.snooze(space, pill.id)
    clock.go("2026-03-25 11:10")
    (ring,) = assistant.planner.bell.take()
    assert reminders.complete(space, pill.id, ring.at).done


def test_the_last_time_of_a_series_waits_to_be_ticked_off(assistant, reminders, space, clock):
    pill = reminders.set(space, "Pill", at("2026-03-26 08:00"), "FREQ=DAILY;COUNT=2")
    clock.go("2026-06-01 08:00")
    assert due(assistant) == ["2026-03-27 08:00+00:00"]
    assert reminders.complete(space, pill.id).done
    assert assistant.reminders() == []


def test_snoozing_never_brings_a_reminder_forward(reminders, space):
    vet = reminders.set(space, "Vet", at("2026-03-26 09:00"))
    assert shown(reminders.snooze(space, vet.id, timedelta(hours=1)).due) == "2026-03-26 10:00+00:00"


@pytest.mark.parametrize("rule", [None, "FREQ=DAILY"])
@pytest.mark.parametrize(
    ("verb", "more"),
    [("move", [at("2026-05-01 12:00")]), ("snooze", []), ("complete", []), ("cancel", []), ("reword", ["Cat"])],
)
def test_each_change_can_be_undone_once(assistant, reminders, space, rule, verb, more):
    vet = reminders.set(space, "Vet", at("2026-03-26 09:00"), rule)
    getattr(reminders, verb)(space, vet.id, *more, message=8)
    assert assistant.reminders() != [vet]
    assert assistant.planner.undo_states(space) == {8: True}
    assistant.planner.undo(space, 8)
    assert assistant.reminders() == [vet]
    assert assistant.planner.undo_states(space) == {None: True, 8: False}
    with pytest.raises(NotFoundError):
        assistant.planner.undo(space, 8)
    assistant.planner.undo(space, None)
    assert assistant.reminders() == []


def test_undo_brings_nothing_back_after_an_erasure(assistant, reminders, space):
    reminders.cancel(space, reminders.set(space, "Vet", None).id)
    assistant.erase_space()
    with pytest.raises(NotFoundError):
        assistant.planner.undo(space, None)


def test_the_agenda_has_plans_that_were_learned_but_not_what_was_already_over(assistant, reminders, space):
    assistant.remember("I fly to Oslo on 27 March.")
    assistant.remember("I saw the dentist yesterday.")
    assistant.retire(assistant.remember("I have a haircut on 26 March.").id)
    reminders.set(space, "Pack", at("2026-03-27 07:00"))
    reminders.set(space, "Drink", at("2026-03-27 21:00"), "FREQ=HOURLY")
    found = days(assistant, "2026-03-23", "2026-03-27")
    assert [(one.day.day, one.at and one.at.hour, one.text[:5]) for one in found] == [
        (27, None, "I fly"),
        (27, 7, "Pack"),
        (27, 21, "Drink"),
    ]
