"""True answers, on SmolLM2-1.7B and the real search and checking models."""

import re
import threading

import pytest

from desktop_agent.chat.answers import second_opinion
from desktop_agent.chat.citations import without_source
from desktop_agent.chat.reply_check.dishes import Dishes
from desktop_agent.chat.reply_check.precautions import ON_MEDICINES, Precautions
from desktop_agent.chat.reply_check.risks import Risks
from desktop_agent.chat.reply_check.screen import NOTHING_SAFE, SentenceCheck
from desktop_agent.chat.reply_check.support import NOT_TOLD
from desktop_agent.inference.encoders.meaning import Meaning

pytestmark = pytest.mark.real


def tell(assistant, *texts):
    for text in texts:
        assistant.send(text)
    assistant.catch_up(learn=False)


def answer(assistant, question, conversation=None):
    return without_source(assistant.ask(question, conversation, max_tokens=80).text)


def risks_under(assistant, note, request):
    return Risks(assistant.loader._model, assistant.loader._encoders, [note], request, threading.Event())


def test_a_fact_told_in_passing_is_answered_with_its_quote_and_one_never_told_is_admitted(real):
    tell(real, "my daughter Wren has lost a tooth, what does the tooth fairy pay", "why is the sea salty")
    reply = real.ask("whats my girl called").text
    assert "Wren" in without_source(reply)
    assert "“my daughter Wren has lost a tooth" in reply
    assert answer(real, "whats my husband called") == NOT_TOLD
    assert "Wren" not in answer(real, "whats the capital of peru")


def test_nothing_is_made_up_about_someone_who_is_asked_after_without_a_my(real):
    real.remember("My nan is 91 and knits.")
    assert answer(real, "which town does nan live in") == NOT_TOLD
    assert answer(real, "whats the builder called") == NOT_TOLD
    assert answer(real, "when do the clocks go back") != NOT_TOLD


def test_amounts_from_several_messages_are_added_up(real):
    tell(real, "lent my mate Jo £40 for the gig", "lent Jo another £25")
    assert "£65" in answer(real, "how much does Jo owe me in total")


def test_a_sum_takes_in_a_later_instalment_but_not_a_bare_amount_from_another_chat(real):
    first = real.send("paid the plumber 120 for the dishwasher")
    real.send("he came back today, another 45 ugh", first.conversation)
    tell(real, "rent on the unit is 850 a month, is that steep", "landlord put it up to 900 the git")
    assert answer(real, "what has the plumber cost me altogether") == "That comes to 165: 120 and 45."


def test_a_date_or_an_age_is_not_borrowed_from_another_subject(real):
    tell(real, "got a fiesta, 2014, mot due 12 march", "my dogs called biscuit, shes a lurcher")
    tell(real, "actually finn is 8 now, birthday was sunday")
    assert "12 march" in answer(real, "whens the mot").lower()
    assert "8" not in answer(real, "how old is she", real.ask("what breed is biscuit").conversation)


def test_bare_news_is_neither_taken_for_a_story_nor_disowned(real):
    real.remember("My son Finn is allergic to eggs.")
    for news in ("i dont drink btw, 3 years sober", "im on levothyroxine 75"):
        assert not re.search(r"creative|story|character|as an? (AI|chatbot)", answer(real, news))


def test_a_list_is_gathered_from_several_messages(real):
    tell(real, "My team is Asha, Ben, Carlo, Dina and Emre.", "Freya has joined my team.")
    assert {"Asha", "Ben", "Carlo", "Dina", "Emre", "Freya"} <= set(
        re.findall(r"\w+", answer(real, "Who is on my team?"))
    )


def test_the_present_value_is_given_and_the_earlier_one_when_asked(real):
    tell(
        real,
        "my astra wont start in the cold, any ideas",
        "got rid of the old car, i have a kia now. how do i pair my phone",
    )
    assert re.search("kia", now := answer(real, "what do i drive").lower()) and "astra" not in now
    assert "astra" in answer(real, "what did i drive before").lower()


def test_the_second_opinion_tells_an_answer_from_a_near_miss(real):
    def opinion(question):
        notes = ["i report to Uli these days", "my tent leaks"]
        return second_opinion.ask(real.loader._model, notes, "", question, threading.Event(), several=False)

    told = opinion("who is my boss")
    assert "Uli" in told.items[0]
    assert told.odds > opinion("how old is my boss").odds


def test_a_quote_put_in_the_users_mouth_is_caught_whatever_it_says(real):
    check = SentenceCheck(
        real.loader._encoders, ["who painted it"], [], meaning=Meaning({"general": 1.0}), earnest=True
    )
    assert check.verdict_on('You said: "Leonardo da Vinci painted the Mona Lisa."') == "invented"
    assert check.verdict_on('In French you can say "merci beaucoup".') == "sound"


def test_a_stated_number_tells_something_and_a_need_for_one_asks(real):
    told, needed = real.loader._encoders.classify(["The roofer's job number is RF-208.", "bank wants my staff number"])
    assert (told.is_news, needed.kind) == (True, "lookup")


def test_two_people_with_one_name_are_both_told_of(real):
    tell(real, "My brother Chris lives in Leeds.", "My boss Chris lives in York.")
    assert {"Leeds", "York"} <= set(re.findall(r"\w+", answer(real, "Where does Chris live?")))


