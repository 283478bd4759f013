"""Reminders and lists in exports, backups and erasures."""

import json

import pytest

from desktop_agent import restore_backup
from desktop_agent.errors import InvalidInputError
from tests.disk import holding, write_format_1
from tests.moved_clock import at
from tests.scripted import open_scripted


def fill(assistant):
    assistant.planner.lists.add(assistant.space_id, "quokka", ["wombat"])
    return assistant.planner.reminders.set(assistant.space_id, "numbat", at("2026-03-26 09:00"), "FREQ=DAILY;COUNT=9")


def held(assistant):
    return [(one.text, one.due, one.repeats) for one in assistant.reminders()], assistant.lists()


@pytest.fixture
def export(assistant, tmp_path):
    fill(assistant)
    assistant.export_everything(path := tmp_path / "all.json")
    return path


@pytest.fixture
def elsewhere(tmp_path, clock):
    with open_scripted(tmp_path / "elsewhere", clock=clock) as opened:
        yield opened


def test_an_import_brings_them_and_can_be_undone(assistant, elsewhere, export):
    elsewhere.planner.lists.add(elsewhere.space_id, "Quokka", ["bilby"])
    report = elsewhere.import_file(export)
    assert (report.reminders, report.list_items) == (1, 1)
    assert held(elsewhere) == (held(assistant)[0], {"Quokka": ["bilby", "wombat"]})
    elsewhere.undo_import(report.id)
    assert held(elsewhere) == ([], {"Quokka": ["bilby"]})
    assert elsewhere.import_file(export).reminders == 1


def test_an_old_export_does_not_bring_back_what_was_cancelled(assistant, space, export):
    assistant.planner.reminders.cancel(space, assistant.reminders()[0].id)
    assistant.planner.lists.delete(space, assistant.planner.lists.named(space, "quokka").id)
    assert assistant.import_file(export).is_empty
    assert held(assistant) == ([], {})


def test_an_export_from_before_there_were_reminders_is_still_read(assistant, elsewhere, export):
    assistant.remember("I keep bees.")
    assistant.export_everything(export)
    tables = json.loads(export.read_text("utf-8"))
    export.write_text(json.dumps({k: v for k, v in tables.items() if k not in ("reminders", "lists", "list_items")}))
    assert elsewhere.import_file(export).memories == 1


@pytest.mark.parametrize(("column", "value"), [("rule", "FREQ=NEVER"), ("zone", "Mars/Base"), ("starts", "soon")])
def test_a_reminder_that_could_not_ring_is_refused(elsewhere, export, column, value):
    tables = json.loads(export.read_text("utf-8"))
    tables["reminders"][0][column] = value
    export.write_text(json.dumps(tables))
    with pytest.raises(InvalidInputError, match=f'"{column}" should be'):
        elsewhere.import_file(export)


def test_an_upgraded_file_takes_them_and_the_daily_backup_restores_them(data_dir, clock):
    write_format_1(data_dir / "memory.db")
    with open_scripted(data_dir, clock=clock) as assistant:
        assistant.erase_everything()
        reminder = fill(assistant)
        before = held(assistant)
        assistant.keep_safe()
        assistant.planner.reminders.cancel(assistant.space_id, reminder.id)
    restore_backup(data_dir)
    with open_scripted(data_dir, clock=clock) as assistant:
        assert held(assistant) == before


@pytest.mark.parametrize("erase", ["erase_space", "erase_everything"])
def test_erasing_takes_them_from_the_file_and_the_backups(assistant, data_dir, erase):
    assistant.switch_space("Work")
    fill(assistant)
    assistant.keep_safe()
    with pytest.raises(InvalidInputError):
        assistant.remove_space()
    assert len(holding(data_dir, "numbat")) > 1
    getattr(assistant, erase)()
    assert [holding(data_dir, word) for word in ("quokka", "wombat", "numbat")] == [[], [], []]


def test_forgetting_offers_those_that_repeat_a_memory_and_takes_them_from_the_backups(assistant, space, data_dir):
    memory = assistant.remember("My therapist is Dr Okonkwo.")
    assistant.planner.reminders.set(space, "See my therapist Dr Okonkwo", at("2026-03-26 09:00"))
    assistant.planner.lists.add(space, "calls", ["My therapist, Dr Okonkwo", "the plumber"])
    assistant.keep_safe()
    preview = assistant.forget_preview(memory.id)
    assert {one.where for one in preview.candidates} == {"reminder", "list item"}
    assistant.forget_ticked(preview, preview.candidates)
    assert held(assistant) == ([], {"calls": ["the plumber"]})
    assert holding(data_dir, "okonkwo") == []
