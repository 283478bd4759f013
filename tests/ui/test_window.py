import itertools
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt

from desktop_agent import Assistant, paths
from desktop_agent.background.events import Activity
from desktop_agent.background.queued_work import QueuedWork
from desktop_agent.errors import StoreError
from desktop_agent.records import Backlog, Change
from desktop_agent.ui.folders import single_instance
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.window_host import WindowHost


def test_a_foreign_file_is_explained_left_alone_and_can_be_retried(launch, opener, data_dir):
    data_dir.mkdir()
    (file := paths.database(data_dir)).write_text(contents := "Not a database. " * 100)
    ui = launch(opener)
    ui.see("is not a Desktop Agent memory file")
    assert not ui.chat.isVisible() and file.read_text() == contents
    file.unlink()
    ui.click("Try again")
    ui.until(ui.chat.isVisible)
    assert ui.ask("Hello") == "Noted."


def code_colours(view):
    return [one.format.foreground().color().name() for one in view.document().firstBlock().layout().formats()]


def test_the_theme_follows_the_system_even_in_replies_already_drawn(ui, qapp, model):
    model.replies = ["```python\ndef f(): pass\n```"]
    ui.ask("Code")
    for scheme, colours in ((Qt.ColorScheme.Dark, theme.DARK), (Qt.ColorScheme.Light, theme.LIGHT)):
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        ui.settle()
        assert ui.window.grab().toImage().pixelColor(ui.chat.x() + 3, 300).name() == colours.page
        ui.until(lambda keyword=colours.keyword: keyword in code_colours(ui.views()[1].text))


def test_long_words_never_widen_the_window_or_spill_out_of_it(ui, model):
    word = "W" * 600
    model.replies = [f"{word}\n```\n{word}\n```"]
    usual = ui.window.size()
    ui.read(lambda assistant: assistant.remember(f"My name is {word}."))
    ui.window.resize(1920, 1080)
    ui.ask(word)
    ui.window.resize(usual)
    ui.settle()
    assert ui.window.size() == usual
    for page in (ui.chat.transcript, ui.inspector.this_chat):
        ui.until(lambda page=page: page.content.width() == page.viewport().width())
    for view in ui.views():
        ui.until(lambda view=view: view.text.mapTo(ui.chat, view.text.rect().topRight()).x() < ui.chat.width())


def test_the_probe_names_qt_and_its_platform():
    done = subprocess.run([sys.executable, "-m", "desktop_agent.ui.probe"], capture_output=True, text=True, check=True)
    assert done.stdout.startswith("Qt 6.") and "offscreen" in done.stdout


def test_the_size_and_the_panels_are_as_they_were_left(start):
    def sizes():
        ui.settle()
        return *ui.window.size().toTuple(), ui.sidebar.width()

    ui = start(size=None)
    usual = sizes()
    ui.choose("View", "Show or hide memory")
    # The font decides how small things can be, so what was reached counts and not what was asked for.
    ui.window.resize(720, 560)
    ui.sidebar.parent().setSizes([usual[2] + 20, 440, 0])
    left = sizes()
    assert all(now != before for now, before in zip(left, usual, strict=True))
    ui.quit()
    ui = start(size=None)
    assert (sizes(), ui.inspector.isVisible()) == (left, False)


@pytest.mark.parametrize("layout", ["{", '{"main": 3}', '{"main": ["x", null, "\\ud800", {}]}'])
def test_a_damaged_layout_is_ignored(start, data_dir, layout):
    data_dir.mkdir()
    paths.layout(data_dir).write_text(layout)
    ui = start()
    assert ui.sidebar.isVisible() and ui.inspector.isVisible()


def test_reopening_closes_the_folder_for_the_work_between_and_shows_its_failure(ui, data_dir):
    ui.ask("Hello")
    seen = []

    def between():
        seen.append((threading.current_thread() is threading.main_thread(), (data_dir / "memory.db-wal").exists()))
        raise StoreError("That did not work.")

    ui.bridge.reopen(between)
    ui.see("That did not work.")
    ui.settle()
    assert seen == [(False, False)] and "That did not work." in ui.words()
    assert ui.ask("Again") == "Noted."


def test_background_work_is_counted_with_the_time_left(start, monkeypatch):
    ui = start(idle_seconds=600)
    ui.learn()
    status, seconds = ui.sidebar.status, itertools.count(step=4)
    monkeypatch.setattr(QueuedWork, "backlog", lambda _: backlog)
    monkeypatch.setattr("desktop_agent.ui.sidebar.status.time", SimpleNamespace(monotonic=seconds.__next__))
    backlog = Backlog(1200, 304, [])
    ui.bridge.heard.emit(Activity("learning"))
    for left in (303, 302, 301, 300):
        ui.settle()
        backlog = Backlog(1200, left, [])
        ui.bridge.changed.emit(Change("backlog"))
    ui.see("Preparing search (1,200\u00a0to\u00a0go)\nLearning (300 to go)\nAbout ", status)


def test_the_memory_window_opens_and_closes_with_this_one(ui):
    ui.ask("Hello there")
    message = ui.read(lambda assistant: assistant.messages(ui.chat.conversation)[0])
    ui.chat.open(None)
    ui.click("See all")
    memory = ui.window.memory
    assert memory.isVisible()
    memory.message_wanted.emit(message.conversation, message.id)
    ui.until(lambda: ui.texts()[:1] == ["Hello there"])
    ui.window.close()
    assert not memory.isVisible()


def test_a_second_start_brings_the_first_window_forward(ui, opener):
    ui.window.showMinimized()
    assert not WindowHost(opener).start()
    ui.until(lambda: not ui.window.isMinimized())


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGTERM to catch")
def test_the_program_runs_once_starts_after_a_crash_and_closes_its_store(qtbot, data_dir, tmp_path, monkeypatch):
    monkeypatch.setenv("DESKTOP_AGENT_MODELS_DIR", str(tmp_path / "models"))
    command = [
        sys.executable,
        "-c",
        "import sys; from desktop_agent.ui.app import run; sys.exit(run(None, None, None))",
    ]
    for crash in (True, False):
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as program:
            try:
                qtbot.waitUntil(
                    lambda: single_instance.knock(data_dir) and paths.database(data_dir).exists(), timeout=60_000
                )
                if not crash:
                    second = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
                    assert "already open" in second.stderr
                    with Assistant.open() as beside:
                        beside.remember("Other programs still work.")
                    program.terminate()
                    errors = program.communicate(timeout=60)[1]
            finally:
                program.kill()
    assert program.returncode == 0 and "Traceback" not in errors
    assert not (data_dir / "memory.db-wal").exists()
