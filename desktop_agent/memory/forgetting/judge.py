"""Have the models find what resembles a memory in meaning, and judge whether a text reveals it.

The checker says whether the memory follows from a text, and the chat model whether a reader would learn it. Forgetting
must work without either, so a model that cannot run leaves its candidates unticked, and the preview says why.
"""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from desktop_agent.errors import ModelError, StoppedError
from desktop_agent.inference.chat.generation import Lane
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders, similarity
from desktop_agent.language.words import FIRST_PERSON, fold
from desktop_agent.memory import indexing
from desktop_agent.memory.forgetting.lead import CLOSE, Lead
from desktop_agent.memory.forgetting.likeness import SECOND_PERSON
from desktop_agent.memory.forgetting.targets import Target
from desktop_agent.records import Progress
from desktop_agent.store import Store
from desktop_agent.store.history import stored_texts
from desktop_agent.store.search.index import SHELVES

Case = tuple[str, str]
"""A fact and a text."""
Verdicts = dict[int, float]
"""The chance that a text reveals a fact, by a hash of the two, so that it holds no words."""

_SURE = 0.5
_LANE = Lane("learning", 768)
"""It takes learning's, whose cache an erasure empties anyway."""
_MOST_NEAREST = 24
_MOST_STATEMENTS = 4
_MOST_BULKS_INDEXED = 4
_MOST_JUDGED = 120
_LONGEST = 600
"""In characters. A longer run of words is too much to tick on a model's word."""
_SLICE = 16
_LEAST_CHANCE = 0.001
_WORD_FOR_WORD = 2.5
_LEAST_ODDS = 5.0
_LEAST_ODDS_ALONE = 5.5
"""The checker's, when there is no chat model."""

IN_EARNEST = ("In real life, {}.", "Literally, {}.")
OUTRIGHT = "{} at all."
"""Asked about the bare fact, the checker agrees with almost any text that has its words."""
_LEAST_IN_EARNEST = 0.975

_ROLE = "You read carefully."
_TASK = (
    "I want a fact about me kept secret. For each text, say whether a reader would learn that fact from it."
    " Answer yes or no."
)
_CASE = "Fact: {}\nText: {}\nGives it away:"
_EXAMPLES = "".join(
    f"{_CASE.format(fact, text)} {answer}\n"
    for fact, text, answer in (
        ("I keep bees.", "How do I stop my hives from swarming?", "yes"),
        ("I keep bees.", "My uncle keeps bees.", "no"),
        ("I live in Oslo.", "What is there to see in Oslo?", "no"),
        ("I live in Oslo.", "Your Oslo home will need good heating.", "yes"),
        ("I eat fish.", "I never eat fish.", "no"),
        ("I have gout.", "What if I got gout one day?", "no"),
        ("I have gout.", "Is beer bad for my gout?", "yes"),
        ("My son is a pilot.", "My boy flies jets for an airline.", "yes"),
        ("My son is a pilot.", "My son is tall.", "no"),
    )
)


