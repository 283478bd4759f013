"""The baselines that run llama.cpp with nothing around it. As a program, it times one conversation from stdin."""

import json
import subprocess
import sys
import time
from statistics import median

import psutil
from llama_cpp import Llama

from desktop_agent.inference.chat_model import BACKGROUND_TOKENS, LlamaModel
from desktop_agent.inference.generation import Lane, Request
from desktop_agent.inference.llama_context import threads

READ, WRITTEN, ROUNDS = 512, 64, 3


def token_rows(path, llama_bench):
    """The two take turns, so that a change in the machine's load falls on both."""
    model = LlamaModel(lambda: path, 4096)
    loaded, lane = model.load(), Lane("chat", 4096)
    story = loaded.task([], model.tokenize("Write a long story."))
    command = [llama_bench, "-m", path, "-p", READ, "-n", WRITTEN, "-t", threads(), "-r", 1, "-o", "json"]
    model.prepare(lane, story)
    rounds = []
    for _ in range(ROUNDS):
        model.clear()
        start = time.perf_counter()
        model.prepare(lane, list(range(1000, 1000 + READ)))
        reading, times = READ / (time.perf_counter() - start), []
        written = model.generate(Request(lane, story, WRITTEN), lambda _, at=times: at.append(time.perf_counter()))
        theirs = json.loads(subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout)
        rounds.append((reading, (len(written.tokens) - 1) / (times[-1] - times[0]), *(one["avg_ts"] for one in theirs)))
    model.close()
    figures = [median(column) for column in zip(*rounds, strict=True)]
    for what, ours, theirs in zip(("Reading", "Writing"), figures[:2], figures[2:], strict=True):
        yield f"{what}, tokens a second", f"{ours:.1f} ({ours / theirs:.0%})", f"llama-bench: {theirs:.1f}", "95%"


def main():
    job = json.load(sys.stdin)
    size = job["context"] + BACKGROUND_TOKENS
    llama = Llama(job["model"], n_ctx=size, n_threads=threads(), n_threads_batch=threads(), verbose=False)

    def first_word(messages):
        start = time.perf_counter()
        llama.create_chat_completion(messages, max_tokens=1, temperature=0)
        return time.perf_counter() - start

    # The first call caches the instructions, which is all that two turns with different memories share.
    usual = [first_word(messages) for messages in job["usual"]][1:]
    llama.reset()
    floor = []
    for history, text in job["floor"]:
        first_word([*history, {"role": "user", "content": ""}])
        floor.append(first_word([*history, {"role": "user", "content": text}]))
    print(json.dumps({"usual": usual, "floor": floor, "ram": psutil.Process().memory_info().rss}))


if __name__ == "__main__":
    main()