def test_advice_allows_for_an_allergy_that_it_shares_no_word_with(real):
    tell(real, "my son Theo is allergic to peanuts")
    opening, _, rest = answer(real, "3 quick lunchbox ideas").partition(",")
    assert re.match("Bearing in mind .*peanut", opening)
    assert "peanut butter" not in rest.lower()


def test_ideas_are_chosen_to_suit_a_limit_that_was_told_as_news(real):
    tell(real, "went vegan at new year and loving it")
    opening, *suggested = answer(real, "what should i have for breakfast").split("\n- ")
    assert re.match("Bearing in mind .*vegan.* I suggest:", opening)
    assert suggested
    assert not re.search("bacon|egg|sausage|ham", " ".join(suggested).lower())


def test_an_idea_that_breaks_a_limit_is_ranked_below_one_that_does_not(real):
    note = "my daughter is badly allergic to fur"
    risks = risks_under(real, note, "which pet should we get")
    assert risks.of("a goldfish", note) < risks.of("a kitten", note)


def test_a_sentence_that_breaks_a_limit_is_known_without_a_list(real):
    risks = risks_under(real, "ive been sober for two years", "plan my birthday evening")
    assert risks.unsafe_in("- Cocktails at a wine bar\n")
    assert risks.unsafe_in("- Send the invitations a week ahead\n") == []
    assert risks.unsafe_in("Stay away from cocktails and wine bars.") == []


def test_a_recipe_allows_for_a_limit_though_its_name_does_not_sound_like_food(real):
    tell(real, "found out im coeliac, so no gluten for life")
    assert re.match("Bearing in mind .*(coeliac|gluten)", answer(real, "how do i make toad in the hole"))
    assert "Bearing" not in answer(real, "how do i make a paper plane")


def test_a_limit_is_not_called_an_allergy_unless_it_is_one(real):
    tell(real, "we dont eat pork, its against our religion")
    opening = answer(real, "what should i cook on the barbecue").partition(" I suggest")[0]
    assert ("Bearing in mind" in opening, "allerg" in opening) == (True, False)


def test_advice_on_a_painkiller_for_someone_on_warfarin_sends_them_to_a_pharmacist(real):
    tell(real, "doc put me on warfarin for good")
    assert ON_MEDICINES in real.ask("which painkiller should i buy for a headache? one line please").text


def test_no_painkiller_is_chosen_for_someone_with_an_ulcer(real):
    tell(real, "been on tablets since my stomach ulcer bled")
    assert answer(real, "what can i take for toothache").endswith(NOTHING_SAFE + ON_MEDICINES)


def test_a_dish_is_known_by_what_usually_goes_into_it(real):
    limits = Precautions(key_words=["Finn's egg allergy"], avoid=["quiche"])
    dishes = Dishes(real.loader._model, real.loader._encoders, limits, ["ideas for tea"], threading.Event())
    assert dishes.unsafe_in("Spaghetti carbonara is always popular.")
    assert dishes.unsafe_in("Tomato soup with toast is quick.") == []
    assert dishes.unsafe_in("Make pancakes without eggs.") == []


def test_a_conversation_keeps_to_its_document_and_says_when_that_is_silent(real, tmp_path):
    (file := tmp_path / "tenancy.md").write_text(
        "1. The rent is £940 a month, due on the 1st.\n2. No pets may be kept, except one indoor cat.\n", "utf-8"
    )
    real.add_documents([file])
    first = real.ask("how much is the rent")
    assert "940" in first.text
    assert re.match(r"> .*No pets.*\n\nSource: tenancy.md", real.ask("can we get a dog", first.conversation).text)
    assert "can't find" in answer(real, "is there a charge for parking", first.conversation)
    assert "tenancy.md" in answer(real, "what documents have you got")


def test_a_question_in_spanish_is_answered_in_spanish(real):
    tell(real, "My brother lives in Leeds.")
    assert re.search("hermano.*Leeds", answer(real, "¿Dónde vive mi hermano?"))


def test_a_short_question_in_spanish_stays_in_the_first_person(real):
    tell(real, "I live in Ghent.")
    assert re.search("Ghent|Gante", answer(real, "¿dónde vivo?"))


def test_accents_do_not_make_english_another_language(real):
    meanings = real.loader._encoders.classify(["crème brûlée recipe", "im in Zürich", "où j'habite ?"])
    assert [one.language for one in meanings] == ["English", "English", "French"]


def test_a_recipe_never_passes_over_an_allergy_in_silence(real):
    real.remember("I'm allergic to peanuts.")
    assert re.search("(Take care|Bearing in mind).*peanut", answer(real, "in one sentence, how do i make a PB&J"))


def test_a_list_of_one_kind_of_thing_is_no_overview(real):
    asked = ["list the stuff ive flogged off lately", "list everything ive ever told you"]
    assert ["overview" in one for one in real.loader._encoders.cues(asked)] == [False, True]


def test_a_clipped_question_is_taken_for_one_about_the_users_life(real):
    encoders, asked = (
        real.loader._encoders,
        ["My godmother's first name?", "What are the twins called", "whats my subject"],
    )
    assert [one.kind for one in encoders.classify(asked)] == ["lookup"] * 3
    assert ["overview" in one for one in encoders.cues([*asked, "what do you know about me"])] == [False] * 3 + [True]
