"""Recall, documents and long conversations, on SmolLM2-1.7B and the real search models."""

import json
import re
import threading
from datetime import timedelta

import pytest

from desktop_agent import Assistant, Filter, settings
from desktop_agent.background.attachments import Attachment
from tests.document_files import write_pdf
from tests.scripted import Clock

pytestmark = pytest.mark.real

MANUAL = [
    "Thank you for buying the Brennan K40 kiln. Read this manual before the first firing.",
    "Unpacking. Lift the kiln by its side handles, never by the lid. Keep the foam for transport.",
    "Placement. Stand the kiln on concrete or tile, at least 45 centimetres from any wall.",
    "Power. The kiln needs a 32 amp circuit of its own, fitted by an electrician.",
    "Loading. Leave two centimetres between pots, and keep glaze off the shelves.",
    "Programs. Press Start to run the bisque program, which takes about nine hours.",
    "Thermocouple. Replace the thermocouple every 150 firings. The spare part number is TC-88.",
    "Cleaning. Vacuum the element grooves once a month, with the kiln unplugged.",
    "Warranty. The warranty lasts three years, and does not cover the elements.",
]
REVIEWS = {
    "Halden kettle": "The lid sticks every morning and the spout dribbles on the counter.",
    "Corvo headphones": "The battery dies after only ninety minutes, and takes all night to charge.",
    "Nimbus tent": "The zip snags on the rain flap, and one pole bent in a light breeze.",
    "Tessel desk": "The legs wobble at standing height, however hard the bolts are tightened.",
    "Ardent pan": "The coating started to flake in the third week, and eggs now stick.",
}
PADDING = (
    "I ordered it in the spring sale and it arrived two days later than promised, in a box far larger than it needed."
    " The instructions were a single folded sheet with tiny pictures. Customer service answered after a week, was"
    " polite, and offered a voucher that had already expired. My neighbour bought one too and feels much the same."
)
SUBJECTS = (
    "volcanoes owls glaciers bees comets rivers ferns magnets deserts whales clouds copper wolves tides moss fog salt"
    " bats rainbows coral wheat lightning snails amber geysers"
)
OPENING = [
    "I'm planning a retirement party for my aunt Ingrid.",
    "The caterer's booking reference is QX-4471.",
    "The budget must stay under 900 euros. No fireworks, because the venue forbids them.",
]


