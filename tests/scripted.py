"""Stand-ins for the models, so that most tests are quick and exact. A token is one character."""

import re
import threading
import zlib
from array import array
from datetime import datetime, timedelta, timezone
from itertools import takewhile
from pathlib import Path

from desktop_agent.assistant import Assistant
from desktop_agent.inference.chat import state_file
from desktop_agent.inference.chat.generation import Generation, Sampling
from desktop_agent.inference.chat.model import Loaded
from desktop_agent.inference.encoders.errand import Errand
from desktop_agent.inference.encoders.meaning import Marks, Meaning
from desktop_agent.inference.encoders.parts import LEADS_TO, Bearing, Part
from desktop_agent.language.words import sentences, stems, words
from desktop_agent.memory.forgetting.judge import IN_EARNEST, OUTRIGHT
from desktop_agent.models.choice import Models
from desktop_agent.records import BLANK
from desktop_agent.store.migrations import VECTOR_SIZE
from training.learning_examples import marked

MARKUP = {-1: "<system>", -2: "<user>", -3: "<assistant>"}
LOOKUP, LIST, SUM = (Meaning({kind: 1.0}) for kind in ("lookup", "list", "sum"))
ORDERS = re.compile(r"(?i)(?P<keep>remember(?: that)?\b)|(?P<forget>forget(?: about| that)?\b) ?(?P<what>[^.]+)?")
_FRAMES = "|".join(re.escape(part) for frame in (*IN_EARNEST, OUTRIGHT) for part in frame.split("{}") if part)
CUES = {
    "past": r"\bbefore\b|\bused? to\b",
    "when": r"^when ",
    "reply": r"\byou (said|suggest|recommend|gave|told)|did you ",
    "overview": r"about me\?",
    "recap": r"where were we|what did we (discuss|talk about|decide)( \w+){0,2}\?",
    "elsewhere": r"last time",
    "leans": r"^(and|what about) |^when is it",
    "summary": r"^summarise|tl;dr|a summary of",
    "at_hand": r"summarise (this|it|that|the document)\b|tl;dr",
    "explain": r"explain|^why ",
    "how_to": r"^how do i make ",
    "on_form": r"too long|bullet",
    "rule": r"\b(must|never|budget)\b",
    "decided": r"\bdecided\b",
    "ideas": r"^what could i ",
}
ONE_VALUED = ("name", "home", "job", "age", "car")


def spelled(tokens):
    return "".join(MARKUP.get(token) or chr(token) for token in tokens)


