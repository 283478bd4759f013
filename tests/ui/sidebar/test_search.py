"""Finding a message, and getting to it in a long conversation."""

import json

import pytest
from PySide6.QtCore import QPoint, Qt

from desktop_agent.ui.chat.state.paging import MOST_DRAWN
from tests.scripted import open_scripted

LINES = 330


@pytest.fixture
def long_ui(start, data_dir):
    path = data_dir.parent / "lines.jsonl"
    lines = ({"conversation": "c", "role": ("user", "assistant")[n % 2], "text": f"Line {n}"} for n in range(LINES))
    path.write_text("\n".join(map(json.dumps, lines)))
    with open_scripted(data_dir) as assistant:
        assistant.import_file(path)
    return start(idle_seconds=600)


def search(ui, words, outcome):
    ui.sidebar.find_conversation()
    ui.qtbot.keyClicks(ui.sidebar.search.field, words)
    ui.see(outcome, ui.sidebar)


def highlighted(ui):
    """The text of each highlighted row whose top is on the screen."""
    viewport = ui.chat.transcript.viewport()
    views = [view for view in ui.views() if view.property("highlighted")]
    return [view.text.toPlainText() for view in views if 0 <= view.mapTo(viewport, QPoint()).y() < viewport.height()]


def test_clicking_a_result_opens_its_message(long_ui, qtmodeltester):
    ui, results = long_ui, long_ui.sidebar.search
    qtmodeltester.check(results.model)
    search(ui, "line 123", "1 result")
    qtmodeltester.check(results.model)
    assert not ui.sidebar.list.isVisible()
    place = results.list.visualRect(results.model.index(0)).center()
    ui.qtbot.mouseClick(results.list.viewport(), Qt.MouseButton.LeftButton, pos=place)
    ui.until(lambda: highlighted(ui) == ["Line 123"])
    assert len(ui.views()) < 30
    ui.click("Go to the latest")
    ui.settle()
    assert ui.texts()[-1] == f"Line {LINES - 1}" and not highlighted(ui)


def test_results_are_reached_and_left_by_keyboard(ui):
    ui.ask("<b>Red</b> apples")
    ui.click("New conversation")
    ui.ask("Red pears")
    search(ui, "red", "2 results")
    assert "<b>" not in ui.sidebar.search.model.index(1).data(Qt.ItemDataRole.ToolTipRole)
    ui.press(Qt.Key.Key_Down)
    ui.until(lambda: highlighted(ui) == ["Red pears"])
    ui.press(Qt.Key.Key_Down)
    ui.until(lambda: highlighted(ui) == ["<b>Red</b> apples"])
    search(ui, "plums", "No conversation in this space has “plums”")
    ui.press(Qt.Key.Key_Escape)
    assert ui.sidebar.list.isVisible() and ui.sidebar.list.currentIndex().data() == "<b>Red</b> apples"


def test_results_follow_a_deletion(ui):
    ui.ask("Red apples")
    search(ui, "apples", "1 result")
    conversation = ui.chat.conversation
    ui.read(lambda assistant: assistant.delete_conversation(conversation))
    ui.see("No conversation in this space")


def test_words_deep_in_a_paste_are_shown_without_drawing_the_rest(start, data_dir):
    with open_scripted(data_dir) as assistant:
        assistant.send("filler words " * 9000 + "a needle " + "more filler " * 9000)
    ui = start(idle_seconds=600)
    search(ui, "needle", "1 result")
    ui.press(Qt.Key.Key_Return)
    ui.until(lambda: highlighted(ui))
    assert "needle" in ui.texts()[0] and len(ui.texts()[0]) < 1000
    ui.click("Show from the start")
    assert ui.texts()[0].startswith("filler words") and len(ui.texts()[0]) < 10_000


def test_a_message_that_is_gone_is_said_to_be(ui):
    ui.ask("Hello")
    ui.chat.open_message(ui.chat.conversation, 999)
    ui.see("no longer in this conversation")


def test_paging_either_way_leaves_no_gap_and_draws_a_bounded_number_of_rows(long_ui):
    ui = long_ui
    (match,) = ui.read(lambda assistant: assistant.find_in_conversations("Line 200"))
    ui.chat.open_message(match.conversation, match.message)
    ui.until(lambda: highlighted(ui))
    for button, edge in [("Show later", -1)] * 6 + [("Show earlier", 0)]:
        ui.settle()
        was = ui.texts()[edge]
        ui.click(button)
        ui.settle()
        numbers = [int(text.split()[1]) for text in ui.texts()]
        assert numbers == list(range(numbers[0], numbers[-1] + 1)) and len(numbers) <= MOST_DRAWN + 2
        assert was in ui.texts() and was != ui.texts()[edge]
    ui.ask("Hello")
    assert ui.texts()[-3:] == [f"Line {LINES - 1}", "Hello", "Noted."]
