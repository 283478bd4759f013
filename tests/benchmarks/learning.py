"""Score learning on labelled cases: `python -m tests.benchmarks.learning [CASES.jsonl ...]`.

In an empty space, each item of a case's `says` is a conversation, a day after the one before: one message, or a list
that alternates between user and assistant. The case is right if every `want` pattern matches a current memory
(episodes aside), no `unwanted` pattern matches any, and there are no more than `at_most`.

The baseline gives each user message to the same model with one plain "extract the facts" prompt.
The cases are invented and model-labelled.
"""

import argparse
import json
import re
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

from desktop_agent.inference.chat.generation import Lane, Request
from tests.benchmarks.cached import opened

PLAIN_PROMPT = (
    "Extract the lasting facts about the user from their message, one to a line. If there are none, say None."
)


def found(pattern, texts):
    return any(re.search(pattern, text, re.IGNORECASE) for text in texts)


def is_right(case, texts):
    few_enough = case["at_most"] is None or len(texts) <= case["at_most"]
    wanted = all(found(pattern, texts) for pattern in case["want"])
    return few_enough and wanted and not any(found(pattern, texts) for pattern in case["unwanted"])


def transcript_of(says):
    first = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)
    return [
        {
            "conversation": day,
            "role": ("user", "assistant")[turn % 2],
            "text": text,
            "time": (first + timedelta(days=day, minutes=turn)).isoformat(),
        }
        for day, said in enumerate(says)
        for turn, text in enumerate([said] if isinstance(said, str) else said)
    ]


def user_messages(case):
    return [line["text"] for line in transcript_of(case["says"]) if line["role"] == "user"]


def learn(assistant, says, file):
    file.write_text("\n".join(map(json.dumps, transcript_of(says))))
    assistant.import_file(file)
    while assistant.work.backlog().to_learn:
        assistant.work.step()


def score_ours(assistant, path, cases, options, file):
    """Episodes are written once a conversation, so they are timed apart."""
    secrets, replaced, learning, reflecting, right = 0, 0, 0.0, 0.0, Counter()
    for number, case in enumerate(cases):
        assistant.switch_space(f"{path.stem} {number}")
        started = time.perf_counter()
        learn(assistant, case["says"], file)
        learning += (learned := time.perf_counter()) - started
        assistant.catch_up()
        reflecting += time.perf_counter() - learned
        everything = assistant.memories(past=True)
        memories = [one for one in everything if one.kind != "episode" and one.status == "current"]
        texts, past = [one.text for one in memories], [one.text for one in everything if one.status == "past"]
        right[case["group"]] += (verdict := is_right(case, texts))
        stored = [f"{one.text} {one.quote}" for one in everything]
        secrets += case["group"] == "secret" and any(found(pattern, stored) for pattern in case["unwanted"])
        replaced += any(found(pattern, past) and not found(pattern, texts) for pattern in case["want"])
        if options.show and not verdict:
            print("WRONG", case["says"], "->", [f"{one.attribute}: {one.text}" for one in memories], flush=True)
    count = sum(len(user_messages(case)) for case in cases)
    print(
        f"{path.name}: {right.total()} of {len(cases)} right, {secrets} secrets stored, {replaced} true facts replaced;"
        f" {learning / count:.2f} s a message, and {reflecting / count:.2f} s for episodes",
        flush=True,
    )
    sizes = Counter(case["group"] for case in cases)
    print("  " + ", ".join(f"{group} {right[group]}/{size}" for group, size in sizes.items()), flush=True)
    return (learning + reflecting) / count


def score_baseline(model, cases, ours):
    loaded, right = model.load(), 0

    def extract(text):
        prompt = loaded.task(model.tokenize(PLAIN_PROMPT), model.tokenize(text))
        lines = model.generate(Request(Lane("baseline", 2048), prompt, 128)).text.splitlines()
        return [line.strip("-* ") for line in lines if line.strip() and not line.lower().startswith("none")]

    extract("I am warming up.")
    started = time.perf_counter()
    for case in cases:
        right += is_right(case, [fact for text in user_messages(case) for fact in extract(text)])
    seconds = (time.perf_counter() - started) / sum(len(user_messages(case)) for case in cases)
    print(f"  baseline: {right} of {len(cases)} right; {seconds:.2f} s a message. Ours: {ours / seconds:.2f} of that.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", type=Path, default=sorted(Path(__file__).parent.glob("learning-*.jsonl")))
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--cache", type=Path, help="a file that keeps the model's outputs between runs")
    parser.add_argument("--show", action="store_true", help="print the cases that are wrong")
    parser.add_argument("--no-baseline", action="store_true")
    options = parser.parse_args()
    with opened(options.model, options.cache) as (assistant, model, _):
        file = assistant.data_dir / "case.jsonl"
        learn(assistant, ["I have a warm-up dog. She is called Warm-up."], file)
        assistant.catch_up()
        for path in options.cases:
            cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
            seconds = score_ours(assistant, path, cases, options, file)
            if not options.no_baseline:
                score_baseline(model, cases, seconds)
        print(f"Jobs set aside: {len(assistant.work.backlog().set_aside)}")


if __name__ == "__main__":
    main()
