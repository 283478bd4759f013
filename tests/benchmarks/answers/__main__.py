"""Measure the whole job: are the replies true? docs/reference/answer-figures.md gives the method.

python -m tests.benchmarks.answers FILE… [--model ID] [--plain] [--unrelated PROMPTS LONGMEMEVAL] [--cache FILE]
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from rich.console import Console
from rich.table import Table

from desktop_agent.memory.recall.reader import Reader
from tests.benchmarks.answers import lives, scoring
from tests.benchmarks.cached import opened

OURS, PLAIN = "Desktop Agent", "Plain prompt"


@dataclass
class Result:
    system: str
    kind: str
    ask: str
    gold: str
    reply: str
    right: bool
    invents: bool
    stage: str = ""
    characters: int = 0
    seconds: float = 0.0


def judged(system, question, text, said):
    right, invents = scoring.is_right(question, text, said), scoring.invents(text, said)
    return Result(system, question["kind"], question["ask"], question["gold"], text, right, invents)


def asked(assistant, question, said, conversation=None):
    start = time.perf_counter()
    reply = assistant.ask(question["ask"], conversation, private=True, max_tokens=lives.most_tokens(question))
    result = judged(OURS, question, reply.text, said)
    result.seconds = time.perf_counter() - start
    result.characters = sum(len(hit.text) for hit in reply.recalled)
    return result, reply


def play_life(life, unrelated, args):
    own = lives.own_lines(life)
    said = [line["text"] for line in own + unrelated]
    questions = [one for one in life["questions"] if not args.kinds or one["kind"] in args.kinds]
    with opened(args.model, args.cache) as (assistant, model, encoders):
        if args.plain:
            replies = lives.plain_replies(model, encoders, own + unrelated, questions)
            yield from (judged(PLAIN, question, text, said) for question, text in zip(questions, replies, strict=True))
            return
        lives.take_in(assistant, own, learn=True)
        true, changed = lives.retirements(assistant, life)
        print(f"Retired: {sum(true)} of {len(true)} true facts, and {sum(changed)} of {len(changed)} outdated ones")
        if unrelated:
            lives.take_in(assistant, unrelated, learn=False)
        for question in questions:
            with patch.object(Reader, "skim", autospec=True, side_effect=Reader.skim) as skim:
                result, reply = asked(assistant, question, said)
            read = [note for call in skim.call_args_list for note in call.args[1]]
            result.stage = "" if result.right else lives.stage(assistant, question, reply, read)
            yield result


def play_documents(cases, args):
    with opened(args.model, args.cache) as (assistant, _, _):
        for document in cases["documents"]:
            (file := assistant.data_dir.joinpath(document["name"])).write_text(document["text"], encoding="utf-8")
            assistant.add_documents([file])
        assistant.catch_up()
        said = [document["text"] for document in cases["documents"]]
        for questions in cases["conversations"]:
            conversation = None
            for question in questions:
                result, reply = asked(assistant, question, said, conversation)
                conversation = reply.conversation
                yield result


def play(args):
    unrelated = lives.unrelated_lines(*args.unrelated) if args.unrelated else []
    for file in args.files:
        cases = json.loads(file.read_text(encoding="utf-8"))
        if "documents" in cases:
            yield from play_documents(cases, args)
        else:
            for life in cases:
                yield from play_life(life, unrelated, args)


def report(results, console):
    by_kind = defaultdict(list)
    for result in results:
        by_kind[result.kind].append(result)
    table = Table("Kind", "Right", "Of", "Misses", title=results[0].system)
    for kind, some in (*by_kind.items(), ("all", results)):
        stages = Counter(one.stage for one in some if one.stage)
        misses = ", ".join(f"{count} {stage}" for stage, count in stages.most_common())
        table.add_row(kind, str(sum(one.right for one in some)), str(len(some)), misses)
    console.print(table)
    console.print(f"Replies with an invented quote or dated memory: {sum(one.invents for one in results)}")
    if results[0].system == OURS:
        console.print(f"Characters recalled, on average: {mean(one.characters for one in results):,.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path, help="lives, or questions on documents")
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--plain", action="store_true", help="measure the plain prompt instead of the product")
    parser.add_argument(
        "--unrelated", nargs=2, type=Path, help="JSON lines with a `text` each, and LongMemEval-S, to bury a life in"
    )
    parser.add_argument("--kinds", nargs="+", help="ask only the questions of these kinds")
    parser.add_argument("--cache", type=Path, help="a file that keeps the models' outputs between runs")
    parser.add_argument("--replies", type=Path, default=Path("replies.jsonl"), help="where every reply is written")
    args = parser.parse_args()
    results = []
    with args.replies.open("w", encoding="utf-8") as log:
        for result in play(args):
            results.append(result)
            print(json.dumps(asdict(result), ensure_ascii=False), file=log, flush=True)
    report(results, Console(width=120))


if __name__ == "__main__":
    main()
