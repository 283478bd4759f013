import ast
from datetime import UTC, datetime
from pathlib import Path

import pytest

from desktop_agent import Assistant, DesktopAgentError, local_time
from desktop_agent.backups import catalogue
from tests.disk import write_format_1

THEN = datetime(2019, 5, 6, 7, 8, tzinfo=UTC)


def test_everything_is_dated_by_the_clock_that_was_given(data_dir):
    write_format_1(data_dir / "memory.db")
    with Assistant.open(data_dir, now=lambda: THEN) as assistant:
        assert assistant.send("Hello").said_at == assistant.remember("I keep bees.").said_at == THEN
        assistant.backup()
    assert [made.made_at.date() for made in catalogue.backups(data_dir)] == 2 * [THEN.date()]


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


def test_the_wall_clock_is_read_in_one_place():
    sources = Path(local_time.__file__).parent.rglob("*.py")
    readings = {"datetime.now", "date.today", "time.time", "QDate.currentDate", "QDateTime.currentDateTime"}
    calls = (
        (path, node)
        for path in sources
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
    )
    assert {path.name for path, call in calls if ast.unparse(call.func) in readings} == {"local_time.py"}
