from datetime import UTC, datetime

import pytest

from desktop_agent.chat.wording import told_back
from desktop_agent.records import Hit


@pytest.mark.parametrize(
    ("memory", "told"),
    [
        ("I’m allergic to peanuts", "You are allergic to peanuts."),
        ("My sister and I were born in the US.", "Your sister and you were born in the US."),
        ("I've read about World War I.", "You've read about World War I."),
        ("We keep our bikes in my shed.", "You keep your bikes in your shed."),
        ("I want you to be brief.", 'You said: "I want you to be brief."'),
        ("Ich wohne im Harz.", 'You said: "Ich wohne im Harz."'),
    ],
)
def test_a_memory_is_put_in_the_assistants_voice_or_else_quoted(memory, told):
    assert told_back(Hit(1, "fact", memory, 0, None, datetime.now(UTC))) == told
