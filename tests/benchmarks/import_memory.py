"""Measure the time and extra RAM that importing a large one-line ChatGPT export takes. For Linux and macOS.

python -m tests.benchmarks.import_memory [--megabytes 200] [--hidden 0.9] [--undo]

`--hidden` is the share of the text that is in tool results, which are parsed but not stored.
"""

import argparse
import json
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

import psutil

from desktop_agent import Assistant
from tests.transfer.exports import START, chatgpt, node


def write_export(path, size, hidden):
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(20_000)]

    def prose(length):
        return " ".join(chance.choices(words, k=length)) + " 🐝"

    with path.open("w", encoding="utf-8") as file:
        number = 0
        while file.tell() < size:
            texts = [prose(length) for length in (30, 250) * 10]
            chat = chatgpt(f"c{number}", *texts, start=START + 1000 * number)
            result = prose(200) * round(14 * hidden / (1 - hidden))
            chat["mapping"]["tool"] = node(chat["current_node"], "tool", result)
            file.write(("," if number else "[") + json.dumps(chat | {"current_node": "tool"}, ensure_ascii=False))
            number += 1
        file.write("]")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=200)
    parser.add_argument("--hidden", type=float, default=0.9)
    parser.add_argument("--undo", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Assistant.open(Path(folder, "data")) as assistant:
        write_export(path := Path(folder, "conversations.json"), options.megabytes * 10**6, options.hidden)
        before = psutil.Process().memory_info().rss
        for step in (assistant.preview_import, assistant.import_file):
            started, spent = time.monotonic(), time.process_time()
            report = step(path)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
            print(
                f"{step.__name__}: {report.conversations:,} conversations, {report.messages:,} messages in"
                f" {time.monotonic() - started:.0f} s ({time.process_time() - spent:.0f} s of CPU),"
                f" {(peak - before) / 10**6:.0f} MB of extra RAM"
            )
        if options.undo:
            started, spent = time.monotonic(), time.process_time()
            assistant.undo_import(report.id)
            print(f"undo_import: {time.monotonic() - started:.0f} s ({time.process_time() - spent:.0f} s of CPU)")


if __name__ == "__main__":
    main()
