"""Read the texts in this folder, and judge what was hidden in one."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    text: str
    secrets: list[str]


def cases(name):
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    marked = [line.replace("\\n", "\n") for line in lines if not line.startswith("# ")]
    return [Case(re.sub("[⟦⟧]", "", one), re.findall("⟦(.*?)⟧", one)) for one in marked]


def is_right(case, masked):
    """No word of a secret is left, unless the text has it elsewhere too. A text with no secret is unchanged."""
    if not case.secrets:
        return masked == case.text
    secret = _words(" ".join(case.secrets))
    return not secret.keys() & (_words(masked) - (_words(case.text) - secret)).keys()


def _words(text):
    return Counter(re.findall("[A-Za-z0-9]+|[\u4e00-\u9fff]", text))
