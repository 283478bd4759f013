from datetime import date

import pytest
from icalendar import Calendar

from desktop_agent.errors import InvalidInputError
from desktop_agent.transfer.report import outcome
from tests.disk import holding
from tests.moved_clock import MovedClock, at, shown

STANDUP = (
    "UID:standup\nSUMMARY:Stand-up\nDTSTART;TZID=Eastern Standard Time:20250102T090000\n"
    "RRULE:FREQ=WEEKLY;UNTIL=20260416T130000Z\nEXDATE;TZID=America/New_York:20260409T090000"
)


@pytest.fixture
def clock():
    return MovedClock("2026-03-25 10:00")


@pytest.fixture
def calendar(tmp_path):
    def calendar(*events, todos=(), head=()):
        parts = [f"BEGIN:VEVENT\n{one}\nEND:VEVENT" for one in events]
        parts += [f"BEGIN:VTODO\n{one}\nEND:VTODO" for one in todos]
        text = "\n".join(["\ufeffBEGIN:VCALENDAR\nVERSION:2.0", *head, *parts, "END:VCALENDAR\n"])
        (path := tmp_path / "calendar.ics").write_text(text, encoding="utf-8", newline="\r\n")
        return path

    return calendar


def coming(assistant):
    return [(shown(one.at), one.text) for one in assistant.agenda(days=60)]


def test_a_series_keeps_its_own_zone_and_its_exceptions(assistant, calendar):
    moved = "UID:standup\nSUMMARY:Late stand-up\nRECURRENCE-ID:20260402T130000Z\nDTSTART:20260403T150000Z"
    assert assistant.import_file(calendar(STANDUP, moved)).reminders == 2
    assert coming(assistant) == [
        ("2026-03-26 13:00+00:00", "Stand-up"),
        ("2026-04-03 16:00+01:00", "Late stand-up"),
        ("2026-04-16 14:00+01:00", "Stand-up"),
    ]
    assert assistant.planner.bell.take() == []


def test_what_is_over_or_unreadable_is_reported_and_the_rest_comes_in(assistant, calendar, clock):
    file = calendar(
        "UID:a\nSUMMARY:Fête\\, with cake\nLOCATION:The green\nDTSTART;VALUE=DATE:20260328",
        "UID:b\nSUMMARY:Over\nDTSTART:20260301T100000Z",
        "UID:c\nSUMMARY:Off\nSTATUS:CANCELLED\nDTSTART:20260401T100000Z",
        "UID:d\nSUMMARY:Garbled\nDTSTART:soon",
        todos=["UID:e\nSUMMARY:Tax\nDUE:20260320T120000", "UID:f\nSUMMARY:Tidy"],
    )
    trial = assistant.preview_import(file)
    assert (trial.reminders, assistant.reminders()) == (3, [])
    report = assistant.import_file(file)
    assert report.skipped == [
        "“Garbled”: its date or its repeats cannot be read.",
        "2 entries that are over, done or cancelled.",
    ]
    assert [(one.text, shown(one.due)) for one in assistant.reminders()] == [
        ("Tax", "2026-03-20 12:00+00:00"),
        ("Fête, with cake (The green)", "2026-03-28 09:00+00:00"),
        ("Tidy", None),
    ]
    clock.go("2026-03-29 09:00")
    assert [one.text for one in assistant.reminders()] == ["Tax", "Tidy"]
    (missed,) = assistant.planner.bell.take()
    assert assistant.planner.bell.take() == []
    assert assistant.planner.bell.unanswered([missed]) == [missed]
    clock.wait(days=2)
    assistant.planner.bell.take()
    assert assistant.imports()[0].reminders == 2
    assistant.undo_import(report.id)
    assert assistant.reminders() == []


def test_importing_again_follows_the_calendar_but_not_over_the_users_own_change(assistant, calendar):
    event = "UID:vet\nSUMMARY:Vet\nDTSTART:2026040{}T100000"
    assistant.import_file(calendar(event.format(1)))
    assistant.import_file(file := calendar(event.format(2)))
    (vet,) = assistant.reminders()
    assert vet.due.day == 2
    assistant.planner.reminders.move(assistant.space_id, vet.id, at("2026-04-03 10:00"))
    assert assistant.import_file(file).known == 1
    assistant.planner.reminders.cancel(assistant.space_id, vet.id)
    assert assistant.import_file(file).is_empty


def test_importing_again_drops_a_time_that_was_taken_out_of_a_series(assistant, calendar):
    assistant.import_file(calendar(STANDUP))
    assistant.import_file(calendar(f"{STANDUP}\nEXDATE;TZID=America/New_York:20260402T090000"))
    assert [one.day.day for one in assistant.agenda(days=60)] == [26, 16]


def event(name, day, more=""):
    return f"UID:{name}\nSUMMARY:{name}\nDTSTART:2026{day}T100000{more}"


def days(assistant):
    return {one.text: f"{one.due:%m%d}" for one in assistant.reminders()}


