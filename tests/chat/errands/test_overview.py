from datetime import timedelta

import pytest


def test_the_agenda_has_reminders_and_learned_plans(talk, assistant):
    assistant.remember("I'm getting my hair cut tomorrow.")
    talk.remind("call Ana", "tomorrow at 5")
    talk.remind("put the bins out", "every Thursday")
    assert talk("agenda", "What's on [when tomorrow]?") == (
        "**Tuesday 3 March 2026**\n\n- You told me: I'm getting my hair cut on 3 March 2026.\n- 17:00 “Call Ana”"
    )
    week = talk("agenda", "What's on [when this week]?")
    assert "Call Ana" in week and "**Thursday 5 March 2026**\n\n- 09:00 “Put the bins out”" in week


@pytest.mark.parametrize(
    ("told", "days"),
    [
        ("I swim on Tuesdays.", [3, 10, 17, 24, 31]),
        ("Every Monday and Thursday at 7pm I teach, until I retire.", [2, 5, 9, 12, 16, 19, 23, 26, 30]),
        ("I row on Sundays until 15 March, and sing on Fridays.", [6, 8, 13, 15, 20, 27]),
        ("Book club is on the first Wednesday of every month.", [4]),
        ("I pay the rent on the 28th of each month.", [28]),
        ("I visit Gran every other Friday.", []),
        ("I work every Monday to Friday.", []),
        ("I get a haircut every month.", []),
        ("I hate Mondays.", []),
        ("I used to swim on Tuesdays.", []),
    ],
)
def test_a_habit_is_on_the_agenda_on_its_days(assistant, told, days):
    assistant.remember(told)
    assert [one.day.day for one in assistant.agenda(days=30)] == days


def test_a_habit_is_named_once_among_the_plans(talk, assistant):
    assistant.remember("I swim on Tuesdays.")
    assert talk("agenda", "What's on [when tomorrow]?").endswith("- You told me: I swim on Tuesdays.")
    assert talk("agenda", "What is coming up?").count("swim") == 1


def test_an_old_tomorrow_is_not_this_one(talk, assistant, clock):
    assistant.remember("I'm getting my hair cut tomorrow.")
    clock.now += timedelta(days=20)
    reply = talk("agenda", "What am I doing [when tomorrow]?")
    assert reply == "You have no reminders on Monday 23 March 2026, and I know of no plans."


def test_today_and_the_whole_list_include_what_is_overdue_or_has_no_time(talk, clock):
    talk.remind("call Ana", "at 5")
    talk("remind", "Remind me to [what ring the vet]")
    clock.now += timedelta(days=1)
    assert "**Overdue**\n\n- “Call Ana”" in talk("agenda", "What's on [when today]?")
    assert "- “Ring the vet”, no time yet" in talk("agenda", "Show my reminders")
    assert talk("agenda", "Any reminders about [what tax]?") == "You have no reminders about “tax”."


def test_when_something_is_follows_its_reminder(talk):
    talk("remind", "Remind me of [what the dentist at 3pm today] [when at noon]")
    talk("move", "Move it to [when Saturday]")
    talk.remind("buy a present for my sister's birthday", "Friday")
    assert "Saturday 7 March" in talk.say("When is my dentist appointment?")
    assert talk.say("When is my sister's birthday?") == "Noted."


def test_a_question_on_a_document_is_not_taken_for_one_on_lists_or_reminders(talk, model):
    model.replies = ["> Tests are booked by the school."]
    talk.say("who books the test")
    assert talk("show", "hows the [name waiting] list") == "Noted."
    assert talk("agenda", "how much warning do we get") == "Noted."
    assert talk("show", "hows the [name waiting] list").startswith("You have no lists")
