"""The work beyond chatting, done through the window while `speed_window` watches for stalls."""

from datetime import timedelta

from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from desktop_agent.local_time import local_now
from desktop_agent.store.tables.memories import NewMemory
from desktop_agent.ui.backups.flow import restore_backup
from desktop_agent.ui.documents.adding import add_documents
from desktop_agent.ui.forgetting.flow import forget_memories
from desktop_agent.ui.memory.tidying import TidyDialog

REMINDERS, LISTS, ITEMS = 300, 5, 60
UNTIDY, MENTIONS, DOCUMENTS = 100, 200, 50
SECRET = "My locker at Quenby is number 4471."
PASSPHRASE = "four quiet herons"


def fill(store, space, at):
    """Memories as an earlier release learned them, and one that many messages give away. Returns that one."""
    conversation = store.conversations.create(space, "Older", at)
    for number in range(UNTIDY):
        message = store.messages.add(conversation, "user", text := f"Could you spell the word number {number}?", at)
        store.memories.add_source(store.memories.add(space, NewMemory("fact", text, at), at), message.id, text, at)
    store.db.rows("UPDATE memories SET learner = NULL")
    for number in range(MENTIONS):
        store.messages.add(conversation, "user", f"{SECRET} I left parcel {number} in it.", at)
    return store.memories.add(space, NewMemory("fact", SECRET, at), at)


def button(name, within):
    found = (one for one in within.findChildren(QPushButton) if one.isVisible() and one.isEnabled())
    return next((one for one in found if one.accessibleName().startswith(name)), None)


def dialog_with(name):
    shown = (one for one in QApplication.topLevelWidgets() if isinstance(one, QDialog) and one.isVisible())
    return next((one for one in shown if one.windowTitle().startswith(name)), None)


def today(window, stalls):
    def plan(assistant):
        planner, space, now = assistant.planner, assistant.space_id, local_now()
        for number in range(REMINDERS):
            planner.reminders.set(space, f"Call about order {number}", now + timedelta(hours=1 + number))
        for number in range(LISTS):
            planner.lists.add(space, f"list {number}", [f"Thing {item}" for item in range(ITEMS)])

    view = window.inspector.today
    stalls.during("Today: many changes", lambda: window.bridge.call(plan))
    stalls.during("Today: open", window.show_today)
    stalls.during("Today: show more", button("Show more", view.days).click)
    stalls.during("Today: lists", lambda: view.tabs.setCurrentWidget(view.lists))
    stalls.during("Today: more of a list", button("Show more", view.lists).click)
    stalls.during("Today: remove an item", button("Remove Thing", view.lists).click)


def documents(window, stalls, folder, text):
    folder.mkdir()
    for number in range(DOCUMENTS):
        (folder / f"Report {number}.txt").write_text(f"{number}\n{text}", encoding="utf-8")
    stalls.during(
        "adding documents: read",
        lambda: add_documents(window, window.bridge, [folder]),
        lambda: (dialog := dialog_with("Add documents")) and not dialog.bar.isVisible(),
    )
    stalls.during("adding documents: close", dialog_with("Add documents").reject)


def memory_window(window, stalls):
    stalls.during("using the memory window: open", window.show_memory)
    for page in window.memory.pages:
        stalls.during(f"using the memory window: {page}", lambda page=page: window.show_memory(page))
    stalls.during("using the memory window: close", window.memory.close)


def confirm(stalls, doing, title, ask):
    stalls.during(f"{doing}: preview", ask, lambda: (dialog := dialog_with(title)) and dialog.confirm.isEnabled())
    dialog = dialog_with(title)
    stalls.during(f"{doing}: show more", button("Show more", dialog).click)
    stalls.during(f"{doing}: confirm", dialog.confirm.click, lambda: not dialog_with(title))


def settings(window, stalls):
    stalls.during("using Settings: open", window.show_settings)
    for page in window.settings.pages:
        stalls.during(f"using Settings: {page}", lambda page=page: window.show_settings(page))


def backups(window, stalls):
    window.show_settings("Backups")
    back_up = button("Back up now", window.settings)
    stalls.during("backing up: now", back_up.click, back_up.isEnabled)
    stalls.during("backing up: list", lambda: restore_backup(window, window.bridge), lambda: dialog_with("Restore"))
    stalls.during("backing up: close", dialog_with("Restore").reject)


def locking(window, stalls):
    window.show_settings("Lock")
    stalls.during("locking: ask", button("Lock my memory", window.settings).click)
    dialog = dialog_with("Choose a passphrase")
    dialog.new.setText(PASSPHRASE)
    dialog.again.setText(PASSPHRASE)
    stalls.during("locking: make the key", dialog.confirm.click, lambda: dialog_with("Your recovery code"))
    dialog = dialog_with("Your recovery code")
    dialog.confirm.click()
    dialog.typed.setText(dialog.code.text())
    stalls.during("locking: encrypt", dialog.confirm.click, lambda: dialog_with("Your memory is encrypted"))
    stalls.during("locking: close", dialog_with("Your memory is encrypted").accept)


def appearance(window, stalls):
    window.show_settings("Appearance")
    page = window.settings.appearance
    stalls.during("changing the look: theme", lambda: page.theme.picked.emit("dark"))
    stalls.during("changing the look: text size", lambda: page.text_size.picked.emit(115))


def use(window, stalls, folder, secret, text):
    bridge = window.bridge
    today(window, stalls)
    documents(window, stalls, folder / "documents", text)
    memory_window(window, stalls)
    confirm(stalls, "tidying", "Tidy older", lambda: TidyDialog(window, bridge).open())
    confirm(stalls, "forgetting", "Forget this", lambda: forget_memories(window, bridge, [secret]))
    settings(window, stalls)
    backups(window, stalls)
    locking(window, stalls)
    appearance(window, stalls)
