from datetime import timedelta

import pytest

from desktop_agent.chat.errands.reminders import ASKS_CONSENT, ASKS_WHAT, ASKS_WHEN, ASKS_WHICH
from desktop_agent.chat.errands.replies import PRIVATE
from desktop_agent.inference.encoders.meaning import Meaning


def test_a_reminder_is_set_at_once_and_confirmed_by_code(talk, assistant, model):
    assert talk.remind("call Ana", "Friday") == "I'll remind you on **Friday 6 March 2026 at 09:00**: “Call Ana”."
    assert (talk.due, model.prompts) == ({"Call Ana": "Fri 06 09:00"}, [])
    assert "every Thursday, next on Thursday 5 March 2026 at 09:00" in talk.remind("put the bins out", "every thursday")
    assert assistant.reminders()[0].repeats == "FREQ=WEEKLY;BYDAY=TH"


def test_an_errand_teaches_no_memory(talk, assistant, model):
    model.facts = {"Remind me every Friday until 31 May to renew my passport": "other: Renew my passport."}
    talk.remind("renew my passport", "every Friday until 31 May")
    assistant.catch_up()
    assert assistant.memories() == []


def test_with_no_time_it_asks_and_takes_the_answer_and_a_correction(talk):
    assert talk("remind", "Remind me to [what ring the vet]").endswith(ASKS_WHEN)
    assert talk.due == {"Ring the vet": None}
    assert "has already passed" in talk("when", "[when today at 8am]")
    assert "Tuesday 3 March 2026 at 07:00" in talk("when", "[when tomorrow at 7]")
    assert talk("when", "no, [when 7pm]") == "Moved to **Tuesday 3 March 2026 at 19:00**: “Ring the vet”."
    talk("when", "sorry, [when Saturday]")
    assert talk.due == {"Ring the vet": "Sat 07 19:00"}


def test_with_nothing_said_it_asks_for_both(talk):
    assert talk("remind", "Set a reminder") == ASKS_WHAT
    talk.script("remind", "remind me to [what water the plants] [when at 6]")
    talk.say("water the plants at 6")
    assert talk.due == {"Water the plants": "Mon 02 18:00"}


@pytest.mark.parametrize("answer", ["Remind me [when at 6]", "Remind me [when at 6] to [what ring the vet]"])
def test_asking_again_with_a_time_makes_no_second_reminder(talk, assistant, answer):
    talk("remind", "Remind me to [what ring the vet]")
    talk("remind", answer)
    assert (len(assistant.reminders()), talk.due) == (1, {"Ring the vet": "Mon 02 18:00"})


def test_never_mind_takes_back_a_reminder_that_has_no_time(talk):
    talk("remind", "Remind me to [what ring the vet]")
    assert (talk("no", "never mind"), talk.due) == ("I've undone that.", {})


@pytest.mark.parametrize(
    ("marked", "due"),
    [
        ("Remind me to [what buy eggs] [when after work]", {"Buy eggs after work": None}),
        ("Remind me to [what buy eggs] [when tomorrow after work]", {"Buy eggs after work": "Tue 03 09:00"}),
        ("Remind me to [what buy eggs] [when the Friday after Eid]", {"Buy eggs the Friday after Eid": None}),
        ("Remind me next [when Friday] to [what buy eggs]", {"Buy eggs": "Fri 13 09:00"}),
        ("Remind me to [what call Bo quarter] [when to five]", {"Call Bo": "Mon 02 16:45"}),
        ("Remind me to [what call Bo at a quarter] [when to five]", {"Call Bo": "Mon 02 16:45"}),
        ("Remind me to [what call Bo twenty five] [when past four]", {"Call Bo": "Mon 02 16:25"}),
        ("Remind me to [what call Bo] [when at quarter to five]", {"Call Bo": "Mon 02 16:45"}),
        ("Remind me to [what call Bo a] [when week from today]", {"Call Bo": "Mon 09 09:00"}),
        ("Remind me to [what call Bo two] [when weeks from tomorrow]", {"Call Bo": "Tue 17 09:00"}),
        ("Remind me to [what call Bo] [when a week from today]", {"Call Bo": "Mon 09 09:00"}),
        ("Remind me to [what call Bo a week from] [when today]", {"Call Bo": "Mon 09 09:00"}),
        ("Remind me to [what call Bo quarter to] [when five]", {"Call Bo": "Mon 02 16:45"}),
        ("Remind me to [what call Bo] quarter to [when five]", {"Call Bo": "Mon 02 16:45"}),
        ("Remind me to [what fast for two days] [when from Friday]", {"Fast for two days": "Fri 06 09:00"}),
        ("Remind me to [what visit room 5] [when tomorrow]", {"Visit room 5": "Tue 03 09:00"}),
        ("Remind me to [what eat] [when at 6] [what with Jo]", {"Eat with Jo": "Mon 02 18:00"}),
        ("Remind me of [what Friday's talk] [when at 10am]", {"Friday's talk": "Fri 06 10:00"}),
        ("Remind me [when at 10am] of [what Friday's talk]", {"Friday's talk": "Mon 02 10:00"}),
        ("Remind me [when an hour before] [what the match]", {"The match (an hour before)": None}),
        ("Remind me [when at 7 p.m. tomorrow] to [what call Dr. Shah]", {"Call Dr. Shah": "Tue 03 19:00"}),
        ("Remind me [when an hour after] [what my 3pm call]", {"My 3pm call": "Mon 02 16:00"}),
        ("Remind me [when today at 8am] to [what stretch]", {"Stretch": None}),
    ],
)
def test_the_subject_and_the_time_are_told_apart(talk, marked, due):
    talk("remind", marked)
    assert talk.due == due


