"""Recall in five languages, with each embedder. It needs the search models, and no chat model.

python -m tests.benchmarks.languages [--tuning]
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from desktop_agent import Assistant


def cases():
    for block in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("\n[")[1:]:
        name, *lines = block.strip().splitlines()
        yield name[:-1], [line.split(" | ") for line in lines if " | " in line], [x for x in lines if " | " not in x]


def fill(assistant, folder, facts, form):
    if form == "memories":
        for fact in facts:
            assistant.remember(fact)
    else:
        lines = (json.dumps({"conversation": fact, "role": "user", "text": fact}) for fact in facts)
        (file := Path(folder, "said.jsonl")).write_text("\n".join(lines), encoding="utf-8")
        assistant.import_file(file)
    assistant.catch_up(learn=False)


def main():
    half = slice(int("--tuning" not in sys.argv), None, 2)
    with tempfile.TemporaryDirectory() as folder, Assistant.open(Path(folder, "data")) as assistant:
        for name, pairs, _ in cases():
            said = [text for pair in pairs for text in pair]
            offered = sum(bool(assistant.configuration.language_offer(text)) for text in said)
            print(f"{name}: the offer follows {offered} of {len(said)} messages")
        english = Path(__file__).with_name("unrelated-messages.txt").read_text(encoding="utf-8").splitlines()
        print(f"English: {sum(bool(assistant.configuration.language_offer(x)) for x in english)} of {len(english)}")
        for embedder in ("english", "multilingual")["--tuning" in sys.argv :]:
            assistant.set_embedder(embedder)
            for form in ("memories", "messages"):
                total = Counter()
                for name, pairs, unrelated in cases():
                    assistant.switch_space(f"{embedder} {form} {name}")
                    fill(assistant, folder, [fact for fact, _ in pairs], form)
                    given = [(fact, [hit.text for hit in assistant.recall(text)]) for fact, text in pairs[half]]
                    counts = {
                        "asked": len(given),
                        "first in search": sum(assistant.search(text)[0].text == fact for fact, text in pairs[half]),
                        "recalled": sum(fact in hits for fact, hits in given),
                        "others recalled": sum(len(set(hits) - {fact}) for fact, hits in given),
                        "unrelated": len(unrelated[half]),
                        "given nothing": sum(not assistant.recall(text) for text in unrelated[half]),
                    }
                    total.update(counts)
                    print(embedder, form, name, counts)
                print(embedder, form, "in all", dict(total))


if __name__ == "__main__":
    main()
