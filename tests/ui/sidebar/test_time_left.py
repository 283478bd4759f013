import pytest

from desktop_agent.ui.sidebar.time_left import TimeLeftEstimator, time_left


def test_each_queue_is_timed_by_its_own_steps_and_rests_do_not_count():
    pace = TimeLeftEstimator()
    for now, lengths in enumerate([(1000, 50), (900, 50), (800, 50), (700, 50)]):
        pace.note(lengths, now)
    assert pace.seconds_left((700, 50)) == [7, None]
    pace.rest()
    for now, lengths in {500: (700, 50), 502: (700, 50), 504: (700, 49), 508: (700, 48), 512: (700, 47)}.items():
        pace.note(lengths, now)
    assert pace.seconds_left((700, 47)) == [7, 188]


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(None, ""), (4, ""), (40, "Under a minute left"), (70, "About 1 minute left"), (9000, "About 2 hours left")],
)
def test_the_time_left_is_rounded(seconds, words):
    assert time_left(seconds) == words
