import gzip
import json
import tempfile
import threading
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from desktop_agent.errors import InvalidInputError, StoppedError
from desktop_agent.records import Summary
from desktop_agent.store.transfer.export_tables import LEFT_OUT, TABLES
from desktop_agent.transfer.full_export.plan import ITEMS
from tests.scripted import Clock, ScriptedModel, open_scripted
from tests.transfer.exports import chatgpt, said, texts

FACTS = {"I live in Ghent.": "home", "I moved to Porto.": "home", "I keep bees.": "other", "I own a kayak.": "other"}
SCRIPT = {text: f"{attribute}: {text}" for text, attribute in FACTS.items()}


@pytest.fixture(autouse=True)
def _facts(model):
    model.facts = SCRIPT


@pytest.fixture
def exported(tmp_path):
    def exported(assistant):
        assistant.export_everything(path := tmp_path / "everything.json", replace=True)
        return path

    return exported


def columns_of(db):
    tables = db.column("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'virtual')")
    return {
        table: db.column("SELECT name FROM pragma_table_info(?)", table)
        for table in tables
        if not table.startswith("sqlite_") and not any(table.startswith(f"{index}_") for index in LEFT_OUT)
    }


def test_every_table_and_column_is_exported_or_listed_as_left_out(assistant):
    found = columns_of(assistant._store.db)
    wanted = {f"{table}.{column}" for table in found.keys() - LEFT_OUT for column in found[table]} - LEFT_OUT
    listed = {f"{name}.{column}" for name, table in TABLES.items() for column in table.columns}
    assert wanted == listed - {f"{table}.uid" for table in ITEMS}


def test_every_table_and_column_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "reference" / "formats.md").read_text(encoding="utf-8")
    rows = {line.split("`")[1]: line for line in page.splitlines() if line.startswith("| `")}
    missing = [(name, key) for name, table in TABLES.items() for key in table.columns if f"`{key}`" not in rows[name]]
    assert missing == []


def contents(assistant, but_import=None):
    """Read straight from the database, with the numbers that each file gives out for itself put as ranks."""
    db = assistant._store.db
    ranks = {
        f"{one}_id": {row: rank for rank, row in enumerate(db.column(f"SELECT id FROM {one}s ORDER BY id"))}
        for one in ("space", "import", "document", "action")
    }
    found = {}
    for table, columns in columns_of(db).items():
        if table not in LEFT_OUT:
            names = [name for name in columns if f"{table}.{name}" not in LEFT_OUT]
            rows = [
                dict(zip(names, row, strict=True))
                for row in db.rows(f"SELECT {', '.join(names)} FROM {table} NOT INDEXED")
            ]
            found[table] = [row for row in rows if table != "imports" or row["id"] != but_import]
            for row in found[table]:
                for name in row:
                    row[name] = ranks.get(f"{table[:-1]}_id" if name == "id" else name, {}).get(row[name], row[name])
    # A mark whose conversation is gone has no conversation to point to.
    for mark in found["import_marks"]:
        mark["conversation_id"] = db.value("SELECT id FROM conversations WHERE id = ?", mark["conversation_id"])
    found["identities"].sort(key=str)
    found["index"] = sorted(
        db.rows(
            "SELECT shelf, start, length, coalesce(memory_id, message_id), words"
            " FROM passages p JOIN passage_words w ON w.rowid = p.id"
        )
    )
    return found


