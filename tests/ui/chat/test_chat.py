import json
import threading

import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QAbstractSlider, QApplication

from desktop_agent.assistant import Assistant
from desktop_agent.errors import ModelCrashedError, ModelError, StoreError
from desktop_agent.text import MOST_MESSAGE
from desktop_agent.ui.chat.text.streaming_markdown import StreamingMarkdown
from tests.scripted import ScriptedModel, open_scripted

LONG_REPLY = "Start " + "\n\n".join(f"Paragraph {number}" for number in range(60))


def paste(ui, text):
    data = QMimeData()
    data.setText(text)
    ui.editor.insertFromMimeData(data)


def import_lines(data_dir, lines):
    path = data_dir.parent / "lines.jsonl"
    path.write_text("\n".join(json.dumps({"conversation": "c", "role": role, "text": text}) for role, text in lines))
    with open_scripted(data_dir) as assistant:
        assistant.import_file(path)


def test_a_message_is_answered_and_both_are_there_after_a_restart(start, model):
    model.replies = ["Good **morning**."]
    ui = start()
    assert ui.ask("Hello") == "Good morning."
    assert ui.editor.written() == ""
    ui.quit()
    ui = start()
    ui.open("Hello")
    assert ui.texts() == ["Hello", "Good morning."]


def test_the_window_takes_messages_before_the_store_is_open_and_keeps_them_together(launch, opener):
    gate = threading.Event()
    ui = launch(lambda: gate.wait(20) and opener())
    ui.send("One")
    ui.send("Two")
    assert ui.texts() == ["One", "Two"]
    gate.set()
    ui.answer()
    assert ui.texts() == ["One", "Noted.", "Two", "Noted."]
    assert ui.titles() == ["One"]


def test_the_assistant_is_never_used_on_the_ui_thread(start, monkeypatch):
    threads = set()

    def watched(self, name):
        # The folder's path never changes, so reading it waits for nothing.
        if name != "data_dir":
            threads.add(threading.current_thread())
        return object.__getattribute__(self, name)

    monkeypatch.setattr(Assistant, "__getattribute__", watched, raising=False)
    ui = start()
    ui.ask("Hello")
    ui.inspector.find_memory()
    ui.click("New conversation")
    ui.open("Hello")
    assert threads and threading.main_thread() not in threads


def test_messages_wait_in_order_while_the_model_loads_and_one_can_be_cancelled(start, model):
    model.loading.clear()
    model.replies = ["First", "Third"]
    ui = start()
    for text in ("One", "Two", "Three"):
        ui.send(text)
    ui.until(lambda: ui.states() == ["loading", "waiting", "waiting"])
    ui.see("Loading the model", ui.views()[1])
    ui.click("Cancel", ui.views()[3])
    ui.see("Stopped before the reply began")
    model.loading.set()
    ui.answer()
    assert ui.texts() == ["One", "First", "Two", "", "Three", "Third"]


@pytest.mark.parametrize("how", ["button", "escape"])
def test_stopping_keeps_the_words_so_far(ui, model, how):
    model.replies = ["Dragons ruled the land"]
    model.writing.clear()
    ui.send("A story")
    ui.until(lambda: ui.texts() == ["A story", "Dragons"])
    ui.click("Stop") if how == "button" else ui.press(Qt.Key.Key_Escape)
    assert ui.answer() == "Dragons"
    assert ui.states() == ["stopped"]
    assert not ui.buttons("Stop")


def test_only_the_last_reply_can_be_regenerated_and_it_is_replaced(ui, model):
    model.replies = ["A", "B", "C"]
    ui.ask("One")
    ui.ask("Two")
    ui.click("Regenerate")
    ui.answer()
    assert ui.texts() == ["One", "A", "Two", "C"]


def test_a_reply_and_a_draft_stay_with_their_own_conversation(ui, model):
    model.replies = ["Dragons ruled the land", "Hello"]
    model.writing.clear()
    ui.send("A story")
    ui.until(lambda: ui.texts() == ["A story", "Dragons"])
    ui.editor.insertPlainText("Unsent")
    ui.click("New conversation")
    assert (ui.texts(), ui.editor.written(), ui.buttons("Stop")) == ([], "", [])
    ui.send("Hi")
    ui.until(lambda: ui.states() == ["waiting"])
    ui.open("A story")
    assert (ui.texts(), ui.editor.written()) == (["A story", "Dragons"], "Unsent")
    ui.open("Hi")
    model.writing.set()
    ui.answer()
    assert ui.texts() == ["Hi", "Hello"]
    ui.open("A story")
    assert ui.texts() == ["A story", "Dragons ruled the land"]


