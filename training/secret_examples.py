"""Make examples for the tagger of secrets, by filling in the sentences in training/secrets with random values."""

import random
import re
import string
from collections.abc import Callable, Sequence
from pathlib import Path

from desktop_agent import paths
from desktop_agent.language import secret_tagger

_HERE = Path(__file__).parent
_CHOICE = re.compile(r"\{([^{}]*\|[^{}]*)\}")
_BETWEEN = re.compile(r"\|(?![^{}]*\})")
_SLOT = re.compile(r"<(\w+!?)>")
_OF_SECRETS = re.compile(r"pass(?:w|c|ph)|\bpin\b|secret|code\b|combination|account number", re.IGNORECASE)
_FILLERS = "just really actually still now also so um like then apparently currently honestly only even always , ,"
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "oh")
_WORN = ("password", "password1", "Password123", "123456", "12345678", "admin", "abc123", "iloveyou", "changeme")

Example = list[tuple[str, bool]]
"""Each token, and whether it is secret."""


def _lines(file: Path) -> list[str]:
    return [line for line in file.read_text(encoding="utf-8").splitlines() if line and not line.startswith("# ")]


def _ordinary() -> list[list[str]]:
    """The other classifiers' examples, the manual's paragraphs and the program's own code, none about secrets."""
    talk = [*_HERE.glob("*.txt"), *_HERE.glob("requests/*.txt"), paths.resource("sentences.txt")]
    found = [[line.rpartition("\t")[2] for file in sorted(talk) for line in _lines(file)]] * 4
    for pattern in ("docs/*/*.md", "desktop_agent/*/*.py"):
        lines = [line.strip() for file in sorted(_HERE.parent.glob(pattern)) for line in _lines(file)]
        found.append(["\n".join(lines[start : start + 2]) for start in range(0, len(lines), 2)])
    return [[text for text in texts if not _OF_SECRETS.search(text)] for texts in found]


def _drawn(letters: str, least: int, most: int) -> str:
    return "".join(random.choices(letters, k=random.randint(least, most)))


def _digits(least: int, most: int) -> str:
    return _drawn(string.digits, least, most)


def _pin() -> str:
    groups = [_digits(size, size) for size in [random.choice([1, 2, 2, 3])] * random.randint(2, 4)]
    spelled = " ".join(random.choices(_DIGITS, k=4))
    lettered = random.choice(["", "C", "#", "A"]) + _digits(4, 5) + random.choice("XYZB#")
    kinds = [_digits(4, 4), _digits(5, 8), random.choice("- ").join(groups), spelled, lettered]
    return random.choices(kinds, [10, 4, 2, 1, 2])[0]


def _key() -> str:
    capitals = string.ascii_uppercase + string.digits
    grouped = "-".join(_drawn(capitals, 4, 5) for _ in range(random.randint(2, 5)))
    return random.choice(
        [grouped, _drawn("0123456789abcdef", 10, 40), _drawn(capitals + string.ascii_lowercase, 8, 40)]
    )


def _id() -> str:
    letters, pairs = _drawn(string.ascii_uppercase, 1, 2), " ".join(_digits(2, 2) for _ in range(3))
    grouped = random.choice(" -").join(_digits(3, 4) for _ in range(random.randint(2, 4)))
    return random.choice([_digits(7, 12), _digits(8, 9), letters + _digits(6, 8), f"{letters} {pairs} A", grouped])


def _reference() -> str:
    letters = _drawn(string.ascii_uppercase, 1, 3)
    mixed = _drawn(string.ascii_uppercase + string.digits, 5, 9)
    return random.choice([letters + _digits(2, 6), f"{letters}-{_digits(3, 7)}", _digits(4, 10), mixed])


def _misspelt(word: str) -> str:
    at = random.randrange(1, len(word) - 1)
    return word[:at] + random.choice(["", word[at] * 2, random.choice("aeiou")]) + word[at + 1 :]


