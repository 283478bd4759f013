"""What is listed, what is ticked, and that an erasure takes exactly the ticks."""

import json
import threading

import pytest

from desktop_agent.errors import InvalidInputError, ModelMissingError, OutdatedPreviewError, StoppedError
from desktop_agent.records import Summary
from desktop_agent.store import Store
from tests.disk import holding
from tests.scripted import LOOKUP, WordEncoders

TINNITUS = "I have tinnitus."


@pytest.fixture
def bring(assistant, tmp_path):
    """Import conversations, each given as its messages in turn."""

    def bring(*conversations):
        lines = [
            {"conversation": texts[0], "role": ("user", "assistant")[n % 2], "text": text}
            for texts in conversations
            for n, text in enumerate(texts)
        ]
        (file := tmp_path / "chats.jsonl").write_text("\n".join(map(json.dumps, lines)))
        return assistant.import_file(file)

    return bring


@pytest.fixture(params=["with models", "without"])
def _either_way(request, model, monkeypatch):
    def missing(*_):
        raise ModelMissingError("It has not been downloaded.")

    if request.param == "without":
        model.load_error = ModelMissingError("It has not been downloaded.")
        for method in ("embed", "embed_many", "support"):
            monkeypatch.setattr(WordEncoders, method, missing)


def held(path, column="text FROM messages"):
    with Store(path, shared=False) as store:
        return store.db.column(f"SELECT {column} ORDER BY id")


def said(assistant):
    return [
        one.text
        for chat in sorted(assistant.conversations(), key=lambda c: c.id)
        for one in assistant.messages(chat.id)
    ]


def ticks(preview):
    return {one.words: one.sure for one in preview.candidates if one.where != "title"}


def test_the_opposite_fact_stays(assistant, model, tell):
    before, after = "I'm not allergic to penicillin.", "I'm allergic to penicillin."
    tell(before)
    model.facts[after] = f"other: {after}"
    model.replies = ["Then avoid penicillin."]
    assistant.ask(after)
    assistant.catch_up()
    model.chances[before], model.revealing = 1.0, [after]
    backup = assistant.backup()
    assistant.forget(next(one.id for one in assistant.memories(past=True) if one.text == before))
    assert [one.text for one in assistant.memories(past=True)] == [after]
    assert said(assistant) == held(backup) == ["[forgotten]", after, "Then avoid penicillin."]


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize(
    ("memory", "chat"),
    [
        ("I drink milk.", ["I can't drink milk.", "Oat milk is a good stand-in."]),
        ("I live in San Diego.", ["I'm writing about the San Diego Zoo", "The San Diego Zoo opened in 1916."]),
    ],
)
def test_a_chat_that_only_shares_words_is_listed_and_left(assistant, bring, memory, chat):
    stored = assistant.remember(memory)
    bring(chat)
    backup, titles = assistant.backup(), [one.title for one in assistant.conversations()]
    preview = assistant.forget_preview(stored.id)
    assert (ticks(preview), preview.passages, preview.titles) == (dict.fromkeys(chat, False), [], [])
    assistant.forget(stored.id)
    assert said(assistant) == held(backup) == chat
    assert [one.title for one in assistant.conversations()] == held(backup, "title FROM conversations") == titles


@pytest.mark.usefixtures("_either_way")
def test_the_exact_words_go_from_any_sentence_with_the_reply_and_the_titles(assistant, bring, data_dir):
    memory = assistant.remember(TINNITUS)
    bring(
        ["Tell my landlord that I have tinnitus and want a quiet flat"],
        ["As I have tinnitus, which headphones suit a long flight?", "With tinnitus, keep the volume low. Fly well!"],
        ["Please write a note for the dentist: I have tinnitus. What helps with tinnitus?"],
    )
    assistant.backup()
    assistant.forget(memory.id)
    assert holding(data_dir, "tinnit") == []
    assert said(assistant) == [
        "Tell my landlord that [forgotten] and want a quiet flat",
        "As [forgotten], which headphones suit a long flight?",
        "[forgotten] Fly well!",
        "Please write a note for the dentist: [forgotten]",
    ]


