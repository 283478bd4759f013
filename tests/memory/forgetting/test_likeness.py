import pytest

from desktop_agent.memory.forgetting.likeness import Wording


@pytest.mark.parametrize(
    ("memory", "reply", "echoes"),
    [
        ("I had a pacemaker fitted in Leeds last spring.", "Mind your pacemaker.", True),
        ("My doctor says I have a severe allergy to peanuts.", "Leave out the peanut.", True),
        ("My doctor says I have a severe allergy to peanuts.", "Some guests may be allergic.", False),
    ],
)
def test_one_word_gives_a_condition_away(memory, reply, echoes):
    assert Wording(memory).is_echoed_by(reply) == echoes
