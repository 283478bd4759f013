"""A typed memory is judged for the profile at once, by the tagger that ships."""

import pytest

from desktop_agent.memory.profile import Essential, essential

MEMORIES = {
    Essential.SAFETY: [
        *("I'm allergic to lupin.", "Tom has a nut allergy", "I carry an epipen everywhere", "I'm having chemo."),
        *("I inject 12 units of insulin at night.", "Ich bin allergisch gegen Erdnüsse", "我对花生过敏。"),
        "When we go to the cottage next summer, with the whole family and both dogs and the boat that my aunt left us,"
        " bear in mind that Sam is allergic to bees.",
    ],
    Essential.NAME: ["My name is Odile.", "Call me Ishmael", "Je m'appelle Maud."],
    Essential.INSTRUCTION: ["Always answer briefly", "Show prices in dollars.", "Don't mention my ex."],
    Essential.NO: ["I like peanuts", "My dog is called Rex.", "I never drink coffee.", "我在银行上班。", "", "▲"],
}


@pytest.mark.parametrize(("rank", "text"), [(rank, text) for rank, texts in MEMORIES.items() for text in texts])
def test_a_memory_is_ranked_by_what_it_means(rank, text):
    assert essential(text) == rank
