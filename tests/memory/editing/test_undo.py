"""Taking changes back exactly, and moving memories between spaces."""

import gc
import tempfile
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.store.history.revisions import Revision
from desktop_agent.store.tables.memory_listings import Filter
from tests.scripted import Clock, ScriptedModel, open_scripted

HOMES = ["I live in Ghent.", "I live in Porto."]
KEY = "My greenhouse key hangs behind the blue shutter."


def learn(assistant, model, topic, text):
    model.facts[text] = f"{topic}: {text}"
    reply = assistant.ask(text)
    assistant.catch_up()
    return reply, next(memory for memory in assistant.memories() if memory.text == text)


def with_work(assistant):
    assistant.switch_space("Work")
    assistant.switch_space("Personal")


def state(assistant):
    return [
        assistant._store.db.rows(query)
        for query in (
            "SELECT * FROM memories ORDER BY id",
            "SELECT memory_id, at, action, text FROM history ORDER BY 1, 2",
            "SELECT * FROM questions ORDER BY id",
            "SELECT * FROM sources ORDER BY id",
            "SELECT memory_id, space_id, words FROM passages p JOIN passage_words w ON w.rowid = p.id ORDER BY 1, 3",
        )
    ]


CHANGES = {
    "add": lambda a, ids: a.remember("I keep bees."),
    "note": lambda a, ids: a.write_note("taxi", f"at {len(ids)}"),
    "edit": lambda a, ids: a.edit(ids[0], "I am allergic to something else."),
    "pin": lambda a, ids: a.pin_all(ids),
    "unpin": lambda a, ids: a.pin_all(ids, False),
    "retire": lambda a, ids: a.retire_all(ids),
    "restore": lambda a, ids: a.restore_all(ids),
    "move": lambda a, ids: a.move(ids, "Work"),
    "settle": lambda a, ids: a.settle_all({one.id: one.newer.id if len(ids) > 1 else None for one in a.questions()}),
}


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(sorted(CHANGES)), st.sets(st.integers(0, 9), min_size=1)), max_size=8))
def test_undo_and_redo_pass_through_exactly_the_earlier_states(changes):
    model = ScriptedModel()
    with tempfile.TemporaryDirectory() as folder, open_scripted(Path(folder), model, "Work", Clock()) as assistant:
        assistant.write_note("taxi", "at nine")
        assistant.switch_space("Personal")
        ghent, _ = (learn(assistant, model, "home", home)[1] for home in HOMES)
        assistant.write_note("taxi", "at six")
        assistant.restore(ghent.id)
        states = [state(assistant)]
        for name, picks in changes:
            if known := assistant.browse(Filter(kinds=("fact", "note"), standing="any")):
                CHANGES[name](assistant, sorted({known[pick % len(known)] for pick in picks}))
            if (now := state(assistant)) != states[-1]:
                states.append(now)
        for earlier in reversed(states[:-1]):
            assert assistant.undo().left == 0
            assert state(assistant) == earlier
        for later in states[1:]:
            assistant.redo()
            assert state(assistant) == later


def test_undo_keeps_what_was_learned_since_and_leaves_what_changed_again(assistant, data_dir, clock):
    bees, goats = (assistant.remember(f"I keep {animal}.").id for animal in ("bees", "goats"))
    assistant.retire_all([bees, goats])
    with open_scripted(data_dir, clock=clock) as other:
        other.pin(bees)
        other.restore(goats)
    assert assistant.undo().left == 1
    assert [(memory.status, memory.pinned) for memory in assistant.memories()] == [
        ("current", True),
        ("current", False),
    ]
    assert [one.action for one in assistant.detail(goats).history] == ["typed", "retired", "confirmed"]


def test_a_change_to_several_is_all_or_nothing(assistant):
    bees = assistant.remember("I keep bees.").id
    with pytest.raises(NotFoundError, match="no memory 999"):
        assistant.retire_all([bees, 999])
    with pytest.raises(InvalidInputError, match="list of ids"):
        assistant.retire_all(bees)
    assert [memory.id for memory in assistant.memories()] == [bees]
    assert assistant.undoable()[0].verb == "add"


@pytest.mark.parametrize("elsewhere", [False, True])
def test_undo_holds_no_forgotten_words(assistant, data_dir, elsewhere):
    memory = assistant.remember("My safe is behind the Vermeer.").id
    assistant.edit(memory, "My safe is behind the Hockney.")
    assistant.undo()

    def held():
        gc.collect()
        return str([one for one in gc.get_objects() if type(one) is Revision])

    assert "Hockney" in held()
    if elsewhere:
        with open_scripted(data_dir) as other:
            other.forget(memory)
        assistant.changes.notice_outside()
    else:
        assistant.forget(memory)
    assert "Hockney" not in held() and "Vermeer" not in held()
    for replay in (assistant.undo, assistant.redo):
        with pytest.raises(NotFoundError, match="nothing to"):
            replay()


