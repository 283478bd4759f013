"""What is asked of the chat model's worker, and what comes back."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Lane:
    """A context with a cache of its own, so that one kind of work never evicts another's."""

    name: str
    size: int

    def holding(self, tokens: int) -> "Lane":
        """This lane, enlarged if it must be. Some tokenizers need far more tokens than others for the same text."""
        return Lane(self.name, max(self.size, -(-tokens // 256) * 256))


@dataclass(frozen=True)
class Sampling:
    """How the next token is drawn. The defaults are transformers', which model makers take for granted."""

    temperature: float
    top_p: float = 1.0
    top_k: int = 50
    """0 sets no limit."""
    min_p: float = 0.0


GREEDY = Sampling(0.0)
MODERATE = Sampling(0.6, top_p=0.9)
"""For a model whose makers' advice is not known."""


@dataclass(frozen=True)
class Request:
    """The same request gives the same text."""

    lane: Lane
    prompt: list[int]
    max_tokens: int
    sampling: Sampling = GREEDY
    seed: int = 0
    repeat_penalty: float = 1.0
    until: tuple[str, ...] = ()
    """Ends the text as soon as it contains one of these."""
    likely: tuple[int, ...] = ()
    """Tokens that the text will probably copy from. Checking several at once is faster than writing each."""
    banned: tuple[int, ...] = ()


@dataclass(frozen=True)
class Generation:
    text: str
    tokens: list[int]
    evaluated: int
    """Prompt tokens that were not in the cache."""
    finish: Literal["end", "length", "stopped"]


@dataclass(frozen=True)
class Vocabulary:
    bos: str
    eos: str
    starts_with_bos: bool
    rewinds: bool = True
    """Whether the cache can drop its last tokens and keep the rest."""