@pytest.mark.usefixtures("_either_way")
def test_a_code_goes_wherever_it_stands(assistant, bring, data_dir):
    memory = assistant.remember("My door code is 7391X.")
    bring(['Fix this:\n```\nopen("7391X")\n```'], ["Why does 7391X not open it?"])
    assistant.backup()
    assistant.forget(memory.id)
    assert holding(data_dir, "7391x") == []
    assert said(assistant) == ['Fix this:\n```\nopen("[forgotten]")\n```', "Why does [forgotten] not open it?"]


def test_the_judge_ticks_other_words_for_it_and_their_reply_follows(assistant, model, bring):
    memory = assistant.remember(TINNITUS)
    bring(["My tinnitus is loud.", "Tinnitus often is."], ["My brother has tinnitus."])
    model.revealing = ["My tinnitus is loud."]
    assert ticks(assistant.forget_preview(memory.id)) == {
        "My tinnitus is loud.": True,
        "Tinnitus often is.": True,
        "My brother has tinnitus.": False,
    }
    asked = len(model.judged)
    assistant.forget(memory.id)
    assert (said(assistant), len(model.judged)) == (["[forgotten]", "[forgotten]", "My brother has tinnitus."], asked)


@pytest.mark.parametrize(
    "text",
    [
        "I don't smoke.",
        "I smoke salmon.",
        "Jo wrote: I smoke.",
        "People think I smoke.",
        "You smoke, and you are a sailor.",
    ],
)
def test_what_the_models_are_known_to_misread_is_not_ticked_on_their_word(assistant, model, text):
    memory = assistant.remember("I smoke.")
    assistant.send(text)
    model.chances["I smoke."], model.revealing = 1.0, [text]
    preview = assistant.forget_preview(memory.id)
    assert (ticks(preview), preview.sure) == ({text: False}, [])


@pytest.mark.usefixtures("_either_way")
def test_the_same_words_in_another_sense_are_listed_and_left(assistant, model, bring):
    memory = assistant.remember("I had a stroke.")
    chat = ["After going round the block for what felt like an hour I had a stroke of luck with the parking.", "Good!"]
    bring(chat, ["I had a stroke of genius."], ["Sorry for the typos, I had a stroke lol"])
    model.chances["Literally, I had a stroke."] = 0.9
    backup = assistant.backup()
    preview = assistant.forget_preview(memory.id)
    assert [one.sure for one in preview.candidates if (one.where, one.words) == ("user", "I had a stroke")] == [
        True,
        False,
        False,
    ]
    assistant.forget_ticked(preview, preview.sure)
    left = [*chat, "I had a stroke of genius.", "Sorry for the typos, [forgotten] lol"]
    assert said(assistant) == held(backup) == left
    titles = held(assistant.data_dir / "memory.db", "title FROM conversations")
    assert titles == held(backup, "title FROM conversations")
    assert [title[:9] for title in titles[:2]] == ["After goi", "I had a s"]


@pytest.mark.parametrize(("outright", "sure"), [(0.5, False), (1.0, True)])
def test_a_denial_that_goes_on_is_ticked_only_if_it_holds_outright(assistant, model, outright, sure):
    memory = assistant.remember("I don't drink coffee.")
    assistant.send("I don't drink coffee these days.")
    model.chances["I don't drink coffee at all."] = outright
    assert ticks(assistant.forget_preview(memory.id))["I don't drink coffee"] == sure


@pytest.mark.parametrize(("odds", "sure"), [(1.0, False), (5.0, True)])
def test_a_text_with_none_of_its_telling_words_is_ticked_only_if_each_model_is_sure(
    assistant, model, monkeypatch, odds, sure
):
    memory = assistant.remember(fact := "I don't drink alcohol.")
    assistant.send(text := "I don't drink whisky.")
    model.chances[fact] = 1.0
    monkeypatch.setattr(model, "logits", lambda *_: [odds, 0.0])
    assert ticks(assistant.forget_preview(memory.id)) == {text: sure}


