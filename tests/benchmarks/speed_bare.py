"""The baselines that run llama.cpp with nothing around it. As a program, it times one conversation from stdin."""

import json
import subprocess
import sys
import time
from statistics import median

import psutil
from llama_cpp import Llama

from desktop_agent.inference.chat.generation import Lane, Request
from desktop_agent.inference.chat.model import BACKGROUND_TOKENS, LlamaModel
from desktop_agent.inference.cores import most_threads
from desktop_agent.models.catalogue import recommended_sampling

READ, WRITTEN, ROUNDS = 256, 32, 3


def token_rows(path, llama_bench):
    """llama-bench may be built for an older processor, so our own build of llama.cpp is also timed bare."""
    model = LlamaModel(lambda: path, 4096, recommended_sampling)
    loaded, lane = model.load(), Lane("chat", 4096)
    bare = Llama(str(path), n_ctx=lane.size, n_threads=most_threads(), n_threads_batch=most_threads(), verbose=False)
    story, text = loaded.task([], model.tokenize("Write a long story.")), list(range(1000, 1000 + READ))

    def ours():
        model.clear()
        start, times = time.perf_counter(), []
        model.prepare(lane, text)
        reading = READ / (time.perf_counter() - start)
        written = model.generate(Request(lane, story, WRITTEN), lambda _: times.append(time.perf_counter()))
        return reading, (len(written.tokens) - 1) / (times[-1] - times[0])

    def unwrapped():
        bare.reset()
        start = time.perf_counter()
        bare.eval(text)
        reading = READ / (time.perf_counter() - start)
        bare.reset()
        bare.eval(story)
        start = time.perf_counter()
        for token in text[:WRITTEN]:
            bare.eval([token])
        return reading, WRITTEN / (time.perf_counter() - start)

    # The two take turns, so that a change in the machine's load falls on both. The first round only warms them up.
    rounds = [(*ours(), *unwrapped()) for _ in range(1 + ROUNDS)][1:]
    model.close()
    figures = [median(column) for column in zip(*rounds, strict=True)]
    command = [llama_bench, "-m", path, "-p", READ, "-n", WRITTEN, "-t", most_threads(), "-r", 1, "-o", "json"]
    benched = json.loads(subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout)
    for n, what in enumerate(("Reading", "Writing")):
        for name, theirs in (("llama-bench", benched[n]["avg_ts"]), ("bare evaluation", figures[2 + n])):
            yield (
                f"{what}, tokens a second",
                f"{figures[n]:.1f} ({figures[n] / theirs:.0%})",
                f"{name}: {theirs:.1f}",
                "95%",
            )


def main():
    job = json.load(sys.stdin)
    size = job["context"] + BACKGROUND_TOKENS
    llama = Llama(job["model"], n_ctx=size, n_threads=most_threads(), n_threads_batch=most_threads(), verbose=False)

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