@pytest.mark.parametrize("together", [True, False])
def test_the_subject_may_have_been_told_just_before(talk, together):
    told, asked = "I see the dentist on Friday at 3.", talk.script("remind", "Remind me [when an hour before].")
    for text in [f"{told} {asked}"] if together else [told, asked]:
        talk.say(text)
    assert talk.due == {"I see the dentist on Friday at 3": "Fri 06 14:00"}


def test_a_date_with_the_wrong_weekday_is_pointed_out(talk):
    assert talk.remind("vote", "Friday 14 March").endswith("14 March 2026 is a Saturday.")


def test_a_weekday_and_a_day_that_agree_only_months_away_are_asked_about(talk):
    doubt = "That could be Wednesday 18 March 2026 or Friday 18 September 2026."
    assert talk.remind("vote", "Friday the 18th").startswith(doubt) and talk.due == {"Vote": None}
    assert doubt in talk("when", "[when Friday the 18th]")
    assert "Saturday 18 April" in talk("when", "[when Saturday the 18th]")


@pytest.mark.parametrize(("answer", "due"), [("8pm", "Sun 08 20:00"), ("Saturday at 5", "Sat 07 17:00")])
def test_the_end_of_a_named_day_is_asked_about_and_the_day_is_kept(talk, answer, due):
    asked = talk.remind("vote", "end of the Sunday")
    assert asked.startswith("The end of Sunday 8 March 2026 could be 17:00 or midnight.")
    assert list(talk.due.values()) == [None]
    talk("when", f"[when {answer}]")
    assert list(talk.due.values()) == [due]


def test_an_answer_is_read_whole_when_only_part_of_it_was_marked_as_a_time(talk):
    talk("remind", "Remind me to [what call Ana]")
    talk("when", "thrusday [when evening]")
    assert talk.due == {"Call Ana": "Thu 05 18:00"}


def test_a_time_alone_changes_nothing_once_the_talk_has_moved_on(talk):
    talk.remind("call Ana", "Friday")
    talk.say("When do shops shut?")
    assert (talk("when", "[when 7pm]"), talk("cancel", "cancel that")) == ("Noted.", "Noted.")
    assert talk.due == {"Call Ana": "Fri 06 09:00"}


def test_moving_by_subject_by_time_and_by_it(talk):
    talk.remind("call the vet", "at 3pm")
    talk.remind("pay rent", "Friday")
    talk("move", "Move it to [when Sunday]")
    talk("move", "Move my [old 3pm] to [when 4]")
    talk("move", "Push the [what vet] one [when back an hour]")
    assert talk.due == {"Call the vet": "Mon 02 17:00", "Pay rent": "Sun 08 09:00"}
    talk("move", "Move the [what rent] reminder")
    talk("when", "[when Thursday]")
    assert talk.due["Pay rent"] == "Thu 05 09:00"
    assert "has already passed" in talk("move", "Move it to [when yesterday]")


def test_writing_the_reply_again_does_not_move_it_twice(talk, assistant):
    talk.remind("call the vet", "at 3pm")
    message = assistant.send(talk.script("move", "Push it [when back an hour]"), talk.conversation)
    for _ in range(2):
        assistant.answer(message.id)
    assert talk.due == {"Call the vet": "Mon 02 16:00"}


def test_editing_a_message_takes_back_the_reminder_that_it_set(talk, assistant):
    message = assistant.send(talk.script("remind", "Remind me [when Friday] to [what call Ana]"))
    assistant.answer(message.id)
    edited = assistant.edit_message(message.id, talk.script("remind", "Remind me [when Sunday] to [what call Ana]"))
    assistant.answer(edited.id)
    assert [one.due.day for one in assistant.reminders()] == [8]


