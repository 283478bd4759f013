"""Score learning on labelled cases: `python -m tests.benchmarks.learning [CASES.jsonl ...]`.

In an empty space, each text in a case's `says` is a message in a conversation of its own, a day apart. The case is
right if every `want` pattern matches a current memory, no `unwanted` pattern matches any, and there are no more
than `at_most`. The cases are invented and model-labelled.
"""

import argparse
import json
import re
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from desktop_agent import Assistant


def is_right(case, texts):
    def found(pattern):
        return any(re.search(pattern, text, re.IGNORECASE) for text in texts)

    few_enough = case.get("at_most") is None or len(texts) <= case["at_most"]
    return few_enough and all(map(found, case["want"])) and not any(map(found, case.get("unwanted", [])))


def learned_from(assistant, says, transcript):
    first = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)
    lines = [
        {"conversation": day, "role": "user", "text": text, "time": (first + timedelta(days=day)).isoformat()}
        for day, text in enumerate(says)
    ]
    transcript.write_text("\n".join(map(json.dumps, lines)))
    assistant.import_file(transcript)
    assistant.catch_up()
    return [memory for memory in assistant.memories() if memory.kind != "episode"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=Path, default=sorted(Path(__file__).parent.glob("learning-*.jsonl")))
    parser.add_argument("--model", help="a GGUF file; by default the one in use")
    parser.add_argument("--all", action="store_true", help="also print the cases that are right")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Assistant.open(folder, options.model) as assistant:
        transcript = Path(folder) / "case.jsonl"
        learned_from(assistant, ["I am warming up."], transcript)
        for path in options.cases:
            cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
            right, started = 0, time.perf_counter()
            for number, case in enumerate(cases):
                assistant.switch_space(f"{path.stem} {number}")
                memories = learned_from(assistant, case["says"], transcript)
                right += (verdict := is_right(case, [memory.text for memory in memories]))
                if options.all or not verdict:
                    kept = [f"{memory.attribute}: {memory.text}" for memory in memories]
                    print("right" if verdict else "WRONG", case["says"], "->", kept, flush=True)
            seconds = (time.perf_counter() - started) / sum(len(case["says"]) for case in cases)
            print(f"{path.name}: {right} of {len(cases)} right, {seconds:.2f} s a message")
        print(f"Set aside: {len(assistant.backlog().set_aside)}")


if __name__ == "__main__":
    main()