def test_a_message_that_cannot_be_stored_returns_to_the_box(ui, monkeypatch):
    def full(*_):
        raise StoreError("The disk is full.")

    monkeypatch.setattr(Assistant, "send", full)
    ui.send("Precious words")
    ui.editor.insertPlainText("and more")
    ui.see("Your message was not sent. The disk is full.")
    assert (ui.editor.written(), ui.texts()) == ("Precious words\n\nand more", [])


def test_quitting_straight_after_sending_loses_nothing_and_offers_to_try_again(start, model):
    ui = start()
    ui.send("Last words")
    ui.quit()
    ui = start()
    ui.open("Last words")
    ui.see("has not been answered")
    ui.click("Try again")
    assert ui.answer() == "Noted."


def test_a_crash_is_explained_and_trying_again_recovers(ui, model):
    model.replies = [ModelCrashedError("The chat model stopped unexpectedly."), "Back again"]
    ui.ask("Hello")
    ui.see("stopped unexpectedly")
    assert not ui.buttons("Choose a model", ui.chat)
    ui.click("Try again")
    assert ui.answer() == "Back again"
    assert "unexpectedly" not in ui.words()


def test_an_interrupted_reply_says_so_after_a_restart(start, data_dir):
    def die(_):
        raise ModelCrashedError("Gone.")

    with open_scripted(data_dir, ScriptedModel(["Half a reply"])) as earlier, pytest.raises(ModelCrashedError):
        earlier.ask("Hello", on_text=die)
    ui = start()
    ui.open("Hello")
    assert ui.texts() == ["Hello", "Half"]
    ui.see("interrupted")
    assert ui.buttons("Try again")


def test_a_reply_that_runs_out_of_room_says_so(ui, model):
    model.replies = ["word " * 2000]
    ui.ask("Go on")
    ui.see("cut off")


def test_a_model_that_cannot_load_leads_to_choosing_another(start, model):
    model.load_error = ModelError("notes.gguf is not a chat model.")
    ui = start()
    ui.see("notes.gguf is not a chat model.")
    ui.ask("Hello")
    assert ui.words().count("is not a chat model") == 1
    ui.click("Choose a model", ui.chat)
    ui.see("Choose a model", ui.window.setup)


