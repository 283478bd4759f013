import pytest

from desktop_agent.chat.answers.amounts import total


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (["£1,400", "another £850 gone"], "£2,250"),
        (["$350", "180"], "$530"),
        (["R3000", "R1750"], "R4,750"),
        (["3 nights", "1 night", "2"], "6 nights"),
        (["5km", "12 km"], "17 km"),
        (["35 hours", "17 hrs"], "52 hours"),
        (["3 hours", "20 mins"], None),
        (["20€", "15€"], "35€"),
        (["£40", "minus £15"], "£25"),
        (["140 thousand tenge", "85 thousand"], "225 thousand"),
        (["2 thousand", "500"], None),
        (["£20", "50p"], None),
        (["$2k", "$500"], None),
        (["2k", "500"], None),
        (["£1.2 million", "£300"], None),
        (["£20", "15 euros"], None),
        (["20€", "15$"], None),
        (["Peugeot 208", "Fiat 500"], None),
        (["£40", "sixty pounds", "£10"], None),
        (["2 tickets at £30", "£10"], None),
        (["£40"], None),
    ],
)
def test_amounts_are_added_only_if_they_are_plainly_in_one_unit(items, expected):
    assert total(items) == expected
