"""However a memory was said, repeated, changed and backed up, its words are on no disk once it is forgotten."""

import json
import tempfile
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from desktop_agent.cli.doctor import examine_files
from desktop_agent.keys import Keyring
from tests.disk import decrypted, holding
from tests.scripted import Clock, ScriptedModel, open_scripted

FORMS = ["I breed {}.", "I collect {}.", "My cat is called {}.", "I am allergic to {}."]
NEIGHBOUR = "I teach geography."
STEPS = ["learn", "back up", "recall", "restate", "edit", "pin", "retire", "draft", "delete", "unplug", "next day"]
WITH_A_LOCK = [*STEPS, "lock", "back up"]
WORDS = st.from_regex(r"[qxz][bcdfgklmnprtvw]{6}[aou]", fullmatch=True)


class Story:
    def __init__(self, folder, form, secret):
        self.folder, self.form, self.secret = folder, form, secret
        self.said = form.format(secret)
        self.model, self.clock = ScriptedModel(), Clock()
        self.model.facts = {self.said: f"other: {self.said}", NEIGHBOUR: f"job: {NEIGHBOUR}"}
        self.assistant = open_scripted(folder / "data", self.model, clock=self.clock)
        (folder / "usb").mkdir()
        self.assistant.set_backup_folder(folder / "usb")

    def begin(self, way):
        text = f"{NEIGHBOUR} {self.said}"
        if way == "typed":
            self.assistant.remember(NEIGHBOUR)
            self.assistant.remember(self.said)
        elif way == "said":
            self.model.replies = [f"So it is {self.secret}. Good to know."]
            self.assistant.ask(text)
        else:
            (self.folder / "a.jsonl").write_text(json.dumps({"conversation": "c", "role": "user", "text": text}))
            self.assistant.import_file(self.folder / "a.jsonl")

    def memory(self):
        self.assistant.catch_up()
        found = [*self.assistant.memories(past=True), *self.assistant.suggestions()]
        return next(one for one in found if self.secret in one.text and one.kind != "episode")

    def take(self, step):
        assistant = self.assistant
        match step:
            case "learn":
                assistant.catch_up()
            case "back up":
                assistant.backup()
            case "recall":
                self.model.replies = [f"You told me this. {self.said}"]
                assistant.ask("What did I tell you?")
            case "restate":
                assistant.send(f"The bus was late. {self.said}")
            case "edit":
                assistant.edit(self.memory().id, self.form.format(f"green {self.secret}"))
            case "pin":
                assistant.pin(self.memory().id)
            case "retire":
                assistant.retire(self.memory().id)
            case "draft":
                assistant.save_draft(f"{self.said} And another thing")
            case "delete":
                for source in self.memory().sources[:1]:
                    if source.conversation:
                        assistant.delete_conversation(source.conversation)
            case "unplug":
                self.move("usb", "drawer")
            case "lock":
                assistant.lock("a new passphrase")
            case "next day":
                self.clock.now += timedelta(days=1)
                assistant.keep_safe()

    def move(self, source, target):
        if (self.folder / source).exists():
            (self.folder / source).rename(self.folder / target)


@settings(max_examples=20)
@example(form=FORMS[0], secret="quetzals", way="said", steps=["back up", "delete", "unplug"])
@given(
    form=st.sampled_from(FORMS),
    secret=WORDS,
    way=st.sampled_from(["said", "typed", "imported"]),
    steps=st.lists(st.sampled_from(STEPS), min_size=2, max_size=7),
)
def test_no_forgotten_text_survives_a_byte_search(form, secret, way, steps):
    forget_after(form, secret, way, steps)


@pytest.mark.usefixtures("quick_keys")
@settings(max_examples=10)
@example(form=FORMS[0], secret="quetzals", way="said", before=["back up", "unplug"], after=["back up"])
@example(form=FORMS[1], secret="quetzals", way="typed", before=[], after=["back up", "unplug", "lock"])
@given(
    form=st.sampled_from(FORMS),
    secret=WORDS,
    way=st.sampled_from(["said", "typed", "imported"]),
    before=st.lists(st.sampled_from(STEPS), max_size=2),
    after=st.lists(st.sampled_from(WITH_A_LOCK), min_size=2, max_size=5),
)
def test_no_forgotten_text_survives_in_the_decrypted_pages_of_a_locked_memory(form, secret, way, before, after):
    forget_after(form, secret, way, [*before, "lock", *after])


def forget_after(form, secret, way, steps):
    def on_disk(place):
        return holding(folder / place, secret, decrypted)

    with tempfile.TemporaryDirectory() as name, Keyring() as ring:
        folder = Path(name)
        story = Story(folder, form, secret)
        with story.assistant as assistant:
            story.begin(way)
            for step in steps:
                story.take(step)
            ring.add(assistant.locking.key)
            memory = story.memory()
            kept = {one.path for one in assistant.safety().backups}
            assert on_disk("data")

            # A second memory that the user has made their own is listed as staying, so it is chosen as well.
            alike = [one.id for one in assistant.forget_preview(memory.id).similar if secret in one.text]
            assistant.forget_many([memory.id, *alike])
            assert on_disk("data") == []
            assert all(path.exists() for path in kept)

            story.move("drawer", "usb")
            if way == "imported":
                assistant.import_file(folder / "a.jsonl")
            assistant.catch_up()
            assistant.keep_safe()
            assert on_disk("data") + on_disk("usb") == []
            assert NEIGHBOUR in [one.text for one in [*assistant.memories(), *assistant.suggestions()]]
        assert [one.verdict for one in examine_files(folder / "data")] == ["ok", "ok"]
