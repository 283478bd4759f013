"""Score the errands on text written by people: `python -m tests.benchmarks.errands FOLDER [--tuning] [--show]`.

The folder holds three files, with a JSON object on each line:

- requests.jsonl: `text` and `intent`, which is one of `WANTED` or "other".
- prompts.jsonl: `text`, a first message to a chatbot.
- dates.jsonl: `text`, `span` (its words for a time), `now`, `type`, and `values` (every right reading, in ISO 8601).

A hash of each text puts it in the tuning half or the held-out half. Each message opens a conversation in an empty
space. The encoders are real. The chat model is scripted, so a message that seems not to be English is not translated.
"""

import argparse
import hashlib
import json
import tempfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from desktop_agent import Assistant
from desktop_agent.chat.errands.runner import Errands
from desktop_agent.inference.encoders.client import LocalEncoders
from desktop_agent.language.reading import read
from desktop_agent.models.choice import Models
from tests.scripted import ScriptedModel

WANTED = {
    "remind": {"remind", "wake"},
    "agenda": {"agenda"},
    "cancel": {"cancel", "cancel_all"},
    "list_add": {"add"},
    "list_remove": {"remove", "clear", "done"},
    "list_change": {"add", "remove", "clear", "done"},
    "list_show": {"show"},
    "sum": {"calculate", "convert"},
}


class Trial:
    def __init__(self, folder):
        self.now = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)
        models, model = Models(folder), ScriptedModel()
        self._encoders = encoders = LocalEncoders(models.require_encoders, models.require_checker)
        self.assistant = Assistant(models, folder, model, encoders, clock=lambda: self.now)
        self._errands = Errands(self.assistant.planner, model, encoders)

    def say(self, text):
        """The kinds of errand that code answered, and the reminders that were set."""
        assistant, message = self.assistant, self.assistant.send(text)
        outcomes = self._errands.run(message, read(self._encoders, message, []), [], self.now, None, private=False)
        reminders = assistant.reminders()
        if assistant.planner.can_undo(message.space_id, message.id):
            assistant.planner.undo(message.space_id, message.id)
        return {one.kind for one in outcomes}, reminders


def rows(file, tuning):
    found = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    return [row for row in found if (hashlib.sha256(row["text"].encode()).digest()[0] % 2 == 0) == tuning]


def messages(trial, cases):
    for row in cases:
        intent, (kinds, reminders) = row.get("intent", "prompt"), trial.say(row["text"])
        if intent == "remind":
            yield "reminder requests that set one", bool(reminders), row["text"]
        elif intent in WANTED:
            yield f"{intent.partition('_')[0]} requests recognised", bool(kinds & WANTED[intent]), row["text"]
            yield "agenda, cancel, list and sum requests recognised", bool(kinds & WANTED[intent]), ""
            yield "agenda, cancel, list and sum requests that set no reminder", not reminders, row["text"]
        else:
            yield "other messages that set no reminder", not reminders, row["text"]
            yield "other messages left to the model, or told the time", kinds <= {"clock"}, row["text"]


def dates(trial, cases):
    """A date counts as future if one of its readings is. A time with no day always is."""
    for row in cases:
        trial.now = datetime.fromisoformat(row["now"]).replace(tzinfo=UTC)
        if row["type"] != "time" and max(row["values"]) <= row["now"][: len(row["values"][0])]:
            continue
        for text in (f"Remind me {row['span']} to call Sam", f"Remind me to call Sam {row['span']}"):
            due = next((one.due.isoformat() for one in trial.say(text)[1] if one.due), None)
            right = bool(due and any(value in due for value in row["values"]))
            yield "future dates resolved rightly", right, f"{text} ({row['now']}: {due})"
            yield "future dates not resolved wrongly", right or not due, f"{text} ({due}, not {row['values']})"


def main():
    parser = argparse.ArgumentParser(description="Score the errands on text written by people.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuning", action="store_true", help="use the half that may be looked at")
    parser.add_argument("--show", action="store_true", help="print each miss")
    options = parser.parse_args()
    asked, prompts, dated = (
        rows(options.folder / f"{name}.jsonl", options.tuning) for name in ("requests", "prompts", "dates")
    )
    passed, counted = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder, (trial := Trial(Path(folder))).assistant:
        for measure, right, case in (*messages(trial, asked + prompts), *dates(trial, dated)):
            passed[measure] += right
            counted[measure] += 1
            if options.show and case and not right:
                print(f"Missed, of {measure}: {case}")
    for measure, count in sorted(counted.items()):
        print(f"{measure}: {passed[measure]} of {count} ({passed[measure] / count:.1%})")


if __name__ == "__main__":
    main()
