"""The window is usable before the rest of the program has loaded."""

import json
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop_agent import paths, settings
from desktop_agent.ui.folders import single_instance

WATCHED_START = """
import json, os, sys
from tests.benchmarks import speed_start

def report(window):
    print(window.sidebar.list.font().pointSizeF())
    loaded = [*sys.modules]
    window.completed.disconnect()
    window.completed.connect(lambda: (print(json.dumps([loaded, [*sys.modules]]), flush=True), os._exit(0)))

speed_start.send_at_once = report
sys.meta_path.insert(0, speed_start.Watcher())
from desktop_agent.cli import main
main()
"""
LIBRARIES = {"numpy", "pydantic", "jinja2", "httpx2", "typer", "rich", "pygments", "markdown_it", "filelock"}
CORE = {
    f"desktop_agent.{name}"
    for name in (
        "assistant",
        "memory",
        "language",
        "chat",
        "documents",
        "transfer",
        "backups",
        "models",
        "store.connection",
    )
}
HIDDEN = {
    f"desktop_agent.{name}"
    for name in ("records", "background.runner", "ui.menus", "ui.widgets.dialog", "ui.chat.transcript")
}


@pytest.fixture
def used(assistant):
    """Two spaces with a conversation each. The window was last in the second."""
    assistant.send("At home")
    assistant.switch_space("Work")
    assistant.send("At work")
    assistant.keep_space()
    assistant.close()


@pytest.fixture
def gate():
    yield (gate := threading.Event())
    gate.set()


@pytest.fixture
def unopened(launch, opener, gate):
    return lambda: launch(lambda: gate.wait(20) and opener())


@pytest.mark.parametrize("arguments", [[], ["--space", "Personal"]])
def test_the_start_loads_only_what_the_window_shows(used, data_dir, arguments):
    settings.change(data_dir, text_size=150)
    command = [sys.executable, "-c", WATCHED_START, *arguments]
    printed = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout
    points, modules = printed.splitlines()[-2:]
    at_first_paint, once_complete = map(set, json.loads(modules))
    assert float(points) >= 15
    assert not at_first_paint & (LIBRARIES | CORE | HIDDEN | {"psutil", "concurrent.futures", "PySide6.QtNetwork"})
    assert not once_complete & (LIBRARIES | CORE) and once_complete >= HIDDEN


def test_the_last_space_is_listed_and_can_be_used_before_the_store_is_open(used, unopened, gate):
    ui = unopened()
    assert ui.titles() == ["At work"] and ui.buttons("Space: Work") and ui.editor.isVisible()
    ui.qtbot.mouseClick(ui.sidebar.list.viewport(), Qt.MouseButton.LeftButton, pos=ui.place_of("At work").center())
    assert ui.chat.title.text() == "At work"
    ui.send("And more")
    gate.set()
    ui.answer()
    assert ui.titles() == ["At work"] and ui.texts()[0] == "At work" and ui.texts()[-2:] == ["And more", "Noted."]


def test_a_message_is_kept_even_if_the_window_is_closed_before_it_was_ever_painted(used, launch, opener):
    ui = launch(opener)
    ui.send("In a hurry")
    ui.quit()
    with opener() as assistant:
        assistant.resume_space()
        assert [one.title for one in assistant.conversations()] == ["In a hurry", "At work"]


def test_a_draft_is_kept_if_the_window_is_closed_before_the_store_is_open(used, launch, opener):
    for words in ("Half a", "thought"):
        ui = launch(opener)
        ui.editor.setPlainText(words)
        ui.quit()
    with opener() as assistant:
        assistant.resume_space()
        assert assistant.drafts()[None].split() == ["Half", "a", "thought"]


def test_a_search_that_is_begun_at_once_keeps_the_caret_and_is_answered(used, launch, opener):
    ui = launch(opener)
    ui.sidebar.find_conversation()
    ui.qtbot.keyClicks(field := ui.window.focusWidget(), "work")
    ui.settle()
    ui.until(lambda: ui.sidebar.search.model.matches)
    assert ui.window.focusWidget() is field and ui.sidebar.search.isVisible() and not ui.sidebar.list.isVisible()


@pytest.mark.parametrize("trouble", ["no file", "damaged", "unknown space"])
def test_no_chat_flashes_up_when_it_is_not_known_what_comes_first(used, data_dir, unopened, gate, trouble):
    if trouble == "no file":
        paths.database(data_dir).unlink()
    elif trouble == "damaged":
        paths.database(data_dir).write_bytes(b"Not a memory" * 999)
    else:
        settings.change(data_dir, last_space=99)
    ui = unopened()
    assert not ui.titles() and not ui.editor.isVisible()
    gate.set()
    ui.until((ui.window.refusal if trouble == "damaged" else ui.editor).isVisible)


def test_tab_reaches_the_parts_that_were_built_late_in_their_places(used, start):
    ui = start()
    ui.sidebar.search.field.setText("work")
    ui.until(lambda: ui.sidebar.search.model.matches)
    ui.chat.banner.tell("News")
    ui.sidebar.search.field.setFocus()
    stops = []
    while not stops or stops[-1] is not ui.editor:
        QWidget.focusNextChild(ui.window)
        stops.append(ui.window.focusWidget())
    assert stops[0] is ui.sidebar.search.list and stops[-2].accessibleName() == "Dismiss"


def test_a_folder_has_one_claim_at_a_time_unless_no_lock_can_be_kept(qapp, data_dir, tmp_path, monkeypatch):
    first, second = single_instance.InstanceLock(), single_instance.InstanceLock()
    assert first.take(data_dir) and not second.take(data_dir)
    first.release()
    assert second.take(data_dir)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    assert first.take(data_dir)
    second.release()
