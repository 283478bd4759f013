"""Read the public recall data sets, each in its original format, as transcripts with questions."""

import gzip
import json
import random
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

OTHER_PREFERENCES = 199


@dataclass(frozen=True)
class Asked:
    text: str
    evidence: frozenset[str]
    now: datetime | None = None


@dataclass(frozen=True)
class History:
    name: str
    lines: list[dict]
    """As in a transcript file."""
    questions: list[Asked]


@dataclass(frozen=True)
class Domain:
    name: str
    others: list[str]
    """Preferences drawn from the other domains."""
    pairs: list[tuple[str, str]]
    """A preference, and a question that it bears on."""


def load(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        return json.load(file)


def locomo(path):
    """Evidence is the ids of turns."""
    for sample in load(path):
        talk, lines = sample["conversation"], []
        for key in (key for key in talk if re.fullmatch(r"session_\d+", key)):
            time = datetime.strptime(talk[f"{key}_date_time"], "%I:%M %p on %d %B, %Y").astimezone().isoformat()
            for turn in talk[key]:
                text = turn["text"] + (f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else "")
                line = {"role": "user", "name": turn["speaker"], "text": text, "time": time, "id": turn["dia_id"]}
                lines.append({"conversation": key} | line)
        questions = [
            Asked(one["question"], frozenset(turn for cited in one["evidence"] for turn in cited.split("; ")))
            for one in sample["qa"]
            if one["category"] <= 4 and one.get("evidence")
        ]
        yield History(sample["sample_id"], lines, questions)


def _moment(text):
    return datetime.strptime(re.sub(r"\(\w+\) ", "", text), "%Y/%m/%d %H:%M").astimezone()


def longmemeval(path):
    """Only the user's turns. Evidence is the ids of conversations."""
    for sample in load(path):
        if sample["question_id"].endswith("_abs"):
            continue
        chats = zip(sample["haystack_session_ids"], sample["haystack_dates"], sample["haystack_sessions"], strict=True)
        lines = [
            {"conversation": key, "role": "user", "text": turn["content"], "time": time, "id": f"{key}/{n}"}
            for key, time, turns in ((key, _moment(day).isoformat(), turns) for key, day, turns in chats)
            for n, turn in enumerate(turns)
            if turn["role"] == "user" and turn["content"].strip()
        ]
        asked = Asked(sample["question"], frozenset(sample["answer_session_ids"]), _moment(sample["question_date"]))
        yield History(sample["question_id"], lines, [asked])


def prefeval(folder, seed=0):
    pairs = {}
    for file in sorted(Path(folder).glob("*.json")):
        pairs.setdefault(file.stem.split("_")[0], []).extend((one["preference"], one["question"]) for one in load(file))
    for name, own in pairs.items():
        others = sorted({preference for other in pairs if other != name for preference, _ in pairs[other]})
        yield Domain(name, random.Random(seed).sample(others, OTHER_PREFERENCES), own)
