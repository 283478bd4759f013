from datetime import UTC, datetime

import pytest

from desktop_agent.chat.answers.deciding import addends
from desktop_agent.chat.answers.second_opinion import Opinion
from desktop_agent.memory.recall.reader import Offer
from desktop_agent.records import Hit


def offer(n, text, odds):
    return Offer(Hit(n, "message", text, 1.0, None, datetime(2026, 3, n, tzinfo=UTC)), odds, (text.split()[-1],))


@pytest.mark.parametrize(
    ("doubt", "firmness", "amounts"), [(-2.5, 0.3, ["120"]), (-1, 0.3, ["120", "900"]), (-2.5, 3, ["120", "900"])]
)
def test_a_guess_does_not_add_an_amount_that_was_firmly_turned_down(doubt, firmness, amounts):
    read = [offer(1, "paid the plumber 120", 3.2), offer(2, "put it up to 900", doubt)]
    found = addends(read[:1], read, {one.note: one.note.text for one in read}, Opinion(firmness, ["120", "900"]))
    assert [word for one in found for word in one.words] == amounts
