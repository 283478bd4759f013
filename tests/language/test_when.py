import locale
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_agent.language.numerals import in_digits
from desktop_agent.language.when import due_times
from desktop_agent.language.when_grammar import read_when, when_within

MONDAY = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)


def due(words, was=None, now=MONDAY, **how):
    when = read_when(words, now)
    return when and ", ".join(f"{at:%Y-%m-%d %H:%M}".removeprefix("2026-") for at in due_times(when, now, was, **how))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Friday", "03-06 09:00"),
        ("on Monday", "03-09 09:00"),
        ("next Friday", "03-13 09:00"),
        ("Friday week", "03-13 09:00"),
        ("a week on Friday", "03-13 09:00"),
        ("tues next week at 2.30", "03-10 14:30"),
        ("today", "03-02 11:00"),
        ("tonight", "03-02 20:00"),
        ("tonight before 7 pm", "03-02 19:00"),
        ("at midnight", "03-03 00:00"),
        ("Friday at midnight", "03-07 00:00"),
        ("at 5", "03-02 17:00"),
        ("at 9", "03-02 21:00"),
        ("at 8am", "03-03 08:00"),
        ("at 07:15", "03-03 07:15"),
        ("tomorrow at 7", "03-03 07:00"),
        ("tomorrow at 12", "03-03 12:00"),
        ("tomorrow evening at seven thirty", "03-03 19:30"),
        ("quarter to six", "03-02 17:45"),
        ("half six", "03-02 18:30"),
        ("1140 a.m.", "03-02 11:40"),
        ("in 20 mins", "03-02 09:50"),
        ("in an hour and a half", "03-02 11:00"),
        ("for 10 minutes", "03-02 09:40"),
        ("in 3 days", "03-05 09:00"),
        ("in two weeks at 4pm", "03-16 16:00"),
        ("the day after tomorrow", "03-04 09:00"),
        ("on the 1st", "04-01 09:00"),
        ("the twenty-first of June", "06-21 09:00"),
        ("Feb 14", "2027-02-14 09:00"),
        ("29 February", "2028-02-29 09:00"),
        ("March 5 at 6", "03-05 18:00"),
        ("5 May 2030", "2030-05-05 09:00"),
        ("2026-04-15 14:00", "04-15 14:00"),
        ("25/12", "12-25 09:00"),
        ("end of day Friday", "03-06 17:00"),
        ("end of Sunday at 8pm", "03-08 20:00"),
        ("the following Friday", "03-13 09:00"),
        ("end of the month", "03-31 09:00"),
        ("this weekend", "03-07 09:00"),
        ("next month", "04-01 09:00"),
        ("the first Monday in May", "05-04 09:00"),
        ("3 days before Christmas", "12-22 09:00"),
        ("Easter", "04-05 09:00"),
        ("15 minutes before 6pm", "03-02 17:45"),
        ("in three quarters of an hour", "03-02 10:15"),
        ("in an hour and a quarter", "03-02 10:45"),
        ("in 1h30", "03-02 11:00"),
        ("the first Monday of next month", "04-06 09:00"),
        ("the last Friday of this month", "03-27 09:00"),
        ("the Friday before Christmas", "12-18 09:00"),
        ("the Monday after 20 March at 4", "03-23 16:00"),
        ("Friday before 5pm", "03-06 17:00"),
        ("late next week", "03-13 09:00"),
        ("tomorrow after lunch", "03-03 14:00"),
        ("tomorrow morning and evening", "03-03 09:00, 03-03 18:00"),
        ("every morning and night", "03-02 09:00, 03-02 20:00"),
        ("every weekday starting Thursday", "03-05 09:00"),
        ("twenty minutes to seven", "03-02 18:40"),
        ("7 minutes past 6", "03-02 18:07"),
        ("half past noon", "03-02 12:30"),
        ("at 1800 hrs", "03-02 18:00"),
        ("1000 hours from now", "04-13 01:30"),
        ("at 21h", "03-02 21:00"),
        ("5ish", "03-02 17:00"),
        ("this time next month", "04-02 09:30"),
        ("the same day next year", "2027-03-02 09:00"),
        ("next year on March 3", "2027-03-03 09:00"),
        ("in another 10 minutes", "03-02 09:40"),
        ("in another hour", "03-02 10:30"),
        ("in about 2 more days", "03-04 09:00"),
        ("within a week", "03-09 09:00"),
        ("over the weekend", "03-07 09:00"),
        ("two Sundays from now", "03-15 09:00"),
        ("the day after next", "03-04 09:00"),
        ("tomorrow week", "03-10 09:00"),
        ("in five working days", "03-09 09:00"),
        ("on the 15", "03-15 09:00"),
        ("Thursday 12", "03-12 09:00"),
        ("Thursday 4", "03-05 16:00"),
        ("the 1st of the month", "04-01 09:00"),
        ("second Tuesday next month", "04-14 09:00"),
        ("3 Sep '27", "2027-09-03 09:00"),
        ("03-Sep-27", "2027-09-03 09:00"),
        ("2026-03-09T14:30", "03-09 14:30"),
        ("in 2w", "03-16 09:00"),
        ("five to midnight", "03-02 23:55"),
        ("thrusday at 5", "03-05 17:00"),
        ("2day at 4", "03-02 16:00"),
        ("on or before Friday", "03-06 09:00"),
        ("Cyber Monday", "11-30 09:00"),
        ("ten to eleven", "03-02 10:50"),
        ("at 8am and 8pm tomorrow", "03-03 08:00, 03-03 20:00"),
    ],
)
def test_a_time_is_resolved(words, expected):
    assert due(words) == expected


