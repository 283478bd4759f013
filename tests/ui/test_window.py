import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit, QListView, QPlainTextEdit, QTextBrowser

from desktop_agent import paths
from desktop_agent.ui import theme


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


def test_the_theme_follows_the_system_even_in_replies_already_drawn(ui, qapp, model):
    model.replies = ["```python\ndef f(): pass\n```"]
    ui.ask("Code")
    for scheme, colours in ((Qt.ColorScheme.Dark, theme.DARK), (Qt.ColorScheme.Light, theme.LIGHT)):
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        ui.settle()
        assert ui.window.grab().toImage().pixelColor(ui.chat.x() + 3, 300).name() == colours.page
        ui.until(lambda keyword=colours.keyword: keyword in ui.views()[1].text.toHtml())


def test_every_control_has_a_name_and_no_label_reads_html(ui):
    ui.read(lambda assistant: assistant.remember("My name is Odile."))
    ui.ask("Hello")
    for kind in (QAbstractButton, QLineEdit, QListView, QPlainTextEdit, QTextBrowser):
        shown = [control for control in ui.window.findChildren(kind) if control.isVisible()]
        assert all(control.accessibleName() for control in shown)
    assert {label.textFormat() for label in ui.window.findChildren(QLabel) if label.text()} == {Qt.TextFormat.PlainText}


def test_long_words_never_widen_the_window_or_spill_out_of_it(ui, model):
    word = "W" * 600
    model.replies = [f"{word}\n```\n{word}\n```"]
    ui.read(lambda assistant: assistant.remember(f"My name is {word}."))
    ui.window.resize(1920, 1080)
    ui.ask(word)
    ui.window.resize(1024, 700)
    ui.settle()
    assert ui.window.size().toTuple() == (1024, 700)
    for page in (ui.chat.transcript, ui.inspector.this_chat):
        ui.until(lambda page=page: page.content.width() == page.viewport().width())
    for view in ui.views():
        ui.until(lambda view=view: view.text.mapTo(ui.chat, view.text.rect().topRight()).x() < ui.chat.width())


def test_the_probe_names_qt_and_its_platform():
    done = subprocess.run([sys.executable, "-m", "desktop_agent.ui.probe"], capture_output=True, text=True, check=True)
    assert done.stdout.startswith("Qt 6.") and "offscreen" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGTERM to catch")
def test_the_program_starts_and_closes_its_store_when_told_to_end(qtbot, data_dir, tmp_path, monkeypatch):
    monkeypatch.setenv("DESKTOP_AGENT_MODELS_DIR", str(tmp_path / "models"))
    script = "import sys; from desktop_agent.ui.app import run; sys.exit(run(None, None, None))"
    log = data_dir / "memory.db-wal"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True) as program:
        try:
            qtbot.waitUntil(log.exists, timeout=60_000)
            program.terminate()
            errors = program.communicate(timeout=60)[1]
        finally:
            program.kill()
    assert program.returncode == 0 and "Traceback" not in errors
    assert not log.exists()
