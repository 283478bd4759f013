import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from desktop_agent import paths, settings
from desktop_agent.assistant import Assistant
from desktop_agent.errors import DownloadError, ModelError, StoppedError, StoreError
from desktop_agent.records import Progress
from desktop_agent.ui.settings.data import MoveDialog
from desktop_agent.ui.widgets import theme
from tests.tiny_models import gguf_bytes


def show(ui, page):
    ui.window.show_settings(page)
    ui.settle()
    return ui.window.settings.pages[page]


def pick(ui, choice, value):
    choice.choose(value)
    choice.activated.emit(choice.currentIndex())
    ui.settle()


def on_top(ui, kind):
    def shown():
        return [dialog for dialog in ui.window.findChildren(kind) if dialog.isVisible()]

    ui.until(shown)
    return shown()[-1]


def pick_folder(ui, folder):
    picker = on_top(ui, QFileDialog)
    picker.selectFile(str(folder))
    picker.accept()


def resize_during_a_reply(ui, model):
    model.replies = ["One two three."]
    model.writing.clear()
    ui.send("Count")
    ui.until(lambda: "One" in ui.texts())
    pick(ui, (page := show(ui, "Assistant")).context, 2048)
    ui.click("Use this size")
    return page


@pytest.fixture
def with_model(data_dir, tmp_path):
    (file := tmp_path / "tiny.gguf").write_bytes(gguf_bytes())
    settings.change(data_dir, model=str(file))


def test_the_theme_and_text_size_apply_at_once_and_at_the_next_start(start):
    ui = start()
    usual = ui.editor.fontMetrics().height()
    page = show(ui, "Appearance")
    pick(ui, page.theme, "dark")
    pick(ui, page.text_size, 150)
    assert theme.colours() == theme.DARK and ui.editor.fontMetrics().height() > usual * 1.3
    ui.quit()
    theme.choose("light", 100)
    ui = start()
    assert theme.colours() == theme.DARK
    ui.press(Qt.Key.Key_Minus, Qt.KeyboardModifier.ControlModifier)
    assert ui.read(lambda assistant: assistant.settings.text_size) == 130
    ui.choose("View", "Usual text size")
    assert ui.editor.fontMetrics().height() == usual


def test_instructions_apply_mid_chat_and_are_saved_on_closing_unless_too_long(ui, model):
    ui.ask("My bicycle is green.")
    ui.press(Qt.Key.Key_Comma, Qt.KeyboardModifier.ControlModifier)
    dialog = ui.dialog()
    dialog.assistant.instructions.setPlainText("x" * 1003)
    ui.click("Close", dialog)
    ui.see("too long by 3", dialog)
    ui.click("Undo changes", dialog)
    dialog.assistant.instructions.insertPlainText("Answer in Spanish.")
    ui.confirm("Close")
    ui.ask("And now?")
    assert model.prompts[-1].index("Answer in Spanish.") < model.prompts[-1].index("My bicycle is green.")


def test_learning_is_saved_and_a_failed_change_springs_back(ui, data_dir, monkeypatch):
    show(ui, "Memory").learning.click()
    ui.settle()
    assert not settings.load(data_dir).learning

    def full(*_):
        raise StoreError("The disk is full.")

    monkeypatch.setattr(settings, "write_object", full)
    (page := show(ui, "Memory")).learning.click()
    ui.see("The disk is full.", page)
    ui.until(lambda: not page.learning.isChecked())


@pytest.mark.usefixtures("with_model")
def test_a_new_context_size_waits_for_the_reply_being_written(ui, model):
    page = resize_during_a_reply(ui, model)
    ui.see("as soon as any reply is finished", page)
    ui.settle()
    assert model.context_tokens == 8192
    model.writing.set()
    ui.see("In use from now on", page)
    assert (ui.answer(), model.context_tokens) == ("One two three.", 2048)


@pytest.mark.usefixtures("with_model")
def test_a_size_that_does_not_load_is_explained_and_the_chat_goes_on(ui, model):
    model.adopt_error = ModelError("There is not enough RAM.")
    pick(ui, (page := show(ui, "Assistant")).context, 32768)
    ui.click("Use this size")
    ui.see("not enough RAM. The model and context size that you had are still in use", page)
    ui.until(lambda: page.context.value() == 4096)
    ui.confirm("Close")
    assert ui.ask("Hello") == "Noted."