def test_shift_enter_breaks_the_line_and_the_box_grows(ui):
    height = ui.editor.height()
    ui.qtbot.keyClicks(ui.editor, "a")
    ui.qtbot.keyClick(ui.editor, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    ui.qtbot.keyClicks(ui.editor, "b")
    assert ui.editor.height() > height
    ui.ask("\u00a0c")
    assert ui.views()[0].row.stored.text == "a\nb\u00a0c"
    assert ui.editor.height() == height


def test_enter_sends_neither_blank_text_nor_while_an_input_method_is_composing(ui):
    ui.send("  ")
    QApplication.sendEvent(ui.editor, QInputMethodEvent("にほん", []))
    ui.send("x")
    assert ui.texts() == []
    commit = QInputMethodEvent()
    commit.setCommitString("日本")
    QApplication.sendEvent(ui.editor, commit)
    ui.ask("")
    assert ui.texts()[0] == "  x日本"


def test_typing_after_clicking_a_reply_goes_to_the_box(ui):
    ui.ask("Hello")
    ui.views()[1].text.setFocus()
    ui.press(Qt.Key.Key_A)
    assert ui.editor.written() == "a" and ui.editor.hasFocus()


def test_the_users_text_is_shown_as_typed(ui):
    ui.ask(text := "<b>__init__</b> 2*3*4 &amp;")
    assert ui.texts()[0] == text
    assert ui.chat.title.textFormat() == Qt.TextFormat.PlainText
    assert "<b>" not in ui.sidebar.model.index(1).data(Qt.ItemDataRole.ToolTipRole)


def test_a_huge_paste_is_held_beside_the_box_sent_whole_and_shown_folded(ui):
    paste(ui, huge := "many words " * 20_000)
    ui.see("Pasted text, 220,000 characters")
    assert ui.editor.written() == ""
    ui.ask("Read this")
    assert ui.views()[0].row.stored.text == f"Read this\n\n{huge}"
    folded = len(ui.texts()[0])
    ui.click("Show more")
    assert folded < len(ui.texts()[0]) < 10_000


def test_a_paste_over_the_limit_is_refused_and_kept(ui):
    paste(ui, "x" * (MOST_MESSAGE + 1))
    ui.send("")
    ui.see("at most 1,000,000 characters")
    assert len(ui.chat.message_box.draft().text) == MOST_MESSAGE + 1


def test_code_and_whole_replies_can_be_copied(ui, model):
    model.replies = [reply := "1. Run:\n   ```python\n   if a < b:\n       go()\n   ```"]
    ui.ask("How?")
    ui.click("Copy code")
    assert QApplication.clipboard().text() == "if a < b:\n    go()"
    ui.click("Copy reply")
    assert QApplication.clipboard().text() == reply


@pytest.mark.parametrize("scrolled_up", [False, True])
def test_the_view_follows_a_reply_only_from_the_end(ui, model, scrolled_up):
    model.replies = [LONG_REPLY, LONG_REPLY]
    ui.ask("One")
    model.writing.clear()
    ui.send("Two")
    ui.until(lambda: ui.texts()[-1] == "Start")
    bar = ui.chat.transcript.verticalScrollBar()
    if scrolled_up:
        bar.setValue(50)
    before = bar.maximum()
    model.writing.set()
    ui.answer()
    ui.until(lambda: bar.maximum() > before + 1000)
    assert bar.value() == (50 if scrolled_up else bar.maximum())
    assert bool(ui.buttons("Go to the latest")) == scrolled_up


def test_only_the_live_reply_is_redrawn_and_not_for_every_word(ui, model, monkeypatch):
    model.replies = ["Earlier", "word " * 250]
    ui.ask("One")
    drawn, write = [], StreamingMarkdown.advance
    monkeypatch.setattr(StreamingMarkdown, "advance", lambda growing, text: drawn.append(text) or write(growing, text))
    ui.ask("Two")
    assert "Earlier" not in drawn
    assert 0 < len(drawn) < 250


def test_a_long_conversation_is_paged_in_without_losing_the_place(start, data_dir):
    import_lines(data_dir, [(("user", "assistant")[number % 2], f"Line {number}") for number in range(1000)])
    ui = start(idle_seconds=600)
    ui.open("Line 0")
    shown = ui.texts()
    assert shown[-1] == "Line 999" and len(shown) < 50
    bar, first = ui.chat.transcript.verticalScrollBar(), ui.views()[0]
    ui.until(bar.maximum)
    bar.triggerAction(QAbstractSlider.SliderAction.SliderToMinimum)
    place = first.mapTo(ui.window, first.rect().topLeft())
    ui.click("Show earlier")
    ui.until(lambda: bar.value() > 500 and first.mapTo(ui.window, first.rect().topLeft()) == place)
    assert len(ui.texts()) > len(shown)
    assert ui.texts() == [f"Line {number}" for number in range(1000 - len(ui.texts()), 1000)]


def test_an_imported_conversation_keeps_its_order_and_asks_for_no_replies(start, data_dir):
    lines = [("user", "A"), ("assistant", "B"), ("assistant", "C"), ("user", "D"), ("user", "E")]
    import_lines(data_dir, lines)
    ui = start()
    ui.open("A")
    assert ui.texts() == list("ABCDE")
    assert not ui.buttons("Try again") and not ui.buttons("Regenerate")


def test_messages_and_their_box_follow_a_change_of_text_size(ui):
    ui.ask("Hello there, how are you?")
    sized = (ui.editor, *(view.text for view in ui.views()))
    heights, width = [one.height() for one in sized], sized[1].width()
    larger = 2 * ui.editor.font().pointSize()
    ui.chat.setStyleSheet(f"QTextBrowser, #message_box QPlainTextEdit {{ font-size: {larger}pt; }}")
    ui.until(lambda: all(one.height() > was for one, was in zip(sized, heights, strict=True)))
    ui.until(lambda: sized[1].width() > width)


def test_tab_goes_through_the_conversation_on_its_way_to_the_box(ui):
    ui.ask("One")
    ui.ask("Two")
    ui.chat.transcript.setFocus()
    passed = []
    for _ in range(100):
        if ui.editor.hasFocus():
            break
        ui.press(Qt.Key.Key_Tab)
        passed += [place for place, view in enumerate(ui.views()) if view.isAncestorOf(ui.window.focusWidget())]
    assert passed == sorted(passed) and set(passed) == {0, 1, 2, 3}
