"""The main job, through the real window, with the real models."""

import psutil
import pytest

from desktop_agent import Assistant
from tests.ui.driver import cards, launcher

pytestmark = pytest.mark.real


@pytest.fixture
def start(qtbot, data_dir, real_model):
    with launcher(qtbot, patience=240, idle_seconds=1.0) as launch:
        yield lambda: launch(lambda: Assistant.open(data_dir, real_model))


def ask_afresh(ui, text):
    ui.click("New conversation")
    return ui.ask(text).lower()


def test_it_remembers_after_a_restart_keeps_to_the_point_and_takes_a_correction(start):
    ui = start()
    ui.ask("I'm Odile, I teach chemistry.")
    ui.ask("I'm allergic to peanuts.")
    ui.learn()
    ui.see("peanuts", ui.inspector.this_chat.learned)
    ui.quit()

    ui = start()
    shown = ui.inspector.this_chat
    assert "odile" in ask_afresh(ui, "What is my name?")
    known = ask_afresh(ui, "What do you know about me?")
    assert "chemistry" in known and "peanut" in known

    ui.click("New conversation")
    ui.send("Suggest a dinner")
    ui.see("For the reply to “Suggest a dinner”", shown)
    assert "peanuts" in " ".join(cards(shown.profile) + cards(shown.recalled))
    ui.chat.stop()
    ui.answer()

    capital = ask_afresh(ui, "What is the capital of Mongolia?")
    assert cards(shown.recalled) == []
    assert not any(word in capital for word in ("odile", "chemistry", "peanut"))

    (name,) = [view for view in shown.profile.views() if "Odile" in view.card.text]
    ui.click("Edit", name)
    ui.dialog().field.rewrite(name.card.text.replace("Odile", "Marguerite"))
    ui.confirm("Save")
    corrected = ask_afresh(ui, "What is my name?")
    assert "marguerite" in corrected and "odile" not in corrected


def test_it_says_so_and_recovers_when_the_models_process_is_killed(start):
    others = set(psutil.Process().children())
    ui = start()
    ui.send(request := "Write a long story about a lighthouse.")
    ui.until(lambda: ui.states() == ["writing"])
    (worker,) = [child for child in set(psutil.Process().children()) - others if child.cmdline()[-1:] == ["chat"]]
    worker.kill()
    ui.see("stopped unexpectedly", ui.chat)
    assert ui.texts()[0] == request

    ui.click("Try again", ui.chat.transcript)
    ui.until(lambda: ui.states() == ["writing"] and len(ui.texts()[1]) > 20)
    ui.click("Stop")
    ui.answer()
    assert ui.states() == ["stopped"]
    assert "unexpectedly" not in ui.words()
