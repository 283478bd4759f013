"""Journeys through the memory window."""

from datetime import timedelta

import pytest
from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QLineEdit

from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError
from desktop_agent.local_time import local_now
from desktop_agent.ui.memory_window.window import MemoryWindow
from tests.scripted import open_scripted

HOMES = ["I live in Ghent.", "I live in Porto."]
ANIMALS = ["I keep bees.", "I keep goats.", "I keep hens."]
Key, Modifier = Qt.Key, Qt.KeyboardModifier


class Visit:
    """The memory window, opened over the main one."""

    def __init__(self, ui):
        self.ui = ui
        self.window = MemoryWindow(ui.bridge, ui.window)
        self.window.resize(1024, 700)
        self.window.present()
        self.page = self.window.everything
        ui.settle()

    def turn_to(self, name, page):
        self.click(name)
        self.page = self.window.pages[page]

    def click(self, name, within=None):
        self.ui.click(name, within or self.window)
        self.ui.settle()

    def see(self, text):
        self.ui.see(text, self.window)

    def rows(self, role=Qt.ItemDataRole.DisplayRole):
        model = self.page.list.rows
        return [model.index(row).data(role) for row in range(model.rowCount())]

    def lists(self, texts):
        def listed():
            assert self.rows() == texts

        self.ui.qtbot.waitUntil(listed, timeout=20_000)

    def select(self, text, modifier=Modifier.NoModifier):
        self.ui.until(lambda: text in self.rows())
        rows = self.page.list
        place = rows.visualRect(rows.rows.index(self.rows().index(text))).center()
        self.ui.qtbot.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, modifier, place)
        self.ui.settle()

    def press(self, key, modifier=Modifier.NoModifier):
        self.window.activateWindow()
        self.ui.until(self.window.isActiveWindow)
        self.ui.qtbot.keyClick(self.window.focusWidget(), key, modifier)
        self.ui.settle()

    def pick(self, name):
        self.ui.until(QApplication.activePopupWidget)
        menu = QApplication.activePopupWidget()
        (action,) = [action for action in menu.actions() if action.text() == name]
        self.ui.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        self.ui.settle()

    def memories(self):
        return self.ui.read(Assistant.memories)

    def texts(self):
        return [memory.text for memory in self.memories()]


@pytest.fixture
def visit(start, data_dir, model):
    """Open the window after `history` has been played, which is given the assistant and a way to pass the days."""

    def visit(*typed, history=None, days_ago=0):
        ago = [days_ago]
        with open_scripted(data_dir, model, clock=lambda: local_now() - timedelta(ago[0])) as earlier:
            earlier.switch_space("Work")
            earlier.switch_space("Personal")
            for text in typed:
                earlier.remember(text)
            if history:
                history(earlier, lambda days: ago.insert(0, ago[0] - days))
        return Visit(start(idle_seconds=600))

    return visit


@pytest.fixture
def moved_house(model):
    def history(assistant, pass_days):
        model.facts = {home: f"home: {home}" for home in HOMES}
        for home in HOMES:
            assistant.ask(home)
            assistant.catch_up()
            pass_days(100)

    return history


def test_typing_filtering_and_sorting_narrow_the_list(visit, qtmodeltester):
    def history(assistant, pass_days):
        pass_days(400)
        assistant.retire(assistant.remember("I keep goats.").id)
        assistant.remember("We chose <b>oak</b>.", "decision")

    user = visit("I keep bees.", history=history, days_ago=400)
    page, both = user.page, ["We chose <b>oak</b>.", "I keep bees."]
    qtmodeltester.check(page.list.rows)
    user.lists(both)
    user.ui.qtbot.keyClicks(page.search, "kee")
    user.lists(both[1:])
    page.standing.setCurrentText("No longer true")
    user.lists(["I keep goats."])
    page.kind.setCurrentText("Decisions")
    user.see("No memory matches")
    user.click("Clear search and filters")
    user.lists(both)
    page.order.setCurrentText("A to Z")
    user.lists(both[::-1])
    page.when.setCurrentText("Over a year ago")
    user.lists(both[1:])
    page.when.setCurrentText("Choose dates…")
    user.lists(both[:1])
    page.first_day.setDate(QDate(local_now().date()).addDays(-401))
    page.last_day.setDate(QDate(local_now().date()).addDays(-399))
    user.lists(both[1:])


def test_a_long_list_reads_only_the_rows_in_view(visit, monkeypatch):
    def history(assistant, _):
        with assistant._store.transaction():
            for number in range(600):
                assistant.remember(f"Shelf {number} holds jars.")

    read, entries = set(), Assistant.entries
    monkeypatch.setattr(Assistant, "entries", lambda self, ids: read.update(ids) or entries(self, ids))
    user = visit(history=history)
    user.see("600 memories")
    user.press(Key.Key_Down)
    user.press(Key.Key_End)
    user.see("Shelf 0 holds jars.")
    user.press(Key.Key_A, Modifier.ControlModifier)
    user.see("600 memories selected")
    assert len(read) < 300


