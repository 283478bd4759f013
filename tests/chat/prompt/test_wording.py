from datetime import UTC, datetime

import pytest

from desktop_agent.chat.prompt.wording import BEFORE, reminders, told_back
from desktop_agent.records import Hit


@pytest.mark.parametrize(
    ("memory", "told"),
    [
        ("I’m allergic to peanuts", "You are allergic to peanuts."),
        ("My sister and I were born in the US.", "Your sister and you were born in the US."),
        ("I've read about World War I.", "You've read about World War I."),
        ("We keep our bikes in my shed.", "You keep your bikes in your shed."),
        ("I want you to be brief.", 'You said: "I want you to be brief."'),
        ("Finn swims on Tuesdays.", "You told me: Finn swims on Tuesdays."),
        ("Ich wohne im Harz.", 'You said: "Ich wohne im Harz."'),
    ],
)
def test_a_memory_is_put_in_the_assistants_voice_or_else_quoted(memory, told):
    assert told_back(Hit(1, "fact", memory, 0, None, datetime(2026, 3, 2, 9, tzinfo=UTC))) == told


def test_memories_of_several_days_share_one_exchange_oldest_first_and_undated():
    hits = [Hit(n, "fact", f"I own {n} yaks.", 0, None, datetime(2023 + n, 3, 2, tzinfo=UTC)) for n in (3, 2)]
    told = "You own 2 yaks. You own 3 yaks."
    assert reminders(hits) == [(BEFORE, told)]
