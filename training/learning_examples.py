"""Read the examples in `reading/` and `changes/`, whose README files give their formats, and vary them."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

from desktop_agent.inference.encoders.parts import FORMS, LEADS_TO, ROLES, TOPICS, Part, context
from desktop_agent.language.words import stems
from desktop_agent.memory.learning.claims import tidy
from training import errand_examples, message_examples

_HERE = Path(__file__).parent
_APART = " ||| "
_PART = re.compile(r"\[\[([a-z]+)([~^?]?) (.*?)\]\](?!\])", re.DOTALL)
_PERSON = re.compile(r"\{\{(.*?)\}\}")
_FORM_SIGNS = dict(zip(("", "~", "^", "?"), FORMS, strict=True))
_BEARING_SIGNS = ">=?+"
_PILING_UP = ("other", "taste", "people", "plan", "health")
"""Topics on which a second fact, in other words, seldom ends the first."""
_ORDERS = ("Remember that", "remember", "Please remember that", "Remember:", "Don't forget that", "Make a note that")
_PASTES = (
    *(
        "summarise this\n\n[[else …]]",
        "Proofread the text below.\n[[else …]]",
        "[[else …]]\n\nwhat do you make of that",
    ),
    *("From a book I'm reading:\n\n[[else …]]", "[[else …]]\n\nTranslate the above into German."),
)


@dataclass(frozen=True)
class Marked:
    before: str
    text: str
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Compared:
    fact: str
    statement: str
    bearing: int


def lines(folder: str, files: str = "*.txt") -> list[list[str]]:
    """Each as its fields."""
    found = (line for file in sorted((_HERE / folder).glob(files)) for line in file.read_text("utf-8").splitlines())
    return [line.replace("\\n", "\n").split(_APART) for line in found if line and not line.startswith("#")]


def marked(fields: list[str]) -> Marked:
    *earlier, line = fields
    text, parts, end = "", [], 0
    for found in _PART.finditer(line):
        (label, sign, words), text = found.groups(), text + line[end : found.start()]
        person = _PERSON.search(words) if label in TOPICS else None
        words = _PERSON.sub(r"\1", words)
        role, topic = ("fact", label) if label in TOPICS else (ROLES[ROLES.index(label)], "other")
        parts.append(Part(role, len(text), len(text + words), topic, _FORM_SIGNS[sign], person[1] if person else ""))
        text, end = text + words, found.end()
    return Marked(context(*earlier) if earlier else "", text + line[end:], tuple(parts))


def _retyped(text: str) -> str:
    """Neither capitals nor punctuation may count as evidence."""
    chance = random.random()
    if chance < 0.15:
        return re.sub(r"['’]|(?<=[^\W\d])[,.!?](?= |$)", "", text.lower())
    return text.lower() if chance < 0.25 else text


def _sentence(line: str) -> str:
    return line + "." * (line.rstrip("]")[-1].isalnum())


def messages(written: list[list[str]]) -> list[Marked]:
    """One pass through the examples, with some joined, some made into orders, and some set in a conversation."""
    alone = [fields[0] for fields in written if len(fields) == 1]
    ordinary = [line for line in alone if all(found[1] in TOPICS for found in _PART.finditer(line)) and len(line) < 160]
    facts = [line for line in ordinary if (found := _PART.fullmatch(line)) and "[[" not in found[3] and not found[2]]
    borrowed = message_examples.messages()
    replies = [text for text, labels in borrowed if "stance" in labels]
    made = random.sample([text for text, labels in borrowed if labels.get("tells") == [0.0]], 400)
    made += [one.text for one in errand_examples.examples(350) if one.kind not in ("other", "did", "done")]
    made += [f"[[keep {random.choice(_ORDERS)}]] {_sentence(fact)}" for fact in random.choices(facts, k=70)]
    made += [
        random.choice([" ", " ", "\n", "\n\n"]).join(map(_sentence, random.sample(ordinary, count)))
        for count in [2] * 100 + [4] * 20 + [10] * 4
    ]
    quoted = [found[3] for line in alone for found in _PART.finditer(line) if found[1] == "else" and len(found[3]) > 60]
    made += [random.choice(_PASTES).replace("…", " ".join(random.choices(quoted, k=4))) for _ in range(8)]

    def in_conversation(line: str) -> list[str]:
        return [marked([random.choice(ordinary)]).text, random.choice(replies), line]

    made += [line for (line, *later) in lines("reading", "near-misses.txt") if not later and [line] in written] * 2
    # Short messages of one part or none are soon learned, and would crowd out the others.
    every = [*written, *([line] for line in made)]
    every = [
        one
        for one in every
        if "[[forget" in one[-1] or len("".join(one)) > 70 or one[-1].count("[[") > 1 or random.random() < 0.35
    ]
    every = [in_conversation(*fields) if len(fields) == 1 and random.random() < 0.12 else fields for fields in every]
    return [marked([*fields[:-1], _retyped_within_marks(fields[-1])]) for fields in every]


def _retyped_within_marks(line: str) -> str:
    return _retyped(re.sub(r"(\[\[[a-z]+)\?", "\\1\0", line)).replace("\0", "?")


def compared(fields: list[str]) -> list[Compared]:
    return [Compared(fields[0], later[2:], _BEARING_SIGNS.index(later[0])) for later in fields[1:]]


def pairs(written: list[list[str]]) -> list[Compared]:
    """One pass through the examples. Most facts have nothing to do with a statement, so strangers are added."""
    found = [one for fields in written for one in compared(fields)]
    plain = [one for one in found if LEADS_TO not in one.statement]
    both_true = _BEARING_SIGNS.index("+")

    def stranger(one: Compared) -> str:
        """Another fact of the same kind would be outdated too."""
        others = (fields[0] for fields in random.sample(written, 20))
        return next(fact for fact in others if not stems(fact) & stems(f"{one.fact} {one.statement}"))

    changes = [one for one in plain if one.bearing == _BEARING_SIGNS.index(">")]
    unchanging = [one for one in plain if one.bearing == both_true]
    strange = random.sample(changes, len(written) // 6) + random.sample(unchanging, len(written) // 6)
    found += [Compared(stranger(one), one.statement, both_true) for one in strange]
    found += [
        Compared(one.fact, one.fact, _BEARING_SIGNS.index("=")) for one in random.sample(plain, len(written) // 30)
    ]
    for one in random.sample(changes, len(written) // 12):
        found.append(Compared(one.fact, f"{one.statement}{LEADS_TO}{stranger(one)}", both_true))
    for one in random.sample(plain, len(written) // 6):
        found.append(Compared(one.fact, f"{stranger(one)}{LEADS_TO}{one.statement}", one.bearing))
    return [Compared(_retyped(one.fact), _retyped(one.statement), one.bearing) for one in found]


def unrelated(count: int) -> list[Compared]:
    """Facts and statements from different messages in `reading/`, which is what most comparisons in a life are."""
    told = [(one, part) for one in map(marked, lines("reading")) for part in one.parts if part.role == "fact"]
    found: list[Compared] = []
    while len(found) < count:
        (first, old), (second, new) = random.sample(told, 2)
        fact, words = first.text[old.start : old.stop], second.text[new.start : new.stop]
        rivals = old.topic == new.topic and (old.topic not in _PILING_UP or new.form == "leaning")
        if not (rivals or stems(fact) & stems(words) or {old.form, new.form} & {"answer"}):
            lead_in = second.text[: new.start][-60:].strip() * (random.random() < 0.6)
            statement = f"{lead_in}{LEADS_TO}{words}" if lead_in else random.choice([words, tidy(words)])
            found.append(Compared(tidy(fact), statement, _BEARING_SIGNS.index("+")))
    return found
