from datetime import timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QLabel

from desktop_agent import keys
from desktop_agent.assistant import Assistant
from desktop_agent.ui.backups.restoring import RecoveryDialog, RestoreDialog
from desktop_agent.ui.locking.dialogs import PassphraseDialog, RecoveryCodeDialog, RemoveLockDialog
from desktop_agent.ui.ringing import ringer
from desktop_agent.ui.widgets.message_dialog import MessageDialog
from tests.disk import holding, scribble
from tests.scripted import open_scripted

pytestmark = pytest.mark.usefixtures("quick_keys")
PASSPHRASE = "four quiet herons"


@pytest.fixture
def code(data_dir):
    with open_scripted(data_dir) as assistant:
        assistant.remember("I breed quetzals.")
        assistant.backup()
        return assistant.lock(PASSPHRASE)


def showing(ui, kind=QDialog):
    return [one for one in ui.window.findChildren(kind) if one.isVisible()]


def dialog(ui, kind):
    ui.until(lambda: showing(ui, kind))
    return showing(ui, kind)[0]


def unlock(ui, typed=PASSPHRASE):
    ui.see("Your memory is locked")
    ui.window.unlock.field.setText(typed)
    ui.qtbot.keyClick(ui.window.unlock.field, Qt.Key.Key_Return)


def unlocked(ui, typed=PASSPHRASE):
    unlock(ui, typed)
    ui.until(lambda: ui.window.shows_chat)
    ui.settle()
    return ui


def lock_now(ui):
    window = ui.window
    window.lock_now()
    ui.until(lambda: ui.host.window not in (None, window))
    ui.take_window()
    ui.see("Your memory is locked")


def choose(ui, passphrase, present=""):
    first = dialog(ui, PassphraseDialog)
    for field, text in ((first.present, present), (first.new, passphrase), (first.again, passphrase)):
        field.setText(text)
    ui.click("Continue", first)
    return first


def type_code_back(ui, verb):
    second = dialog(ui, RecoveryCodeDialog)
    ui.click("I have written it down", second)
    second.typed.setText(code := second.code.text())
    ui.click(verb, second)
    ui.click("OK", dialog(ui, MessageDialog))
    return code


def known(ui):
    return [memory.text for memory in ui.read(Assistant.memories)]


def test_nothing_is_locked_until_the_recovery_code_is_typed_back(ui, data_dir):
    ui.ask("Do quetzals sing?")
    ui.choose("File", "Lock now")
    ui.click("Lock my memory", ui.window.settings)
    ui.see("at least 8 characters", choose(ui, "short"))
    choose(ui, PASSPHRASE)
    second = dialog(ui, RecoveryCodeDialog)
    ui.click("I have written it down", second)
    assert second.code.text() not in ui.words(second)
    second.typed.setText("AAAA-" * 8)
    ui.click("Lock my memory", second)
    ui.see("That is not the code", second)
    assert holding(data_dir, "quetzal")
    ui.click("Show the code again", second)
    code = type_code_back(ui, "Lock my memory")
    ui.see("Your memory is encrypted on the disk.", ui.window.settings)
    assert holding(data_dir, "quetzal") == []

    ui.window.settings.reject()
    ui.editor.insertPlainText("An unsent quetzal")
    lock_now(ui)
    ui.until(lambda: not any("quetzal" in one.text() for one in QApplication.allWidgets() if isinstance(one, QLabel)))
    assert keys.in_hand() == {} and ui.titles() == [] and holding(data_dir, "quetzal") == []
    unlocked(ui, code)
    assert ui.titles() and "An unsent quetzal" in str(ui.read(Assistant.drafts))


def test_a_wrong_passphrase_is_named_and_offers_no_backup(code, start):
    ui = start()
    unlock(ui, "three loud herons")
    ui.see("That is not the right passphrase or recovery code.")
    ui.settle()
    assert not showing(ui) and not ui.buttons("Restore")
    assert known(unlocked(ui)) == ["I breed quetzals."] and not showing(ui)


def test_the_recovery_code_leads_to_a_new_passphrase(code, start):
    ui = unlocked(start(), code)
    choose(ui, "seven loud geese")
    assert type_code_back(ui, "Change the passphrase") != code
    lock_now(ui)
    assert known(unlocked(ui, "seven loud geese")) == ["I breed quetzals."]


