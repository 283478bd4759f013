"""Time each erasure on some data and on ten times as much. It fails if one takes over 15 times as long.

python -m tests.benchmarks.erasure_scaling [--messages 1000]
"""

import argparse
import json
import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.scripted import open_scripted

MOST = 15


def imported(assistant, messages, fact, *, each):
    """Conversations of `each` messages. One message in 100 states a fact. Returns the report and the facts."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(5000)]
    facts, lines = {}, []
    for number in range(messages):
        text = f"I own {' '.join(chance.sample(words, 12))}."
        if number % 100 == 0:
            facts[number] = fact.format(chance.choice(words) + "s")
            text = f"{facts[number]} {text}"
        lines.append({"conversation": number // each, "role": ("user", "assistant")[number % 2], "text": text})
    (file := assistant.data_dir.parent / "chats.jsonl").write_text("\n".join(map(json.dumps, lines)))
    report = assistant.import_file(file)
    return report, [assistant.remember(text).id for text in dict.fromkeys(facts.values())]


def undo_an_import(assistant, messages):
    report, _ = imported(assistant, messages, "I own {}.", each=messages)
    return partial(assistant.undo_import, report.id)


def delete_a_conversation(assistant, messages):
    imported(assistant, messages, "I own {}.", each=messages)
    assistant.backup()
    return partial(assistant.delete_conversation, assistant.conversations()[0].id, forget_learned=True)


def forget(assistant, messages, fact, each):
    _, memories = imported(assistant, messages, fact, each=each)
    assistant.catch_up(learn=False)
    return partial(assistant.forget_many, memories)


def clean_a_second_place(assistant, messages):
    _, memories = imported(assistant, messages, "I own a kayak.", each=20)
    (disk := assistant.data_dir.parent / "disk").mkdir()
    assistant.set_backup_folder(disk)
    assistant.backup()
    away = disk.rename(disk.with_name("drawer"))
    assistant.forget_many(memories)
    away.rename(disk)
    return assistant.finish_erasing


def erase_a_space(assistant, messages):
    imported(assistant, messages, "I own {}.", each=20)
    assistant.backup()
    return assistant.erase_space


ERASURES = {
    "Undo the import of one long conversation": undo_an_import,
    "Delete one long conversation, and forget what it taught": delete_a_conversation,
    "Forget a fact that 1 message in 100 states": partial(forget, fact="I own a kayak.", each=20),
    "Forget one memory for each 100 messages, together": partial(forget, fact="I own {}.", each=20),
    "The same, in one long conversation": partial(forget, fact="I own {}.", each=sys.maxsize),
    "Clean a second place that was away during a forget": clean_a_second_place,
    "Erase a space": erase_a_space,
}


def seconds(prepare, messages):
    with tempfile.TemporaryDirectory() as scratch, open_scripted(Path(scratch) / "data") as assistant:
        erase = prepare(assistant, messages)
        began = time.process_time()
        erase()
        return time.process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--messages", type=int, default=1000)
    messages, ratios = parser.parse_args().messages, []
    for name, prepare in ERASURES.items():
        few, many = seconds(prepare, messages), seconds(prepare, 10 * messages)
        ratios.append(many / few)
        print(f"{name}: {few:.2f} s and {many:.2f} s of processor time, {ratios[-1]:.1f} times", flush=True)
    sys.exit(max(ratios) > MOST)


if __name__ == "__main__":
    main()
