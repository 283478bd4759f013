"""Whatever is done in whatever order, text, history and indexes agree, and nothing forgotten is left."""

import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from desktop_agent.store import Store
from desktop_agent.store.maintenance import integrity
from tests.scripted import Clock, ScriptedModel, open_scripted

WORDS = st.sampled_from(["Zanzibar", "Quito", "Xiamen", "Jyvaskyla"])
FORMS = {"I live in {}.": "home", "I moved to {}.": "home", "I like {}.": "taste", "I don't like {}.": "taste"}
PICK = st.integers(0, 20)


class AnyOrder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.data = Path(self.folder.name) / "data"
        self.model = ScriptedModel()
        self.assistant = open_scripted(self.data, self.model, clock=Clock())
        self.store = Store(self.data / "memory.db")
        self.edited = {}
        self.forgotten = set()
        self.unique = 0

    def teardown(self):
        self.store.close()
        self.assistant.close()
        self.folder.cleanup()

    def any_memories(self):
        return self.assistant.memories(past=True)

    def one(self, pick):
        memories = self.any_memories()
        return memories[pick % len(memories)]

    @rule(form=st.sampled_from(sorted(FORMS)), word=WORDS, at_once=st.booleans())
    def say(self, form, word, at_once):
        text = form.format(word)
        self.model.facts[text] = f"{FORMS[form]}: {text}"
        self.assistant.send(text)
        if at_once:
            self.learn()

    @rule()
    def learn(self):
        assert self.assistant.catch_up().set_aside == []

    @precondition(any_memories)
    @rule(pick=PICK)
    def edit(self, pick):
        self.unique += 1
        memory = self.assistant.edit(self.one(pick).id, f"I live in Vexmoor{self.unique}q.")
        self.edited[memory.id] = memory.text

    @precondition(any_memories)
    @rule(pick=PICK)
    def retire(self, pick):
        assert self.assistant.retire(self.one(pick).id).ended_at

    @precondition(any_memories)
    @rule(pick=PICK)
    def restore(self, pick):
        assert self.assistant.restore(self.one(pick).id).status == "current"

    @precondition(any_memories)
    @rule(pick=PICK)
    def forget(self, pick):
        memory = self.one(pick)
        own_words = [text.split()[-1][:-1] for text in self.store.memories.wordings(memory.id) if "Vexmoor" in text]
        expected = {memory.id, *(one.id for one in self.assistant.forget_preview(memory.id).derived)}
        before = {one.id for one in self.any_memories()}
        self.assistant.forget(memory.id)
        assert before - {one.id for one in self.any_memories()} == expected
        self.forgotten |= expected
        stored = b"".join(path.read_bytes() for path in self.data.rglob("*") if path.is_file()).lower()
        assert [word for word in own_words if word.lower().encode() in stored] == []

    @invariant()
    def everything_agrees(self):
        assert integrity.problems(self.store) == []
        memories = {memory.id: memory for memory in self.any_memories()}
        assert not self.forgotten & memories.keys()
        assert all(memories[key].text == text for key, text in self.edited.items() if key in memories)
        assert all((memory.status == "past") == bool(memory.ended_at) for memory in memories.values())
        for memory in memories.values():
            assert (memory.id, memory.text) in [(hit.id, hit.text) for hit in self.assistant.search(memory.text, 200)]
            assert memory.status == "current" or memory.id not in [hit.id for hit in self.assistant.recall(memory.text)]


TestAnyOrder = AnyOrder.TestCase
TestAnyOrder.settings = settings(max_examples=30, stateful_step_count=20)
