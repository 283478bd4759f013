import json
import threading

import pytest

from desktop_agent.errors import InvalidInputError
from desktop_agent.transfer import json_stream, sources
from desktop_agent.transfer.chats import importer
from tests.transfer.exports import PRODUCTS, START, chatgpt, claude, node, open_webui, said, texts, zipped

each_product = pytest.mark.parametrize("product", PRODUCTS)


@each_product
def test_titles_and_dates_are_kept_even_after_learning(assistant, model, saved, product):
    report = assistant.import_file(saved([product("bees", "I keep bees.", "How many hives?", "Three.", "Nice.")]))
    assert (report.conversations, report.messages, report.skipped, model.ready) == (1, 4, [], False)
    assert assistant.search("hives", 1)[0].said_at.timestamp() == START + 1
    assistant.catch_up()
    assert [(one.title, one.updated_at.timestamp()) for one in assistant.conversations()] == [("About bees", START + 3)]


@each_product
def test_a_newer_export_adds_only_how_a_chat_went_on(assistant, saved, product):
    assistant.import_file(file := saved([product("a", "Hi", "Hello")]))
    assert (assistant.import_file(file).is_empty, len(assistant.imports())) == (True, 1)
    file = saved([product("a", "Hi", "Hello", "Hi"), product("b", "Hi")])
    preview = assistant.preview_import(file)
    assert said(assistant) == {"About a": ["Hi", "Hello"]}
    for report in (preview, assistant.import_file(file)):
        assert (report.conversations, report.messages, report.known) == (1, 2, 2)
    assert said(assistant) == {"About a": ["Hi", "Hello", "Hi"], "About b": ["Hi"]}


@each_product
@pytest.mark.parametrize("wrap", [lambda chat: chat, lambda chat: {"user": 1, "conversations": [chat, chat]}])
def test_a_bare_chat_and_a_wrapped_list_are_read(assistant, saved, product, wrap):
    file = saved(wrap(product("a", "Hi", "Hello")), "download.txt")
    assert assistant.preview_import(file).messages == assistant.import_file(file).messages == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_an_export_reads_the_same_however_it_was_saved_or_cut_into_chunks(assistant, saved, encoding, monkeypatch):
    monkeypatch.setattr(json_stream, "CHUNK", 31)
    words = ['Olá "🐝" \\ ]} ' * 9, "half \ud83d a pair"]
    text = json.dumps([claude("a", *words), claude("b", "Hi")], indent=1).replace("\n", "\r\n\r\n")
    assistant.import_file(saved(text.replace("\\u00e1", "á"), encoding=encoding))
    assert said(assistant) == {"About a": [words[0], "half \ufffd a pair"], "About b": ["Hi"]}


@pytest.mark.parametrize(("current", "answer"), [("a-1", "First"), (None, "Second"), ("missing", "Second")])
def test_only_the_branch_that_the_user_saw_comes_in(assistant, saved, current, answer):
    chat = chatgpt("a", "Joke?", "First", current_node=current)
    chat["mapping"] = {"again": node("a-0", "assistant", "Second", START + 9)} | chat["mapping"]
    chat["mapping"]["a-1"]["message"]["create_time"] = START - 50
    assert assistant.import_file(saved([chat])).skipped[0].startswith("1 earlier version")
    assert said(assistant) == {"About a": ["Joke?", answer]}


def test_chatgpts_workings_stay_out_and_its_memories_are_suggested(assistant, saved):
    own = {"content_type": "user_editable_context", "user_profile": "The user says:\n```I teach chemistry.```"}
    media = {"content_type": "multimodal_text", "parts": [{"asset_pointer": "x"}, {"text": "Spoken"}, "Typed"]}
    cited = 'Visit \ue200entity\ue202["city","Porto",0]\ue201. \ue200cite\ue202turn0search1\ue201'
    steps = [
        node(None, "user", "", content=own),
        node("0", "user", "", content=media),
        node("1", "assistant", "Has a dog called Pip.", recipient="bio"),
        node("2", "assistant", "search()", recipient="browser"),
        node("3", "tool", "Results"),
        node("4", "user", "Hidden", metadata={"is_visually_hidden_from_conversation": True}),
        node("5", "assistant", cited, recipient="all"),
    ]
    report = assistant.import_file(saved([{"title": "T", "mapping": dict(enumerate(steps))}]))
    assert said(assistant) == {"T": ["Spoken\nTyped", "Visit Porto."]}
    assert [reason[:9] for reason in report.skipped] == ["1 picture", "3 hidden "]
    suggested = [(one.text, one.origin) for one in assistant.suggestions()]
    assert suggested == [("I teach chemistry.", "ChatGPT"), ("Has a dog called Pip.", "ChatGPT")]
    assert assistant.memories() == []