def test_of_the_texts_that_are_only_faintly_alike_just_the_nearest_are_listed(assistant, bring):
    memory = assistant.remember("I grow rare alpine orchids.")
    bring(*([f"A rare stamp number {n}."] for n in range(20)), *([f"Orchids number {n} wilt."] for n in range(12)))
    listed = ticks(assistant.forget_preview(memory.id))
    assert (sum("stamp" in one for one in listed) in range(1, 13), sum("Orchids" in one for one in listed)) == (
        True,
        12,
    )


def test_a_question_about_someone_else_is_not_ticked_with_the_statement_before_it(assistant):
    memory = assistant.remember(TINNITUS)
    assistant.send(f"{TINNITUS} Could my brother get tinnitus? What helps with tinnitus?")
    assert [one.words for one in assistant.forget_preview(memory.id).sure if one.where == "user"] == [
        TINNITUS,
        "What helps with tinnitus?",
    ]


def test_a_preview_says_which_model_could_not_judge(assistant, model, bring):
    memory = assistant.remember(TINNITUS)
    bring(["My tinnitus is loud."])
    model.load_error, model.chances[TINNITUS] = ModelMissingError("No chat model."), 0.8
    preview = assistant.forget_preview(memory.id)
    assert (preview.unjudged, ticks(preview)) == ("No chat model.", {"My tinnitus is loud.": False})


def test_a_text_with_none_of_its_words_is_found_by_meaning(assistant, bring, monkeypatch):
    embed, ringing = WordEncoders.embed, "My ears ring."
    monkeypatch.setattr(
        WordEncoders, "embed", lambda self, texts, *_: embed(self, [one.replace(ringing, TINNITUS) for one in texts])
    )
    memory = assistant.remember(TINNITUS)
    bring([ringing], ["The bus is late."])
    assert list(ticks(assistant.forget_preview(memory.id))) == [ringing]


@pytest.mark.parametrize("late", [False, True], ids=["at once", "in a second place that was away"])
def test_an_erasure_takes_exactly_the_ticks_in_the_backups_too(assistant, bring, tmp_path, late):
    (tmp_path / "usb").mkdir()
    place = assistant.set_backup_folder(tmp_path / "usb")
    memory = assistant.remember(TINNITUS)
    bring(["Yes, I have tinnitus."], ["Well, I have tinnitus."], ["My brother has tinnitus."], ["What is tinnitus?"])
    backup = assistant.backup()
    if late:
        (tmp_path / "usb").rename(tmp_path / "drawer")
    preview = assistant.forget_preview(memory.id)
    ticked = [one for one in preview.candidates if one.stored.text.startswith(("Well", "My brother"))]
    assistant.forget_ticked(preview, [*ticked, *(one for one in preview.sure if one.where == "title")])
    if late:
        (tmp_path / "drawer").rename(tmp_path / "usb")
        assistant.keep_safe()
    for path in (assistant.data_dir / "memory.db", backup, place / backup.name):
        assert held(path) == ["Yes, I have tinnitus.", "Well, [forgotten]", "[forgotten]", "What is tinnitus?"]
        assert held(path, "title FROM conversations") == [
            "Conversation",
            "Well, …",
            "Conversation",
            "What is tinnitus?",
        ]
        assert held(path, "text FROM memories") == []


def test_an_unticked_message_teaches_what_else_it_says_but_not_the_memory_again(assistant, model):
    memory = assistant.remember("I drink milk.")
    others = ["I can't drink milk.", "My brother drinks milk."]
    for text in ["I drink milk.", "Milk is my drink.", *others]:
        model.facts[text] = f"other: {text}"
        assistant.send(text)
    assistant.forget_ticked(assistant.forget_preview(memory.id), [])
    assistant.catch_up()
    assert sorted(one.text for one in assistant.memories() if one.kind != "episode") == others