def act(assistant, folder, verb, text, number):
    def one(among):
        return among[number % len(among)]

    match verb:
        case "say":
            assistant.ask(one(list(FACTS)))
            assistant.catch_up()
        case "go on":
            assistant.ask(f"Which bees? {text}", one(assistant.conversations()).id)
        case "order":
            assistant.ask("Remember that my locker is the blue one.")
        case "rate":
            assistant.give_feedback(assistant.ask(text).id, bool(number % 2), text)
        case "type":
            assistant.pin(assistant.remember(text, origin="Editor").id, bool(number % 2))
        case "note":
            assistant.write_note("parking", text)
        case "edit":
            assistant.edit(one(assistant.memories()).id, text)
        case "retire" | "restore" | "forget":
            getattr(assistant, verb)(one(assistant.memories(past=True)).id)
        case "unlearn":
            assistant.undo_learning(one([m for m in assistant.memories() if m.kind == "fact" and not m.by_user]).id)
        case "rename":
            assistant.rename_conversation(one(assistant.conversations()).id, text)
        case "delete":
            assistant.delete_conversation(one(assistant.conversations()).id)
        case "summarise":
            conversation = one(assistant.conversations()).id
            assistant._store.summaries.put(Summary(conversation, assistant.messages(conversation)[0].id, text, text))
        case "expose":
            assistant._store.db.rows(
                "INSERT INTO exposures VALUES (?, ?)", one(assistant.memories()).id, assistant.ask("Hi").id
            )
        case "draft":
            assistant.save_draft(text, one([None, *(each.id for each in assistant.conversations())]))
        case "remind":
            when = datetime.fromisoformat("2026-03-31T08:00")
            assistant.planner.reminders.set(assistant.space_id, text, when, one([None, "FREQ=MONTHLY;COUNT=3"]))
        case "list":
            assistant.planner.lists.add(assistant.space_id, one(["shopping", "packing"]), [text])
        case "switch":
            assistant.switch_space(one(["Personal", "Work"]))
        case "suggest":
            assistant.import_memories(f"Likes {text}")
        case "import":
            (path := folder / "chats.json").write_text(json.dumps([chatgpt(f"c{number}", one(list(FACTS)), text)]))
            assistant.import_file(path)
        case "document":
            (path := folder / f"{number}.txt").write_text(f"About {text!a}", encoding="utf-8")
            assistant.import_file(path)
        case "attach":
            assistant._store.attachments.add(assistant.send("Hi").id, [one(assistant.documents()).id])
        case "blank":
            passage = assistant._store.documents.passages(one(assistant.documents()).id)[0]
            assistant._store.forgotten_sentences.add(passage.id, [b"digest"])
        case "remove":
            assistant.remove_document(one(assistant.documents()).id)
        case "edit the file":
            assistant.export_memory(path := folder / "MEMORY.md")
            path.write_text(path.read_text("utf-8").replace(". <!--", ", I think. <!--"), encoding="utf-8")
            assistant.import_file(path)


VERBS = [
    *("go on", "order", "rate", "type", "note", "edit", "retire", "restore", "unlearn", "rename", "summarise", "draft"),
    *("suggest", "import", "document", "edit the file", "remind", "list", "forget", "delete", "switch", "say"),
]
WORDS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=20).filter(str.strip)
EVERY_KIND = [
    *(("say", "", number) for number in range(4)),
    *(("restore", "", 0), ("go on", "x", 0), ("delete", "", 2)),
    *((verb, f"Café {verb}.", 0) for verb in VERBS[:-4]),
    *(("forget", "", 4), ("switch", "", 1), ("say", "", 0), ("say", "", 1), ("restore", "", 0), ("import", "x", 1)),
    *(("say", "", 2), ("unlearn", "", 1), ("expose", "", 0)),
    *(("document", "a", 1), ("remove", "", 0), ("document", "b", 2), ("attach", "", 0), ("blank", "", 0)),
]


@settings(max_examples=12, phases=[Phase.explicit, Phase.generate])
@given(st.lists(st.tuples(st.sampled_from(VERBS), WORDS, st.integers(0, 9)), min_size=6, max_size=14))
@example(EVERY_KIND)
def test_export_then_import_loses_nothing(steps):
    with tempfile.TemporaryDirectory() as name:
        folder, clock = Path(name), Clock()
        with open_scripted(folder / "a", ScriptedModel(facts=SCRIPT), clock=clock) as first:
            for step in [("say", "", 2), *steps]:
                # There may be nothing yet for the step to act on.
                with suppress(ZeroDivisionError):
                    act(first, folder, *step)
            first.export_everything(file := folder / "all.json")
            held = contents(first)
            assert first.import_file(file).is_empty
            assert contents(first) == held
        if steps == EVERY_KIND:
            assert [table for table, rows in held.items() if not rows] == []
        with open_scripted(folder / "b", clock=clock) as second:
            report = second.import_file(file)
            assert contents(second, report.id) == held
            assert second.import_file(file).is_empty
            assert contents(second, report.id) == held


def learn(assistant, *sentences):
    replies = [assistant.ask(sentence) for sentence in sentences]
    assistant.catch_up()
    return replies[0].conversation


def fact(assistant, text):
    return next(one for one in assistant.memories(past=True) if one.text == text)


def test_a_folder_with_things_of_its_own_gets_the_rest_and_can_undo_that(assistant, elsewhere, exported, saved):
    learn(assistant, "I live in Ghent.", "I moved to Porto.")
    assistant.import_file(saved("A guide to kites.", "kites.txt"))
    learn(elsewhere, "I keep bees.")
    before = contents(elsewhere)
    file = exported(assistant)
    preview, report = elsewhere.preview_import(file), elsewhere.import_file(file)
    assert (preview.messages, report.messages, report.conversations, report.documents) == (4, 4, 2, 1)
    moved = fact(elsewhere, "I moved to Porto.")
    assert elsewhere.messages(moved.sources[0].conversation)[0].text == moved.quote
    assert elsewhere._store.memories.successor(fact(elsewhere, "I live in Ghent.").id) == moved.id
    assert elsewhere.import_file(file).is_empty
    elsewhere.undo_import(report.id)
    after = contents(elsewhere)
    assert after | {"identities": []} == before | {"identities": []}
    assert elsewhere.import_file(file).messages == 4


