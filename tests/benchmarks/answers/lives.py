"""Play invented lives through the product, and through a plain prompt on the same model."""

import json
import random
from datetime import timedelta

import numpy as np

from desktop_agent.inference.chat.generation import Lane, Request
from tests.benchmarks import recall_data
from tests.benchmarks.cached import NOW

UNRELATED = 2000
NEAREST = 5
_DAYS = 120
_PLAIN = (
    f"You are a personal assistant. Today is {NOW:%d %B %Y}. Answer briefly. Use the user's earlier messages when they"
    " are relevant. If you are asked about the user and were not told, say so."
)


def most_tokens(question):
    return 240 if question["kind"] == "apply" else 80


def _line(conversation, day, text, source_id):
    time = (NOW - timedelta(days=day)).isoformat()
    return {"conversation": conversation, "role": "user", "text": text, "time": time, "id": source_id}


def own_lines(life):
    return [_line(one["conversation"], one["day"], one["text"], str(n)) for n, one in enumerate(life["messages"])]


def unrelated_lines(prompts, longmemeval):
    """All of the prompts, and enough of LongMemEval's user turns, spread over the same months as a life."""
    chance = random.Random(0)
    texts = [json.loads(line)["text"] for line in prompts.read_text(encoding="utf-8").splitlines()][:UNRELATED]
    turns = {line["text"] for history in recall_data.longmemeval(longmemeval) for line in history.lines}
    texts += chance.sample(sorted(turns), UNRELATED - len(texts))
    return [_line(f"other-{n}", chance.uniform(1, _DAYS), text, f"other-{n}") for n, text in enumerate(texts)]


def take_in(assistant, lines, *, learn):
    (file := assistant.data_dir / "life.jsonl").write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    assistant.import_file(file)
    assistant.catch_up(learn=learn)


def retirements(assistant, life):
    """Whether learning has retired what it learned from each message, for those that stayed true and that did not."""
    retired = {}
    for memory in (one for one in assistant.memories(past=True) if one.kind not in ("episode", "note")):
        for source in memory.sources:
            (said,) = (one for one in assistant.messages(source.conversation) if one.id == source.message)
            retired[int(said.source_id)] = retired.get(int(said.source_id)) or memory.status == "past"
    changed = {one["evidence"][0] for one in life["questions"] if one["kind"] == "changed"}
    true = {n for one in life["questions"] if one["kind"] in ("fact", "list", "apply") for n in one["evidence"]}
    return [[retired[n] for n in some & retired.keys()] for some in (true - changed, changed)]


def plain_replies(model, encoders, lines, questions):
    """The five nearest messages, word for word, dated and oldest first. Nothing is learned."""
    by_place = encoders.embed_many([line["text"] for line in lines], "english", None)
    vectors = np.array([np.frombuffer(by_place[n], np.float32) for n in range(len(lines))])
    for question in questions:
        nearest = np.argsort(-vectors @ np.frombuffer(encoders.embed([question["ask"]])[0], np.float32))[:NEAREST]
        told = sorted(f"{lines[n]['time'][:10]}: {lines[n]['text'][:700]}" for n in nearest)
        asked = "\n".join(["My earlier messages:", *told, "", question["ask"]])
        prompt = model.load().task(model.tokenize(_PLAIN), model.tokenize(asked))
        yield model.generate(Request(Lane("plain", 2048), prompt, most_tokens(question))).text.strip()


def stage(assistant, question, reply, read):
    """Where a miss is put down to, given the notes `read`. A memory counts for the messages that it quotes."""
    memories = {memory.id: memory for memory in assistant.memories(past=True)}

    def holds_the_evidence(hits):
        sources = [source for hit in hits if hit.id in memories for source in memories[hit.id].sources]
        quoted = {source.message for source in sources}
        chats = {source.conversation for source in sources if source.conversation}
        held = {one.source_id for chat in chats for one in assistant.messages(chat) if one.id in quoted}
        return set(map(str, needed)) <= held | {hit.source_id for hit in hits}

    # The present value is in the later message, and the earlier value in the first.
    needed = question["evidence"][{"changed": slice(-1, None), "before": slice(1)}.get(question["kind"], slice(None))]
    given = assistant.given_to(reply.id)
    if holds_the_evidence([*given.profile, *given.recalled, *read]):
        return "misread"
    return "not given" if holds_the_evidence(assistant.search(question["ask"], 50)) else "not found"