def test_the_detail_pane_tells_a_memorys_story_and_leads_to_its_messages(visit, moved_house):
    user = visit(history=moved_house, days_ago=200)
    reply = user.ui.read(lambda assistant: assistant.ask("Do I live in Porto?"))
    wanted = []
    user.window.message_wanted.connect(lambda *where: wanted.append(where))
    user.select(HOMES[1])
    (source,) = next(memory for memory in user.memories() if memory.text == HOMES[1]).sources
    user.click("Open this message: “I live in Porto.”")
    user.click("Open this reply")
    assert wanted == [(source.conversation, source.message), (reply.conversation, reply.id)]
    user.click("Show this memory: I live in Ghent.")
    user.see("Something newer replaced it")
    assert user.page.standing.currentText() == "True or not"
    user.click("Restore")
    assert HOMES[0] in user.texts()


def test_it_names_the_program_or_the_file_that_a_memory_came_from(visit, tmp_path):
    (file := tmp_path / "Boiler.txt").write_text("Bleed the radiators.")
    user = visit(history=lambda a, _: (a.remember("I keep bees.", origin="Hive log"), a.add_documents([file])))
    user.select("I keep bees.")
    user.see("Another program: Hive log")
    user.page.kind.setCurrentText("Documents")
    user.select("Bleed the radiators.")
    assert not user.ui.buttons("Edit", user.window) + user.ui.buttons("Move to", user.window)
    user.click("Show in Documents: Boiler.txt")
    assert user.window.pages["documents"].isVisible()


def test_adding_and_editing_by_keyboard_can_be_undone_and_redone(visit):
    user = visit()
    user.see("Nothing is remembered yet")
    user.press(Key.Key_N, Modifier.ControlModifier)
    user.ui.dialog().field.rewrite("I keep bees.")
    user.ui.confirm("Save")
    user.see("You added it")
    (added,) = user.memories()
    user.press(Key.Key_Return)
    user.ui.dialog().field.rewrite("I keep wasps.")
    user.ui.confirm("Save")
    user.lists(["I keep wasps."])
    user.press(Key.Key_Z, Modifier.ControlModifier)
    user.see("Undone: Edited 1 memory.")
    assert user.memories() == [added]
    user.click("Undo")
    user.lists([])
    user.click("Redo")
    user.lists(["I keep bees."])


def test_several_are_pinned_retired_and_moved_at_once_with_undo(visit):
    user = visit(*ANIMALS)
    before = user.memories()
    user.select(ANIMALS[0])
    user.click("Pin")
    user.select(ANIMALS[2], Modifier.ControlModifier)
    user.click("Pin (1)")
    assert [memory.pinned for memory in user.memories()] == [True, False, True]
    user.click("Unpin")
    user.click("Move to")
    user.pick("Work")
    user.lists([ANIMALS[1]])
    user.see("Moved 2 memories to another space.")
    user.click("Undo")
    user.select(ANIMALS[2])
    user.select(ANIMALS[1], Modifier.ShiftModifier)
    user.page.list.customContextMenuRequested.emit(user.page.list.rect().center())
    user.pick("No longer true")
    user.lists([ANIMALS[0]])
    user.click("Undo")
    assert user.memories() == before


def test_forgetting_several_asks_first_and_ends_undo(visit):
    user = visit(*ANIMALS)
    user.select(ANIMALS[0])
    user.click("Pin")
    user.select(ANIMALS[1], Modifier.ShiftModifier)
    user.press(Key.Key_Delete)
    user.ui.confirm("Forget")
    user.lists(ANIMALS[2:])
    assert not user.ui.buttons("Undo", user.window)[0].isEnabled()


def test_about_you_is_grouped_and_can_be_narrowed_to_a_person(visit, model, qtmodeltester):
    model.mark("Remember: [[pet My cat is called Miso.]]")
    model.mark("Remember: [[home {{My sister Anna}} lives in Oslo.]]")
    user = visit("My cat is called Miso.", "My sister Anna lives in Oslo.", history=lambda past, _: past.catch_up())
    user.turn_to("About you", "about")
    qtmodeltester.check(user.page.list.rows)
    user.lists(["Pets", "My cat is called Miso.", "Anna, your sister", "My sister Anna lives in Oslo."])
    user.page.part.setCurrentText("Anna, your sister")
    user.lists(["Anna, your sister", "My sister Anna lives in Oslo."])
    user.select("My sister Anna lives in Oslo.")
    user.click("No longer true")
    user.lists(["Pets", "My cat is called Miso."])


def test_the_timeline_can_be_walked_by_keyboard_and_read_aloud(visit, moved_house, qtmodeltester):
    user = visit(history=moved_house, days_ago=200)
    user.press(Key.Key_3, Modifier.ControlModifier)
    user.page = user.window.timeline
    qtmodeltester.check(user.page.list.rows)
    user.lists(["What has changed", *HOMES])
    _, ghent, porto = user.rows(Qt.ItemDataRole.AccessibleTextRole)
    assert " to " in ghent and ghent.endswith("Replaced by: I live in Porto.") and "Since" in porto
    user.press(Key.Key_Tab)
    user.press(Key.Key_Down)
    user.see("What took its place")
    user.press(Key.Key_Down)
    user.see("It took the place of")
    assert not user.window.grab().isNull()
    user.page.reach.setCurrentText("Last 30 days")
    user.lists(["True ever since you said it", HOMES[1]])


