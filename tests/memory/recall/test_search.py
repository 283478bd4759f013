import json
from contextlib import closing
from datetime import timedelta

import apsw
import pytest

from desktop_agent import settings
from desktop_agent.memory.recall.query import with_context
from desktop_agent.store import files
from desktop_agent.store.maintenance import integrity
from desktop_agent.store.migrations import APPLICATION_ID, MIGRATIONS
from tests.scripted import WordEncoders, open_scripted


@pytest.fixture
def take_in(assistant, tmp_path, clock):
    def add(*lines):
        """Each line is a conversation, days ago, a text, and perhaps a name."""
        rows = [
            {"conversation": key, "role": "user", "text": text, "time": (clock.now - timedelta(days=ago)).isoformat()}
            | ({"name": name[0]} if name else {})
            for key, ago, text, *name in lines
        ]
        (file := tmp_path / "chats.jsonl").write_text("\n".join(map(json.dumps, rows)))
        assistant.import_file(file)
        assistant.catch_up(learn=False)

    return add


def texts(hits):
    return [hit.text for hit in hits]


def test_each_hit_explains_its_whole_score(assistant, take_in):
    take_in(("a", 1, "The tractor broke down."))
    assistant.remember("I drive a red tractor.")
    trial = assistant.try_message("Which tractor do I drive?")
    hits = assistant.search("tractor yesterday") + trial.given + trial.left_out
    assert len(hits) == 4
    for hit in hits:
        assert sum(reason.points for reason in hit.why) == pytest.approx(hit.score)
        assert "Shares words" in [reason.label for reason in hit.why]


def test_an_answer_is_found_through_the_question_before_it(assistant, take_in):
    noise = [(f"n{n}", 3, f"Parcel number{n} was delivered.") for n in range(5)]
    take_in(*noise, ("a", 9, "Which breed is your puppy?"), ("a", 9, "A whippet."))
    assert "A whippet." in texts(assistant.search("puppy breed", 2))


def test_a_named_speaker_comes_first(assistant, take_in):
    take_in(("a", 1, "I paint boats.", "Odile Marsh"), ("b", 1, "Odile, I paint fences.", "Tam"))
    assert texts(assistant.search("What does Odile paint?", 1)) == ["I paint boats."]


@pytest.mark.parametrize(("when", "first"), [("last month", "plum"), ("in November", "pear"), ("yesterday", "fig")])
def test_a_time_boosts_and_never_excludes(assistant, take_in, when, first):
    take_in(("a", 110, "I baked a pear tart."), ("b", 25, "I baked a plum tart."), ("c", 1, "I baked a fig tart."))
    found = texts(assistant.search(f"Which tart did I bake {when}?"))
    assert (found[0], len(found)) == (f"I baked a {first} tart.", 3)


def test_the_present_outranks_the_past_unless_the_past_is_asked_for(assistant, model):
    for city in ("Ghent", "Porto"):
        model.facts[f"I live in {city}."] = f"home: I live in {city}."
        assistant.send(f"I live in {city}.")
        assistant.catch_up()
    found = [(hit.kind, hit.text[10:-1], hit.past) for hit in assistant.search("Where do I live?")]
    assert found[:2] == [("fact", "Porto", False), ("message", "Porto", False)]
    assert found[2:] == [("fact", "Ghent", True), ("message", "Ghent", True)]
    assert texts(assistant.recall("Where do I live?")) == ["I live in Porto."]
    assert texts(assistant.recall("Where did I live before?")) == ["I live in Ghent.", "I live in Porto."]
    conversation = assistant.ask("Where did I live before?").conversation
    assistant.ask("Thanks", conversation)
    assert "In the past: You live" in model.prompts[-1]
    assert "no longer true" not in model.prompts[-1]


