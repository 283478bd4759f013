import pytest

from desktop_agent.language.words import is_question, stems


@pytest.mark.parametrize("forms", ["allergy allergies allergic", "run runs running", "study studies", "fav favorite"])
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len(stems(forms)) == 1


@pytest.mark.parametrize("pair", ["plan plane", "story store", "Sam same", "1990 1990s"])
def test_different_words_do_not(pair):
    assert len(stems(pair)) == 2


@pytest.mark.parametrize(
    "text", ["wheres the stopcock", "ok so who has the spare key", "does Imogen eat eggs", "was my scan clear", "Tea?"]
)
def test_a_question_is_known_with_or_without_its_mark(text):
    assert is_question(text)


@pytest.mark.parametrize(
    "text",
    ["what a week", "did my stretches today", "what I want is a garden", "im coeliac what can i eat", "How.", ""],
)
def test_what_tells_something_or_ends_in_a_full_stop_is_no_question(text):
    assert not is_question(text)
