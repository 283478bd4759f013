import apsw
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from desktop_agent.assistant import Assistant
from desktop_agent.store import files
from desktop_agent.ui.forgetting.flow import delete_and_forget, erase_everything, erase_space, forget_memories
from tests.disk import holding


def remember(ui, *texts):
    return ui.read(lambda assistant: [assistant.remember(text).id for text in texts])


def known(ui):
    return [memory.text for memory in ui.read(Assistant.memories)]


def test_several_memories_are_previewed_and_forgotten_together(ui, model, data_dir):
    ids = remember(ui, "I breed <b>quetzals</b>.", "I keep axolotls.", "I like tea.")
    model.replies = ["You keep axolotls."]
    ui.ask("What do I keep?")
    (ui.read(Assistant.backup).with_name("memory-old.db")).write_text("spoilt axolotls")
    forget_memories(ui.window, ui.bridge, ids[:2])
    dialog = ui.dialog()
    for words in ("these 2 memories", "<b>quetzals</b>", "“You keep axolotls.”", "deleted: memory-old.db", "elsewhere"):
        ui.see(words, dialog)
    ui.confirm("Forget")
    assert (known(ui), ui.texts()[-1]) == (["I like tea."], "[forgotten]")
    assert holding(data_dir, "axolotl") + holding(data_dir, "quetzal") == []


def box(dialog, words):
    (found,) = [one for one in dialog.findChildren(QCheckBox) if one.isVisible() and words in one.accessibleName()]
    return found


def said(ui):
    return sorted(ui.read(lambda a: [one.text for chat in a.conversations() for one in a.messages(chat.id)]))


def test_the_window_shows_its_progress_and_then_erases_what_was_ticked(ui, model, qtbot):
    ids = remember(ui, "I keep bees.")
    ui.read(lambda assistant: [assistant.send(text) for text in ("Yes, I keep bees.", "The bees keep swarming.")])
    model.loading.clear()
    forget_memories(ui.window, ui.bridge, ids)
    dialog = ui.dialog()
    ui.see("Reading what you wrote", dialog)
    assert (dialog.confirm.isEnabled(), known(ui)) == (False, ["I keep bees."])
    model.loading.set()
    ui.until(dialog.confirm.isEnabled)
    sure, doubtful = box(dialog, "You: “I keep"), box(dialog, "You: “The bees")
    assert (sure.isChecked(), doubtful.isChecked()) == (True, False)
    sure.click()
    qtbot.mouseClick(doubtful.parentWidget(), Qt.MouseButton.LeftButton)
    ui.confirm("Forget")
    assert (known(ui), said(ui)) == ([], ["Yes, I keep bees.", "[forgotten]"])


def test_what_is_said_while_the_preview_is_open_is_shown_before_it_is_erased(ui):
    ids = remember(ui, "I keep bees.")
    ui.read(lambda assistant: assistant.send("Yes, I keep bees."))
    forget_memories(ui.window, ui.bridge, ids)
    dialog = ui.dialog()
    ui.until(dialog.confirm.isEnabled)
    box(dialog, "You: “I keep").click()
    ui.read(lambda assistant: assistant.send("Well, I keep bees."))
    ui.click("Forget", dialog)
    ui.see("Out of “Well, I keep bees.”", dialog)
    ui.see("Check the list again", dialog)
    ui.confirm("Forget")
    assert said(ui) == ["Well, [forgotten]", "Yes, I keep bees."]


def test_deleting_a_conversation_shows_what_else_is_forgotten_with_it(ui, model):
    model.facts = {"I keep bees.": "other: I keep bees."}
    ui.ask("I keep bees.")
    ui.learn()
    (conversation,) = ui.read(Assistant.conversations)
    ui.read(lambda assistant: assistant.save_draft("Dear Jo, I keep bees.", None))
    delete_and_forget(ui.window, ui.bridge, conversation.id)
    ui.see("An unsent message: “I keep bees.”", ui.dialog())
    assert "You:" not in ui.words(ui.dialog())
    ui.confirm("Delete and forget")
    assert (known(ui), said(ui), ui.read(Assistant.drafts)) == ([], [], {None: "Dear Jo, [forgotten]"})


def test_enter_forgets_nothing(ui, qtbot):
    forget_memories(ui.window, ui.bridge, remember(ui, "I like tea."))
    qtbot.keyClick(ui.dialog(), Qt.Key.Key_Return)
    ui.settle()
    assert known(ui) == ["I like tea."]


def test_a_forget_that_is_held_up_says_so_until_it_is_finished(ui, data_dir, monkeypatch):
    monkeypatch.setattr(files, "WAIT_SECONDS", 0.05)
    ids = remember(ui, "I keep axolotls.")
    other = apsw.Connection(str(ui.read(Assistant.backup)))
    other.execute("BEGIN EXCLUSIVE")
    forget_memories(ui.window, ui.bridge, ids)
    ui.click("Forget", ui.dialog())
    ui.see("Not quite finished")
    ui.confirm("OK")
    ui.see("an old copy is still on the disk")
    other.close()
    ui.read(Assistant.keep_safe)
    ui.until(lambda: "an old copy" not in ui.words())
    assert holding(data_dir, "axolotl") == []


def test_a_space_is_erased_after_saying_what_is_in_it(ui):
    remember(ui, "I like tea.")
    ui.ask("Hello")
    followed = []
    erase_space(ui.window, ui.bridge, lambda: followed.append(True))
    ui.see("1 conversation and 1 memory will be erased", ui.dialog())
    ui.confirm("Erase")
    ui.until(lambda: not ui.titles() and not ui.texts())
    assert (known(ui), followed) == ([], [True])


def test_erasing_everything_takes_a_typed_word(ui, qtbot, data_dir):
    ui.ask("I keep axolotls.")
    ui.editor.insertPlainText("And quetzals")
    erase_everything(ui.window, ui.bridge)
    dialog = ui.dialog()
    assert not dialog.confirm.isEnabled()
    qtbot.keyClicks(dialog.field, "Erase")
    ui.confirm("Erase everything")
    ui.until(lambda: not ui.titles() and not ui.texts())
    assert ui.ask("Hello again") == "Noted."
    assert holding(data_dir, "axolotl") == []
