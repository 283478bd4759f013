import pytest

from desktop_agent.memory.forgetting.likeness import Sentence, Wording


def found(test, memory, text, in_reply=False):
    return [text[start:stop] for start, stop in test(Wording(memory), Sentence(text, in_reply=in_reply))]


@pytest.mark.parametrize(
    ("memory", "text", "words"),
    [
        ("I have tinnitus.", "Tell my landlord that I have tinnitus and want a quiet flat", "I have tinnitus"),
        ("I have tinnitus.", "As I have tinnitus, which headphones suit a long flight?", "I have tinnitus"),
        ("I have tinnitus.", "I can't sleep because i have TINNITUS.", "i have TINNITUS."),
        ("I'm not allergic to penicillin.", "So I am not allergic to penicillin", "I am not allergic to penicillin"),
        ("I live in Gdańsk.", "No, I live in Gdansk now", "I live in Gdansk"),
        ("I smoke.", "My boss doesn't know that I smoke twice a day.", "I smoke"),
        ("I have tinnitus.", "I can't sleep now that I have tinnitus lol", "I have tinnitus"),
        ("I have tinnitus.", "If it matters, I have tinnitus.", "I have tinnitus."),
        ("I have tinnitus.", "As I already said: I have tinnitus.", "I have tinnitus."),
        ("Tengo un perro.", "Hola, tengo un perro.", "tengo un perro."),
        ("我住在北京。", "你好，我住在北京。", "我住在北京。"),
    ],
)
def test_a_statement_is_found_within_a_sentence(memory, text, words):
    assert found(Wording.stated_in, memory, text) == [words]


@pytest.mark.parametrize(
    ("memory", "text"),
    [
        ("I drink milk.", "I can't drink milk."),
        ("I drink milk.", "I drink milk substitutes."),
        ("I drink milk.", "I drink milk-free coffee."),
        ("I drink milk.", "It's not true that I drink milk."),
        ("I drink milk.", "If I drink milk, will it help?"),
        ("I drink milk.", "Should I drink milk?"),
        ("I drink milk.", "You drink milk."),
        ("I drink milk.", "She wrote “I drink milk” on the board."),
        ("I drink milk.", "I don't know that I drink milk."),
        ("I drink milk.", 'My brother said, "I drink milk."'),
        ("I drink milk.", "Jo wrote: I drink milk."),
        ("I drink milk.", "Translate into French: I drink milk."),
        ("I drink milk.", "If I fast and I drink milk, does it count?"),
        ("I drink milk.", "Suppose, for a story, I drink milk."),
        ("I drink milk.", "People think I drink milk."),
        ("My sister is a nurse.", "The woman with my sister is a nurse."),
        ("My sister is a nurse.", "The man who married my sister is a nurse."),
        ("I run.", "I run a bakery."),
        ("I'm 34.", "I'm 34.5 kilos."),
        ("I use C.", "I use C++."),
        ("I live in Ghent.", "I lived in Ghent."),
        ("My sister lives in Lisbon.", "A friend of my sister lives in Lisbon."),
        ("Vegetarian", "Is it vegetarian?"),
        ("Vivo a Roma.", "Non vivo a Roma."),
    ],
)
def test_the_same_words_with_another_meaning_are_no_statement(memory, text):
    assert found(Wording.stated_in, memory, text) == []


@pytest.mark.parametrize(
    ("text", "only"),
    [("I smoke salmon.", True), ("I smoke my own bacon.", True), ("I smoke heavily.", False), ("I smoke, Jo.", False)],
)
def test_words_that_are_not_meant_are_told_apart(text, only):
    assert Wording("I smoke.").is_only_mentioned_by(Sentence(text)) == only


def test_a_reply_states_it_of_the_user_but_not_of_anyone():
    assert found(Wording.stated_in, "I drink milk.", "Since you drink milk, try lassi.", True) == ["you drink milk"]
    assert found(Wording.stated_in, "I drink milk.", "Make sure you drink milk.", True) == []


@pytest.mark.parametrize(
    ("memory", "text", "words"),
    [
        ("My door code is 7391X.", "Why does 7391x not open it?", ["7391x"]),
        ("My door code is 7391X.", "DOOR_7391X = True", ["7391X"]),
        ("My door code is 7391X.", "Error 7391 and 17391X", []),
        ("My gate code is 4471.", "Why does 4471 not work?", ["4471"]),
        ("My PIN is 8052.", "I typed 8052 and nothing happened.", ["8052"]),
        ("My gate code is 4471.", "Flight 4471 is late.", []),
        ("My locker code is K4821.", "Try K4821.", ["K4821"]),
        ("My number is 07700 900461.", "Ring 07700900461.", ["07700900461"]),
        ("Write to me at ines@example.org.", "cc: ines@example.org", ["ines@example.org"]),
        ("My wifi password is tansyrook.", "Why is tansyrook refused?", ["tansyrook"]),
        ("My wifi password is summer.", "Summer is late.", []),
        ("I was born in 1985.", "It came out in 1985.", []),
        ("My rent is 1200.", "It is 1200.", []),
        ("My rent is 1275.", "The total was 1275.", []),
        ("I drive a Peugeot 3008.", "The Peugeot 3008 came out in 2008.", []),
        ("My monitor is 2560x1440.", "Resize this to 2560x1440.", []),
        ("I use i18next at work.", "What is i18next?", []),
        ("I own an RTX4090.", "Is the RTX4090 fast?", []),
        ("I take 500mg of it.", "Is 500mg a lot?", []),
        ("I moved on 2021-03-14.", "Log of 2021-03-14", []),
    ],
)
def test_a_code_gives_itself_away_but_an_everyday_number_does_not(memory, text, words):
    assert found(Wording.identified_in, memory, text) == words


@pytest.mark.parametrize(
    ("memory", "text", "denied"),
    [
        ("I'm not allergic to penicillin.", "You're allergic to penicillin.", True),
        ("My son has asthma.", "My son doesn't have asthma.", True),
        ("I drink milk.", "I no longer drink milk.", True),
        ("I have tinnitus.", "My tinnitus won't let me sleep.", False),
        ("I can't swim.", "I cannot swim.", False),
    ],
)
def test_the_opposite_is_known_by_its_not(memory, text, denied):
    assert Wording(memory).is_denied_by(Sentence(text, in_reply=True)) == denied


@pytest.mark.parametrize(
    ("memory", "reply", "echoes"),
    [
        ("I had a pacemaker fitted in Leeds last spring.", "Mind your pacemaker.", True),
        ("My doctor says I have a severe allergy to peanuts.", "Leave out the peanut.", True),
        ("My doctor says I have a severe allergy to peanuts.", "Some guests may be allergic.", False),
    ],
)
def test_one_word_gives_a_condition_away(memory, reply, echoes):
    assert Wording(memory).is_echoed_by(Sentence(reply)) == echoes
