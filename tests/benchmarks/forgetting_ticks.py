"""Forget each fact of a set in turn, and score what its preview lists and ticks.

python -m tests.benchmarks.forgetting_ticks [tuning | held-out] [--model smollm2-1.7b] [--cache FILE] [--misses]

A case is a fact, and then a text on each line. The line's first mark says whether the text states the fact exactly (=),
reveals it (+) or does not (-). The second says what it is: the user's message that begins a conversation (u), or that
conversation's reply (a), title (t) or summary (s). All cases share one space, so each is a distraction to the others.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from contextlib import closing
from functools import cache
from pathlib import Path

from desktop_agent import Assistant
from desktop_agent.errors import ModelMissingError
from desktop_agent.inference.chat.model import LlamaModel
from desktop_agent.inference.encoders.client import LocalEncoders
from desktop_agent.models.choice import Models
from desktop_agent.records import Summary
from tests.benchmarks.cached import Cache

WHERE = {"u": "user", "a": "assistant", "t": "title", "s": "summary"}


class Kept:
    """A model that is asked each thing only once. It is missing if `real` is None."""

    def __init__(self, real, name, kept):
        self._real, self._name, self._cache = real, name, kept

    def _ask(self, method, *arguments):
        if not self._real:
            raise ModelMissingError("It is left out of this run.")
        return self._cache.get((self._name, method, arguments), lambda: getattr(self._real, method)(*arguments))

    def load(self):
        return self._ask("load")

    def tokenize(self, text):
        return self._ask("tokenize", text)

    def logits(self, lane, prompt, tokens, stop):
        return self._ask("logits", lane, prompt, tokens, None)

    def _ask_each(self, method, items, *more):
        """They are worked out together, as the product has them, and kept apart."""
        if not self._real:
            self._ask(method)
        answers = cache(lambda: getattr(self._real, method)(items, *more))
        return [self._cache.get((method, item, more), lambda n=n: answers()[n]) for n, item in enumerate(items)]

    def support(self, cases):
        return self._ask_each("support", cases)

    def embed(self, texts, embedder):
        return self._ask_each("embed", texts, embedder)

    def embed_many(self, texts, embedder, stop):
        return dict(enumerate(self.embed(texts, embedder)))

    def clear(self):
        """The opening of the judge's prompt stays read, which saves time and changes no verdict."""

    close = clear


def cases(name):
    blocks = (Path(__file__).with_name("forgetting_cases") / f"{name}.txt").read_text("utf-8").split("\n\n")[1:]
    for fact, *lines in map(str.splitlines, blocks):
        yield fact, [(line[0], WHERE[line[1]], line[3:].replace("\\n", "\n")) for line in lines]


def fill(assistant, name, folder):
    """Returns each memory with its texts, as their label and words by their place."""
    lines, chat = [], 0
    for _, texts in cases(name):
        for _, where, text in texts:
            chat += where == "user"
            lines += [{"conversation": chat, "role": where, "text": text}] * (where in ("user", "assistant"))
    (file := folder / "chats.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assistant.import_file(file)
    messages = iter(sorted((one for chat in assistant.conversations() for one in assistant.messages(chat.id)), key=_id))
    filled = []
    for fact, texts in cases(name):
        labels = {}
        for label, where, text in texts:
            if where in ("user", "assistant"):
                message = next(messages)
                assert message.text == text
            elif where == "title":
                assistant.rename_conversation(message.conversation, text)
            else:
                assistant._store.summaries.put(Summary(message.conversation, message.id, text))
            labels[where, message.id if where == message.role else message.conversation] = label, text
            if where == "user":
                # Until it is renamed, a conversation is called by the opening words of this message.
                labels["title", message.conversation] = label.replace("=", "+"), None
        filled.append((assistant.remember(fact), labels))
    return filled


def _id(message):
    return message.id


def run(name, model, encoders, misses):
    tally = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with Assistant(Models(folder), folder, model, encoders) as assistant:
            for memory, labels in fill(assistant, name, folder):
                began = time.perf_counter()
                preview = assistant.forget_preview(memory.id)
                tally.update(forgets=1, seconds=time.perf_counter() - began)
                for miss in score(preview, labels, tally):
                    print(f"  {memory.text} {miss}\n" * misses, end="")
                assistant.forget_ticked(preview, preview.sure)
    print(
        f"  Of {tally['revealing']} texts that reveal one of {tally['forgets']} facts, {tally['listed']} were listed"
        f" and {tally['ticked']} ticked.\n  Of {tally['exact']} exact statements, {tally['exact ticked']} were ticked."
        f"\n  Of {tally['alike']} look-alikes, {tally['alike ticked']} were ticked, and {tally['others']} other texts."
        f"\n  A preview had {tally['unticked'] / tally['forgets']:.1f} unticked candidates,"
        f" and took {tally['seconds'] / tally['forgets']:.1f} s.",
        flush=True,
    )


def score(preview, labels, tally):
    """Yields the misses."""
    listed = {(one.where, one.id) for one in preview.candidates}
    ticked = {(one.where, one.id): one.words for one in preview.sure}
    tally["unticked"] += len(preview.candidates) - len(preview.sure)
    for place, (label, text) in labels.items():
        if text and label == "-":
            tally.update({"alike": 1, "alike ticked": place in ticked})
            yield from [f"wrongly ticked: {text!r}"] * (place in ticked)
        elif text:
            tally.update(revealing=1, listed=int(place in listed), ticked=int(place in ticked))
            tally.update({"exact": label == "=", "exact ticked": label == "=" and place in ticked})
            yield from [f"{'unticked' if place in listed else 'not listed'} {label}: {text!r}"] * (place not in ticked)
    for place in ticked.keys() - labels.keys():
        tally["others"] += place[0] != "title"
        yield f"wrongly ticked {place[0]}: {ticked[place]!r}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="?", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--cache", help="A file that keeps the models' answers for the next run.")
    parser.add_argument("--misses", action="store_true", help="Print each text that was judged wrongly.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, closing(Cache(options.cache)) as kept:
        models = Models(Path(scratch))
        path = models.fetch(options.model, on_progress=lambda _: None)
        with (
            closing(LlamaModel(lambda: path, 4096)) as chat,
            closing(LocalEncoders(models.require_encoders, models.require_checker)) as small,
        ):
            model, encoders, missing = Kept(chat, path.name, kept), Kept(small, "", kept), Kept(None, "", kept)
            for title, pair in {
                f"With {options.model}": (model, encoders),
                "With no chat model": (missing, encoders),
                "With no model at all": (missing, missing),
            }.items():
                print(title)
                run(options.cases, *pair, options.misses)


if __name__ == "__main__":
    main()
