import plistlib
import sys
from datetime import date
from pathlib import Path

import pytest

from desktop_agent.assistant import Assistant
from desktop_agent.memory import notes
from desktop_agent.records import Change
from desktop_agent.ui.ringing import start_at_login
from tests.moved_clock import shown


def write_old_note(assistant, day, what):
    """As releases before reminders did."""
    now = assistant.planner.now()
    text = f"Reminder for {day.day} March 2026: {what}."
    draft = notes.draft(f"reminder {day} {what}", text, now, notes.end_of(day, now), day)
    notes.write(assistant._store, assistant.space_id, draft, now)
    assistant.changes.announce(Change("agenda"))


def test_old_notes_become_reminders_only_when_the_user_agrees(timed):
    timed.read(lambda assistant: assistant.write_note("reminder", "Not one of them"))
    timed.read(lambda assistant: write_old_note(assistant, date(2026, 3, 27), "call Mum at 5pm"))
    timed.read(lambda assistant: write_old_note(assistant, date(2026, 3, 25), "every thursday to put the bins out"))
    timed.see("An earlier version kept 2 reminders only as notes")
    assert timed.read(Assistant.reminders) == []
    timed.click("Yes, ring")
    timed.settle()
    made = [(one.text, shown(one.due), one.repeats) for one in timed.read(Assistant.reminders)]
    assert made == [
        ("put the bins out", "2026-03-26 09:00+00:00", "FREQ=WEEKLY;BYDAY=TH"),
        ("call Mum", "2026-03-27 17:00+00:00", None),
    ]
    assert len(timed.read(Assistant.memories)) == 1
    assert "earlier version" not in timed.words()


@pytest.mark.skipif(sys.platform != "linux", reason="it would change this user's own login items")
@pytest.mark.parametrize(("answer", "starts"), [("Start at login", True), ("No, thanks", False)])
def test_starting_at_login_is_offered_with_the_first_reminder_and_kept_in_settings(timed, answer, starts):
    assert "log in" not in timed.words()
    timed.remind("Vet", "2026-03-26 12:00")
    timed.click(answer)
    timed.until(lambda: "log in" not in timed.words())
    assert start_at_login.is_on() == starts
    timed.window.show_settings("Reminders")
    timed.settle()
    timed.window.settings.pages["Reminders"].login.click()
    timed.settle()
    assert start_at_login.is_on() != starts


def test_the_command_survives_awkward_paths():
    arguments = ["/opt/Zoë 100%/run", "--data-dir", '/a "$b"\\c', "--hidden"]
    assert plistlib.loads(start_at_login.launch_agent(arguments))["ProgramArguments"] == arguments
    line = r'Exec="/opt/Zoë 100%%/run" "--data-dir" "/a \\"\\$b\\"\\\\c" "--hidden"'
    assert line in start_at_login.desktop_entry(arguments).decode().splitlines()


@pytest.mark.parametrize(("frozen", "opening"), [(True, ["Desktop Agent.exe"]), (False, ["pythonw.exe", "-P", "-m"])])
def test_on_windows_it_starts_the_program_that_has_no_console(monkeypatch, frozen, opening):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "frozen", frozen, raising=False)
    program, *rest = start_at_login.command(None)
    assert [Path(program).name, *rest][: len(opening)] == opening
