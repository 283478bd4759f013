from datetime import UTC, datetime

import pytest

from desktop_agent import Assistant, DesktopAgentError
from desktop_agent.memory import recovery
from tests.disk import write_format_1

THEN = datetime(2019, 5, 6, 7, 8, tzinfo=UTC)


def test_everything_is_dated_by_the_clock_that_was_given(data_dir):
    write_format_1(data_dir / "memory.db")
    with Assistant.open(data_dir, now=lambda: THEN) as assistant:
        assert assistant.send("Hello").said_at == assistant.remember("I keep bees.").said_at == THEN
        assistant.backup()
    assert [made.made_at.date() for made in recovery.backups(data_dir)] == 2 * [THEN.date()]


@pytest.mark.parametrize("now", [THEN, "today", lambda: THEN.replace(tzinfo=None), THEN.date, lambda: None])
def test_a_clock_that_gives_no_aware_time_is_refused_before_anything_is_made(data_dir, now):
    with pytest.raises(DesktopAgentError, match="now must"):
        Assistant.open(data_dir, now=now)
    assert not data_dir.exists()


def test_a_clock_that_loses_its_time_zone_later_stores_nothing(data_dir):
    now = THEN
    with Assistant.open(data_dir, now=lambda: now) as assistant:
        now = THEN.replace(tzinfo=None)
        with pytest.raises(DesktopAgentError, match="time zone"):
            assistant.remember("I keep bees.")
        now = THEN
        assert assistant.memories() == []
