"""The offer to tidy older memories, its preview, and its Undo."""

import pytest
from PySide6.QtWidgets import QCheckBox

from desktop_agent.assistant import Assistant
from tests.older_memories import TIDIED, untidy

OFFER = "An earlier version learned 5 memories here"


@pytest.fixture
def upgraded(start, opener, model):
    with opener() as earlier:
        untidy(earlier, model)
    ui = start(idle_seconds=600)
    ui.see(OFFER, ui.chat)
    return ui


def texts(ui):
    return {memory.text for memory in ui.read(Assistant.memories)}


def test_what_is_left_ticked_is_tidied_and_can_be_undone(upgraded):
    ui, before = upgraded, texts(upgraded)
    ui.click("Preview tidying")
    ui.see("In place of “I drive a Fiesta.”", dialog := ui.dialog())
    next(box for box in dialog.findChildren(QCheckBox) if "22 minutes" in box.accessibleName()).click()
    ui.confirm("Tidy")
    assert texts(ui) == TIDIED | {"I am 22 minutes away."}
    ui.see("Tidied 3 memories.", ui.window.memory)
    ui.click("Undo", ui.window.memory)
    assert texts(ui) == before


def test_after_not_now_the_offer_waits_under_to_review(upgraded):
    upgraded.click("Not now")
    upgraded.until(lambda: OFFER not in upgraded.words(upgraded.chat))
    upgraded.window.show_memory("review")
    upgraded.see(OFFER, upgraded.window.memory)
