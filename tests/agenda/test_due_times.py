import json
from datetime import timedelta

import pytest

from desktop_agent import paths
from desktop_agent.agenda import due_times
from tests.moved_clock import MovedClock, at, shown
from tests.scripted import open_scripted


@pytest.fixture
def moved():
    return MovedClock("2026-03-25 10:00")


@pytest.fixture
def locked(data_dir, moved, quick_keys):
    with open_scripted(data_dir, clock=moved) as assistant:
        assistant.planner.reminders.set(assistant.space_id, "Pill", at("2026-03-25 11:00"), "FREQ=DAILY")
        assert not paths.due_times(data_dir).exists()
        assistant.lock("four quiet herons")
        yield assistant


def rings(data_dir, moved):
    return shown(due_times.take(data_dir, moved())[0])


def test_each_time_rings_once_and_by_the_clock_wherever_that_is(locked, data_dir, moved):
    locked.close()
    assert due_times.take(data_dir, moved()) == (None, timedelta(hours=1))
    moved.go("2026-03-27 12:00")
    assert [rings(data_dir, moved), rings(data_dir, moved)] == ["2026-03-27 11:00+00:00", None]
    moved.fly("Asia/Tokyo")
    moved.go("2026-03-28 11:00")
    assert rings(data_dir, moved) == "2026-03-28 11:00+09:00"


def test_the_file_follows_the_reminders_and_holds_only_times(locked, data_dir, moved):
    reminders, space = locked.planner.reminders, locked.space_id
    reminders.cancel(space, locked.reminders()[0].id)
    vet = reminders.set(space, "Vet", at("2026-03-25 10:30"))
    assert json.loads(paths.due_times(data_dir).read_text()) == {"times": ["2026-03-25T10:30:00"], "rung": []}
    moved.go("2026-03-25 10:30")
    locked.planner.bell.take()
    assert rings(data_dir, moved) is None
    reminders.snooze(space, vet.id)
    moved.go("2026-03-25 10:40")
    assert rings(data_dir, moved) == "2026-03-25 10:40+00:00"
    locked.remove_lock()
    assert not paths.due_times(data_dir).exists()


@pytest.mark.parametrize("spoiled", ["{", '{"times": 3}', '{"times": ["soon", null]}'])
def test_a_spoiled_file_is_written_again(locked, data_dir, moved, spoiled):
    paths.due_times(data_dir).write_text(spoiled)
    assert due_times.take(data_dir, moved()) == (None, None)
    locked.planner.reminders.set(locked.space_id, "Vet", at("2026-03-25 10:30"))
    assert due_times.take(data_dir, moved()) == (None, timedelta(minutes=30))
