"""What the memory window reads: listings, a memory's story, topics, and the timeline."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.records import MEMORY_KINDS
from desktop_agent.store.tables.memory_listings import Filter

HOMES = ["I live in Ghent.", "I live in Lille.", "I live in Porto."]


def listed(assistant, *words, **filters):
    return [entry.memory.text for entry in assistant.entries(assistant.browse(Filter(*words, **filters)))]


def say(assistant, model, topic, text):
    model.facts[text] = f"{topic}: {text}"
    reply = assistant.ask(text)
    assistant.catch_up()
    return reply


@pytest.mark.parametrize("word", ["gardening", "player", "daylight", "happiness", "generalization", "going", "Zoë"])
def test_a_word_is_found_after_every_letter_of_it(assistant, word):
    assistant.remember(text := f"Ask ({word})!")
    assistant.remember("Xerox invoices.")
    for length in range(1, len(word) + 1):
        assert listed(assistant, word[:length]) == [text], word[:length]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("art", []),
        ("cartoon", []),
        ("CAFE par", [0]),
        ("party bees", []),
        ("parties", [0]),
        ("café’s", [0]),
        ("東京", [1]),
        ("🐝", [2]),
        ('"bees" -(', [2]),
    ],
)
def test_every_word_typed_must_begin_a_word_of_the_memory(assistant, words, found):
    texts = ["The café's party car.", "私は東京に住んでいます。", "I keep bees 🐝"]
    for text in texts:
        assistant.remember(text)
    assert listed(assistant, words) == [texts[one] for one in found]


def test_any_text_can_be_searched_for(assistant):
    kept = assistant.remember("I keep bees.").id

    @given(st.text() | st.text('"*()^:-_ \0ANDOR[]a\u0301'))
    def search(words):
        assert assistant.browse(Filter(words, MEMORY_KINDS)) in ([], [kept])

    search()


def test_filters_and_orders(assistant, clock):
    pears = assistant.remember("pears grow here.")
    assistant.ask("Do pears grow here?")
    clock.now += timedelta(days=10)
    assistant.pin(assistant.remember("We chose oak.", "decision").id)
    assistant.retire(assistant.remember("Apples grow here.").id)
    assert listed(assistant) == ["We chose oak.", pears.text]
    assert listed(assistant, order="oldest") == listed(assistant, order="used") == [pears.text, "We chose oak."]
    assert listed(assistant, standing="any", order="alphabet") == ["Apples grow here.", pears.text, "We chose oak."]
    assert listed(assistant, standing="past") == ["Apples grow here."]
    cut = pears.said_at + timedelta(days=1)
    for narrow in ({"standing": "pinned"}, {"kinds": ("decision",)}, {"since": cut}):
        assert listed(assistant, **narrow) == ["We chose oak."]
    assert listed(assistant, before=cut) == [pears.text]
    with pytest.raises(InvalidInputError, match="no order called 'size'"):
        assistant.browse(Filter(order="size"))


def test_a_document_is_listed_by_passage_and_cannot_be_changed_here(assistant, tmp_path):
    (file := tmp_path / "Boiler manual.txt").write_text("Bleed the radiators every autumn.")
    assistant.add_documents([file])
    assert listed(assistant) == []
    (entry,) = assistant.entries(assistant.browse(Filter("boiler radia", ("document",))))
    assert entry.file == "Boiler manual.txt"
    assistant.switch_space("Work")
    assistant.switch_space("Personal")
    one = entry.memory.id
    for change in (lambda: assistant.edit(one, "No."), lambda: assistant.move([one], "Work")):
        with pytest.raises(InvalidInputError, match="passage of a document"):
            change()


def test_a_memorys_story_has_its_words_its_neighbours_and_its_replies(assistant, model):
    say(assistant, model, "home", HOMES[0])
    said = say(assistant, model, "home", HOMES[1])
    reply = assistant.ask("Do I live in Lille?")
    (lille,) = assistant.browse(Filter("lille", ("fact",)))
    assistant.edit(lille, "I live in old Lille.")
    detail = assistant.detail(lille)
    message = assistant.messages(said.conversation)[0]
    assert [(one.text, one.message, one.said_at) for one in detail.sources] == [(HOMES[1], message.id, message.said_at)]
    assert detail.entry.since == message.said_at
    assert [(one.action, one.text) for one in detail.history] == [
        ("learned", HOMES[1]),
        ("edited", "I live in old Lille."),
    ]
    assert [(one.text, one.message) for one in detail.replies] == [("Do I live in Lille?", reply.id)]
    ghent = assistant.detail(detail.replaced[0].id).entry
    assert (ghent.memory.text, ghent.ending, ghent.successor.id) == (HOMES[0], "replaced", lille)


def test_nothing_of_another_space_can_be_read(assistant):
    memory = assistant.remember("I keep bees.", origin="Hive log").id
    assert assistant.detail(memory).entry.memory.origin == "Hive log"
    assistant.about()
    assistant.switch_space("Work")
    assert assistant.browse(Filter("bees")) == assistant.entries([memory]) == assistant.about() == []
    with pytest.raises(NotFoundError):
        assistant.detail(memory)


def test_a_fact_goes_stale_with_time_until_it_is_confirmed(assistant, clock):
    learning = assistant.remember("I am currently learning Dutch.").id
    assistant.remember("I was born in Ghent.")
    assert assistant.stale() == []
    clock.now += timedelta(days=200)
    assert assistant.stale() == [learning]
    assistant.restore(learning)
    assert assistant.stale() == []
    assistant.undo()
    assert assistant.stale() == [learning]


def test_the_timeline_puts_each_fact_before_what_replaced_it(assistant, model, clock):
    start = clock.now
    for home in HOMES:
        say(assistant, model, "home", home)
        clock.now += timedelta(days=100)
    bees = assistant.remember("I keep bees.").id

    def changes(timeline):
        return [[entry.memory.text for entry in assistant.entries(line)] for line in timeline.changes]

    whole = assistant.timeline()
    assert (changes(whole), whole.unchanged, whole.start.date()) == ([HOMES], [bees], start.date())
    assert changes(assistant.timeline(start + timedelta(days=150))) == [HOMES[1:]]
