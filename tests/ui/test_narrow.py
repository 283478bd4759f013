"""Every window works at 600 pixels wide."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QWidget

from desktop_agent.paths import MissingFolderError
from desktop_agent.ui.widgets.controls import NameButton
from desktop_agent.ui.widgets.drop_down import DropDown

NARROW = (600, 700)


def cut_off(window):
    parts = [part for part in window.findChildren(QWidget) if part.isVisible() and part.window() is window]
    pages = [
        part for part in parts if isinstance(part, QScrollArea) and part.widget().width() > part.viewport().width()
    ]
    buttons = [part for part in parts if isinstance(part, QAbstractButton) and not isinstance(part, NameButton)]
    return pages + [button.text() for button in buttons if button.text() and button.width() < button.sizeHint().width()]


def fits(ui, window):
    def whole():
        assert (window.width(), cut_off(window)) == (NARROW[0], [])

    ui.settle()
    ui.qtbot.waitUntil(whole)


def panels(ui):
    ui.settle()
    return ui.sidebar.isVisible(), ui.inspector.isVisible()


@pytest.fixture
def ui(start):
    ui = start(size=NARROW)
    ui.read(lambda assistant: assistant.remember("My name is Odile."))
    ui.ask("Hello")
    ui.window.activateWindow()
    ui.until(ui.window.isActiveWindow)
    return ui


def test_each_panel_can_be_opened_and_the_other_makes_way(ui):
    for path, shown in (
        (("Memory", "Find a memory"), (False, True)),
        (("View", "Today"), (False, True)),
        (("View", "Show or hide conversations"), (True, False)),
        (("View", "Show or hide conversations"), (False, False)),
    ):
        ui.choose(*path)
        assert panels(ui) == shown
        fits(ui, ui.window)


def test_a_panel_without_room_is_wholly_in_sight_until_the_user_turns_to_the_chat(ui):
    ui.choose("Memory", "Find a memory")
    assert ui.inspector.visibleRegion().boundingRect().width() == ui.inspector.width()
    ui.press(Qt.Key.Key_L, Qt.KeyboardModifier.ControlModifier)
    assert not ui.inspector.isVisible()
    assert ui.chat.visibleRegion().boundingRect().width() == ui.chat.width()


def test_panels_that_gave_way_come_back_even_after_a_restart_and_a_closed_one_does_not(ui, start):
    assert not ui.inspector.isVisible()
    ui.quit()
    ui = start(size=(1200, 700))
    assert panels(ui) == (True, True)
    ui.choose("View", "Show or hide conversations")
    for width, shown in ((600, (False, False)), (1200, (False, True))):
        ui.window.resize(width, 700)
        assert panels(ui) == shown


def test_the_screens_that_stand_in_for_the_chat(ui):
    ui.choose("File", "Choose a model…")
    fits(ui, ui.window)
    ui.bridge.refused.emit(MissingFolderError("It is gone."))
    fits(ui, ui.window)


@pytest.mark.parametrize("name", ["memory", "settings"])
def test_every_page_is_reached_by_a_drop_down_list(ui, name):
    (window := getattr(ui.window, name)).present()
    window.resize(*NARROW)
    ui.settle()
    (pages,) = [one for one in window.findChildren(DropDown) if one.accessibleName().startswith("Page")]
    for place, page in enumerate(window.pages.values()):
        pages.setCurrentIndex(place)
        pages.activated.emit(place)
        assert pages.isVisible() and page.isVisible()
        fits(ui, window)
