"""Replies as people meet them: beside other work, in a chat that is reopened, with every check on, and when editing."""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median
from unittest.mock import patch

from llama_cpp import Llama

from desktop_agent import Assistant
from desktop_agent.inference.cores import most_threads
from desktop_agent.inference.process import Worker

PAIRS = [line.split(" | ") for line in Path(__file__).with_name("speed-turns.txt").read_text().splitlines()]
PLAIN = ("Why is the sky blue?", "How do bees make honey?", "What makes bread rise?")
OWN = ("what am i allergic to", "whats my sister called", "which town did i grow up in")
TOLD = ("I'm allergic to peanuts.", "My sister Maud teaches chemistry.", "I spent my childhood in Ghent.")
STORY = "Write a long story about a lighthouse."
LETTER = (
    "Dear Ms Okafor, thank you for you're letter of last week about the allotment. I am sorry that the hedge has"
    " grown so far over the path, and I will cut it back before the end of the month. The shed door was dammaged in"
    " the storm, and I have asked a neighbour to help me mend it. I would also like to keep too hives of bees at the"
    " far end of the plot, if the committee has no objection. Please let me know weather there is a form that I"
    " should fill in."
)
EDIT = f"Correct the spelling, and give me only the corrected letter:\n\n{LETTER}"
SHORT, LONG = 32, 96
_STEPS = {
    **{"guessing": "guessing an answer", "reading": "second opinion", "phrasing": "wording", "chat": "the prompt"},
    **{"read": "orders and facts", "mark": "reading notes", "support": "checking claims"},
}


def timed(assistant, text, conversation=None, most=1):
    """The reply, and the seconds until each of its pieces."""
    start, times = time.perf_counter(), []
    reply = assistant.ask(text, conversation, max_tokens=most, on_text=lambda _: times.append(time.perf_counter()))
    return reply, [one - start for one in times]


def first_word(assistant, text, conversation=None):
    return timed(assistant, text, conversation, 4)[1][0]


def within(label, ours, name, baseline, target):
    return label, f"{ours:.2f} s ({ours / baseline:.2f}×)", f"{name}: {baseline:.2f} s", target


@contextmanager
def loaded(folder, model):
    with Assistant.open(folder, model) as assistant:
        assistant.loader.load()
        yield assistant


def long_chat(assistant):
    """Twenty messages, which the model has not read yet."""
    turns = [(("user", text), ("assistant", f"{fact} {LETTER}")) for fact, text in PAIRS[:10]]
    lines = [{"conversation": "long", "role": role, "text": text} for turn in turns for role, text in turn]
    (file := assistant.data_dir / "long.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assistant.import_file(file)
    assistant.catch_up(learn=False)
    return assistant.conversations()[0].id


def reopening_rows(folder, model):
    with loaded(folder, model) as assistant:
        long = long_chat(assistant)
        first_word(assistant, "Hello")
        afresh, late = first_word(assistant, "Thanks.", long), [first_word(assistant, one, long) for one in PLAIN]
        tokens = assistant.context_use(long).tokens
        switches = [(first_word(assistant, one), first_word(assistant, one, long)) for one in PLAIN]
    yield within(f"A late turn, {tokens:,} tokens in", median(late), "the history read afresh", afresh, "0.1×")
    new, switched = map(median, zip(*switches, strict=True))
    yield within("First word after switching to that chat", switched, "a new chat", new, "3×")
    waits = []
    for conversation in (long, None):
        with loaded(folder, model) as assistant:
            waits.append(first_word(assistant, "Why is the sea salty?", conversation))
    yield within("First word in it after a restart", waits[0], "a new chat after a restart", waits[1], "3×")


def busy_rows(assistant):
    def replies():
        return sum(timed(assistant, text, most=SHORT)[1][-1] for text in (*PLAIN[:2], OWN[0]))

    idle = replies()
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            beside = replies()
        finally:
            busy.kill()
    yield within("Three replies beside one busy core", beside, "idle", idle, "2.5×")


@contextmanager
def costs():
    """The seconds that the workers spend, by what for."""
    spent, call = Counter(), Worker.call

    def watched(worker, method, *arguments, **options):
        lane = getattr(arguments[0], "lane", arguments[0]) if method in ("generate", "logits") else None
        start = time.perf_counter()
        result = call(worker, method, *arguments, **options)
        spent[_STEPS.get(lane.name if lane else method, "classifying and searching")] += time.perf_counter() - start
        return result

    with patch.object(Worker, "call", watched):
        yield spent


def typed_rows(assistant, bare):
    def alone(text):
        bare.reset()
        start = time.perf_counter()
        bare.eval(bare.tokenize(f"{text}\n\nAssistant:".encode()))
        return time.perf_counter() - start

    for kind, texts in (("general question", PLAIN), ("question about the user", OWN)):
        waits, spent = [], Counter()
        for text in texts:
            assistant.messaging.read_ahead(assistant.switcher.current, text.rpartition(" ")[0])
            with costs() as own:
                waits.append(timed(assistant, text)[1][0])
            spent += own
        floor = mean(map(alone, texts))
        yield within(f"First word for a typed {kind}", mean(waits), "the message alone", floor, "3×")
        yield from ((f"  {step}", f"{seconds / len(texts):.2f} s", "", "") for step, seconds in spent.most_common())


def writing_rows(assistant, bare):
    def rates(text):
        reply, times = timed(assistant, text, most=LONG)
        written = bare.tokenize(reply.text.encode())
        bare.reset()
        bare.eval(bare.tokenize(text.encode()))
        start = time.perf_counter()
        for token in written:
            bare.eval([token])
        return (len(written) - 1) / (times[-1] - times[0]), len(written) / (time.perf_counter() - start)

    for label, text, target in (("Writing", STORY, "0.95×"), ("Writing an edit", EDIT, "1.5×")):
        ours, theirs = map(mean, zip(rates(text), rates(text), strict=True))
        yield (
            f"{label}, tokens a second",
            f"{ours:.1f} ({ours / theirs:.2f}×)",
            f"llama.cpp alone: {theirs:.1f}",
            target,
        )


def rows(model):
    with tempfile.TemporaryDirectory() as folder:
        yield from reopening_rows(folder, model)
    with tempfile.TemporaryDirectory() as folder, loaded(folder, model) as assistant:
        for text in (*TOLD, *(fact for fact, _ in PAIRS)):
            assistant.remember(text)
        assistant.catch_up(learn=False)
        assistant.messaging.warm_up(assistant.switcher.current)
        first_word(assistant, "Hello")
        bare = Llama(str(model), n_ctx=4096, n_threads=most_threads(), n_threads_batch=most_threads(), verbose=False)
        bare.eval(bare.tokenize(b"Hello"))
        yield from typed_rows(assistant, bare)
        yield from writing_rows(assistant, bare)
        yield from busy_rows(assistant)