class ScriptedModel:
    """Gives `replies` in turn, then "Noted."; one that is an exception is raised.

    `facts` maps a sentence to what is learned from it, such as "home: I live in Ghent.", or to an exception.
    `mark` scripts the other parts of a message, and `bearings` what a later statement does to an earlier fact.
    `account` gives named lines about a conversation, such as its title.
    `summary` is what it makes of any part of a long text.
    `errands` maps a sentence to what it asks for, and `cues` a text to its cues, if not those of `CUES`.
    `meanings` maps a text to what it is classified as, and `chances` a claim to how well anything supports it.
    A question for the record gets the `guess`. Any of `key_words` in a note answers it, with those `odds`, and is put
    into `sentence`. Asked for a second opinion, it answers `reread`, with `reread_odds`.
    `precautions` is what it makes of any limit, `dishes` of any sentence about food, and `translations` maps a text to
    its translation. `risks` maps an idea, or a limit and an idea, to the log-odds that it is unsafe.
    Asked whether a text gives a fact away, it says yes to those in `revealing`.
    Clear `loading` to hold up loading, `reading` to hold up an answer, and `writing` a reply after its first word.
    """

    def __init__(self, replies=(), facts=None, context_tokens=8192):
        self.replies = list(replies)
        self.facts = dict(facts or {})
        self.context_tokens = context_tokens
        self.path = Path("scripted.gguf")
        self.load_error = self.adopt_error = self._loaded = None
        self.loading, self.reading, self.writing = threading.Event(), threading.Event(), threading.Event()
        for gate in (self.loading, self.reading, self.writing):
            gate.set()
        self.ready = False
        self.account, self.parts, self.bearings = {}, {}, {}
        self.summary = self.guess = self.sentence = self.precautions = self.dishes = ""
        self.reread, self.reread_odds = "", 1.5
        self.meanings, self.chances, self.translations = {}, {}, {}
        self.errands, self.cues = {}, {}
        self.ruled_out, self.risks = " anything unsafe", {}
        self.key_words, self.odds, self.notes_read = [], 5.0, []
        self.sampling = Sampling(0.3, top_p=0.9)
        self.prompts, self.requests = [], []
        self.revealing, self.judged = [], []
        self.caches, self._paused = {}, {}

    def mark(self, line):
        """Takes a message as `training/reading` writes it, and returns its plain text."""
        example = marked([line])
        self.parts[example.text] = list(example.parts)
        return example.text

    def load(self):
        assert self.loading.wait(30)
        if self.load_error:
            raise self.load_error
        loaded = Loaded(self.path, self.context_tokens, [-1], [-2], [-3], [-2], self.sampling)
        if not (self.ready and loaded == self._loaded):
            self.ready, self._loaded = True, loaded
        return self._loaded

    def adopt(self, path, context_tokens):
        if self.adopt_error:
            raise self.adopt_error
        self.path, self.context_tokens = path, context_tokens
        return self.load()

    def tokenize(self, text):
        return [ord(character) for character in text]

    def prepare(self, lane, prompt, stop=None):
        held = self.caches.get(lane.name, [])
        shared = next((i for i, pair in enumerate(zip(held, prompt, strict=False)) if pair[0] != pair[1]), None)
        self.caches[lane.name] = list(prompt)
        return len(prompt) - (min(len(held), len(prompt)) if shared is None else shared)

    def generate(self, request, on_text=None, stop=None):
        stop = stop or threading.Event()
        self.requests.append(request)
        if request.lane.name == "learning":
            return self._learn(request, stop)
        if request.lane.name in ("guessing", "phrasing", "precautions", "dishes", "risks", "translating", "reading"):
            return self._do_task(request, stop)
        if request.lane.name != "chat":
            return self._fill_in(request, stop)
        assert len(request.prompt) + request.max_tokens <= request.lane.size
        evaluated = self.prepare(request.lane, request.prompt)
        if (script := self._paused.pop((spelled(request.prompt), request.banned), None)) is None:
            self.prompts.append(spelled(request.prompt))
            script = self.replies.pop(0) if self.replies else "Noted."
        if isinstance(script, BaseException):
            raise script
        text = ""
        for n, word in enumerate(script[: request.max_tokens].split(" ")):
            while text and not stop.is_set() and not self.writing.wait(0.01):
                pass
            if stop.is_set():
                break
            text += (piece := f" {word}" if n else word)
            if on_text and piece:
                on_text(piece)
            if paused := any(mark in text for mark in request.until):
                self._paused = {(spelled(request.prompt) + text, request.banned): script[len(text) :]}
                break
        self.caches["chat"] += self.tokenize(text)
        finish = "stopped" if stop.is_set() else "end" if text == script or paused else "length"
        return Generation(text, self.tokenize(text), evaluated, finish)

    def logits(self, lane, prompt, tokens, stop):
        if lane.name == "reading":
            return [self.reread_odds] + [0.0] * (len(tokens) - 1)
        if lane.name == "risks":
            note, *_, idea = spelled(prompt).rpartition("Note: ")[2].removesuffix(":").split("\n")
            idea = idea.removeprefix("- ")
            return [self.risks.get((note, idea), self.risks.get(idea, -5.0)), 0.0]
        self.prepare(lane, prompt)
        self.judged.append(text := spelled(prompt).rpartition("Text: ")[2].partition("\n")[0])
        return [5.0 if text in self.revealing else -5.0, 0.0]

    def save(self, lane, prompt, note, file, key):
        pairs = zip(self.caches.get(lane.name, []), prompt, strict=False)
        held = [token for token, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
        state_file.write(file, key, state_file.State(held, note, bytearray()))

    def restore(self, lane, file, key):
        if state := state_file.read(file, key):
            self.caches[lane.name] = state.tokens
        return state and state.note

    def prompts_in(self, lane):
        return [spelled(request.prompt) for request in self.requests if request.lane.name == lane]

    def _do_task(self, request, stop):
        assert len(request.prompt) + request.max_tokens <= request.lane.size
        self.prepare(request.lane, request.prompt)
        lane, prompt = request.lane.name, spelled(request.prompt)
        while lane == "guessing" and not stop.is_set() and not self.reading.wait(0.01):
            pass
        if stop.is_set():
            return Generation("", [], 0, "stopped")
        if lane == "translating":
            text = next((after for before, after in self.translations.items() if before in prompt), "")
        else:
            tasks = {"guessing": "guess", "phrasing": "sentence", "reading": "reread", "risks": "ruled_out"}
            text = getattr(self, tasks.get(lane, lane))
        return Generation(text, self.tokenize(text), 0, "end")

    def _learn(self, request, stop):
        if stop.is_set():
            return Generation("", [], 0, "stopped")
        self.prepare(request.lane, request.prompt)
        sentence = spelled(request.prompt).rpartition("\nSaid: ")[2].partition("\n")[0]
        script = next((script for said, script in self.facts.items() if sentence in said), sentence)
        if isinstance(script, BaseException):
            raise script
        notes = [note.split(": ", 1)[-1] for note in script.split(" | ")]
        note = max(notes, key=lambda note: len(stems(note) & stems(sentence)))
        return Generation(f" {note}\n", self.tokenize(note), 0, "end")

    def _fill_in(self, request, stop):
        self.prepare(request.lane, request.prompt)
        if "Summarise the text above" in spelled(request.prompt):
            line = self.summary
        else:
            line = self.account.get(
                spelled(request.prompt).replace("<assistant>", "\n").rpartition("\n")[2].split(":")[0], "zzz"
            )
        return Generation(f" {line}\n", [], 0, "stopped" if stop.is_set() else "end")

    def clear(self):
        self.caches.clear()

    def close(self):
        self.ready = False
        self.loading.set()


class WordEncoders:
    """Texts are as alike as the words they share. Every fact is left to the model to word."""

    ready = True

    def __init__(self, model):
        self._model = model

    def read(self, before, text):
        if text in self._model.parts:
            return self._model.parts[text]
        parts = []
        for sentence in sentences(text):
            order = ORDERS.match(text, start := text.index(sentence), start + len(sentence))
            parts += [Part(role, *order.span(role)) for role in ORDERS.groupindex if order and order[role]]
        for said, topic, note in self._notes():
            start = text.find(quote := note if note in said else said)
            taken = any(one.role != "keep" and one.start <= start < one.stop for one in parts)
            if start >= 0 and not taken and (said in text or BLANK in text):
                parts.append(Part("fact", start, start + len(quote), topic, "fragment"))
        return sorted(parts, key=lambda part: part.start)

    def _notes(self):
        for said, script in list(self._model.facts.items()):
            for note in script.split(" | ") if isinstance(script, str) else [f"other: {said}"]:
                if ": " in note:
                    yield said, *note.split(": ", 1)

    def compare(self, pairs):
        """Unless scripted, a statement outdates another on a topic that has one value."""

        def topic(text):
            return next((topic for said, topic, note in self._notes() if text in (said, note)), "")

        def bearing(old, new):
            if (old, new) in self._model.bearings:
                return self._model.bearings[old, new]
            same = stems(old) == stems(new) and ("not" in words(old)) == ("not" in words(new))
            return Bearing(float(not same and topic(old) == topic(new) in ONE_VALUED), float(same))

        return [bearing(old, new.rpartition(LEADS_TO)[2]) for old, new in pairs]

    def classify(self, texts):
        return [self._model.meanings.get(text.strip(), Meaning()) for text in texts]

    def cues(self, texts):
        def heard(text):
            return {cue for cue, words in CUES.items() if re.search(words, text, re.IGNORECASE)}

        return [frozenset(self._model.cues.get(text) or heard(text)) for text in texts]

    def errands(self, sentences):
        return [self._model.errands.get(sentence, Errand()) for sentence in sentences]

    def support(self, cases):
        """Unless scripted, a claim is supported if the text has all its words."""

        def terms(text):
            return stems(text) | ({"no", "not"} & set(words(text)))

        def chance(text, claim):
            bare = re.sub(_FRAMES, "", claim)
            return self._model.chances.get(claim.strip(), float(terms(bare) <= terms(text)))

        return [chance(*case) for case in cases]

    def mark(self, question, groups):
        def marks(note):
            self._model.notes_read.append(note)
            found = tuple(one for one in self._model.key_words if one in note)
            return Marks(*[self._model.odds if found else -5.0] * 2, found)

        return [list(map(marks, notes)) for notes in groups]

    def start(self):
        pass

    load = close = start

    def embed(self, texts, embedder="english"):
        vectors, salt = [], b"" if embedder == "english" else b"other"
        for text in texts:
            slots = {zlib.crc32(salt + word.encode()) % VECTOR_SIZE for word in stems(text) or {text}}
            vectors.append(array("f", [(i in slots) / len(slots) ** 0.5 for i in range(VECTOR_SIZE)]).tobytes())
        return vectors

    def embed_many(self, texts, embedder, stop):
        return {} if stop and stop.is_set() else dict(enumerate(self.embed(texts, embedder)))

    def rerank(self, query, texts):
        return [5.0 * len(stems(query) & stems(text)) - 5 for text in texts]


class Clock:
    def __init__(self):
        self.now = datetime(2026, 3, 2, 9, 30, tzinfo=timezone(timedelta(hours=1)))

    def __call__(self):
        self.now += timedelta(seconds=1)
        return self.now


def open_scripted(data_dir, model=None, space=None, clock=None, models=None):
    models = models or Models(data_dir, folder=data_dir.parent / "no-models")
    more = {"clock": clock} if clock else {}
    model = model or ScriptedModel()
    return Assistant(models, data_dir, model, WordEncoders(model), space, **more)
