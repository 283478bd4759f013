import json
from datetime import datetime

import pytest

from desktop_agent.errors import InvalidInputError
from desktop_agent.transfer import sources

LINES = [
    {"conversation": "c1", "role": "user", "name": "Odile", "text": "J'ai déménagé à Porto.", "id": "m7"},
    {"conversation": "c2", "role": "user", "text": "Hello\u2028there", "time": "2026-03-01T09:30:00+01:00"},
    {"conversation": "c1", "role": "assistant", "text": "Bravo!"},
]


def dumped(lines):
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "chat.jsonl").write_text(dumped(LINES), encoding="utf-8")
    return path


def counts(report):
    return report.conversations, report.messages, report.skipped


def test_an_import_is_searchable_at_once_with_no_model(assistant, model, file):
    assert counts(assistant.import_file(file)) == (2, 3, [])
    hit = assistant.search("porto", 1)[0]
    assert (hit.text, hit.source_id, hit.name) == (LINES[0]["text"], "m7", "Odile")
    assistant.catch_up(learn=False)
    assert not model.ready


def test_marks_are_those_that_the_first_version_made(assistant, file):
    file.write_text(dumped([*LINES, LINES[1]]), encoding="utf-8")
    assistant.import_file(file)
    assert assistant._store.db.column("SELECT lower(hex(digest)) FROM import_marks ORDER BY 1") == [
        "389d9d6d3e637ec3326ded3cca7bef35",
        "7cb8424cf9144bf03176a32c3e4ad474",
        "89687e737dcb1ae489c42bc4153dcab1",
        "a350d0a9d737a897af3c17db4949b196",
    ]


def test_a_second_import_adds_only_what_is_new(assistant, file):
    assistant.import_file(file)
    assert counts(assistant.import_file(file)) == (0, 0, [])
    file.write_text(dumped([*LINES, LINES[2]]), encoding="utf-8")
    assert counts(assistant.import_file(file)) == (0, 1, [])
    assistant.switch_space("Work")
    assert counts(assistant.import_file(file)) == (2, 4, [])


def test_another_file_that_reuses_a_conversation_name_is_not_mixed_in(assistant, file):
    for ending, added in (("Bees?", (1, 2, [])), ("Wasps?", (1, 2, [])), ("Wasps?", (0, 0, []))):
        file.write_text(dumped([{"conversation": "c1", "role": "user", "text": text} for text in ("Hi", ending)]))
        assert counts(assistant.import_file(file)) == added


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\r\n", "\r", "\n \n"])
def test_files_as_people_save_them_read_the_same(assistant, file, encoding, newline):
    file.write_bytes(dumped(LINES).replace("\n", newline).encode(encoding))
    assert counts(assistant.import_file(file)) == (2, 3, [])
    file.write_text(dumped(LINES), encoding="utf-8")
    assert counts(assistant.import_file(file)) == (0, 0, [])


@pytest.mark.parametrize(
    "time",
    ["2026-03-01 08:30:00Z", 1772353800, "1772353800000", "Sun, 01 Mar 2026 09:30:00 +0100", "2026/03/01 08:30 UTC"],
)
def test_other_spellings_of_a_time_read_the_same(assistant, file, time):
    file.write_text(json.dumps(LINES[1] | {"time": time}))
    assistant.import_file(file)
    assert assistant.search("hello")[0].said_at == datetime.fromisoformat(LINES[1]["time"])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("{oops", "not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        (json.dumps(LINES[0] | {"role": "tool"}), '"role"'),
        (json.dumps(LINES[0] | {"text": " "}), '"text"'),
        (json.dumps(LINES[0] | {"time": "01/03/2026 09:30"}), "day first or month first"),
        (json.dumps(LINES[0] | {"time": "09:30"}), "not a date"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_skipped_with_its_number_and_reason(assistant, file, line, reason):
    file.write_text(dumped(LINES) + line, encoding="utf-8")
    report = assistant.import_file(file)
    assert report.messages == 3
    assert report.skipped[0].startswith("Line 4: ")
    assert reason in report.skipped[0]


def test_half_a_surrogate_pair_does_not_lose_the_message(assistant, file):
    file.write_text(json.dumps(LINES[0] | {"text": "cut \ud83d"}))
    assistant.import_file(file)
    assert assistant.search("cut")[0].text == "cut \ufffd"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"a,b\n1,2", "not valid JSON"),
        ("\n\ndéjà vu".encode("cp1252"), "UTF-8.*line 3"),
        (b" " * 2000, "limit"),
    ],
    ids=["empty", "csv", "legacy", "large"],
)
def test_a_file_with_no_messages_is_an_error(assistant, file, content, cause, monkeypatch):
    monkeypatch.setattr(sources, "MOST_BYTES", 1000)
    file.write_bytes(content)
    with pytest.raises(InvalidInputError, match=cause):
        assistant.import_file(file)


def test_where_several_people_speak_their_facts_stay_theirs(assistant, model, file):
    model.facts = {"I'm allergic to cats.": "allergy: I'm allergic to cats."}
    file.write_text(dumped([LINES[0] | {"text": "Hi"}, LINES[0] | {"name": "Bo", "text": "I'm allergic to cats."}]))
    assistant.import_file(file)
    assistant.catch_up()
    assert ([memory.text for memory in assistant.memories()], assistant.profile()) == (
        ["Bo: I'm allergic to cats."],
        [],
    )
