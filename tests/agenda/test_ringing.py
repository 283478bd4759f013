import os
import sys
import time
from datetime import timedelta

import pytest

from desktop_agent.local_time import notice_travel
from tests.moved_clock import at, shown
from tests.scripted import open_scripted


def rings(assistant):
    return [(ring.reminder.text, shown(ring.at), ring.missed) for ring in assistant.planner.bell.take()]


def heard(assistant, clock, hours):
    """The user's clock at each ring, as the program runs on."""
    found = []
    for _ in range(2 * hours):
        clock.wait(minutes=30)
        found += [shown(clock.now) for _ in assistant.planner.bell.take()]
    return found


def test_it_rings_once_at_its_time_and_stays_until_it_is_done(assistant, reminders, space, clock):
    reminders.set(space, "Vet", at("2026-03-25 11:00"))
    assert assistant.planner.bell.until_next() == timedelta(hours=1)
    assert heard(assistant, clock, 3) == ["2026-03-25 11:00+00:00"]
    assert assistant.planner.bell.until_next() is None
    assert [shown(one.rang_at) for one in assistant.reminders()] == ["2026-03-25 11:00+00:00"]


@pytest.mark.parametrize(
    ("start", "times"),
    [
        ("2026-03-28 08:00", ["2026-03-28 08:00+00:00", "2026-03-29 08:00+01:00", "2026-03-30 08:00+01:00"]),
        ("2026-03-28 01:30", ["2026-03-28 01:30+00:00", "2026-03-29 02:30+01:00", "2026-03-30 01:30+01:00"]),
        ("2026-10-24 01:30", ["2026-10-24 01:30+01:00", "2026-10-25 01:30+01:00", "2026-10-26 01:30+00:00"]),
    ],
)
def test_a_daily_one_rings_once_a_day_when_the_clocks_change(assistant, reminders, space, clock, start, times):
    clock.go(start[:10])
    reminders.set(space, "Pill", at(start), "FREQ=DAILY")
    assert heard(assistant, clock, 60) == times


def test_a_length_of_time_is_not_changed_by_the_clocks_or_by_travel(assistant, reminders, space, clock):
    clock.go("2026-03-29 00:30")
    reminders.set(space, "Oven", at("2026-03-29 02:30+00:00"))
    clock.fly("Europe/Paris")
    assert heard(assistant, clock, 4) == ["2026-03-29 04:30+02:00"]


def test_a_time_of_day_travels_with_the_user_and_does_not_ring_twice(assistant, reminders, space, clock):
    reminders.set(space, "Pill", at("2026-03-25 11:00"), "FREQ=DAILY")
    assert heard(assistant, clock, 2) == ["2026-03-25 11:00+00:00"]
    clock.fly("America/New_York")
    assert heard(assistant, clock, 30) == ["2026-03-26 11:00-04:00"]
    clock.wait(hours=13)
    clock.fly("Asia/Tokyo")
    assert rings(assistant) == [("Pill", "2026-03-27 11:00+09:00", True)]


@pytest.fixture
def system_zone():
    def move_to(zone):
        os.environ["TZ"] = zone
        notice_travel()

    before = os.environ.get("TZ")
    yield move_to
    os.environ.pop("TZ")
    os.environ.update({"TZ": before} if before else {})
    time.tzset()


@pytest.mark.skipif(sys.platform == "win32", reason="TZ takes no rules there")
def test_this_computers_clock_brings_its_own_rules_for_daylight_saving(data_dir, system_zone):
    system_zone("GMT0BST,M3.5.0/1,M10.5.0")
    with open_scripted(data_dir, clock=at("2026-03-25 10:00+00:00").astimezone) as assistant:
        set_ = assistant.planner.reminders.set(assistant.space_id, "Vet", at("2026-04-01 09:00"))
        assert shown(set_.due) == "2026-04-01 09:00+01:00"
        system_zone("JST-9")
        assert shown(assistant.reminders()[0].due) == "2026-04-01 09:00+09:00"


def test_after_a_long_sleep_each_is_shown_once_even_across_restarts(data_dir, clock):
    with open_scripted(data_dir, clock=clock) as assistant:
        assistant.planner.reminders.set(assistant.space_id, "Pill", at("2026-03-26 08:00"), "FREQ=DAILY")
        assistant.planner.reminders.set(assistant.space_id, "Vet", at("2026-03-26 09:00"))
    clock.go("2026-04-02 12:00")
    with open_scripted(data_dir, clock=clock, space="Work") as assistant:
        assert rings(assistant) == [("Vet", "2026-03-26 09:00+00:00", True), ("Pill", "2026-04-02 08:00+01:00", True)]
    with open_scripted(data_dir, clock=clock) as assistant:
        assert heard(assistant, clock, 24) == ["2026-04-03 08:00+01:00"]


@pytest.mark.parametrize(("rule", "more"), [(None, []), ("FREQ=DAILY", ["2026-03-26 10:30+00:00"])])
def test_a_snoozed_one_rings_again_and_its_series_goes_on(assistant, reminders, space, clock, rule, more):
    pill = reminders.set(space, "Pill", at("2026-03-25 10:30"), rule)
    heard(assistant, clock, 1)
    assert shown(reminders.snooze(space, pill.id, timedelta(minutes=30)).due) == "2026-03-25 11:30+00:00"
    assert heard(assistant, clock, 25) == ["2026-03-25 11:30+00:00", *more]


def test_a_time_that_was_ticked_off_early_does_not_ring(assistant, reminders, space, clock):
    reminders.complete(space, reminders.set(space, "Pill", at("2026-03-25 11:00"), "FREQ=DAILY").id)
    assert heard(assistant, clock, 26) == ["2026-03-26 11:00+00:00"]