def test_a_follow_up_is_searched_with_its_context(assistant, model):
    assistant.remember("My piano lesson is at four.")
    conversation = assistant.ask("Tell me about piano tuners").conversation
    assert assistant.ask("When is it?").recalled == []
    assert texts(assistant.ask("And my lesson?", conversation).recalled) == ["My piano lesson is at four."]
    encoders, earlier = WordEncoders(model), ["Hello", "Plan Monday's dinner", "And for Tuesday?"]
    assert with_context(encoders, "And Friday?", earlier) == "Plan Monday's dinner And for Tuesday? And Friday?"
    assert with_context(encoders, "Who wrote Emma?", earlier) == "Who wrote Emma?"


def test_a_recap_is_chosen_by_time(assistant, take_in):
    take_in(("a", 30, "Plan the allotment beds"), ("b", 1, "Name my sailing boat"), ("c", 0, "Fix the garden gate"))
    assert texts(assistant.recall("What did we discuss yesterday?")) == ["Name my sailing boat"]
    assert texts(assistant.recall("What did we talk about last week?")) == ["Name my sailing boat"]
    assistant.write_note("parking", "level 3")
    assistant.remember("We chose oak for the gate.", "decision")
    latest = ["Fix the garden gate", "We chose oak for the gate.", "parking: level 3", "Name my sailing boat"]
    assert texts(assistant.recall("Where were we?")) == latest
    assert "parking: level 3" not in texts(assistant.recall("What did we decide about the gate?"))


def test_a_reply_is_recalled_when_asked_for_as_the_assistants_words(assistant, model):
    model.replies = ["Petrel is a fine boat name."]
    assistant.ask("Name my boat")
    assistant.catch_up(learn=False)
    assistant.ask("Which boat name did you suggest?")
    assert "Name my boat<assistant>Petrel is a fine boat name.<user>" in model.prompts[-1]


def test_vectors_of_two_embedders_never_mix(assistant, data_dir, monkeypatch):
    monkeypatch.setattr(assistant.models, "fetch", lambda **_: None)
    assistant.send("The tractor shed leaks.")
    assistant.catch_up(learn=False)

    def meaning():
        return assistant.search("The tractor shed leaks.")[0].why[0].points

    assistant.set_embedder("multilingual")
    assert (assistant.embedder, assistant.work.backlog().to_index) == ("multilingual", 1)
    assert meaning() < 0.6
    pending = assistant._store.index.unembedded("message", 1)
    assistant._store.index.put_vectors([(pending[0][0], b"late")], "english")
    assistant.catch_up(learn=False)
    assert meaning() > 0.8
    settings.change(data_dir, embedder="english")
    with open_scripted(data_dir) as reopened:
        assert (reopened.embedder, reopened.work.backlog().to_index) == ("english", 1)


def test_imported_chats_are_learned_newest_first_and_each_in_order(assistant, model, take_in):
    take_in(("a", 9, "I own a yak."), ("b", 1, "I play oboe."), ("b", 1, "I grow figs."), ("c", 5, "I keep bees."))
    model.facts = {said: f"other: {said}" for said in ("I own a yak.", "I play oboe.", "I grow figs.", "I keep bees.")}
    assistant.catch_up()
    assert texts(assistant.memories()) == ["I play oboe.", "I grow figs.", "I keep bees.", "I own a yak."]


def test_a_recap_is_not_taken_from_other_chats_when_this_one_or_a_life_is_meant(assistant, take_in):
    take_in(("a", 30, "Plan the allotment beds"))
    conversation = assistant.ask("Explain how tides work").conversation
    for text in ("Give me a quick recap.", "What did we discuss today?"):
        assert assistant.ask(text, conversation).recalled == []
    assistant.remember("I was in Lisbon in 2019.")
    assert texts(assistant.recall("Where was I in 2019?")) == ["I was in Lisbon in 2019."]


def test_a_letter_that_only_looks_like_a_pronoun_is_left_alone(assistant, model):
    assistant.remember("I am reading Tutunamayanlar'ı slowly.")
    assistant.ask("Am I reading slowly?")
    assert "You are reading Tutunamayanlar'ı" in model.prompts[-1]


