"""Score learning on what people wrote: `python -m tests.benchmarks.learning_people FOLDER`.

`persona.jsonl` has a chat line (`text`), the line before it, and a `fact` about the speaker. The fact is learned if
the line's memories hold 60% of its content words. `prompts.jsonl` has first messages to a chatbot that tell nothing
lasting. Even rows are for tuning, and the score is for a seeded sample of the odd ones.

`--cost LONGMEMEVAL` instead times the import of 500 of that data set's user messages, with their replies.
"""

import argparse
import json
import random
import time
from pathlib import Path

from desktop_agent.language.words import stems
from tests.benchmarks import recall_data
from tests.benchmarks.cached import opened
from tests.benchmarks.learning import learn

ROWS, IMPORTED = 200, 500


def sample(file, tuning):
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    return random.Random(0).sample(rows[0 if tuning else 1 :: 2], ROWS)


def taught(assistant, space, turns):
    assistant.switch_space(space)
    learn(assistant, [turns], assistant.data_dir / "case.jsonl")
    return [memory.text for memory in assistant.memories() if memory.kind != "episode"]


def score(assistant, options):
    learned = junk = 0
    for n, row in enumerate(sample(options.folder / "persona.jsonl", options.tuning)):
        texts = taught(assistant, f"persona {n}", ["hi", row["before"], row["text"]] if row["before"] else row["text"])
        wanted = stems(row["fact"])
        learned += (right := len(wanted & stems(" ".join(texts))) >= 0.6 * len(wanted))
        if options.tuning and not right:
            print("MISSED", row, "->", texts, flush=True)
    for n, row in enumerate(sample(options.folder / "prompts.jsonl", options.tuning)):
        junk += bool(texts := taught(assistant, f"prompt {n}", row["text"]))
        if options.tuning and texts:
            print("JUNK", row["text"], "->", texts, flush=True)
    print(f"Of {ROWS} each: {learned} persona facts learned, and {junk} prompts taught something.")


def cost(assistant, file):
    lines, asked = [], 0
    for question in recall_data.load(file):
        for chat, turns in zip(question["haystack_session_ids"], question["haystack_sessions"], strict=True):
            if asked < IMPORTED:
                lines += [{"conversation": chat, "role": one["role"], "text": one["content"]} for one in turns]
                asked += sum(one["role"] == "user" for one in turns)
    (history := assistant.data_dir / "history.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assistant.import_file(history)
    started = time.perf_counter()
    assistant.catch_up(learn=False)
    indexed = time.perf_counter()
    assistant.catch_up()
    print(
        f"{asked} messages: {(indexed - started) / asked:.2f} s each to index, and"
        f" {(time.perf_counter() - indexed) / asked:.2f} s to learn from. {len(assistant.memories())} memories."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--cost", type=Path, metavar="LONGMEMEVAL")
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--cache", type=Path, help="a file that keeps the model's outputs between runs")
    parser.add_argument("--tuning", action="store_true", help="use the even rows, and print the misses")
    options = parser.parse_args()
    if not (options.folder or options.cost):
        parser.error("Name a folder, or use --cost.")
    with opened(options.model, options.cache) as (assistant, _, _):
        if options.cost:
            cost(assistant, options.cost)
        else:
            score(assistant, options)


if __name__ == "__main__":
    main()