@pytest.mark.parametrize(
    "words",
    [
        "",
        "later",
        "after work",
        "31 February",
        "at 25:00",
        "at 7:75",
        "110 at 5pm",
        "daily for 15 minutes",
        "Monday and Friday",
        "in 9999999 years",
        "in 5",
        "in a day or two",
        "March 3 or 4",
        "my birthday",
        "3 working days before Friday",
        "every Monday at 9 and Thursday at 5",
        "every Monday at 9 and every Thursday at 5",
        "from 10 to 11",
        "5 to 7pm",
        "at 8 in the morning and 9 in the evening",
    ],
)
def test_what_is_not_understood_whole_is_not_guessed(words):
    assert read_when(words, MONDAY) is None


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("every thursday", "FREQ=WEEKLY;BYDAY=TH"),
        ("on Mondays and Fridays at 6", "FREQ=WEEKLY;BYDAY=MO,FR"),
        ("every other Wednesday night", "FREQ=WEEKLY;INTERVAL=2;BYDAY=WE"),
        ("weekly on Friday", "FREQ=WEEKLY;BYDAY=FR"),
        ("on weekdays", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("every morning", "FREQ=DAILY"),
        ("daily for 7 days", "FREQ=DAILY;UNTIL=20260309"),
        ("daily at 6pm for 7 days", "FREQ=DAILY;UNTIL=20260308"),
        ("daily for 3 days starting Friday", "FREQ=DAILY;UNTIL=20260308"),
        ("every Friday starting next week", "FREQ=WEEKLY;BYDAY=FR"),
        ("every Friday from April", "FREQ=WEEKLY;BYDAY=FR"),
        ("every day from next week until 20 March", "FREQ=DAILY;UNTIL=20260320"),
        ("every day until 20 March starting next week", "FREQ=DAILY;UNTIL=20260320"),
        ("every day next week", "FREQ=DAILY;UNTIL=20260315"),
        ("from Monday to Friday next week", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;UNTIL=20260315"),
        ("every Tuesday until 31 March at 7pm", "FREQ=WEEKLY;BYDAY=TU;UNTIL=20260331"),
        ("on the last Friday of every month", "FREQ=MONTHLY;BYDAY=-1FR"),
        ("the 15th of each month", "FREQ=MONTHLY"),
        ("every 3 March", "FREQ=YEARLY"),
        ("every 4 hours", "FREQ=HOURLY;INTERVAL=4"),
        ("quarterly", "FREQ=MONTHLY;INTERVAL=3"),
    ],
)
def test_a_repeat_becomes_a_rule(words, rule):
    assert read_when(words, MONDAY).repeats == rule


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("7pm", "03-06 19:00"),
        ("8", "03-06 08:00"),
        ("pm", "03-06 19:00"),
        ("Saturday", "03-07 07:00"),
        ("back an hour", "03-06 08:00"),
        ("a day earlier", "03-05 07:00"),
    ],
)
def test_a_change_keeps_what_it_does_not_mention(words, expected):
    assert due(words, datetime(2026, 3, 6, 7, tzinfo=UTC)) == expected


@pytest.mark.parametrize(
    ("words", "hour", "expected"),
    [
        ("11ish", 13, "03-03 11:00"),
        ("at 11:30", 13, "03-03 11:30"),
        ("at 11", 19, "03-02 23:00"),
        ("today at 11", 13, "03-02 23:00"),
        ("at 11pm", 13, "03-02 23:00"),
        ("at 10", 13, "03-02 22:00"),
    ],
)
def test_a_bare_hour_is_late_at_night_only_when_said_in_the_evening(words, hour, expected):
    assert due(words, now=MONDAY.replace(hour=hour)) == expected


def test_an_alarm_is_for_the_morning():
    assert (due("at 6:30", waking=True), due("at 6:30")) == ("03-03 06:30", "03-02 18:30")


@pytest.mark.parametrize(("country", "expected"), [("en_GB", "12-05 09:00"), ("en_US", "05-12 09:00")])
def test_a_date_in_figures_follows_the_country_unless_its_weekday_says_otherwise(monkeypatch, country, expected):
    monkeypatch.setattr(locale, "getlocale", lambda: (country, "UTF-8"))
    assert (due("5/12"), due("Saturday 5/12")) == (expected, "12-05 09:00")


def test_a_time_is_found_among_other_words_but_a_bare_number_is_none():
    assert when_within("I see the dentist on Friday at 3, sadly", MONDAY) == read_when("Friday at 3", MONDAY)
    assert when_within("take 2 tablets", MONDAY) is None
    assert when_within("collect the two boys on Friday", MONDAY) == read_when("Friday", MONDAY)


def test_numbers_in_words():
    said = "two hundred and six plus a thousand, six thirty, twenty-first, 1.5 million, two point five"
    assert in_digits(said) == "206 plus 1000, 6 30, 21th, 1500000, 2.5"


WORDS = (
    "every next in at the of until for 0 1 31 99 2026 9999 5th 1.5 3/4 7:30 pm day weeks months years may friday ago"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=6))
def test_no_run_of_words_is_an_error(words):
    when = read_when(" ".join(words), MONDAY)
    assert when is None or due_times(when, MONDAY)
