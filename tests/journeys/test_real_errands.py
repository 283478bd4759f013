"""The trained classifier, on whole conversations. The clock starts at 9:30 on Monday 2 March 2026."""

import pytest

from desktop_agent.chat.errands.reminders import ASKS_CONSENT

pytestmark = pytest.mark.real


def replies(real, *texts, private=False):
    conversation, said = None, []
    for text in texts:
        reply = real.ask(text, conversation, private=private, max_tokens=1)
        conversation = reply.conversation
        said.append(reply.text)
    return said


def test_reminders_are_set_changed_shown_and_cancelled(real):
    *_, week, _ = replies(
        real,
        "Remind me Friday to send the invoice",
        "remind me to put the bins out every thursday",
        "remind me to ring the vet",
        "tomorrow at 7",
        "no, 7pm",
        "move the invoice reminder to 3pm",
        "whats on this week",
        "cancel the bins reminder",
    )
    assert week.index("Ring the vet") < week.index("Put the bins out") < week.index("Send the invoice")
    due = [(one.text, f"{one.due:%a %H:%M}") for one in real.reminders()]
    assert due == [("Ring the vet", "Tue 19:00"), ("Send the invoice", "Fri 15:00")]


def test_a_time_that_follows_the_subject_is_read_whole(real):
    for text in ("call Bo quarter to five", "call Al a week from today", "see the dentist a week from today"):
        replies(real, f"remind me to {text}")
    assert [(one.text, f"{one.due:%d %H:%M}") for one in real.reminders()] == [
        ("Call Bo", "02 16:45"),
        ("Call Al", "09 09:00"),
        ("See the dentist", "09 09:00"),
    ]


def test_a_private_chat_asks_first(real):
    asked, _ = replies(real, "remind me at 5 to call the clinic", "yes please", private=True)
    assert asked.endswith(ASKS_CONSENT) and [one.text for one in real.reminders()] == ["Call the clinic"]


def test_a_list_is_kept(real):
    said = ["add milk, eggs and bread to my shopping list", "tick off milk", "take bread off the list", "show my list"]
    assert replies(real, *said)[-1].endswith("- eggs") and real.lists() == {"shopping": ["eggs"]}


def test_sums_are_exact(real):
    asked = ["what's 15% of 84.50", "convert 5 miles to km", "how many days until 14 March"]
    assert [reply.split("**")[1][:7] for reply in replies(real, *asked)] == ["12.675", "8.04672", "12 days"]


def test_clearing_what_is_ticked_keeps_the_rest_of_a_list(real):
    replies(
        real, "add milk and eggs to my shopping list", "tick off milk", "clear the checked items off my shopping list"
    )
    assert real.lists() == {"shopping": ["eggs"]}
    replies(real, "empty my shopping list")
    assert real.lists() == {}
