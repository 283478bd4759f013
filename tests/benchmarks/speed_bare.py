"""Time one conversation, from stdin, in llama-cpp-python with nothing around it."""

import json
import sys
import time

import psutil
from llama_cpp import Llama

from desktop_agent.inference.chat.model import BACKGROUND_TOKENS
from desktop_agent.inference.cores import most_threads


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
