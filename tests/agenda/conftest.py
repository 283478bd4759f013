import pytest

from tests.moved_clock import MovedClock


@pytest.fixture
def clock():
    """A Wednesday in London, four days before the clocks go forward."""
    return MovedClock("2026-03-25 10:00")


@pytest.fixture
def reminders(assistant):
    return assistant.planner.reminders


@pytest.fixture
def space(assistant):
    return assistant.space_id
