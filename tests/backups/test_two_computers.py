"""Two data folders remember, erase, back up, restore each other's backups and undo that, while their clocks jump.

Nothing that was not chosen is lost, and nothing that was forgotten returns. Each thing is a word of its own.
"""

import itertools
import shutil
import tempfile
from dataclasses import dataclass, field, replace
from datetime import timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from desktop_agent.backups import restore
from desktop_agent.cli.doctor import examine_files
from desktop_agent.store import files
from tests.scripted import Clock, open_scripted

WHICH = st.sampled_from([0, 1])
ANY = st.integers(0, 99)


@dataclass(frozen=True)
class Thing:
    word: str
    kind: str
    space: str


@dataclass(frozen=True)
class Erasure:
    memory: str
    thing: Thing | None
    space: str | None
    number: int

    def takes(self, memory, thing):
        return memory == self.memory and (thing == self.thing or thing.space == self.space)


@dataclass(frozen=True)
class State:
    memory: str
    things: frozenset = frozenset()
    through: frozenset = frozenset()
    """The erasures that came before it. Whatever it holds in spite of one was brought back by a rescue."""

    def after(self, erasures):
        missed = set(erasures) - self.through
        return {thing for thing in self.things if not any(one.takes(self.memory, thing) for one in missed)}


@dataclass
class Computer:
    home: Path
    state: State
    clock: Clock = field(default_factory=Clock)
    erasures: list = field(default_factory=list)
    backups: dict = field(default_factory=dict)
    """The state in each file of its backups folder, the latest last."""
    undo: tuple | None = None

    def open(self):
        return open_scripted(self.home / "data", clock=self.clock)

    def note(self, path):
        """A name can be used again once its backup has been thinned away."""
        self.backups = {one: state for one, state in self.backups.items() if one != path} | {path: self.state}

    def observed(self):
        with self.open() as assistant:
            found = set()
            for space in assistant.spaces():
                assistant.switch_space(space)
                found |= {Thing(word, kind, space) for kind, word in listed(assistant)}
        return found


def listed(assistant):
    return (
        {("memory", one.text.split()[-1].rstrip(".")): one.id for one in assistant.memories()}
        | {("conversation", one.title.split()[-1].rstrip("?")): one.id for one in assistant.conversations()}
        | {("document", one.name.removesuffix(".txt")): one.id for one in assistant.documents()}
    )


