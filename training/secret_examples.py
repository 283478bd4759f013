"""Make examples for the tagger of secrets, by filling in the sentences in training/secrets with random values."""

import random
import re
import string
from collections.abc import Callable, Sequence
from functools import partial

from desktop_agent.language import tagger
from training import learning_examples
from training.templates import HERE, Example, everyday_talk, filled, lines, slots_in

_OF_SECRETS = re.compile(r"pass(?:w|c|ph)|\bpin\b|secret|code\b|combination|account number", re.IGNORECASE)
_MAY_HOLD_ONE = re.compile(
    r"(?:lock|safe|wi-?fi|log ?in|passport|insurance|account|card|alarm|key).*\d{3}"
    r"|senha|contraseña|clave|de passe|密码|[{}<>]",
    re.IGNORECASE,
)
_NOUN = re.compile(r"\b(?:my|the|a|our|your) ([a-z]{3,})\b(?= (?!is\b|was\b|are\b)[a-z]{1,6}\b|\?|$)")
_IS_SLOT = re.compile(r"[a-z]{2}_\w+: ")
_FILLERS = "just really actually still now also so um like then apparently currently honestly only even always , ,"
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "oh")
_WORN = ("password", "password1", "Password123", "123456", "12345678", "admin", "abc123", "iloveyou", "changeme")


def _messages(files: str) -> list[str]:
    """Those that the adapter for reading learns from."""
    texts = (learning_examples.marked(fields).text for fields in learning_examples.lines("reading", files))
    return [text for text in texts if not _MAY_HOLD_ONE.search(text) and len(text) < 200]


def _ordinary() -> list[list[str]]:
    """Everyday talk, the manual's paragraphs and the program's own code, none of it about secrets."""
    notes = [row[2:] for file in sorted(HERE.glob("notes/*.txt")) for row in lines(file) if row[0] in ">-"]
    others = sorted({*_messages("*.txt"), *notes} - {*_messages("secrets.txt")})
    found = [[*everyday_talk(), *(text for text in others if not _MAY_HOLD_ONE.search(text))]] * 6
    for pattern in ("docs/*/*.md", "desktop_agent/*/*.py"):
        rows = [line.strip() for file in sorted(HERE.parent.glob(pattern)) for line in lines(file)]
        found.append(["\n".join(rows[start : start + 2]) for start in range(0, len(rows), 2)])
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


def _enclosed(make: Callable[[], str]) -> str:
    opening, closing = random.choices([("", ""), '""', "''", "“”", "``", ("**", "**")], [85, 6, 4, 2, 2, 1])[0]
    return f"{opening}⟦{make()}⟧{closing}"


def _misspelt(word: str) -> str:
    at = random.randrange(1, len(word) - 1)
    return word[:at] + random.choice(["", word[at] * 2, random.choice("aeiou")]) + word[at + 1 :]