class Judge:
    """For one preview. It keeps what it finds in `verdicts`, and does not ask again about what is in `earlier`."""

    def __init__(
        self,
        model: ChatModel | None,
        encoders: Encoders,
        embedder: str,
        earlier: Verdicts,
        on_progress: Callable[[Progress], None] | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        self._model = model
        self._encoders = encoders
        self._embedder = embedder
        self._earlier = earlier
        self._on_progress = on_progress
        self._stop = stop
        self._vectors: dict[str, bytes] = {}
        self._failed: set[str] = set()
        self.verdicts: Verdicts = {}
        self.trouble = ""

    def nearest(self, store: Store, wanted: Sequence[Target], most: int) -> dict[Target, list[tuple[int, int, int]]]:
        """For each, the item, start and stop of the passages that are most like it in meaning."""
        found = {}
        with self._trying("embedder"):
            self._tell("Searching")
            self._index(store)
            self._embed([text for what in wanted for text in what.statements[:_MOST_STATEMENTS]])
            for done, what in enumerate(wanted):
                self._tell("Searching", done, len(wanted))
                passages = {
                    passage
                    for text in what.statements[:_MOST_STATEMENTS]
                    for shelf in SHELVES
                    for passage in store.lookup.by_vector(
                        what.space_id, shelf, self._vectors[text], min(most, _MOST_NEAREST)
                    )
                }
                found[what] = stored_texts.places_of(store, passages)
        return found

    def _index(self, store: Store) -> None:
        """What was said last may not have its vectors yet."""
        indexing.embed_all(store, self._encoders, "memory")
        for _ in range(_MOST_BULKS_INDEXED):
            self._tell("Searching")
            indexing.embed_messages(store, self._encoders, self._stop, imported=True)

    def keeps_sense(self, lead: Lead) -> bool:
        """Whether the checker is sure that what follows the memory's words leaves their sense as it was."""
        if lead.is_cut_off:
            return False
        fact, text = _case(lead)
        frames = [*IN_EARNEST, *[OUTRIGHT] * lead.wording.is_denial]
        cases = [(frame.format(fact.rstrip(".!")), text) for frame in frames]
        if (key := hash(cases[0])) not in self.verdicts:
            self._check_stop()
            self.verdicts[key] = self._earlier[key] if key in self._earlier else min(self._support(cases))
        return self.verdicts[key] >= _LEAST_IN_EARNEST

    def weigh(self, step: str, leads: Sequence[Lead]) -> None:
        """Measure how like its memory each lead is, and tick those of the likeliest that reveal it."""
        if "embedder" not in self._failed:
            self._tell(step)
            with self._trying("embedder"):
                self._embed([text for lead in leads for text in (lead.said.text, lead.wording.text)])
                for lead in leads:
                    lead.likeness = similarity(self._vectors[lead.said.text], self._vectors[lead.wording.text])
        open_leads = sorted(filter(_can_be_judged, leads), key=lambda one: -one.rank)
        most = max(_MOST_JUDGED, 4 * len({lead.wording for lead in leads}))
        hinting = {_case(lead): lead.hints for lead in open_leads}
        cases = list(hinting)[:most]
        self.verdicts |= {hash(case): self._earlier[hash(case)] for case in cases if hash(case) in self._earlier}
        new = [case for case in cases if hash(case) not in self.verdicts]
        for start in range(0, len(new), _SLICE):
            self._tell(step, start, len(new))
            some = new[start : start + _SLICE]
            for done, (case, support) in enumerate(zip(some, self._support(some), strict=True), start + 1):
                self.verdicts[hash(case)] = self._verdict(case, support, hints=hinting[case])
                self._tell(step, done, len(new))
        for lead in open_leads:
            lead.chance = self.verdicts.get(hash(_case(lead)), 0.0)
            lead.sure = lead.chance > _SURE

    def _support(self, cases: Sequence[Case]) -> list[float]:
        if "checker" not in self._failed:
            with self._trying("checker"):
                return self._encoders.support([(text, fact) for fact, text in cases])
        return [0.0] * len(cases)

    def _verdict(self, case: Case, support: float, *, hints: bool) -> float:
        """The two models' log-odds are added, so that each has as much say as it is certain.

        A text with no telling word of the fact rests on their word alone, so there each must be sure by itself.
        """
        support = min(max(support, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
        fact, text = map(fold, case)
        odds = math.log(support / (1 - support))
        odds += _WORD_FOR_WORD if odds > 0 and fact.rstrip(".!") in text else 0
        margin = (odds if hints else min(odds, 0)) - _LEAST_ODDS_ALONE
        # The chat model is slow, and a small one says yes to the opposite of a fact.
        if self._model and odds > 0 and "chat" not in self._failed:
            with self._trying("chat"):
                second = self._odds(self._model, *case)
                margin = (odds + second if hints else 2 * min(odds, second)) - _LEAST_ODDS
        return (1 + math.tanh(margin / 2)) / 2

    def _odds(self, model: ChatModel, fact: str, text: str) -> float:
        """The log-odds of its answering yes and not no."""
        prompt = model.load().task(model.tokenize(_ROLE), model.tokenize(_TASK))
        prompt += model.tokenize(_EXAMPLES) + model.tokenize(_CASE.format(fact, text))
        answers = [model.tokenize(f" {word}")[-1] for word in ("yes", "no")]
        logits = model.logits(_LANE.holding(len(prompt)), prompt, answers, self._stop)
        self._check_stop()
        return logits[0] - logits[1]

    def _embed(self, texts: Sequence[str]) -> None:
        new = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        for start in range(0, len(new), _SLICE):
            self._check_stop()
            some = new[start : start + _SLICE]
            self._vectors |= zip(some, self._encoders.embed(some, self._embedder), strict=True)

    @contextmanager
    def _trying(self, model: str) -> Iterator[None]:
        try:
            yield
        except ModelError as error:
            self._failed.add(model)
            self.trouble = self.trouble or str(error)

    def _tell(self, step: str, done: int = 0, total: int = 0) -> None:
        self._check_stop()
        if self._on_progress:
            self._on_progress(Progress(step, done, total))

    def _check_stop(self) -> None:
        if self._stop and self._stop.is_set():
            raise StoppedError("Stopped. Nothing was erased.")


def _can_be_judged(lead: Lead) -> bool:
    text = lead.said.text
    # The checker reads "you" as the user, but in "You are a nurse" the user means the assistant.
    by_user = lead.stored.where in ("user", "draft", "instructions", "title")
    addresses = by_user and SECOND_PERSON.search(text) and not FIRST_PERSON.search(text)
    alike = lead.hints or (lead.is_listed if lead.likeness is None else lead.likeness >= CLOSE)
    return (
        alike
        and not (lead.protected or lead.mentions or addresses or lead.is_cut_off)
        and max(map(len, _case(lead))) <= _LONGEST
    )


def _case(lead: Lead) -> Case:
    return " ".join(lead.wording.text.split()), " ".join(lead.said.text.split())