class Examples:
    """While a text is being made, ⟦⟧ enclose a secret, and ⟪⟫ a name that decides whether something is one."""

    def __init__(self, words: Sequence[str], alike: dict[str, list[str]]) -> None:
        """`words` are those that the tagger has a meaning for, commonest first, and `alike` has their neighbours."""
        self._named, self._implied, self._talk, slots = (
            _lines(_HERE / "secrets" / f"{name}.txt") for name in ("named", "implied", "talk", "slots")
        )
        self._compound = [one for one in self._named if re.search("<(?:lead|is|which|did)>", one)]
        self._slots = {name: _BETWEEN.split(choices) for name, choices in (line.split(": ", 1) for line in slots)}
        self._ordinary, self._alike, self._common = _ordinary(), alike, words[:1500]
        taken = set(re.findall(r"\w+", " ".join([*self._slots["quality"], *self._slots["failed"]])))
        self._plausible = [one for one in self._slots["quality"] if " " not in one]
        describes = re.compile(r"(?:ed|ly|ing|ble|ous|ful|less|ive)$")
        self._words = [one for one in words[600:] if len(one) > 3 and one not in taken and not describes.search(one)]
        self._open: dict[str, Callable[[], str]] = {
            "word": self._word,
            "Word": lambda: self._word().title(),
            "upper": lambda: self._word().upper(),
            "coined": self._coined,
            "code": self._password,
            "small": lambda: str(random.randint(1, random.choice([12, 31, 99]))),
            "three_open": lambda: str(random.randint(100, 999)),
            "number": lambda: str(random.randint(100, random.choice([9999, 99999]))),
            "year": lambda: str(random.randint(1940, 2035)),
            "ref": _reference,
            "hash": lambda: _drawn("0123456789abcdef", 7, 40),
            "postcode": lambda: f"{_reference()[:4]} {_digits(1, 1)}{_drawn(string.ascii_uppercase, 2, 2)}",
        }
        self._secret: dict[str, Callable[[], str]] = {
            "pw": self._password,
            "word!": lambda: random.choice([str.lower, str.title])(self._word()),
            "words": lambda: self._phrase(2, 4),
            "seed": lambda: self._phrase(12, random.choice([12, 12, 24])),
            "pin": _pin,
            "three": lambda: _digits(3, 3),
            "key": _key,
            "id": _id,
        }

    def one(self) -> Example:
        parts = [random.choices([self._naming, self._implying, self._talking, self._plain], [41, 12, 27, 20])[0]()]
        for _ in range(random.choices([0, 1, 2, 4], [50, 33, 14, 3])[0]):
            beside = random.choices([self._plain, self._talking, self._naming], [7, 2, 1])[0]()
            parts.insert(random.randint(0, len(parts)), beside)
        text = ""
        for part in parts:
            ending = random.choice([".", ".", ".", "", "", ",", "\n", "!"]) if part[-1] not in ".?!" else ""
            text += random.choice(["", "", "", "", "and ", "but "]) if text else ""
            text += f"{part[0].upper() if random.random() < 0.5 else part[0]}{part[1:]}{ending} "
        text = random.choices([text, text.lower(), text.upper()], [85, 14, 1])[0]
        return self._roughened(text.replace("'", "") if random.random() < 0.2 else text)[: secret_tagger.WINDOW]

    def _naming(self) -> str:
        names, values, secret = random.choices(
            [
                ("password", ["pw"] * 5 + ["words"], True),
                ("number_code", ["pin"], True),
                ("key_name", ["key"], True),
                ("phrase_name", ["words", "seed"], True),
                ("id_name", ["id"], True),
                ("word_name", ["pw"] * 5 + ["words"], False),
                ("number_name", ["pin", "pin", "id", "key"], False),
            ],
            [40, 15, 4, 3, 3, 21, 14],
        )[0]
        name, kind = self._filled(f"<{names}>"), random.choice(values)
        # The first few are the plain "is", which people use far more than any other wording.
        sentence = random.choice(random.choices([self._named[:12], self._compound, self._named], [12, 20, 68])[0])
        sentence = sentence.replace("<lead>", random.choice(self._slots["lead"]))
        text = self._filled(sentence.replace("<name>", f"⟪{name}⟫").replace("<value>", f"<{kind}>"))
        return text if secret else re.sub("[⟦⟧]", "", text)

    def _implying(self) -> str:
        return self._filled(random.choice(self._implied))

    def _talking(self) -> str:
        return self._filled(random.choice(self._talk[:12] if random.random() < 0.15 else self._talk))

    def _plain(self) -> str:
        """Many get odd words, or one that looks like a secret, which alone must not make it one."""
        words = random.choice(random.choice(self._ordinary)).split(" ")
        odd = random.choice([0, 0, 0.15, 0.4])
        words = [
            random.choice(random.choice([self._words, self._common])) if random.random() < odd else one for one in words
        ]
        if random.random() < 0.35:
            words[random.choice([-1, random.randrange(len(words))])] = random.choice(
                [self._password, self._coined, _pin, _reference]
            )()
        return " ".join(words).strip() or "ok"

    def _filled(self, sentence: str) -> str:
        def fill(slot: re.Match[str]) -> str:
            if slot[1] in self._secret:
                opening, closing = random.choices(
                    [("", ""), '""', "''", "“”", "``", ("**", "**")], [85, 6, 4, 2, 2, 1]
                )[0]
                return f"{opening}⟦{self._secret[slot[1]]()}⟧{closing}"
            return self._open[slot[1]]() if slot[1] in self._open else self._filled(random.choice(self._slots[slot[1]]))

        chosen = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), sentence)
        return _SLOT.sub(fill, chosen).replace("\\n", "\n")

    def _word(self) -> str:
        return random.choice(self._words)

    def _phrase(self, least: int, most: int) -> str:
        """Its first word may be one that could have ended the sentence, as in "my password is correct horse"."""
        first = random.choice(random.choices([self._words, self._common[300:], self._plausible], [5, 3, 2])[0])
        return " ".join(
            [first, *random.choices(self._words[: random.choice([5000, None])], k=random.randint(least, most) - 1)]
        )

    def _coined(self) -> str:
        sounds = "".join(
            random.choice("bcdfghjklmnprstvwz") + random.choice("aeiou") for _ in range(random.randint(2, 5))
        )
        return random.choice([sounds, self._word() + self._word(), random.choice(self._common) + self._word()])

    def _password(self) -> str:
        base = random.choice([self._word, self._coined])()
        base = base.title() if random.random() < 0.3 else base
        kinds = [
            base,
            base + _digits(1, 4) + random.choice(["", "", "!", "#"]),
            base.translate(str.maketrans("aeos", random.choice(["4305", "@e0$"]))),
            random.choice("-_.").join([base, self._word(), _digits(1, 2)][: random.randint(2, 3)]),
            _drawn(string.ascii_letters + string.digits + "!@#$%&*?:/=;(", 6, 16),
            random.choice([*_WORN, _digits(4, 8)]),
        ]
        return random.choices(kinds, [55, 22, 6, 6, 7, 4])[0]

    def _roughened(self, text: str) -> Example:
        """With words dropped, added, misspelt or exchanged, so that no sentence is learned by heart."""
        example: Example = []
        inside = ""
        for token in secret_tagger.tokens(re.sub("[⟦⟧⟪⟫]", r" \g<0> ", text.replace("⟫s", "s⟫").replace("⟫S", "S⟫"))):
            word, luck = token[0], random.random()
            if word in "⟦⟧⟪⟫":
                inside = word if word in "⟦⟪" else ""
            elif inside == "⟦" or luck > 0.17:
                example.append((word, inside == "⟦"))
            elif luck < 0.02:
                example.append((_misspelt(word) if len(word) > 4 else word, False))
            elif inside or _OF_SECRETS.search(word):
                example.append((word, False))
            elif luck < 0.05:
                example += [(random.choice(random.choice([_FILLERS.split(), self._common])), False), (word, False)]
            elif luck < 0.15:
                example.append((random.choice(self._alike.get(word.lower(), [word])), False))
        return example or [("ok", False)]