def test_old_facts_are_settled_singly_when_ticked_or_all_at_once(visit):
    old = [f"I am currently learning {language}." for language in ("Dutch", "Czech", "Welsh", "Greek")]
    user = visit(*old, days_ago=200)
    user.turn_to("To review (4)", "review")
    cards = user.page.stale
    user.ui.until(cards.views)
    user.click("No longer true", cards.views()[0])
    user.see("For all 3:")
    cards.views()[0].tick.click()
    user.see("For the 1 ticked:")
    user.click("They are no longer true")
    user.see("For all 2:")
    user.click("They are still true")
    user.see("Nothing needs your attention")
    assert user.texts() == old[2:]
    user.click("Undo")
    user.see("For all 2:")


@pytest.mark.parametrize(("answer", "kept"), [("the newer", [1, 3]), ("the older", [0, 2]), ("both", [0, 1, 2, 3])])
def test_conflicts_are_settled_all_at_once(visit, answer, kept):
    texts = [*HOMES, "I drive a Fiat.", "I drive a Dacia."]

    def history(assistant, _):
        ids = [memory.id for memory in assistant.memories()]
        for pair in (ids[:2], ids[2:]):
            assistant._store.questions.add(*pair)

    user = visit(*texts, history=history)
    user.turn_to("To review (2)", "review")
    user.click(f"Keep {answer}")
    user.see("Settled 2 questions.")
    assert user.texts() == [texts[one] for one in kept]
    user.click("Undo")
    assert user.texts() == texts and user.ui.buttons("To review (2)", user.window)


def test_trying_a_message_shows_what_it_would_recall_and_why(visit):
    key, question = "The greenhouse key hangs in the shed.", "Where is the greenhouse key?"
    user = visit("My name is Odile.", key, "The tall oak by the old stone wall drops leaves on the greenhouse roof.")
    user.turn_to("Try a message", "try")
    user.ui.qtbot.keyClicks(user.page.message, question)
    user.press(Key.Key_Return)
    trial = user.ui.read(lambda assistant: assistant.try_message(question))
    for shown in (key, f"{trial.given[0].why[0].label}: counts", "My name is Odile.", "Near misses", "The tall oak"):
        user.see(shown)
    assert "Score" not in user.ui.words(user.window)
    user.page.scores.click()
    user.see("Score")
    user.ui.read(lambda assistant: assistant.forget(trial.given[0].id))
    assert key not in user.ui.words(user.window)
    assert user.ui.read(Assistant.conversations) == []


def test_a_message_that_cannot_be_tried_says_why(visit, monkeypatch):
    def refuse(*_):
        raise DesktopAgentError("The search models are missing.")

    monkeypatch.setattr(Assistant, "try_message", refuse)
    user = visit()
    user.turn_to("Try a message", "try")
    user.page.message.setText("Hello")
    user.click("Try it")
    user.see("The search models are missing.")


def test_nothing_of_one_space_stays_on_show_in_another(visit):
    user = visit("I keep bees.")
    user.window.trial.message.setText("Do I keep bees?")
    user.page.search.setText("bees")
    user.select("I keep bees.")
    user.click("Pin")
    user.click("Edit")
    user.ui.read(lambda assistant: assistant.switch_space("Work"))
    user.ui.until(lambda: not user.ui.buttons("Save"))
    user.see("Nothing is remembered yet")
    user.see("Space: Work")
    assert "bees" not in user.ui.words(user.window) + user.page.search.text() + user.window.trial.message.text()
    assert not user.ui.buttons("Undo", user.window)[0].isEnabled()


def test_the_side_panel_asks_for_the_window(visit):
    user = visit("I keep bees.")
    wanted = []
    user.ui.inspector.window_wanted.connect(wanted.append)
    user.ui.inspector.find_memory()
    user.click("Details", user.ui.inspector)
    user.click("See all", user.ui.inspector)
    assert wanted == [user.memories()[0].id, None]


def test_every_control_has_a_name(visit, moved_house):
    user = visit(history=moved_house, days_ago=200)
    user.select(HOMES[1])
    for page in user.window.pages:
        user.window.present(page)
        user.ui.settle()
        for kind in (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit):
            found = [one for one in user.window.findChildren(kind) if one.isVisible()]
            assert not [
                one for one in found if one.focusPolicy() != Qt.FocusPolicy.NoFocus and not one.accessibleName()
            ]


def test_it_opens_at_the_size_it_was_left(visit):
    user = visit()
    usual = MemoryWindow(user.ui.bridge, user.ui.window).height()
    user.window.resize(780, 555)
    left = user.window.height()
    user.window.close()
    assert MemoryWindow(user.ui.bridge, user.ui.window).height() == left != usual
