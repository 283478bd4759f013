import pytest

from desktop_agent.language.words import stems


@pytest.mark.parametrize("forms", ["allergy allergies allergic", "run runs running", "study studies", "fav favorite"])
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len(stems(forms)) == 1


@pytest.mark.parametrize("pair", ["plan plane", "story store", "Sam same", "1990 1990s"])
def test_different_words_do_not(pair):
    assert len(stems(pair)) == 2