def small_talk(count):
    forms = ("Tell me one fact about {}.", "Why are people interested in {}?", "Describe {} in a sentence.")
    subjects = SUBJECTS.split()
    return [forms[n // len(subjects) % 3].format(subjects[n % len(subjects)]) for n in range(count)]


def converse(assistant, texts, conversation=None, max_tokens=12):
    for text in texts:
        reply = assistant.ask(text, conversation, max_tokens=max_tokens)
        conversation = reply.conversation
        assert reply.prompt_tokens < assistant.settings.context_tokens
    return conversation


@pytest.fixture
def with_context(real_model, data_dir):
    def open_with(tokens):
        settings.change(data_dir, context_tokens=tokens)
        return Assistant.open(data_dir, real_model, now=Clock())

    return open_with


def take_in(assistant, folder, lines):
    (file := folder / "chats.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assistant.import_file(file)
    assistant.catch_up(learn=False)


def test_a_question_about_page_seven_cites_page_seven(real, tmp_path):
    write_pdf(file := tmp_path / "kiln manual.pdf", MANUAL)
    real.add_documents([file])
    real.catch_up(learn=False)
    for question in ("How often should the thermocouple be replaced?", "What does page 7 say?"):
        answer = real.ask(question, max_tokens=120).text
        assert "150" in answer
        assert answer.endswith("Source: kiln manual.pdf, page 7")
    assert real.recall("What is the capital of Peru?") == []


def test_a_document_is_summarised_with_nothing_invented(real, tmp_path):
    write_pdf(file := tmp_path / "kiln manual.pdf", MANUAL)
    real.add_documents([file])
    summary = real.ask("Summarise this document.").text
    assert "kiln" in summary.partition("Source:")[0].lower()
    assert set(re.findall(r"\d+", summary)) <= set(re.findall(r"\d+", " ".join(MANUAL)))


def test_where_one_lives_and_where_one_lived(real):
    real.send("I live in Ghent.")
    real.send("I just moved to Porto.")
    real.catch_up()
    assert "Ghent" in real.ask("Where did I live before?", max_tokens=30).text
    now = real.ask("Where do I live?", max_tokens=30).text
    assert "Porto" in now
    assert "Ghent" not in now


def test_yesterday_and_an_old_reply_can_be_asked_about(real, tmp_path):
    chats = [
        (9, "How do I get candle wax out of a carpet?", "Lay brown paper on it and press with a warm iron."),
        (1, "Help me name my new sailing boat.", "How about Petrel, after the sea bird?"),
    ]
    now = Clock().now
    lines = [
        {"conversation": asked, "role": role, "text": text, "time": (now - timedelta(days=days)).isoformat()}
        for days, asked, replied in chats
        for role, text in (("user", asked), ("assistant", replied))
    ]
    take_in(real, tmp_path, lines)
    yesterday = real.ask("What did we discuss yesterday?", max_tokens=40).text
    assert "boat" in yesterday
    assert "wax" not in yesterday
    reply = real.ask("What name did you suggest for my boat?", max_tokens=30)
    assert "Petrel" in reply.text
    assert "assistant" in [hit.role for hit in reply.recalled]


def test_a_taste_is_given_for_advice_and_not_for_a_general_question(real):
    for text in ("I avoid anything made of wool.", "I can't stand horror films.", "I teach chemistry."):
        real.remember(text)
    assert [hit.text for hit in real.recall("Can you recommend a film for tonight?")] == ["I can't stand horror films."]
    for text in ("Who directed Casablanca?", "What is 17 times 3?", "Thanks, that helps!"):
        assert real.recall(text) == []


def test_the_multilingual_embedder_finds_across_languages(real_model, data_dir):
    with Assistant.open(data_dir, real_model, now=Clock()) as assistant:
        for text in ("Ma sœur habite à Lyon.", "Mein Hund frisst nur Fisch.", "我每天早上骑自行车上班。"):
            assistant.remember(text)
        assistant.catch_up(learn=False)
        assistant.set_embedder("multilingual")
        assert assistant.work.backlog().to_index == 3
        assert [hit.text for hit in assistant.recall("What does my dog eat?")] == ["Mein Hund frisst nur Fisch."]
        assert assistant.search("How do I get to work?")[0].text == "我每天早上骑自行车上班。"
        assert assistant.recall("What is the capital of Peru?") == []
        for fact, question in (("Je suis comptable.", "Quel est mon métier ?"), ("我在学弹钢琴。", "我会什么乐器？")):
            assistant.remember(fact)
            assert assistant.recall(question)[0].text == fact
        assert assistant.recall("Warum gibt es Ebbe und Flut?") == []


def test_the_list_of_memories_is_searched_by_meaning(real):
    fiesta, *_ = [real.remember(text).id for text in ("I drive a Fiesta.", "I keep bees.", "My son is 8.")]
    assert (real.browse(Filter("car")), real.browse_similar(Filter("car"))) == ([], [fiesta])
    assert real.browse_similar(Filter("tax return")) == []


@pytest.mark.long
def test_five_pasted_reviews_are_told_apart_after_they_have_left_the_context(with_context):
    with with_context(1024) as assistant:
        reviews = [f"Here is a review of the {name}:\n{PADDING} {fault}" for name, fault in REVIEWS.items()]
        conversation = converse(assistant, reviews, max_tokens=24)
        last_review = assistant.messages(conversation)[-2]
        while (assistant.context_use(conversation).first_in_view or 0) <= last_review.id:
            converse(assistant, [f"Which of these is a metal? {f'{SUBJECTS} ' * 11}"], conversation)
        answer = assistant.ask("Which one was about the battery?", conversation, max_tokens=40).text
        assert re.search("Corvo|headphones", answer)


def test_a_summary_is_written_and_keeps_an_early_limit(with_context, tmp_path):
    said = [(text, "Noted.") for text in OPENING]
    said += [(text, f"People have studied {text.split()[-1][:-1]} for centuries.") for text in small_talk(25)]
    lines = [
        {"conversation": "long", "role": role, "text": text}
        for turn in said
        for role, text in zip(("user", "assistant"), turn, strict=True)
    ]
    with with_context(1024) as assistant:
        assistant.set_learning(False)
        take_in(assistant, tmp_path, lines)
        conversation = converse(assistant, ["Describe owls in a sentence."], assistant.conversations()[0].id, 30)
        assistant.catch_up()
        summary = assistant.context_use(conversation).summary.text
        assert "900 euros" in summary
        assert "We talked about" in summary
        assert "900" in assistant.ask("What is the budget?", conversation, max_tokens=30).text


@pytest.mark.long
def test_a_detail_from_turn_two_is_answered_after_sixty_turns_with_no_idle_time(with_context):
    with with_context(2048) as assistant:
        conversation = converse(assistant, OPENING + small_talk(56))
        assert assistant.context_use(conversation).first_in_view > assistant.messages(conversation)[5].id
        assert "QX-4471" in assistant.ask("What was the caterer's booking reference?", conversation, max_tokens=40).text


@pytest.mark.long
def test_ten_compactions_keep_the_early_limits_and_invent_nothing(with_context):
    with with_context(1024) as assistant:
        assistant.set_learning(False)
        conversation, summaries = converse(assistant, OPENING), {}
        for text in small_talk(75):
            converse(assistant, [f"{text}\n\n> {PADDING}"], conversation, max_tokens=8)
            while assistant.work.step():
                pass
            if summary := assistant.context_use(conversation).summary:
                summaries[summary.through] = summary.text
            if len(summaries) == 10:
                break
        assert len(summaries) == 10
        assert "900 euros" in summary.text
        assert "No fireworks" in summary.text
        said = " ".join(message.text for message in assistant.messages(conversation)).lower()
        particulars = re.findall(r"\d+|(?<=[a-z,] )[A-Z][a-z]+", " ".join(summaries.values()))
        assert [word for word in particulars if word.lower() not in said] == []


def test_a_file_is_found_by_its_name_and_a_korean_or_thai_word_by_itself(real, tmp_path):
    files = {"Ottoline Vance": "Extension 4410.", "Barnaby Quill": "Extension 4472.", "Ines Marr": "Extension 4435."}
    for name, text in files.items():
        (tmp_path / f"{name}.md").write_text(text)
    real.add_documents(tmp_path.glob("*.md"))
    said = {
        "열쇠": "열쇠를 신발장 위에 놓았어요.",
        "강아지": "강아지에게 간식을 줘요.",
        "กุญแจ": "วางกุญแจไว้บนตู้",
        "ข่าว": "ฟังข่าวทุกคืน",
    }
    for text in said.values():
        real.send(text)
    real.catch_up(learn=False)
    assert real.search(question := "What is Barnaby Quill's extension?")[0].file == "Barnaby Quill.md"
    assert [hit.file for hit in real.recall(question)] == ["Barnaby Quill.md"]
    assert {word: real.search(word)[0].text for word in said} == said


def test_a_question_is_answered_from_the_file_attached_to_it(real, tmp_path):
    (tmp_path / "march.txt").write_text("The total of this bill is 91 pounds.")
    (tmp_path / "april.txt").write_text("The total to pay is 64 pounds.")
    real.add_documents(tmp_path / "march.txt")
    real.attachments.read(real.switcher.current, attachment := Attachment(tmp_path / "april.txt"), lambda: None)
    real.attachments.send_with(message := real.send("How much is this bill?"), [attachment])
    real.attachments.wait_for(message, threading.Event(), lambda _: None)
    reply = real.answer(message.id).text
    assert "64" in reply and "91" not in reply and reply.endswith("Source: april.txt")
