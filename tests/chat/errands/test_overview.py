from datetime import timedelta


def test_the_agenda_has_reminders_and_learned_plans(talk, assistant):
    assistant.remember("I'm getting my hair cut tomorrow.")
    talk.remind("call Ana", "tomorrow at 5")
    talk.remind("put the bins out", "every Thursday")
    assert talk("agenda", "What's on [when tomorrow]?") == (
        "**Tuesday 3 March 2026**\n\n- You told me: I'm getting my hair cut on 3 March 2026.\n- 17:00 “Call Ana”"
    )
    week = talk("agenda", "What's on [when this week]?")
    assert "Call Ana" in week and "**Thursday 5 March 2026**\n\n- 09:00 “Put the bins out”" in week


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