class SecretExamples:
    """While a text is being made, ⟦⟧ enclose a secret, and ⟪⟫ a name that decides whether something is one."""

    def __init__(self, words: Sequence[str], alike: dict[str, list[str]]) -> None:
        """`words` are those that the tagger has a meaning for, commonest first, and `alike` has their neighbours."""
        self._named, self._implied, self._talk, slots = (
            lines(HERE / "secrets" / f"{name}.txt") for name in ("named", "implied", "talk", "slots")
        )
        languages = {file.name: lines(file) for file in sorted((HERE / "secrets" / "languages").glob("*.txt"))}
        self._compound = [one for one in self._named if re.search("<(?:lead|is|which|did)>", one)]
        self._slots = slots_in([*slots, *(row for rows in languages.values() for row in rows if _IS_SLOT.match(row))])
        self._languages = [[row for row in rows if not _IS_SLOT.match(row)] for rows in languages.values()]
        for name, rows in languages.items():
            talk = self._slots[f"{rows[0][:2]}_talk"]
            talk += [*talk, *(text for text in _messages(name) if len(text) < 70 and not _OF_SECRETS.search(text))]
        self._ordinary, self._alike, self._common = _ordinary(), alike, words[:1500]
        taken = set(re.findall(r"\w+", " ".join([*self._slots["quality"], *self._slots["failed"]])))
        self._plausible = [one for one in self._slots["quality"] if " " not in one]
        describes = re.compile(r"(?:ed|ly|ing|ble|ous|ful|less|ive)$")
        self._words = [one for one in words[600:] if len(one) > 3 and one not in taken and not describes.search(one)]
        remarks = (re.findall(r"[a-z]+", text.lower()) for text in everyday_talk())
        self._remarks = [one for one in remarks if len(one) > 4]
        self._with_nouns = list(filter(_NOUN.search, self._ordinary[0]))
        adjectives = [one for one in words[:9000] if re.search(r"..(?:ed|ble|ous|ful|less|ive|ent|ory)$", one)]
        self._made: dict[str, Callable[[], str]] = {
            "word": self._word,
            "Word": lambda: self._word().title(),
            "upper": lambda: self._word().upper(),
            "coined": self._coined,
            "Name": lambda: self._coined().title(),
            "adjective": lambda: random.choice(adjectives),
            "code": self._password,
            "small": lambda: str(random.randint(1, random.choice([12, 31, 99]))),
            "three_open": lambda: str(random.randint(100, 999)),
            "number": lambda: str(random.randint(100, random.choice([9999, 99999]))),
            "year": lambda: str(random.randint(1940, 2035)),
            "ref": _reference,
            "postal": lambda: f"{random.randint(110, 855)}{random.choice(['', '', '', ' '])}0{_digits(2, 2)}",
            "hash": lambda: _drawn("0123456789abcdef", 7, 40),
            "postcode": lambda: f"{_reference()[:4]} {_digits(1, 1)}{_drawn(string.ascii_uppercase, 2, 2)}",
        }
        secret: dict[str, Callable[[], str]] = {
            "pw": self._password,
            "word!": lambda: random.choice([str.lower, str.title])(self._word()),
            "words": lambda: self._phrase(2, 4),
            "everyday": self._everyday,
            "hanzi": lambda: _drawn(self._slots["zh_letters"][0], 2, 6),
            "seed": lambda: self._phrase(12, random.choice([12, 12, 24])),
            "pin": _pin,
            "three": lambda: _digits(3, 3),
            "key": _key,
            "id": _id,
        }
        self._made |= {name: partial(_enclosed, make) for name, make in secret.items()}
        described = (self._filled("{<quality>|<where>|<described>}").split()[0] for _ in range(5000))
        self._describing = {*described, *_FILLERS.split()}

    def one(self) -> Example:
        shares = {self._naming: 31, self._implying: 10, self._slipping: 2, self._inserting: 3, self._foreign: 24}
        shares |= {self._talking: 21, self._mentioning: 6, self._odd: 8}
        parts = [random.choices(list(shares), list(shares.values()))[0]()]
        for _ in range(random.choices([0, 1, 2, 4], [58, 31, 9, 2])[0]):
            beside = random.choices([self._plain, self._talking, self._naming], [8, 1, 1])[0]()
            parts.insert(random.randint(0, len(parts)), beside)
        text = ""
        for part in parts:
            ending = random.choice([".", ".", ".", "", "", ",", "\n", "!"]) if part[-1] not in ".?!" else ""
            text += random.choice(["", "", "", "", "and ", "but "]) if text else ""
            text += f"{part[0].upper() if random.random() < 0.5 else part[0]}{part[1:]}{ending} "
        text = random.choices([text, text.lower(), text.upper()], [85, 14, 1])[0]
        return self._roughened(text.replace("'", "") if random.random() < 0.2 else text)[: tagger.WINDOW]

    def _naming(self) -> str:
        names, values, secret = random.choices(
            [
                ("password", ["pw"] * 6 + ["words"] + ["everyday"] * 3, True),
                ("other_password", ["pw"] * 7 + ["words", "everyday"], True),
                ("vague_name", ["key"], True),
                ("number_code", ["pin"], True),
                ("key_name", ["key"], True),
                ("phrase_name", ["words", "seed"], True),
                ("id_name", ["id"], True),
                ("word_name", ["pw"] * 7 + ["words", "everyday"], False),
                ("number_name", ["pin", "pin", "id", "key"], False),
            ],
            [42, 5, 2, 16, 4, 3, 4, 14, 10],
        )[0]
        name, kind = self._filled(f"<{names}>"), random.choice(values)
        # The first few are the plain "is", which people use far more than any other wording.
        shares = [45, 10, 45] if kind == "everyday" else [10, 12, 78]
        sentence = random.choice(random.choices([self._named[:12], self._compound, self._named], shares)[0])
        sentence = sentence.replace("<lead>", random.choice(self._slots["lead"]))
        text = self._filled(sentence.replace("<name>", f"⟪{name}⟫").replace("<value>", f"<{kind}>"))
        return text if secret else re.sub("[⟦⟧]", "", text)

    def _implying(self) -> str:
        return self._filled(random.choice(self._implied))

    def _talking(self) -> str:
        return self._filled(random.choice(self._talk[:14] if random.random() < 0.18 else self._talk))

    def _amid_talk(self, sentence: str) -> str:
        """Everyday talk, with that in place of one of its nouns."""
        text = random.choice(self._with_nouns)
        noun = random.choice(list(_NOUN.finditer(text)))
        return f"{text[: noun.start(1)]}{self._filled(sentence)}{text[noun.end(1) :]}"

    def _mentioning(self) -> str:
        return self._amid_talk("{<secret>|password}")

    def _inserting(self) -> str:
        name, value = random.choice([("⟪<password>⟫", "<pw>")] * 3 + [("⟪<number_code>⟫", "<pin>")])
        return self._amid_talk(name + random.choice([" {}", " {}", ", {},", " ({})", " - {} -"]).format(value))

    def _slipping(self) -> str:
        """Where passwords are talked of, what looks like one needs no more sign than that."""
        words = self._amid_talk("<password>").split(" ")
        words.insert(random.randint(0, len(words)), _enclosed(partial(self._password, plain=0)))
        return " ".join(words)

    def _foreign(self) -> str:
        """The tagger knows few of a language's words, so an unknown one must not pass for a secret by itself."""
        words = self._filled(random.choice(random.choice(self._languages))).split(" ")
        if len(words) > 4 and "⟦" not in "".join(words) and random.random() < 0.4:
            words.insert(random.choice([0, len(words), len(words)]), self._coined())
        return " ".join(words)

    def _plain(self, *odd_ones: Callable[[], str]) -> str:
        """Many get odd words, or one that looks like a secret, which alone must not make it one."""
        words = random.choice(random.choice(self._ordinary)).split(" ")
        odd = random.choice([0, 0, 0, 0.15, 0.4])
        words = [
            random.choice(random.choice([self._words, self._common])) if random.random() < odd else one for one in words
        ]
        if random.random() < (0.6 if odd_ones else 0.2):
            make = random.choice([*odd_ones, self._coined, _pin, _reference])
            words[random.choice([-1, random.randrange(len(words))])] = make()
        return " ".join(words).strip() or "ok"

    def _odd(self) -> str:
        return self._plain(self._password, self._password)

    def _filled(self, sentence: str) -> str:
        return filled(sentence, self._slots, self._made)

    def _everyday(self) -> str:
        """A saying, a common word, or the opening words of everyday talk, unless they begin as a description does."""
        if (luck := random.random()) < 0.75:
            return self._filled("<saying>")
        while True:
            remark = random.choice(self._remarks)
            words = remark[: random.randint(2, 4)] if luck < 0.88 else [random.choice(self._common[150:])]
            if words[0] not in self._describing and not words[0].endswith(("ed", "ly", "ing", "ble")):
                return " ".join(words)

    def _word(self) -> str:
        return random.choice(self._words)

    def _phrase(self, least: int, most: int) -> str:
        """Its first word may be one that could have ended the sentence, as in "my password is correct horse"."""
        first = random.choice(random.choices([self._words, self._common[300:], self._plausible], [5, 3, 2])[0])
        others = random.choices([self._words[:5000], self._words, self._common[200:], [first]], [8, 8, 3, 1])[0]
        number = [_digits(1, 4)] * (most < 12 and random.random() < 0.15)
        return " ".join([first, *random.choices(others, k=random.randint(least, most) - 1), *number])

    def _coined(self) -> str:
        sounds = "".join(
            random.choice("bcdfghjklmnprstvwz") + random.choice("aeiou") for _ in range(random.randint(2, 5))
        )
        return random.choice([sounds, self._word() + self._word(), random.choice(self._common) + self._word()])

    def _password(self, plain: int = 50) -> str:
        """`plain` is the weight of a mere word, against 50 for the other forms."""
        base = random.choice([self._word, self._coined])()
        base = base.title() if random.random() < 0.3 else base
        kinds = [
            base,
            base + random.choice(["", "", "", "", *"_-#!@."]) + _digits(1, 4) + random.choice(["", "", "", *"!!#$?"]),
            base.translate(str.maketrans("aeios", random.choice(["43105", "@e!0$"]))) + _digits(0, 2),
            random.choice("-_.").join([base, self._word(), _digits(1, 2)][: random.randint(2, 3)]),
            _drawn(string.ascii_letters + string.digits + "!@#$%&*?:/=;(", 6, 16),
            _digits(1, 4) + base + random.choice(["", "!", self._word().title()]),
            random.choice([*_WORN, _digits(4, 8)]),
        ]
        return random.choices(kinds, [plain, 26, 5, 5, 7, 3, plain / 12])[0]

    def _roughened(self, text: str) -> Example:
        """With words dropped, added, misspelt or exchanged, so that no sentence is learned by heart."""
        example: Example = []
        inside = ""
        for token in tagger.tokens(re.sub("[⟦⟧⟪⟫]", r" \g<0> ", text.replace("⟫s", "s⟫").replace("⟫S", "S⟫"))):
            word, luck = token[0], random.random()
            if word in "⟦⟧⟪⟫":
                inside = word if word in "⟦⟪" else ""
            elif inside == "⟦" or luck > 0.11:
                example.append((word, inside == "⟦"))
            elif luck < 0.02:
                example.append((_misspelt(word) if len(word) > 4 else word, False))
            elif inside or _OF_SECRETS.search(word):
                example.append((word, False))
            elif luck < 0.04:
                example += [(random.choice(random.choice([_FILLERS.split(), self._common])), False), (word, False)]
            elif luck < 0.1:
                example.append((random.choice(self._alike.get(word.lower(), [word])), False))
        return example or [("ok", False)]
