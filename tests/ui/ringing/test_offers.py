import plistlib
import sys
from pathlib import Path

import pytest

from desktop_agent.ui.ringing import start_at_login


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
