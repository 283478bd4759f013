"""Feed the importers damaged files. They may only ever fail with a DesktopAgentError, and leave a sound store.

python -m tests.benchmarks.fuzz_imports [--rounds 5000] [--seed 0]
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from desktop_agent.errors import DesktopAgentError
from tests.scripted import Clock, ScriptedModel, open_scripted
from tests.transfer.exports import PRODUCTS, chatgpt, node, zipped

ROUNDS_A_FOLDER = 25
ODD_VALUES = [
    *(None, True, False, 0, 1, 2, 3, -1, 2**47, 2**63, 10**400, 1.5, 1e11, 1e308, float("nan"), float("inf")),
    *("", " ", "\0", "\ud800", "user", "assistant", "past", "episode", "document", "bio", "a-0", "a-1", "x" * 20_000),
    *("0001-01-01T00:00:00+14:00", "0001-01-01", "9999-12-31T23:59:59", "1/2/3", "1e999 hours", "1 May 2020 1:00 +99"),
    *([], {}, [[]], [None], {"": {}}, {"text": 1}, ["\udfff"], [{"type": "text"}]),
]
ODD_BYTES = [b'"', b"\\", b"[", b"]", b"{", b"}", b",", b"\n", b"\0", b"\xff", b"\\ud800", b"~~", b"<!--", b"9" * 5000]


def samples(folder):
    """A sound file of each kind, by name."""
    chat = chatgpt("a", "I keep bees.", "Nice.", current_node="bio")
    chat["mapping"]["bio"] = node("a-1", "assistant", "Keeps bees.", recipient="bio")
    line = {"conversation": "c", "role": "user", "text": "Hi", "time": "1 March 2026 09:30", "id": 1, "name": "A"}
    memories = {"conversations_memory": "Teaches.", "memory_files": [{"content": "Rows.", "updated_at": "2026-01-02"}]}
    files = {f"{one.__name__}.json": json.dumps([one("a", "Hi", "Hello", "Bye"), one("b", "Hi")]) for one in PRODUCTS}
    files |= {
        "bare.json": json.dumps(chat),
        "memories.json": json.dumps(memories),
        "chat.jsonl": json.dumps(line) + "\n",
    }
    files["list.txt"] = "[2026-03-01] - Lives in Porto.\n[1 May 2020] - Prefers tea.\n"
    zipped(folder / "export.zip", {"conversations.json": [chat], "memories.json": memories, "a.png": b"\x89PNG"})
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    model = ScriptedModel(facts={text: f"home: {text}" for text in ("I live in Ghent.", "I moved to Porto.")})
    with open_scripted(folder / "source", model, clock=Clock()) as assistant:
        for text in model.facts:
            conversation = assistant.ask(text).conversation
            assistant.catch_up()
        assistant.import_file(folder / "bare.json")
        assistant.add_documents(folder / "list.txt")
        assistant.save_draft("Unsent", conversation)
        assistant.write_note("parking", "level 3")
        assistant.export_memory(folder / "MEMORY.md")
        assistant.export_everything(folder / "everything.json")
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir()) if path.is_file()}


def _places(value):
    if isinstance(value, (dict, list)):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _reshaped(data, chance):
    value = json.loads(data)
    for _ in range(chance.randint(1, 3)):
        if not (places := list(_places(value))):
            break
        (holder, key), (other, other_key) = chance.choice(places), chance.choice(places)
        alike = [there[name] for there, name in places if name == key]
        if chance.random() < 0.2:
            del holder[key]
        else:
            holder[key] = json.loads(json.dumps(chance.choice(chance.choice([ODD_VALUES, alike, [other[other_key]]]))))
    return json.dumps(value).encode()


def _scrambled(data, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.randint(0, len(data))
        new = chance.choice(
            [b"", chance.choice(ODD_BYTES), chance.randbytes(1), data[chance.randint(0, at) : at][:200]]
        )
        data = data[:at] + new + data[at + chance.choice([0, 1, len(new), len(new), len(new), 30, len(data)]) :]
    return data


def _read_everything(assistant, folder):
    """What came in must also go out again."""
    for conversation in assistant.conversations():
        assistant.export_conversation(conversation.id, folder / "out.md", replace=True)
        for message in assistant.messages(conversation.id):
            assistant.given_to(message.id)
    assistant.memories(past=True)
    assistant.search("hi bees porto")
    assistant.export_memory(folder / "out.md", replace=True)
    assistant.export_everything(folder / "out.json", replace=True)
    assert assistant.preview_import(folder / "out.json").is_empty
    assert not assistant._store.db.rows("PRAGMA foreign_key_check")


def fuzz(folder, rounds, seed):
    """Counts how the files fared. Any other failure is raised, with the file that caused it."""
    chance, sound, outcomes = random.Random(seed), samples(folder), Counter()
    names = [*sound, "everything.json", "everything.json"]
    for first in range(0, rounds, ROUNDS_A_FOLDER):
        with tempfile.TemporaryDirectory(dir=folder) as data, open_scripted(Path(data), clock=Clock()) as assistant:
            for _ in range(min(ROUNDS_A_FOLDER, rounds - first)):
                name = chance.choice(names)
                damage = _reshaped if ".json" in name and chance.random() < 0.7 else _scrambled
                (file := folder / name).write_bytes(damage(sound[name], chance))
                try:
                    outcomes[_try(assistant, file, folder, chance)] += 1
                except Exception as error:
                    error.add_note(f"{name} held {file.read_bytes()[:20_000]!r}")
                    raise
    return outcomes


def _try(assistant, file, folder, chance):
    try:
        preview, report = assistant.preview_import(file), assistant.import_file(file)
    except DesktopAgentError as error:
        assert str(error).encode()
        return "refused"
    assert report.documents or assistant.is_document(file) or replace(report, id=None) == preview, (preview, report)
    _read_everything(assistant, folder)
    if chance.random() < 0.7 and report.id in [past.id for past in assistant.imports()]:
        assistant.undo_import(report.id)
    return "read in part" if report.skipped else "read"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(dict(fuzz(Path(folder), options.rounds, options.seed)))


if __name__ == "__main__":
    main()