def test_a_reminder_follows_its_event_there_and_back_and_through_being_cancelled(assistant, calendar):
    for day, more, expected in [
        ("0401", "", {"Vet": "0401"}),
        ("0402", "", {"Vet": "0402"}),
        ("0401", "", {"Vet": "0401"}),
        ("0401", "\nSTATUS:CANCELLED", {}),
        ("0401", "", {"Vet": "0401"}),
        ("0320", "", {}),
    ]:
        assistant.import_file(calendar(event("Vet", day, more)))
        assert days(assistant) == expected


def test_an_event_that_is_over_leaves_a_reminder_that_the_user_put_off(assistant, calendar, clock):
    assistant.import_file(file := calendar(event("Vet", "0401")))
    assistant.planner.reminders.move(assistant.space_id, assistant.reminders()[0].id, at("2026-04-09 10:00"))
    clock.go("2026-04-05 09:00")
    assert assistant.import_file(file).is_empty and days(assistant) == {"Vet": "0409"}


def test_a_notice_cancels_one_meeting_of_a_series(assistant, calendar):
    assistant.import_file(calendar(STANDUP))
    assistant.import_file(calendar("UID:standup\nRECURRENCE-ID:20260402T130000Z", head=["METHOD:CANCEL"]))
    assert [one.day.day for one in assistant.agenda(days=60)] == [26, 16]


HOME = ["X-WR-CALNAME:Home"]
THREE = [event("Vet", "0401"), event("Choir", "0402"), event("Boiler", "0403")]


@pytest.mark.parametrize(
    ("kept", "head", "removed"),
    [
        (2, HOME, ["Boiler"]),
        (1, HOME, []),
        (2, [], []),
        (2, ["X-WR-CALNAME:Work"], []),
        (2, [*HOME, "METHOD:REQUEST"], []),
        (2, [*HOME, "X-CLIPEND:20260402T230000Z"], []),
    ],
)
def test_only_the_same_whole_calendar_removes_what_it_no_longer_has(assistant, calendar, kept, head, removed):
    assistant.import_file(calendar(*THREE, head=HOME))
    file = calendar(*THREE[:kept], head=head)
    assert assistant.preview_import(file).reminders_removed == removed and len(days(assistant)) == 3
    assert assistant.import_file(file).reminders_removed == removed
    assert days(assistant).keys() == {"Vet", "Choir", "Boiler"} - set(removed)


def test_undo_takes_back_what_importing_again_changed_but_not_over_a_later_change(assistant, calendar):
    assistant.import_file(calendar(*THREE, head=HOME))
    report = assistant.import_file(file := calendar(event("Vet", "0405"), event("Choir", "0406"), head=HOME))
    said = "Changed 2 reminders. Removed 1 reminder that the calendar no longer has: “Boiler”."
    assert outcome(report, trial=False) == said
    assistant.planner.reminders.move(assistant.space_id, assistant.reminders()[1].id, at("2026-04-09 10:00"))
    assistant.undo_import(report.id)
    assert days(assistant) == {"Vet": "0401", "Boiler": "0403", "Choir": "0409"}
    assistant.import_file(file)
    assert days(assistant) == {"Vet": "0405", "Choir": "0409"}


def test_undo_cannot_bring_a_reminder_back_once_something_has_been_erased(assistant, calendar, data_dir):
    assistant.import_file(calendar(*THREE, head=HOME))
    assistant.import_file(calendar(*THREE[:2], head=HOME))
    assistant.forget(assistant.remember("The boiler leaks.").id)
    assert len(assistant.imports()) == 1 and not holding(data_dir, "Boiler")


def test_entries_that_share_a_name_and_have_no_uid_are_all_kept(assistant, calendar):
    file = calendar(*(f"SUMMARY:Bins\nDTSTART:2026040{day}T070000" for day in (1, 8)))
    assert assistant.import_file(file).reminders == len(assistant.reminders()) == 2
    assert assistant.import_file(file).is_empty


def test_an_export_reads_back_the_same_elsewhere_and_adds_nothing_here(assistant, calendar, tmp_path):
    reminders, space = assistant.planner.reminders, assistant.space_id
    assistant.import_file(calendar(STANDUP))
    reminders.complete(space, reminders.set(space, "Rent; £5, in cash", at("2026-03-31 08:00"), "FREQ=MONTHLY").id)
    reminders.set(space, "Oven\\END:VEVENT", at("2026-03-25 10:20+00:00"))
    reminders.set(space, "Some day", None)
    before = coming(assistant), [one.text for one in assistant.reminders()]
    assistant.export_calendar(file := tmp_path / "mine.ics")
    assistant.switch_space("Work")
    assistant.import_file(file)
    assert (coming(assistant), [one.text for one in assistant.reminders()]) == before
    assistant.remember("I fly to Oslo on 27 March.")
    assistant.export_calendar(file)
    assert date(2026, 3, 27) in [one.start for one in Calendar.from_ical(file.read_bytes()).events]
    assert assistant.import_file(file).is_empty


@pytest.mark.parametrize("text", ["BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Cut", "Shopping", "END:VCALENDAR"])
def test_a_damaged_calendar_is_refused_by_name(assistant, tmp_path, text):
    (file := tmp_path / "cut.ics").write_text(text)
    with pytest.raises(InvalidInputError, match=r"cut\.ics is a damaged calendar"):
        assistant.import_file(file)
