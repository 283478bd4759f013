"""Long conversations in the window: the meter, the summary, and reading in parts."""

from desktop_agent.background.events import ReplyProgress
from desktop_agent.records import Summary
from desktop_agent.ui.chat.context_meter import Marker


def test_the_meter_rises_with_the_conversation_and_a_new_one_has_none(ui):
    meter = ui.chat.footer.meter
    ui.ask("Hello")
    before = meter.bar.value()
    ui.ask("many words " * 150)
    assert 0 < before < meter.bar.value() < 100
    assert ui.buttons(f"Working memory {meter.bar.value()}% full")
    ui.click("New conversation")
    assert not meter.isVisible()


def test_the_marker_stands_where_the_summary_ends_and_opens_it_for_correcting(ui):
    for text in ("One", "Two", "Three"):
        ui.ask(text)
    assert not ui.chat.findChildren(Marker)
    conversation, second = ui.chat.conversation, ui.views()[2].row.stored.id
    ui.read(lambda assistant: assistant._store.summaries.put(Summary(conversation, second, "Counted.")))
    ui.read(lambda assistant: assistant.correct_summary(conversation, "<b>Counted</b> to two."))
    ui.ask("Four")
    (marker,) = ui.chat.findChildren(Marker)
    ui.until(lambda: ui.views()[3].y() < marker.y() < ui.views()[4].y())
    ui.click("Read or correct the summary")
    assert ui.dialog().field.toPlainText() == "<b>Counted</b> to two."
    ui.dialog().field.setPlainText("The budget is 300 euros.")
    ui.confirm("Save")
    ui.click("Working memory")
    assert ui.dialog().field.toPlainText() == "The budget is 300 euros."


def test_reading_in_parts_shows_its_progress_and_can_be_stopped(start, model):
    model.loading.clear()
    ui = start()
    ui.send("Summarise this")
    ui.until(lambda: ui.states() == ["loading"])
    ui.bridge.heard.emit(ReplyProgress(ui.views()[0].row.stored, 2, 9))
    ui.see("Reading part 3 of 9…")
    ui.click("Stop reading")
    model.loading.set()
    ui.see("Stopped before the reply began")
