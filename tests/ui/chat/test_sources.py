"""Answers from the record in the window: the wait for them, and the links to their sources."""

import pytest

from tests.document_files import write_pdf
from tests.scripted import LOOKUP

SISTER, WHERE, LISBON = "My sister lives in Lisbon.", "Where does my sister live?", "Your sister lives in Lisbon."


@pytest.fixture(autouse=True)
def _scripted(model):
    model.meanings[WHERE], model.key_words, model.sentence = LOOKUP, ["Lisbon"], LISBON


def tell(ui):
    ui.ask(SISTER)
    told_in = ui.chat.conversation
    ui.click("New conversation")
    return told_in


def highlighted(ui):
    return [view.row.text for view in ui.views() if view.property("highlighted")]


def ask_of_a_document(ui, model, path):
    write_pdf(path, ["The kiln weighs forty kilos.", "The warranty lasts three years."])
    ui.read(lambda assistant: assistant.add_documents([path]))
    model.replies = ["Three years."]
    ui.ask("How long does the warranty last?")


def test_the_step_shows_while_a_reply_waits_and_then_its_source_opens_the_message(ui, model):
    told_in = tell(ui)
    model.reading.clear()
    ui.send(WHERE)
    ui.see("Looking it up")
    assert not ui.buttons("Open your message")
    model.reading.set()
    assert ui.answer().startswith(LISBON)
    assert "Looking it up" not in ui.words()
    ui.click("Open your message of ")
    ui.until(lambda: highlighted(ui) == [SISTER])
    assert ui.chat.conversation == told_in


def test_a_lookup_can_be_stopped(ui, model):
    tell(ui)
    model.reading.clear()
    ui.send(WHERE)
    ui.see("Looking it up")
    ui.chat.stop()
    ui.see("Stopped before the reply began")


def test_a_memory_opens_in_the_memory_window_and_its_link_goes_when_it_is_forgotten(ui):
    memory = ui.read(lambda assistant: assistant.remember(SISTER))
    ui.ask(WHERE)
    ui.click("Open the memory")
    ui.see(SISTER, ui.window.memory.detail)
    ui.read(lambda assistant: assistant.forget(memory.id))
    ui.until(lambda: not ui.buttons("Open the memory"))


def test_a_page_opens_in_the_memory_window(ui, model, tmp_path):
    ask_of_a_document(ui, model, tmp_path / "kiln.pdf")
    ui.click("Open kiln.pdf, page 2")
    ui.see("The warranty lasts three years.", ui.window.memory.detail)


def test_a_long_name_is_shortened_to_fit_a_narrow_window(start, model, tmp_path):
    ui = start(size=(640, 600))
    ask_of_a_document(ui, model, tmp_path / f"{'Kiln & glaze manual ' * 4}.pdf")
    (link,) = ui.buttons("Open Kiln & glaze")
    page = ui.chat.transcript.viewport()
    ui.until(lambda: link.mapTo(page, link.rect().topRight()).x() <= page.width())
    assert link.text().startswith("Open Kiln && glaze")
    assert link.text().endswith("page 2")
    assert link.fontMetrics().horizontalAdvance(link.text().replace("&&", "&")) <= link.width()


def test_in_a_private_chat_a_link_to_one_of_its_messages_stays_there(ui):
    ui.chat.open_private()
    ui.ask(SISTER)
    ui.ask(WHERE)
    (link,) = ui.buttons("Open your message of ")
    assert link.text() == link.accessibleName()
    ui.click("Open your message of ")
    ui.until(lambda: highlighted(ui) == [SISTER])
    assert ui.chat.is_private


def test_in_a_private_chat_a_link_that_leads_out_says_so(ui):
    tell(ui)
    ui.chat.open_private()
    ui.ask(WHERE)
    (link,) = ui.buttons("Open your message of ")
    assert link.accessibleName().endswith("(ends this private chat)")


def test_a_source_line_that_the_model_made_up_gets_no_link(ui, model):
    model.replies = ["Ten years.\n\nSource: kiln.pdf, page 2"]
    ui.ask("Hello")
    assert not ui.buttons("Open kiln.pdf")
