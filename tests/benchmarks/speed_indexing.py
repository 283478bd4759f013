"""How fast imported messages are indexed, beside the embedder's own library."""

import time
from dataclasses import replace
from itertools import islice

from sentence_transformers import SentenceTransformer

from desktop_agent.records import ENGLISH
from tests.benchmarks import recall, recall_data

TIMED = 1500


def rows(path):
    histories = list(recall_data.longmemeval(path))
    distinct = {line["text"]: line for history in histories for line in history.lines}
    lines = list(islice(distinct.values(), TIMED))
    with recall.opened() as (assistant, encoders):
        plain = SentenceTransformer(str(assistant.models.require_encoders()[0]), device="cpu")
        plain.encode(["Warm up."])
        encoders.embed_many(["Warm up."], ENGLISH, None)
        recall.take_in(assistant, replace(histories[0], name="All", lines=lines), index=False)
        start = time.perf_counter()
        while assistant.work.step(learn=False):
            pass
        quick, start = TIMED / (time.perf_counter() - start), time.perf_counter()
        plain.encode([line["text"] for line in lines])
        slow = TIMED / (time.perf_counter() - start)
        yield "Messages indexed a second", f"{quick:.0f} ({quick / slow:.2f}×)", f"default encode: {slow:.0f}", "1.5×"
