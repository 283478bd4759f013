import pytest

from desktop_agent.inference import cores


@pytest.fixture
def machine(monkeypatch):
    """Four cores. It lets a second go by, with so many of them wanted by other programs."""
    clock = {"now": 0.0, "spare": 0.0}
    monkeypatch.setattr(cores, "most_threads", lambda: 4)
    monkeypatch.setattr(cores.time, "monotonic", lambda: clock["now"])
    monkeypatch.setattr(cores, "_spare_seconds", lambda: clock["spare"])
    return lambda busy: clock.update(now=clock["now"] + 1, spare=clock["spare"] + 4 - busy)


def test_threads_follow_the_cores_that_others_leave(machine):
    watched, used = cores.Cores(), []
    for busy in (0, 0.2, 0.5, 1, 4, 0):
        machine(busy)
        used.append(watched.threads())
    assert used == [4, 4, 3, 3, 1, 4]


def test_work_between_calls_is_not_taken_for_another_programs(machine):
    watched = cores.Cores()
    machine(4)
    watched.begin()
    machine(0)
    assert watched.threads() == 4