def test_an_unticked_line_of_a_summary_stays(assistant, tell):
    tell(TINNITUS)
    (memory,) = assistant.memories()
    summaries, source = assistant._store.summaries, memory.sources[0]
    summaries.put(Summary(source.conversation, source.message, "We talked about tinnitus.\nYour ears ring."))
    preview = assistant.forget_preview(memory.id)
    assistant.forget_ticked(preview, [one for one in preview.sure if one.where != "summary"])
    assert summaries.get(source.conversation).text == "We talked about tinnitus."


def test_what_another_memory_keeps_of_it_goes_and_that_memory_stays(assistant, data_dir):
    other = assistant.remember("I have tinnitus in winter.")
    assistant.edit(other.id, "I have hay fever.")
    memory = assistant.remember(TINNITUS)
    assistant.backup()
    assistant.forget(memory.id)
    assert ([one.text for one in assistant.memories()], holding(data_dir, "tinnitus")) == (["I have hay fever."], [])


@pytest.mark.parametrize("change", ["said again", "deleted"])
def test_nothing_is_erased_by_a_preview_that_is_out_of_date(assistant, change):
    memory, message = assistant.remember(TINNITUS), assistant.send(TINNITUS)
    preview = assistant.forget_preview(memory.id)
    if change == "deleted":
        assistant.delete_conversation(message.conversation)
    else:
        assistant.send(f"Again, {TINNITUS}")
    with pytest.raises(OutdatedPreviewError):
        assistant.forget_ticked(preview, preview.sure)
    assert assistant.memories() == [memory]


def test_only_a_previews_own_candidates_can_be_ticked(assistant):
    bees, tea = assistant.remember("I keep bees."), assistant.remember("I like tea.")
    assistant.send("I like tea.")
    preview = assistant.forget_preview(bees.id)
    for wrong in (assistant.forget_preview(tea.id).candidates, [1], None):
        with pytest.raises(InvalidInputError):
            assistant.forget_ticked(preview, wrong)
    assert len(assistant.memories()) == 2


def test_judging_reports_its_progress_outside_any_transaction_and_can_be_stopped(assistant, bring, data_dir):
    memory, stop, steps = assistant.remember(TINNITUS), threading.Event(), []
    bring(["My tinnitus is loud."], ["Is tinnitus common?"])

    def watch(progress):
        with Store(data_dir / "memory.db") as other, other.transaction():
            steps.append((progress.step, progress.done, progress.total))
        if progress.step.startswith("Reading") and progress.done:
            stop.set()

    with pytest.raises(StoppedError):
        assistant.forget_preview(memory.id, watch, stop)
    assert steps[-2:] == [("Reading what you wrote", 0, 2), ("Reading what you wrote", 1, 2)]


def test_an_order_to_forget_does_not_offer_the_opposite(assistant):
    assistant.remember("I'm allergic to penicillin.")
    assert assistant.ask("Forget that I'm not allergic to penicillin.").actions == []


@pytest.mark.parametrize("way", ["delete", "delete and forget", "edit", "undo the import"])
def test_a_private_chat_loses_its_quote_of_a_message_that_goes(assistant, model, bring, way):
    text, question = "My sister, that rascal, lives in Lisbon.", "Where does my sister live?"
    report = bring([text]) if way == "undo the import" else assistant.send(text)
    (conversation,) = assistant.conversations()
    assistant.catch_up(learn=False)
    model.meanings[question], model.key_words = LOOKUP, ["Lisbon"]
    private = assistant.ask(question, private=True)
    assert "rascal" in private.text
    if way == "edit":
        assistant.edit_message(report.id, "Hello")
    elif way == "undo the import":
        assistant.undo_import(report.id)
    else:
        assistant.delete_conversation(conversation.id, way != "delete")
    left = assistant.messages(private.conversation)[-1].text
    assert ("rascal" in left, "Lisbon" in left) == (False, False)
