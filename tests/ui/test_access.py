"""Every screen can be used with a screen reader, and without a mouse."""

from collections import Counter

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QProgressBar,
    QTabBar,
    QTextEdit,
    QWidget,
)

from desktop_agent.errors import LockedError
from desktop_agent.keys import Key
from desktop_agent.ui.locking.dialogs import PassphraseDialog, RecoveryCodeDialog
from desktop_agent.ui.widgets import icons

CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
)
CONTROL = Qt.KeyboardModifier.ControlModifier


def shown(window, kinds):
    """Without the parts that Qt's own controls are made of."""
    found = [each for each in window.findChildren(QWidget) if each.isVisible() and each.window() is window]
    inner = (QComboBox, QLineEdit, QAbstractSpinBox, QTabBar)
    return [
        each
        for each in found
        if isinstance(each, kinds) and not isinstance(each, QHeaderView) and not isinstance(each.parent(), inner)
    ]


def spoken_name(control):
    return control.accessibleName() or (control.text() if isinstance(control, QAbstractButton) else "")


def reached_by_tab(ui, window):
    window.activateWindow()
    ui.until(window.isActiveWindow)
    reached = set()
    for _ in range(3 * len(shown(window, CONTROLS)) + 20):
        ui.qtbot.keyClick(window.focusWidget() or window, Qt.Key.Key_Tab)
        reached.add(window.focusWidget())
    return reached


def check(ui, window):
    ui.settle()
    unnamed = [each for each in shown(window, (*CONTROLS, QProgressBar)) if not spoken_name(each)]
    assert unnamed == []
    assert {label.textFormat() for label in shown(window, QLabel) if label.text()} <= {Qt.TextFormat.PlainText}
    # The arrow keys move between radio buttons, and text that is only read needs no stop.
    stops = [
        each
        for each in shown(window, CONTROLS)
        if each.isEnabled() and not getattr(each, "autoExclusive", bool)() and not getattr(each, "isReadOnly", bool)()
    ]
    reached = reached_by_tab(ui, window)
    assert [each.accessibleName() for each in stops if each not in reached] == []


@pytest.fixture
def busy(ui):
    ui.read(lambda assistant: assistant.remember("My name is Odile."))
    ui.ask("Hello")
    ui.choose("Memory", "Pause learning")
    return ui


def test_the_main_window_and_the_screens_that_stand_in_for_it(busy):
    check(busy, busy.window)
    busy.choose("Memory", "Find a memory")
    check(busy, busy.window)
    busy.choose("File", "Choose a model…")
    check(busy, busy.window)


def test_the_dialogs_of_the_lock_and_the_screen_that_unlocks(ui, quick_keys):
    PassphraseDialog(ui.window, ui.bridge, locked=True).open()
    check(ui, ui.dialog())
    ui.confirm("Cancel")
    RecoveryCodeDialog(ui.window, ui.bridge, Key.new("four quiet herons"), locked=False).open()
    check(ui, ui.dialog())
    ui.click("I have written it down")
    check(ui, ui.dialog())
    ui.confirm("Cancel")
    ui.bridge.refused.emit(LockedError())
    check(ui, ui.window)


def test_today_and_its_dialog_and_quick_ask(busy):
    busy.remind("Vet", "2030-01-01 09:00")
    busy.read(lambda assistant: assistant.planner.lists.add(assistant.space_id, "shopping", ["milk"]))
    busy.choose("View", "Today")
    for tab in (1, 0):
        busy.inspector.today.tabs.setCurrentIndex(tab)
        check(busy, busy.window)
    busy.click("Add a reminder")
    check(busy, busy.dialog())
    busy.confirm("Cancel")
    busy.choose("File", "Quick ask")
    check(busy, busy.host.quick_ask)


def test_every_page_of_settings_and_of_the_memory_window(busy):
    for page in busy.window.memory.pages:
        busy.window.show_memory(page)
        check(busy, busy.window.memory)
    for page in busy.window.settings.pages:
        busy.window.show_settings(page)
        check(busy, busy.window.settings)


@pytest.mark.parametrize(
    "path",
    [
        ("File", "Space", "New space…"),
        ("File", "People", "Add a person…"),
        ("Conversation", "Rename…"),
        ("Conversation", "Delete…"),
        ("Memory", "Add a memory…"),
        ("Help", "Keyboard shortcuts"),
        ("Help", "About Desktop Agent"),
    ],
    ids=lambda path: path[-1],
)
def test_the_dialogs_of_the_menus_and_escape_closes_them(busy, path):
    busy.choose(*path)
    check(busy, dialog := busy.dialog())
    busy.qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert not dialog.isVisible()


def test_tab_leads_from_the_list_of_settings_into_the_page(ui):
    ui.window.show_settings("Appearance")
    dialog = ui.dialog()
    ui.qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Tab)
    assert dialog.focusWidget() is dialog.appearance.theme


def test_no_two_commands_share_a_shortcut_or_a_letter_in_a_menu(ui):
    keys = Counter(key.toString() for action in ui.window.findChildren(QAction) for key in action.shortcuts())
    assert keys["Ctrl+N"] and [key for key, uses in keys.items() if uses > 1] == []
    for menu in (ui.window.menuBar(), *ui.window.findChildren(QMenu)):
        letters = [action.text().partition("&")[2][0].lower() for action in menu.actions() if "&" in action.text()]
        assert sorted(letters) == sorted(set(letters))


def test_f6_goes_round_the_panels_that_are_showing(busy):
    def visits():
        busy.press(Qt.Key.Key_F6)
        panels = (busy.sidebar, busy.chat, busy.inspector)
        return next(panel for panel in panels if panel.isAncestorOf(busy.window.focusWidget()))

    assert [visits() for _ in range(3)] == [busy.inspector, busy.sidebar, busy.chat]
    busy.press(Qt.Key.Key_I, CONTROL)
    assert [visits() for _ in range(2)] == [busy.sidebar, busy.chat]


def test_the_edit_menu_acts_on_the_control_in_focus_and_leaves_it_its_keys(ui):
    ui.editor.insertPlainText("Bees")
    for entry in ("Select all", "Cut", "Paste"):
        ui.choose("Edit", entry)
    ui.press(Qt.Key.Key_V, CONTROL)
    assert (ui.editor.toPlainText(), QApplication.clipboard().text()) == ("BeesBees", "Bees")
    QApplication.clipboard().clear()


def test_the_list_of_shortcuts_comes_from_the_menus(ui):
    ui.press(Qt.Key.Key_F1)
    ui.see("Regenerate the last reply\n", ui.dialog())


def test_icons_are_drawn_at_the_screens_density(qapp):
    for icon in (icons.application(), icons.tinted("settings", "#000000")):
        assert icon.pixmap(QSize(16, 16), 3.0).width() == 48