class TwoComputers(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.numbers = itertools.count()
        self.computers = [Computer(self.root / name, State(name)) for name in "ab"]

    def teardown(self):
        try:
            for computer in self.computers:
                assert computer.observed() == computer.state.things
                assert all(one.verdict != "problem" for one in examine_files(computer.home / "data"))
        finally:
            shutil.rmtree(self.root)

    def coin(self):
        return "qz" + "".join("bcdfgkmnpt"[int(digit)] for digit in f"{next(self.numbers):04}") + "o"

    @initialize(related=st.booleans())
    def begin(self, related):
        for which, computer in enumerate(self.computers):
            (computer.home / "disk").mkdir(parents=True)
            with computer.open() as assistant:
                assistant.set_backup_folder(computer.home / "disk")
            if related and which:
                self.restore_one(1, 0, 0)
            for kind, space in (("memory", 0), ("document", 1), ("conversation", 1)):
                self.add(which, kind, space)
            self.back_up(which)

    @rule(which=WHICH, kind=st.sampled_from(["memory", "conversation", "document"]), space=st.integers(0, 3))
    def add(self, which, kind, space):
        computer, word = self.computers[which], self.coin()
        with computer.open() as assistant:
            assistant.switch_space(next(iter(assistant.spaces()[space:]), self.coin()))
            if kind == "memory":
                assistant.remember(f"Vault {word}.")
            elif kind == "conversation":
                assistant.send(f"Who is {word}?")
            else:
                (file := self.root / f"{word}.txt").write_text(f"Crate {word} is in the attic.")
                assistant.add_documents(file)
            thing = Thing(word, kind, assistant.space)
        computer.state = replace(computer.state, things=computer.state.things | {thing})

    @rule(which=WHICH, choice=ANY, whole_space=st.sampled_from([False, False, True]))
    def erase(self, which, choice, whole_space):
        computer = self.computers[which]
        if not (things := sorted(computer.state.things, key=lambda one: one.word)):
            return
        thing = things[choice % len(things)]
        with computer.open() as assistant:
            assistant.switch_space(thing.space)
            item = listed(assistant)[thing.kind, thing.word]
            if whole_space:
                assistant.erase_space()
            elif thing.kind == "memory":
                assistant.forget(item)
            elif thing.kind == "conversation":
                assistant.delete_conversation(item)
            else:
                assistant.remove_document(item, from_backups=True)
        state = computer.state
        erasure = Erasure(state.memory, *((None, thing.space) if whole_space else (thing, None)), next(self.numbers))
        computer.erasures.append(erasure)
        computer.state = State(state.memory, frozenset(state.after([erasure])), state.through | {erasure})
        for folder in (computer.home / "data", computer.home / "disk"):
            left = b"".join(path.read_bytes().lower() for path in folder.rglob("*") if path.is_file())
            assert not [one for one in state.things - computer.state.things if one.word.encode() in left]

    @rule(which=WHICH)
    def back_up(self, which):
        computer = self.computers[which]
        with computer.open() as assistant:
            computer.note(made := assistant.backup())
        assert made.exists()

    @rule(which=WHICH, days=st.sampled_from([-400, -1, 0, 1, 40, 400]), hours=st.sampled_from([-11, 1, 12]))
    def change_the_clock(self, which, days, hours):
        clock = self.computers[which].clock
        clock.now = (clock.now + timedelta(days=days)).astimezone(timezone(timedelta(hours=hours)))

    @rule(which=WHICH)
    def move_the_disk(self, which):
        home = self.computers[which].home
        source, target = ("disk", "drawer") if (home / "disk").exists() else ("drawer", "disk")
        (home / source).rename(home / target)

    @rule(which=WHICH, whose=WHICH, choice=ANY)
    def restore_one(self, which, whose, choice):
        computer, owner = self.computers[which], self.computers[whose]
        present = [path for path in owner.backups if path.exists()]
        state = owner.backups[path := present[choice % len(present)]]
        binding = [one for one in computer.erasures if one.thing or which == whose]
        everyones = [one for each in self.computers for one in each.erasures]
        self._restore(computer, path, state, least=state.after(everyones), most=state.after(binding + owner.erasures))

    @precondition(lambda self: any(one.undo for one in self.computers))
    @rule(which=WHICH)
    def undo_the_restore(self, which):
        computer = self.computers[which if self.computers[which].undo else 1 - which]
        path, state = computer.undo
        self._restore(computer, path, state, least=state.after(computer.erasures), most=state.after(computer.erasures))

    @rule(which=WHICH)
    def lose_the_memory_file(self, which):
        computer = self.computers[which]
        if computer.state.things:
            self.back_up(which)
            files.remove(computer.home / "data" / "memory.db")
            restore.restore(computer.home / "data", None, computer.clock())
            assert computer.observed() == computer.state.things

    def _restore(self, computer, path, state, least, most):
        before = computer.state
        previous = restore.restore(computer.home / "data", path, computer.clock()).previous
        assert previous or not before.things
        if previous:
            computer.note(previous)
        computer.undo = previous and (previous, before)
        with computer.open() as assistant:
            assistant.finish_erasing()
        found = computer.observed()
        assert not least - found, "something that was not chosen is lost"
        assert not found - most, "something that was erased is back"
        computer.state = State(state.memory, frozenset(found), state.through | set(computer.erasures))


@pytest.mark.parametrize(("runs", "steps"), [(2, 14), pytest.param(40, 30, marks=pytest.mark.long)])
def test_nothing_unchosen_is_lost_and_nothing_forgotten_returns(runs, steps):
    # Shrinking a failure would take many minutes.
    chosen = settings(max_examples=runs, stateful_step_count=steps, phases=[Phase.generate])
    run_state_machine_as_test(TwoComputers, settings=chosen)
