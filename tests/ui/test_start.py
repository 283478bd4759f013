"""What the window does before the memory file is open."""

import threading

import pytest
from PySide6.QtWidgets import QWidget

from desktop_agent import paths, settings
from desktop_agent.ui.folders import single_instance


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


def test_the_chosen_size_of_text_is_used_from_the_first_paint(used, data_dir, unopened, gate):
    settings.change(data_dir, text_size=150)
    ui = unopened()
    assert ui.sidebar.list.font().pointSizeF() >= 15
    gate.set()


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


def test_tab_follows_the_layout(used, start):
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
    (not_a_folder := tmp_path / "file").touch()
    monkeypatch.setattr("tempfile.tempdir", str(not_a_folder))
    assert first.take(data_dir)
    second.release()
