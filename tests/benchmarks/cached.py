"""The product's own models, which keep what they gave for each input, so that a second run repeats no work."""

import hashlib
import pickle
import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import apsw

from desktop_agent import Assistant, paths
from desktop_agent.inference.chat.model import LlamaModel
from desktop_agent.inference.encoders import client
from desktop_agent.inference.encoders.client import LocalEncoders
from desktop_agent.models.choice import Models

NOW = datetime(2026, 11, 18, 12, tzinfo=UTC)
"""The date is in every prompt, so it must not move."""


class Cache:
    def __init__(self, path):
        self._db = apsw.Connection(str(path or ":memory:"))
        self._db.set_busy_timeout(10_000)
        self._db.execute("PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS outputs (key PRIMARY KEY, value)")

    def get(self, question, work_out, stop=None):
        """What was cut short by `stop` is not kept."""
        key = hashlib.sha256(repr(question).encode()).digest()
        if (stored := self._db.execute("SELECT value FROM outputs WHERE key = ?", (key,)).get) is None:
            stored = pickle.dumps(work_out())
            if not (stop and stop.is_set()):
                self._db.execute("INSERT OR REPLACE INTO outputs VALUES (?, ?)", (key, stored))
        return pickle.loads(stored)

    def close(self):
        self._db.close()


class CachedModel(LlamaModel):
    def __init__(self, path, cache):
        super().__init__(lambda: path, 4096)
        self._name, self._cache = path.name, cache

    def generate(self, request, on_text=None, stop=None):
        heard = []

        def hear(piece):
            heard.append(piece)
            if on_text:
                on_text(piece)

        def work_out():
            return LlamaModel.generate(self, request, hear, stop), heard

        generation, pieces = self._cache.get((self._name, replace(request, lane=None)), work_out, stop)
        for piece in pieces[len(heard) :]:
            hear(piece)
        return generation

    def logits(self, lane, prompt, tokens, stop):
        return self._cache.get(
            (self._name, prompt, tokens), lambda: LlamaModel.logits(self, lane, prompt, tokens, stop), stop
        )


class CachedEncoders(LocalEncoders):
    def __init__(self, locate, locate_checker, cache):
        super().__init__(locate, locate_checker)
        self._cache = cache
        code = b"".join(map(Path.read_bytes, sorted(Path(client.__file__).parent.glob("*.py"))))
        adapters = {file.stem: file.read_bytes() for file in paths.resource("adapters").glob("*.npz")}
        self._versions = {name: hashlib.sha256(code + weights).hexdigest() for name, weights in adapters.items()}

    def mark(self, question, groups):
        return self._kept("notes", super().mark, question, groups)

    def read(self, before, text):
        return self._kept("reading", super().read, before, text)

    def compare(self, pairs):
        return self._kept("changes", super().compare, pairs)

    def _kept(self, adapter, work_out, *inputs):
        return self._cache.get((self._versions[adapter], inputs), lambda: work_out(*inputs))

    def embed_many(self, texts, embedder, stop):
        return self._cache.get((texts, embedder), lambda: LocalEncoders.embed_many(self, texts, embedder, stop))


@contextmanager
def opened(model_id, cache_file):
    """An assistant with an empty memory, and its two models."""
    with tempfile.TemporaryDirectory() as folder, closing(Cache(cache_file)) as cache:
        models = Models(data := Path(folder))
        model = CachedModel(models.fetch(model_id, on_progress=lambda _: None), cache)
        encoders = CachedEncoders(models.require_encoders, models.require_checker, cache)
        with Assistant(models, data, model, encoders, clock=lambda: NOW) as assistant:
            yield assistant, model, encoders