def test_undo_does_not_cross_spaces(assistant):
    assistant.remember("I keep bees.")
    assistant.switch_space("Work")
    assert assistant.undoable() == (None, None)
    assistant.switch_space("Personal")
    assert assistant.undoable() == (None, None)


def test_undoing_a_move_never_brings_back_words_written_in_the_other_space(assistant, data_dir):
    with_work(assistant)
    memory = assistant.remember("I keep bees.").id
    assistant.move([memory], "work")
    with open_scripted(data_dir, space="Work") as other:
        other.edit(memory, "The merger is on Friday.")
    assert assistant.undo().left == 1
    assert assistant.memories(past=True) == []


def test_a_moved_memory_is_recalled_only_in_its_new_space(assistant, model):
    with_work(assistant)
    said, memory = learn(assistant, model, "other", KEY)
    reply = assistant.ask("Where does my greenhouse key hang?")
    assert "shutter" in model.prompts[-1]
    assistant.move([memory.id], "Work")
    for conversation in (reply.conversation, None):
        assistant.ask("Where does my greenhouse key hang?", conversation)
        assert "shutter" not in model.prompts[-1]
    assert assistant.given_to(reply.id).recalled == assistant.learned_in(said.conversation) == []
    assistant.switch_space("Work")
    assert [hit.id for hit in assistant.recall("Where does my greenhouse key hang?")] == [memory.id]
    detail = assistant.detail(memory.id)
    assert [(one.text, one.message, one.conversation, one.title) for one in detail.sources] == [(KEY, None, None, None)]
    assert (detail.replies, detail.entry.memory.sources[0].message) == ([], None)


def test_a_reply_that_repeated_a_moved_memory_is_not_recalled_in_its_place(assistant, model):
    with_work(assistant)
    _, memory = learn(assistant, model, "other", KEY)
    model.replies = ["Your greenhouse key hangs behind the blue shutter."]
    assistant.ask("Where does my greenhouse key hang?")
    assistant.catch_up()
    assistant.move([memory.id], "Work")
    assert not [hit for hit in assistant.recall("Where does my greenhouse key hang?") if "shutter" in hit.text]


def test_no_question_or_successor_links_two_spaces(assistant, model):
    with_work(assistant)
    ghent, porto = (learn(assistant, model, "home", home)[1].id for home in HOMES)
    assistant.move([porto], "Work")
    assert assistant.detail(ghent).entry.successor is None
    assert assistant.timeline().changes == [[ghent]]
    assistant.undo()
    assistant.restore(ghent)
    assert assistant.questions()
    assistant.move([porto], "Work")
    assert assistant.questions() == []
    assistant.switch_space("Work")
    assert assistant.questions() == assistant.detail(porto).replaced == []


def test_forgetting_a_moved_memory_reaches_the_words_it_came_from(assistant, model, data_dir):
    with_work(assistant)
    _, memory = learn(assistant, model, "other", KEY)
    assistant.backup()
    assistant.move([memory.id], "Work")
    assistant.switch_space("Work")
    assistant.forget(memory.id)
    assert not [file.name for file in data_dir.rglob("*") if file.is_file() and b"shutter" in file.read_bytes()]


def test_of_two_notes_with_one_key_the_later_stays(assistant, clock):
    assistant.switch_space("Work")
    assistant.write_note("taxi", "at six")
    assistant.switch_space("Personal")
    clock.now += timedelta(hours=1)
    assistant.move([assistant.write_note("taxi", "at nine").id], "Work")
    assistant.switch_space("Work")
    assert [memory.text for memory in assistant.memories()] == ["taxi: at nine"]


def test_a_move_that_cannot_be_made_says_why(assistant, model):
    with_work(assistant)
    model.replies = ["Feed equal weights rye flour, warm water, twice daily; discard half, stir well, cover loosely."]
    assistant.ask("Why is my sourdough starter flat?")
    assistant.catch_up()
    (episode,) = assistant.memories()
    both = [assistant.remember("I keep bees.").id, episode.id]
    for space, why in (("Wrok", "The spaces are: Personal, Work"), ("personal", "is open"), ("Work", "summary")):
        with pytest.raises((InvalidInputError, NotFoundError), match=why):
            assistant.move(both, space)
    assert len(assistant.memories()) == 2
