"""The search model for many languages is offered once, to someone who writes in one."""

import pytest

from desktop_agent.inference.encoders.meaning import Meaning

SPANISH, OFFER = "Vivo en Sevilla con mi hermana.", "a language other than English"


@pytest.fixture
def offered(ui, model):
    model.meanings[SPANISH] = Meaning(language="Spanish")
    assert ui.read(lambda assistant: assistant.configuration.language_offer("I live in Seville.")) == ""
    ui.ask(SPANISH)
    ui.see(OFFER)
    ui.see("a download of")
    return ui


def test_another_script_calls_for_it_but_a_symbol_does_not(assistant):
    assert OFFER in assistant.configuration.language_offer("Μένω στην Αθήνα με την αδελφή μου")
    assert assistant.configuration.language_offer("π or τ?") == ""


def test_accepting_switches(offered):
    offered.click("Switch", offered.chat)
    offered.see("Switched.")
    assert offered.read(lambda assistant: assistant.embedder) == "multilingual"
    assert OFFER not in offered.words()


def test_it_is_not_made_again_once_declined(offered):
    offered.click("No, thanks")
    offered.until(lambda: OFFER not in offered.words())
    assert offered.read(lambda a: (a.configuration.language_offer(SPANISH), a.embedder)) == ("", "english")