UNSPACED = {
    "열쇠": "열쇠를 신발장 위에 놓았어요.",
    "강아지": "강아지에게 저녁마다 간식을 줘요.",
    "차는": "차가 정비소에 있어요.",
    "กุญแจ": "วางกุญแจไว้บนตู้รองเท้า",
    "ข้าว": "ซื้อข้าวสารมาห้ากิโล",
    "ข่าว": "ฟังข่าวทุกคืนก่อนนอน",
    "ລົດ": "ຂ້ອຍຈອດລົດໄວ້ຫນ້າບ້ານ",
    "雨伞": "我把雨伞忘在公司了。",
}


def test_a_word_is_found_where_spaces_do_not_part_the_words(assistant, take_in):
    take_in(*((word, 1, text) for word, text in UNSPACED.items()))
    assert {word: assistant.search(word, 1)[0].text for word in UNSPACED} == UNSPACED
    assert assistant.search("กุญแจอยู่ที่ไหน", 1)[0].text == UNSPACED["กุญแจ"]
    assert texts(assistant.recall("강아지 간식은 언제 줬지?")) == [UNSPACED["강아지"]]
    assert assistant.recall("오늘 날씨 어때요?") == []
    for word in ("열쇠", "ข้าว", "ข่าว", "ລົດ"):
        (match,) = assistant.find_in_conversations(word)
        assert [match.snippet[start:stop] for start, stop in match.marks] == [word]


def test_such_words_are_found_in_a_file_of_an_earlier_release(data_dir):
    data_dir.mkdir()
    with closing(apsw.Connection(str(data_dir / "memory.db"))) as sql:
        files.configure(sql, 1)
        sql.execute(f"{''.join(MIGRATIONS[:2])} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = 2")
        sql.execute(
            "INSERT INTO spaces VALUES (1, 'Home', 'home'); UPDATE meta SET value = 99 WHERE key = 'last_id';"
            " INSERT INTO conversations (id, space_id, title, updated_at) VALUES (50, 1, 'Old', 0)"
        )
        for number, text in enumerate([UNSPACED["열쇠"], UNSPACED["กุญแจ"]], start=1):
            sql.execute(
                "INSERT INTO messages (id, conversation_id, role, said_at, utc_offset, status, text)"
                " VALUES (:id, 50, 'user', 0, 0, 'complete', :text);"
                " INSERT INTO passages (id, space_id, message_id, start, length)"
                " VALUES (:id, 1, :id, 0, length(:text));"
                " INSERT INTO passage_words (rowid, words) VALUES (:id, :text)",
                {"id": number, "text": text},
            )
    with open_scripted(data_dir, space="Home") as upgraded:
        assert [[one.message for one in upgraded.find_in_conversations(word)] for word in ("신발장", "กุญแจ")] == [
            [1],
            [2],
        ]
        assert not integrity.problems(upgraded._store)
        upgraded.delete_conversation(50)
    assert not [word for word in ("신발장", "쇠") if word.encode() in (data_dir / "memory.db").read_bytes()]


@pytest.mark.parametrize(
    ("question", "file"),
    [
        ("What is Ottoline Vance's extension?", "Ottoline Vance.md"),
        ("extension for Barnaby", "barnaby_quill.txt"),
        ("invoice 2024", "Invoice2024.txt"),
        ("invoice2023.txt", "Invoice2023.txt"),
        ("계약서", "임대계약서.txt"),
    ],
)
def test_a_file_is_found_by_its_name(assistant, tmp_path, question, file):
    names = ["Ottoline Vance.md", "barnaby_quill.txt", "Invoice2023.txt", "Invoice2024.txt", "임대계약서.txt", "Zed.md"]
    for number, name in enumerate(names):
        (tmp_path / name).write_text(f"Extension 41{number}.")
    assistant.add_documents(tmp_path / name for name in names)
    assert assistant.search(question)[0].file == file
    if "extension" in question:
        assert [hit.file for hit in assistant.recall(question)] == [file]
