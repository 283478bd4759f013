from datetime import date, datetime

import pytest

from desktop_agent.memory.dates import event_date, period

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
        ("We swim on Mondays", None),
        ("It is on 31 February", None),
    ],
)
def test_a_day_is_resolved_from_the_speakers_own_time(text, day):
    assert event_date(text, FRIDAY) == day


def test_a_period_covers_its_days():
    assert period("what did I cook last month?", FRIDAY) == (date(2024, 2, 1), date(2024, 2, 29))