def test_a_chat_that_was_not_to_be_remembered_teaches_and_suggests_nothing(assistant, model, saved):
    model.facts = {"I keep bees.": "other: I keep bees."}
    chat = chatgpt("a", "I keep bees.", is_do_not_remember=True, current_node="bio")
    chat["mapping"]["bio"] = node("a-0", "assistant", "Keeps bees.", recipient="bio")
    assistant.import_file(saved([chat]))
    assistant.catch_up()
    assert (said(assistant), assistant.memories(), assistant.suggestions()) == ({"About a": ["I keep bees."]}, [], [])
    assert assistant._store.db.column("SELECT off_record FROM conversations") == [1]


def test_claudes_messages_are_put_in_order_without_its_thinking(assistant, saved):
    chat = claude("a", "Why?", "", "And?", "<antThinking>Hm.</antThinking> So.")
    first, second, *_ = messages = chat["chat_messages"]
    second["content"] = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Because."}]
    second |= {"text": "Hm. Because.", "created_at": first["created_at"]}
    chat["chat_messages"] = [message | {"parent_message_uuid": None} for message in reversed(messages)]
    report = assistant.import_file(saved([chat, claude("b", "", ""), claude("c")]))
    assert said(assistant) == {"About a": ["Why?", "Because.", "And?", "So."]}
    assert report.skipped[-1] == "2 conversations were empty."


def test_open_webuis_details_are_stripped(assistant, saved):
    chat = open_webui("a", "15 * 17?", '<details type="reasoning"><summary>Hm</summary>…</details>\n255')
    assistant.import_file(saved([chat["chat"]]))
    assert said(assistant) == {"About a": ["15 * 17?", "255"]}


def test_a_time_that_cannot_be_read_is_reported_and_loses_no_message(assistant, saved):
    chat = claude("a", "Hi", "Hello")
    chat["chat_messages"][1]["created_at"] = "01/03/2026"
    assert "day first or month first" in assistant.import_file(saved([chat])).skipped[0]
    assert assistant.search("hello", 1)[0].said_at.timestamp() == START


@pytest.mark.parametrize("name", ["export.zip", "export.dat", "folder"])
def test_shards_and_memories_are_found_in_a_zip_or_a_folder(assistant, tmp_path, name):
    files = {
        "conversations-000.json": [chatgpt("a", "Hi")],
        "conversations-001.json": [chatgpt("b", "Hi")],
        "shared_conversations.json": [chatgpt("c", "Hi")],
        "memories/1.json": {
            "conversations_memory": "**Work**\n\nTeaches.",
            "project_memories": {"p": "- Builds kites."},
        },
        "user.json": {"email": "x"},
    }
    path = tmp_path / name
    if name == "folder":
        (path / "memories").mkdir(parents=True)
        for member, content in files.items():
            (path / member).write_text(json.dumps(content))
    else:
        zipped(path, files)
    assert not assistant.is_document(path)
    assert assistant.import_file(path).skipped[0].startswith("2 files that hold no conversations")
    assert (set(said(assistant)), texts(assistant.suggestions())) == (
        {"About a", "About b"},
        ["Teaches.", "Builds kites."],
    )


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (
            json.dumps({"title": "Loop", "mapping": {"x": node("y", "user", "?"), "y": node("x", "user", "?")}}),
            "circle",
        ),
        ('{"mapping": [1]}', '"mapping"'),
        ('{"mapping": {"a": oops}}', "not valid JSON"),
        ("7", "not a conversation"),
        ("[" * 101 + "]" * 101, "nested"),
        ("[" * 20_000 + "]" * 20_000, "nested"),
        (json.dumps(claude("big", "x" * 60_000)), "longer than the limit"),
    ],
    ids=lambda value: value[:16],
)
def test_one_bad_chat_fails_alone(assistant, saved, monkeypatch, bad, reason):
    monkeypatch.setattr(json_stream, "CHUNK", 1000)
    monkeypatch.setattr(json_stream, "MOST_ITEM", 50_000)
    report = assistant.import_file(saved(f"[{json.dumps(chatgpt('a', 'Hi'))}, {bad}, {json.dumps(claude('b', 'Hi'))}]"))
    (skipped,) = report.skipped
    assert (report.conversations, skipped[:6], reason in skipped) == (2, "Item 2", True)