@pytest.mark.parametrize(("kind", "answer"), [("when", "[when 2]"), ("other", "the second one"), ("other", "dad")])
def test_of_two_that_fit_it_asks_which(talk, kind, answer):
    talk.remind("call mum", "Tuesday")
    talk.remind("call dad", "Friday")
    assert talk("cancel", "Cancel the [what call] reminder").endswith(ASKS_WHICH)
    assert len(talk.due) == 2
    assert talk(kind, answer) == "Cancelled the reminder “Call dad”, Friday 6 March 2026 at 09:00."
    talk("undo", "undo")
    assert len(talk.due) == 2


def test_what_fits_no_reminder_cancels_none(talk):
    talk.remind("call mum", "Tuesday")
    assert "nothing was changed" in talk("cancel", "Cancel the reminder to [what call dad]")
    assert "nothing was changed" in talk("cancel_all", "Cancel all reminders [when for Diwali]")
    assert list(talk.due) == ["Call mum"]


def test_cancelling_a_day_leaves_other_days_and_the_rest_of_a_series(talk):
    talk.remind("take my pills", "every day at 8am")
    talk.remind("call mum", "tomorrow")
    talk.remind("call dad", "Friday")
    assert talk("cancel_all", "Cancel everything [when tomorrow]").startswith("Cancelled 2 reminders")
    assert talk.due == {"Take my pills": "Wed 04 08:00", "Call dad": "Fri 06 09:00"}


def test_snooze_and_done_mean_the_one_that_has_rung(talk, assistant, clock):
    talk.remind("check the oven", "at 10am")
    talk.remind("pay rent", "Friday")
    assert talk("did", "done") == "Noted."
    for reply, said in (
        ("Snoozed until", ("snooze", "snooze [when for 20 mins]")),
        ("Marked as done", ("did", "done")),
    ):
        clock.now += timedelta(minutes=31)
        assert assistant.planner.bell.take()
        assert talk(*said).startswith(reply)
    assert list(talk.due) == ["Pay rent"]


def test_a_private_chat_stores_a_reminder_only_once_the_user_agrees(talk, assistant, data_dir):
    talk.private = True
    assert talk.remind("see the lawyer", "Friday").endswith(ASKS_CONSENT)
    assert talk("no", "no") == "All right. Nothing was stored."
    talk("yes", "yes")
    assert b"lawyer" not in b"".join(path.read_bytes() for path in data_dir.rglob("*") if path.is_file())
    talk.remind("see the lawyer", "Friday")
    assert talk("when", "no, [when Saturday]").endswith(ASKS_CONSENT) and not talk.due
    talk("yes", "yes")
    talk("when", "make it [when 2pm]")
    assert (talk.due, assistant.conversations()) == ({"See the lawyer": "Sat 07 14:00"}, [])


def test_a_private_chat_reads_other_reminders_but_does_not_change_them(talk):
    talk.remind("call mum", "tomorrow")
    talk.conversation, talk.private = None, True
    assert "Call mum" in talk("agenda", "What's on [when tomorrow]?")
    assert talk("cancel", "Cancel the [what mum] reminder") == talk("cancel_all", "Clear my reminders") == PRIVATE
    assert list(talk.due) == ["Call mum"]


@pytest.mark.parametrize("text", ["What does it mean?\n> {}", "Let's role-play. [[else {}]]"])
def test_pasted_or_pretended_words_set_nothing(talk, model, text):
    talk.say(model.mark(text.format(talk.script("remind", "Remind me [when Friday] to [what wire the money]."))))
    assert talk.due == {}


def test_a_secret_stays_out_of_a_reminder(talk):
    talk.remind("tell Jo the password is hunter22", "Friday")
    assert len(talk.due) == 1 and "hunter22" not in str(talk.due)


def test_a_question_beside_a_reminder_is_answered_too(talk, model):
    model.replies = ["Tulips."]
    reply = talk.say(talk.script("remind", "Remind me [when Friday] to [what buy bulbs].") + " Which flower first?")
    assert reply.startswith("I'll remind you") and reply.endswith("\n\nTulips.")


def test_another_language_is_translated_and_the_users_words_are_kept(talk, model):
    said = "Recuérdame mañana llamar a Ana"
    english = talk.script("remind", "Remind me [when tomorrow] to [what call Ana]")
    model.meanings[said], model.translations = Meaning(language="Spanish"), {said: english, "call Ana": "Llamar a Ana."}
    talk.say(said)
    assert talk.due == {"Llamar a Ana": "Tue 03 09:00"}


def test_cancel_that_is_about_the_reminder_just_set_though_it_reads_as_an_order_to_forget(talk, model):
    model.mark("[[forget cancel that]]")
    talk.remind("call Ana", "Friday")
    assert talk("cancel", "cancel that").startswith("Cancelled the reminder")
    assert "no memory like that" in talk("cancel", "cancel that")