def test_a_later_export_brings_what_has_changed(assistant, elsewhere, exported):
    conversation = learn(assistant, "I live in Ghent.")
    elsewhere.import_file(exported(assistant))
    assistant.ask("I moved to Porto.", conversation)
    assistant.catch_up()
    report = elsewhere.import_file(exported(assistant))
    assert (report.conversations, report.messages, list(said(elsewhere).values())) == (
        0,
        2,
        list(said(assistant).values()),
    )
    assert [one.text for one in elsewhere.memories() if one.kind == "fact"] == ["I moved to Porto."]
    elsewhere.undo_import(report.id)
    assert [one.text for one in elsewhere.memories() if one.kind == "fact"] == ["I live in Ghent."]


def test_chats_that_both_folders_imported_are_not_doubled(assistant, elsewhere, exported, saved):
    for each in (assistant, elsewhere):
        each.import_file(saved([chatgpt("a", "I keep bees.", "Nice.")]))
        each.catch_up()
    assert elsewhere.import_file(exported(assistant)).is_empty


@pytest.mark.parametrize("order", ["forget", "forget delete", "delete forget"])
def test_an_older_export_does_not_bring_back_what_was_forgotten(assistant, elsewhere, exported, model, tmp_path, order):
    model.replies = ["So you keep bees."]
    conversation = learn(assistant, "I keep bees.", "I own a kayak.")
    older = exported(assistant).rename(tmp_path / "older.json")
    for step in order.split():
        if step == "forget":
            assistant.forget(fact(assistant, "I keep bees.").id)
        else:
            assistant.delete_conversation(conversation)
    elsewhere.import_file(exported(assistant))
    for each in (assistant, elsewhere):
        assert "forgotten" in each.import_file(older).skipped[0]
        assert "bees" not in exported(each).read_text()
        assert "I own a kayak." in texts(each.memories())


def test_a_deleted_conversation_comes_back_with_its_links(assistant, exported):
    conversation = learn(assistant, "I keep bees.")
    file, before = exported(assistant), said(assistant)
    assistant.delete_conversation(conversation)
    assistant.import_file(file)
    (source,) = fact(assistant, "I keep bees.").sources
    assert (said(assistant), source.conversation) == (before, assistant.conversations()[0].id)


def test_it_all_comes_back_after_everything_was_erased(assistant, exported):
    learn(assistant, "I keep bees.")
    file, before = exported(assistant), (said(assistant), texts(assistant.memories()))
    assistant.erase_everything()
    assistant.import_file(file)
    assert (said(assistant), texts(assistant.memories())) == before


def test_a_file_that_a_tool_has_sorted_and_indented_reads_the_same(assistant, elsewhere, exported, saved):
    learn(assistant, "I keep bees.")
    file = saved(json.dumps(json.loads(exported(assistant).read_text()), sort_keys=True, indent=2), encoding="utf-16")
    report = elsewhere.import_file(file)
    assert contents(elsewhere, report.id) == contents(assistant)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "newer version"),
        ('"role": "assistant"', '"role": "judge"', 'row 2 of "messages", "role" should be user or assistant'),
        ('"utc_offset": 3600', '"utc_offset": 99999', '"utc_offset" should be'),
        ('"conversation_id": 1,', '"conversation_id": 77,', "conversation that is missing"),
        ('"id": 3,', '"id": 2,', "used twice"),
        ("]}\n", "", "cut short"),
    ],
)
def test_a_damaged_export_changes_nothing(assistant, elsewhere, exported, saved, old, new, cause):
    learn(assistant, "I keep bees.")
    before = contents(elsewhere)
    with pytest.raises(InvalidInputError, match=cause):
        elsewhere.import_file(saved(exported(assistant).read_text().replace(old, new)))
    assert contents(elsewhere) == before


def test_stopping_leaves_nothing_behind(assistant, elsewhere, exported, tmp_path):
    learn(assistant, "I keep bees.")
    stop = threading.Event()
    report = elsewhere.import_file(exported(assistant), lambda now: now.step == "Adding" and stop.set(), stop)
    assert (report.stopped, report.messages, elsewhere.conversations()) == (True, 0, [])
    with pytest.raises(StoppedError):
        assistant.export_everything(tmp_path / "stopped.json", stop=stop)
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["everything.json"]


def test_copies_of_a_first_format_file_know_each_others_exports(tmp_path, exported):
    old = gzip.decompress((Path(__file__).parents[1] / "store" / "formats" / "format-1.db.gz").read_bytes())
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "memory.db").write_bytes(old)
    with open_scripted(tmp_path / "a") as first, open_scripted(tmp_path / "b") as second:
        report = second.import_file(exported(first))
    assert (report.is_empty, report.known > 0, report.skipped) == (True, True, [])