@pytest.mark.usefixtures("with_model")
def test_a_size_still_waiting_when_the_folder_closes_is_given_up(ui, model):
    page = resize_during_a_reply(ui, model)
    ui.bridge.reopen()
    ui.see("The change was not made", page)
    ui.until(lambda: page.context.isEnabled() and page.context.value() == 4096)


def test_the_language_of_search_is_switched(ui):
    pick(ui, (page := show(ui, "Memory")).language, "multilingual")
    ui.click("Switch", page)
    ui.see("Switched.", page)
    assert ui.read(lambda assistant: assistant.embedder) == "multilingual"


def test_the_language_download_shows_progress_and_can_be_stopped_or_fail(ui, monkeypatch):
    def stalled(assistant, name, on_progress, stop):
        on_progress(Progress("Downloading", 120_000_000, 480_000_000))
        assert stop.wait(20)
        raise StoppedError("Stopped.")

    def offline(*_):
        raise DownloadError("There is no connection.")

    monkeypatch.setattr(Assistant, "set_embedder", stalled)
    pick(ui, (page := show(ui, "Memory")).language, "multilingual")
    ui.click("Switch", page)
    ui.see("120 MB of 480 MB", page)
    ui.click("Stop", page)
    ui.until(lambda: page.language.value() == "english")
    monkeypatch.setattr(Assistant, "set_embedder", offline)
    pick(ui, page.language, "multilingual")
    ui.click("Switch", page)
    ui.see("There is no connection.", page)


@pytest.mark.usefixtures("unnamed")
def test_the_folder_moves_after_a_warning_and_the_chat_goes_on_there(start, data_dir, tmp_path):
    (synced := tmp_path / "Dropbox").mkdir()
    ui = start()
    ui.ask("Before")
    ui.click("Move…", page := show(ui, "Your data"))
    pick_folder(ui, synced)
    ui.see("synced by Dropbox", dialog := on_top(ui, MoveDialog))
    ui.click("Move anyway", dialog)
    ui.see(str(synced), page)
    ui.until(lambda: not ui.window.findChildren(MoveDialog))
    ui.confirm("Close")
    ui.chat.open(None)
    ui.ask("After")
    ui.quit()
    assert sorted(start().titles()) == ["After", "Before"]
    assert paths.data_dir() == synced and not paths.database(data_dir).exists()


def test_a_move_that_fails_says_why_and_the_old_folder_opens_again(ui, opener, data_dir, tmp_path):
    with opener():
        show(ui, "Your data").offer_move(tmp_path / "new")
        ui.click("Move", dialog := on_top(ui, MoveDialog))
        ui.see("Another program is using your memory", dialog)
    assert ui.read(lambda assistant: assistant.data_dir) == data_dir


@pytest.fixture
def lost(unnamed, opener, tmp_path):
    """A chosen folder that has since been renamed to `found`."""
    with opener(tmp_path / "found") as assistant:
        assistant.ask("Before")
    settings.write_object(paths.people_file(), {"first": str(tmp_path / "lost")})
    return tmp_path / "lost"


def test_a_missing_folder_is_reported_and_can_be_found(lost, start, tmp_path):
    ui = start()
    ui.see("Your data folder is missing")
    ui.quit()
    assert not lost.exists()
    ui = start()
    ui.window.refusal.use_folder(tmp_path)
    ui.see("There is no memory in")
    ui.click("Find the folder")
    pick_folder(ui, tmp_path / "found")
    ui.until(lambda: ui.titles() == ["Before"])
    assert paths.data_dir() == tmp_path / "found"


def test_a_missing_folder_can_come_back(lost, start, tmp_path):
    ui = start()
    shutil.move(tmp_path / "found", lost)
    ui.click("Try again")
    ui.until(lambda: ui.titles() == ["Before"])


def test_an_empty_memory_is_made_only_when_asked_for_and_elsewhere(lost, start):
    ui = start()
    ui.click("Start with an empty memory")
    ui.confirm("Start empty")
    ui.until(ui.chat.isVisible)
    assert ui.ask("Hello") == "Noted." and not lost.exists()
    assert paths.data_dir() == ui.bridge.data_dir