@pytest.mark.parametrize("odd", ["NaN", "1e400", "9" * 30, '"a\traw tab"', r'"\udc1d"', r'"\ud83d\u00e9"'])
def test_a_value_that_stops_stricter_parsers_costs_no_chat(assistant, saved, odd):
    first = json.dumps(claude("a", "Hi") | {"extra": None}).replace('"extra": null', f'"extra": {odd}')
    report = assistant.import_file(saved(f"[{first}, {json.dumps(claude('b', 'Hi'))}]"))
    assert (report.conversations, report.skipped) == (2, [])


def test_a_download_that_broke_off_gives_what_it_has_and_says_so(assistant, saved):
    report = assistant.import_file(saved(json.dumps([claude("a", "Hi"), claude("b", "Hi")])[:-30]))
    assert (report.conversations, "past item 1: it is cut short" in report.skipped[0]) == (1, True)


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ([], "a.json", "empty"),
        ({"colour": "red"}, "a.json", "not a conversation"),
        (["a", "b"], "a.json", "not a conversation"),
        ('[{"mapping": {"a"', "renamed.txt", "cut short"),
        ("<html>Please sign in", "export.zip", "not valid JSON"),
        ("PK\x03\x04 and no more", "export.zip", "ZIP is damaged"),
        ({"data_files": [{"export_url": "x"}]}, "manifest.json", "download each export_url"),
        ([{"conversation": "c", "role": "user", "text": "Hi"}], "a.jsonl", "one JSON list"),
        ("[" * 3_000_000, "a.json", "nested"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_in_which_nothing_is_recognised_is_an_error_and_never_a_document(assistant, saved, content, name, cause):
    with pytest.raises(InvalidInputError, match=cause):
        assistant.import_file(file := saved(content, name))
    assert (assistant.is_document(file), assistant.documents(), assistant.imports()) == (False, [], [])


def test_a_zip_that_unpacks_to_too_much_is_refused(assistant, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_RATIO_FROM_BYTES", 10**6)
    with pytest.raises(InvalidInputError, match="500 times its size"):
        assistant.import_file(zipped(tmp_path / "a.zip", {"conversations.json": " " * 10**7}))


def test_other_text_is_a_document(assistant, saved):
    file = saved('[Home](index.md)\n\nA line looks like\n{"conversation": "c1", "role": "user"}', "guide.md")
    assert assistant.is_document(file)
    assert (assistant.import_file(file).documents, assistant.import_file(file).documents) == (1, 0)


def test_a_stopped_import_counts_what_it_added_and_can_be_finished(assistant, saved, monkeypatch):
    monkeypatch.setattr(importer, "BATCH", 3)
    monkeypatch.setattr(json_stream, "CHUNK", 500)
    file, stop = saved([claude(f"c{number}", "Hi", "Hello") for number in range(20)]), threading.Event()
    report = assistant.import_file(file, lambda now: stop.set() if now.done > now.total / 2 else None, stop)
    assert report.stopped and 0 < report.messages == sum(map(len, said(assistant).values())) < 40
    assert assistant.import_file(file).messages == 40 - report.messages
    assert list(said(assistant).values()) == [["Hi", "Hello"]] * 20
