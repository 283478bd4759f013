import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from datetime import timedelta

import pytest
from jeepney import DBusAddress, HeaderFields, MessageType, message_bus, new_method_return, new_signal
from jeepney.io.blocking import open_dbus_connection
from PySide6.QtCore import Qt

from desktop_agent.assistant import Assistant
from desktop_agent.ui.ringing import ringer
from tests.moved_clock import shown

NAME = "org.freedesktop.Notifications"


@pytest.fixture(autouse=True)
def _quick_looks(monkeypatch):
    monkeypatch.setattr(ringer, "LONGEST_WAIT", timedelta(milliseconds=50))


class Service(threading.Thread):
    """A notification server, on a bus of the test's own."""

    def __init__(self, address):
        super().__init__()
        self.bus = open_dbus_connection(address)
        self.bus.send_and_get_reply(message_bus.RequestName(NAME))
        self.calls = []
        self.stopped = False

    def run(self):
        while not self.stopped:
            with suppress(TimeoutError):
                call = self.bus.receive(timeout=0.05)
                if call.header.message_type == MessageType.method_call:
                    self.bus.send(new_method_return(call, "u", (len(self.calls) + 1,)))
                    self.calls.append((call.header.fields[HeaderFields.member], call.body))
        self.bus.close()

    def press(self, notification, key):
        emitter = DBusAddress("/org/freedesktop/Notifications", interface=NAME)
        self.bus.send(new_signal(emitter, "ActionInvoked", "us", (notification, key)))


@pytest.fixture
def service(monkeypatch):
    if sys.platform != "linux" or not shutil.which("dbus-daemon"):
        pytest.skip("needs dbus-daemon")
    with subprocess.Popen(["dbus-daemon", "--session", "--print-address"], stdout=subprocess.PIPE, text=True) as bus:
        try:
            monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address := bus.stdout.readline().strip())
            (service := Service(address)).start()
            yield service
            service.stopped = True
            service.join()
        finally:
            bus.terminate()


def test_a_notification_comes_from_another_space_with_the_window_closed(service, timed, moved):
    timed.read(lambda assistant: assistant.switch_space("R&D"))
    timed.remind("Send <the> report", "2026-03-25 11:00")
    timed.read(lambda assistant: assistant.switch_space("Personal"))
    timed.window.close()
    timed.until(lambda: service.calls)
    assert service.calls[0][1][3] == "Desktop Agent is still running"
    moved.go("2026-03-25 11:00")
    timed.until(lambda: len(service.calls) == 2)
    assert service.calls[1][1][3:5] == ("Send <the> report", "Reminder for 11:00 · R&amp;D")
    service.press(2, "snooze")
    timed.until(lambda: ("CloseNotification", (2,)) in service.calls)
    timed.settle()
    moved.go("2026-03-25 11:10")
    timed.until(lambda: len(service.calls) == 4)
    assert not timed.window.isVisible()
    service.press(4, "default")
    timed.see("11:10", timed.inspector.today)


def test_with_no_service_a_small_window_shows_what_was_missed_until_it_is_answered(timed, moved):
    timed.remind("Pill", "2026-03-25 11:00", "FREQ=DAILY")
    vet = timed.remind("Vet", "2026-03-25 12:00")
    moved.go("2026-03-27 15:00")
    popup = timed.host.ringer.popup
    timed.until(lambda: len(popup.rings) == 2)
    timed.see("Vet\nMissed: Wednesday 25 March 2026 at 12:00", popup)
    timed.read(lambda assistant: assistant.planner.reminders.cancel(assistant.space_id, vet.id))
    timed.until(lambda: "Vet" not in timed.words(popup))
    timed.click("Done", popup)
    timed.until(popup.isHidden)
    assert [shown(one.due) for one in timed.read(Assistant.reminders)] == ["2026-03-28 11:00+00:00"]


def test_done_on_yesterdays_ring_leaves_todays_to_ring(timed, moved):
    timed.remind("Pill", "2026-03-25 11:00", "FREQ=DAILY")
    moved.go("2026-03-26 10:00")
    popup = timed.host.ringer.popup
    timed.until(lambda: popup.rings)
    timed.click("Done", popup)
    timed.until(popup.isHidden)
    assert [shown(one.due) for one in timed.read(Assistant.reminders)] == ["2026-03-26 11:00+00:00"]


@pytest.mark.parametrize(
    ("tray", "reminder", "wanted", "stays"),
    [(False, False, True, False), (True, False, True, True), (False, True, True, True), (True, True, False, False)],
)
def test_the_program_outlives_its_window_only_for_a_reason(timed, monkeypatch, tray, reminder, wanted, stays):
    outcome = []
    monkeypatch.setattr(timed.host.tray, "is_there", lambda: tray)
    monkeypatch.setattr(timed.host.ringer, "tell", lambda *_: outcome.append(True))
    timed.host.finished.connect(lambda: outcome.append(False))
    timed.read(lambda assistant: assistant.change_settings(keep_running=wanted))
    if reminder:
        timed.remind("Vet", "2026-03-26 12:00")
    timed.chat.open_private()
    timed.window.close()
    timed.until(lambda: outcome)
    assert outcome == [stays]
    assert not timed.chat.is_private


def test_in_the_tray_the_models_go_as_soon_as_nothing_uses_them_and_reminders_still_ring(request, model, monkeypatch):
    monkeypatch.setattr("desktop_agent.ui.bridge.UNLOAD_IN_TRAY_SECONDS", 0.01)
    monkeypatch.setattr("desktop_agent.background.runner._LONGEST_WAIT", 0.01)
    ui, looks, finish = request.getfixturevalue("timed"), [], threading.Event()
    ui.read(lambda assistant: monkeypatch.setattr(assistant.backups, "keep_safe", looks.append))

    def stays_loaded():
        looks.clear()
        ui.until(lambda: len(looks) > 5)
        return model.ready

    ui.remind("Vet", "2026-03-26 12:00")
    ui.ask("Hello")
    # Otherwise the moved clock would make its episode due, which loads the model.
    ui.read(lambda assistant: assistant.catch_up())
    assert stays_loaded()
    ui.bridge.call_apart(lambda _: finish.wait(30), print, print)
    ui.window.close()
    assert stays_loaded()
    finish.set()
    ui.until(lambda: not model.ready)
    request.getfixturevalue("moved").go("2026-03-26 12:00")
    ui.see("Vet", ui.host.ringer.popup)
    assert not model.ready
    ui.window.come_forward()
    ui.until(lambda: model.ready)
    assert stays_loaded()


def test_a_hidden_start_loads_no_model_and_quick_ask_answers_without_the_window(start, model):
    ui = start(hidden=True)
    assert not (ui.window.isVisible() or model.ready)
    next(action for action in ui.host.tray.menu.actions() if action.text() == "Quick ask").trigger()
    box = ui.host.quick_ask
    ui.qtbot.keyClicks(box.field, "Hello there")
    ui.qtbot.keyClick(box.field, Qt.Key.Key_Return)
    ui.until(lambda: box.answer.toPlainText() and not ui.chat.turns.awaited)
    ui.settle()
    answer = box.answer.toPlainText()
    assert not ui.window.isVisible()
    ui.click("Open in the window", box)
    ui.until(lambda: ui.texts() == ["Hello there", answer])
    assert ui.window.isVisible() and box.answer.toPlainText() == ""
