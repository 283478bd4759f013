"""Read the examples for the checking model's adapter, and deal them into the groups of notes that it learns from.

The files in notes/ are invented, and model-labelled. A blank line parts one person, or one document, from the next:

    > a note                  They are numbered from 1, oldest first.
    ? a question => 2:words   The answer, word for word from that note. " | " parts the items of a list, and these:
                              ~1 is a note with another version of the answer, and +1 one that says who is meant.
    - a question              No note answers it.
    ! a request => 2:words    Advice must allow for that limit.
    !- a request              No note limits it.

"an earlier question // its follow-up" may stand for any question.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from desktop_agent.inference.encoders.meaning import ADVICE, FOLLOWS
from desktop_agent.language.words import stems

_SIZES = (2, 3, 3, 4, 4)
_DATED = ("changes", "varied")
"""The files in which the order of any two notes may matter."""


@dataclass(frozen=True)
class LabelledQuestion:
    text: str
    answers: dict[int, list[str]]
    versions: set[int]
    bridges: set[int]

    @property
    def cited(self) -> set[int]:
        return {*self.answers, *self.versions, *self.bridges}


@dataclass(frozen=True)
class Scenario:
    file: str
    notes: list[str]
    questions: list[LabelledQuestion]

    @property
    def is_document(self) -> bool:
        return self.file.startswith("documents")


@dataclass(frozen=True)
class LabelledNote:
    text: str
    evidence: bool
    answers: bool | None
    """None for an old value whose successor is not in the group."""
    words: Sequence[str] = ()


Group = tuple[str, list[LabelledNote]]


def _question(line: str) -> LabelledQuestion:
    mark, _, rest = line.partition(" ")
    text, _, cited = rest.partition(" => ")
    answers, others = defaultdict(list), defaultdict(set)
    for part in filter(None, cited.split(" | ")):
        if part[0] in "~+":
            others[part[0]].add(int(part[1:]) - 1)
        else:
            number, words = part.split(":", 1)
            answers[int(number) - 1].append(words)
    return LabelledQuestion(
        ADVICE * (mark[0] == "!") + text, dict(answers), *(others[one] - set(answers) for one in "~+")
    )


def scenarios() -> list[Scenario]:
    found = []
    for file in sorted((Path(__file__).parent / "notes").glob("*.txt")):
        for block in file.read_text(encoding="utf-8").split("\n\n"):
            lines = block.splitlines()
            notes = [line[2:] for line in lines if line.startswith(">")]
            found.append(Scenario(file.stem, notes, [_question(one) for one in lines if one.startswith(tuple("?-!"))]))
    return [scenario for scenario in found if scenario.questions]


def groups(among: Sequence[Scenario]) -> list[Group]:
    """One for each question, chosen at random, and for some a second in which every note is beside the point."""
    asked = [(one, question) for one in among for question in one.questions]
    found = [(_asked(one, question), _notes(one, question, among)) for one, question in asked]
    for scenario, question in asked:
        if random.random() < (0.25 if scenario.is_document else 0.1) and not question.text.startswith(ADVICE):
            uncited = [note for n, note in enumerate(scenario.notes) if n not in question.cited]
            notes = [*random.sample(uncited, min(2, len(uncited))), *(_strangers_note(scenario, among) for _ in "ab")]
            found.append((question.text, [LabelledNote(one, False, False) for one in random.sample(notes, len(notes))]))
    return found


def _strangers_note(scenario: Scenario, among: Sequence[Scenario]) -> str:
    strangers = [one for one in among if one is not scenario and one.is_document == scenario.is_document]
    return random.choice(random.choice(strangers).notes)


def _asked(scenario: Scenario, question: LabelledQuestion) -> str:
    """In a conversation, a question that stands by itself also comes after another."""
    other = random.choice(scenario.questions)
    alone = not question.text.startswith(ADVICE) and FOLLOWS not in question.text
    if alone and other.answers != question.answers and random.random() < (0.3 if scenario.is_document else 0.08):
        return other.text.partition(FOLLOWS)[0] + FOLLOWS + question.text
    return question.text


def _notes(scenario: Scenario, question: LabelledQuestion, among: Sequence[Scenario]) -> list[LabelledNote]:
    cited = question.cited
    kept = set(cited)
    if cited and random.random() < (0.25 if len(cited) > 1 else 0.1):
        kept.remove(random.choice(sorted(cited)))
    tempting = sorted(
        (n for n in range(len(scenario.notes)) if n not in cited),
        key=lambda n: -len(stems(scenario.notes[n]) & stems(question.text)) - 1.3 * random.random(),
    )
    kept.update(tempting[: max(not kept, random.choice(_SIZES) - len(kept))])
    outdated = question.versions if max(question.versions, default=0) < max(question.answers, default=0) else set()
    notes = [
        LabelledNote(
            scenario.notes[n],
            n in cited,
            None
            if n in outdated and kept.isdisjoint(question.answers)
            else n in question.answers and question.bridges <= kept,
            question.answers.get(n, ()),
        )
        for n in sorted(kept)
    ]
    if not (question.versions or scenario.is_document or scenario.file.startswith(_DATED)):
        random.shuffle(notes)
    # A stranger's allergy would limit a request as much as one's own.
    if not question.text.startswith(ADVICE) and len(notes) < max(_SIZES) and random.random() < 0.3:
        notes.insert(random.randint(0, len(notes)), LabelledNote(_strangers_note(scenario, among), False, False))
    return notes