def test_changing_and_removing_need_the_present_passphrase(code, start, data_dir):
    ui = unlocked(start())
    ui.window.show_settings("Lock")
    ui.click("Change the passphrase", ui.window.settings)
    ui.see("not the right passphrase", first := choose(ui, "seven loud geese", present="a guess"))
    first.reject()
    ui.click("Remove the lock", ui.window.settings)
    ui.click("Remove the lock", removing := dialog(ui, RemoveLockDialog))
    ui.see("not the right passphrase", removing)
    removing.present.setText(PASSPHRASE)
    ui.click("Remove the lock", removing)
    ui.click("OK", dialog(ui, MessageDialog))
    ui.see("Your memory is not encrypted.", ui.window.settings)
    assert holding(data_dir / "backups", "quetzal")


def test_after_the_lock_is_removed_a_locked_file_asks_for_its_passphrase_again(code, start, tmp_path):
    ui = unlocked(start())
    saved = ui.read(lambda assistant: assistant.backup(tmp_path / "saved.db"))
    ui.window.show_settings("Lock")
    ui.click("Remove the lock", ui.window.settings)
    (removing := dialog(ui, RemoveLockDialog)).present.setText(PASSPHRASE)
    ui.click("Remove the lock", removing)
    ui.click("OK", dialog(ui, MessageDialog))
    ui.window.settings.reject()
    ui.choose("File", "Restore a backup…")
    (restoring := dialog(ui, RestoreDialog))._take(str(saved))
    ui.click("Restore", restoring)
    ui.see("is locked", restoring)


def test_the_keychain_opens_the_window_until_lock_now(code, start, keychain):
    ui = start()
    ui.see("Your memory is locked")
    ui.window.unlock.keychain.setChecked(True)
    unlocked(ui).quit()
    ui = start()
    ui.until(lambda: ui.window.shows_chat)
    lock_now(ui)
    ui.until(lambda: keychain.contents() == [])
    ui.until(ui.window.unlock.keychain.isChecked)
    unlocked(ui)
    assert keychain.contents() == [code]


def test_a_damaged_locked_memory_is_restored_after_one_passphrase(code, start, data_dir):
    scribble(data_dir / "memory.db")
    unlock(ui := start())
    ui.click("Restore", dialog(ui, RecoveryDialog))
    ui.click("OK", dialog(ui, MessageDialog))
    assert known(ui) == ["I breed quetzals."] and holding(data_dir, "quetzal") == []


def test_another_computers_locked_backup_asks_for_its_passphrase(ui, tmp_path, data_dir):
    with open_scripted(tmp_path / "old") as old:
        old.remember("I breed quetzals.")
        code = old.lock(PASSPHRASE)
        file = old.backup(tmp_path / "saved.db")
    ui.choose("File", "Restore a backup…")
    restoring = dialog(ui, RestoreDialog)
    restoring._take(str(file))
    ui.click("Restore", restoring)
    ui.see("is locked", restoring)
    restoring.passphrase.setText(code)
    ui.click("Restore", restoring)
    ui.click("OK", dialog(ui, MessageDialog))
    assert known(ui) == ["I breed quetzals."] and holding(data_dir, "quetzal") == []


def test_whoever_has_lost_both_can_start_again_and_the_locked_memory_stays(unnamed, code, start, data_dir):
    before, ui = (data_dir / "memory.db").read_bytes(), start()
    ui.click("I have lost both")
    ui.confirm("Start empty")
    ui.until(lambda: ui.window.shows_chat)
    assert known(ui) == [] and (data_dir / "memory.db").read_bytes() == before


def test_a_reminder_rings_without_its_text_while_locked_and_with_it_afterwards(timed, moved, monkeypatch):
    monkeypatch.setattr(ringer, "LONGEST_WAIT", timedelta(milliseconds=50))
    monkeypatch.setattr(ringer, "local_now", moved)
    timed.read(lambda assistant: assistant.lock(PASSPHRASE))
    timed.remind("Feed the quetzals", "2026-03-25 11:00")
    lock_now(timed)
    finished = []
    timed.host.finished.connect(lambda: finished.append(True))
    timed.until(lambda: timed.host.ringer.is_waiting)
    timed.window.close()
    timed.until(lambda: timed.host._has_said_it_stays)
    moved.go("2026-03-25 11:00")
    timed.see("A reminder is due\nReminder for 11:00", popup := timed.host.ringer.popup)
    assert "quetzal" not in timed.words(popup) and not finished
    timed.click("Unlock to see it", popup)
    unlocked(timed)
    timed.see("Feed the quetzals", popup)
    assert "A reminder is due" not in timed.words(popup)


def test_a_start_at_login_stays_hidden_while_locked(code, start):
    ui = start(hidden=True)
    ui.until(lambda: ui.host.ringer.is_locked)
    assert not ui.window.isVisible()
