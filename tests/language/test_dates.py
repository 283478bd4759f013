from datetime import date, datetime

import pytest

from desktop_agent.language.dates import anchored, event_date
from desktop_agent.language.periods import period

FRIDAY = datetime.fromisoformat("2024-03-01T00:20+09:00")


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("I flew yesterday", date(2024, 2, 29)),
        ("It is the day after tomorrow", date(2024, 3, 3)),
        ("I started two weeks ago", date(2024, 2, 16)),
        ("My exam is on Monday", date(2024, 3, 4)),
        ("I saw her on Monday", date(2024, 2, 26)),
        ("It is due on 3rd of January", date(2025, 1, 3)),
        ("We married on June 5, 2010", date(2010, 6, 5)),
        ("I drink five coffees in a day", None),
        ("I work at USA Today", None),
        ("I play on Monday and Thursday every week", None),
        ("I started on Monday and I'm happy", date(2024, 2, 26)),
        ("I climbed Snowdon on Monday", date(2024, 2, 26)),
        ("we drove home on sunday", date(2024, 2, 25)),
        ("I booked a table for Tuesday", date(2024, 3, 5)),
        ("I was told that it arrives on Tuesday", date(2024, 3, 5)),
        ("I graduate in two weeks", date(2024, 3, 15)),
        ("I usually walk, but I drove today", date(2024, 3, 1)),
        ("My day off is Friday", None),
        ("I get paid on the last Friday of every month", None),
        ("I take metformin every day from today", None),
        ("We swim on Mondays", None),
        ("It is on 31 February", None),
        ("I fly a week from today", None),
        ("I am away for a week from tomorrow", date(2024, 3, 2)),
        ("I fell about two weeks ago", None),
        ("I wrote the book in two weeks' time", None),
        ("My rent goes up to 200 a week from 1 April", date(2024, 4, 1)),
        ("I take it twice a week from tomorrow", date(2024, 3, 2)),
        ("I have been sober 100 days today", date(2024, 3, 1)),
    ],
)
def test_a_day_is_resolved_from_the_speakers_own_time(text, day):
    assert event_date(text, FRIDAY) == day


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("I fly tomorrow and a week later I start.", "I fly on 2 March 2024 and a week later I start."),
        ("The twins are due in three months from now.", "The twins are due in June 2024."),
        ("I move in two weeks' time.", "I move on 15 March 2024."),
        ("I move in a week's time.", "I move on 8 March 2024."),
        ("I moved here about two years ago.", "I moved here in about 2022."),
        ("I turned 40 two years ago.", "I turned 40 in 2022."),
        ("I moved in two years ago.", "I moved in 2022."),
        ("I moved on two years ago.", "I moved on in 2022."),
        ("I took a gap year two years ago.", "I took a gap year in 2022."),
        (
            "I fell 3 days ago and two days later had surgery.",
            "I fell on 27 February 2024 and two days later had surgery.",
        ),
        ("I quit a week ago and so I am broke.", "I quit on 23 February 2024 and so I am broke."),
        ("I fly tomorrow morning.", "I fly on the morning of 2 March 2024."),
        ("I fly a week from today.", "I fly a week from 1 March 2024."),
    ],
)
def test_a_relative_day_is_written_as_its_date(said, kept):
    assert anchored(said, FRIDAY) == kept


@pytest.mark.parametrize(
    "said",
    [
        "I moved twenty two years ago.",
        "I moved half a year ago.",
        "I had it 1.5 years ago.",
        "I had it 2-3 weeks ago.",
        "I broke it two or three weeks ago.",
        "I quit over a year ago.",
        "I quit a year and three months ago.",
        "I move in a year and a half.",
        "I move in a week or two.",
        "It starts the Friday after next.",
        "I left a week ago today.",
        "I had surgery over two weeks ago on Friday.",
        "I will start in a week or two on Monday.",
    ],
)
def test_a_piece_of_a_longer_expression_is_no_date(said):
    assert anchored(said, FRIDAY) == said
    assert event_date(said, FRIDAY) is None


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("what did I cook last month?", (2024, 2, 1), (2024, 2, 29)),
        ("Where was I in November?", (2023, 11, 1), (2023, 11, 30)),
        ("the trip of March 2021", (2021, 3, 1), (2021, 3, 31)),
        ("May I see what I said on 3 June, 2023?", (2023, 6, 3), (2023, 6, 3)),
        ("anything in 2019", (2019, 1, 1), (2019, 12, 31)),
    ],
)
def test_a_period_covers_its_days(text, first, last):
    found = period(text, FRIDAY)
    assert (found.first, found.last) == (date(*first), date(*last))


@pytest.mark.parametrize("text", ["May I march on?", "on 31 February", "999 years ago" * 3 + "x", "the last word"])
def test_words_that_name_no_real_time_do_no_harm(text):
    assert not (found := period(text, FRIDAY)) or found.closeness(FRIDAY.date()) == 0


def test_a_month_with_no_year_is_also_that_month_of_other_years():
    november = period("in November", FRIDAY)
    days = [date(2023, 11, 9), date(2020, 11, 9), date(2023, 12, 9), date(2023, 7, 9)]
    closeness = [november.closeness(day) for day in days]
    assert closeness == sorted(set(closeness), reverse=True)
    assert (closeness[0], closeness[-1]) == (1, 0)
