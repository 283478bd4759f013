"""The embedder with our adapter, which classifies messages. Runs only in a worker."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import py3langid
import torch

from desktop_agent.inference.encoders.adapter import Adapter
from desktop_agent.inference.encoders.meaning import AREAS, ENGLISH_NAME, KINDS, STANCES, Meaning
from desktop_agent.text import without_accents

OUTPUTS = {"kind": len(KINDS), "areas": len(AREAS), "tells": 1, "limit": 1, "stance": len(STANCES)}
_MOST_TOKENS = 96
_SLICE = 8
_LEAST_FOR_AREA = 0.35
_LEAST_FOR_STANCE = 0.7
_LANGUAGES = {
    **{"en": ENGLISH_NAME, "es": "Spanish", "fr": "French", "de": "German", "pt": "Portuguese", "it": "Italian"},
    **{"nl": "Dutch", "pl": "Polish", "tr": "Turkish", "ru": "Russian", "ar": "Arabic", "hi": "Hindi"},
    **{"zh": "Chinese", "ja": "Japanese", "ko": "Korean"},
}
_CLEAR_OF_ENGLISH = 10.0
"""As a difference of log-probabilities. Three words of English can look a little like anything."""


def text_logits(embedder: Any, adapter: Adapter, texts: Sequence[str]) -> Any:
    # People leave out punctuation, so it must not count as evidence.
    bare = [re.sub("[?.,!¿？。]", " ", re.sub("['’]", "", text)) for text in texts]
    tokens = embedder.tokenizer(bare, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt")
    with adapter.applied():
        states = embedder[0].auto_model(**tokens).last_hidden_state
    mask = tokens["attention_mask"].unsqueeze(-1)
    # The largest value lets three words at the end of a long message count.
    pooled = torch.cat([(states * mask).sum(1) / mask.sum(1), states.masked_fill(mask == 0, -1e4).amax(1)], 1)
    return pooled @ adapter.weights["head"] + adapter.weights["bias"]


def message_logits(embedder: Any, adapter: Adapter, texts: Sequence[str]) -> dict[str, Any]:
    return dict(zip(OUTPUTS, text_logits(embedder, adapter, texts).split(list(OUTPUTS.values()), 1), strict=True))


def in_slices(texts: Sequence[str]) -> Iterator[list[str]]:
    """Each text once, with others of about its length."""
    by_length = sorted(set(texts), key=len)
    return (by_length[start : start + _SLICE] for start in range(0, len(by_length), _SLICE))


def _language(text: str) -> str:
    # The accents of "crème brûlée recipe" would outweigh its English.
    ranked = [(code, score) for code, score in py3langid.rank(without_accents(text[:400])) if code in _LANGUAGES]
    return _LANGUAGES[ranked[0][0] if ranked[0][1] - dict(ranked)["en"] >= _CLEAR_OF_ENGLISH else "en"]


def meanings(embedder: Any, adapter: Adapter, texts: Sequence[str]) -> list[Meaning]:
    found = {}
    for some in in_slices(texts):
        with torch.inference_mode():
            logits = message_logits(embedder, adapter, some)
        for n, text in enumerate(some):
            areas = zip(AREAS, logits["areas"][n].sigmoid().tolist(), strict=True)
            chance, stance = logits["stance"][n].softmax(0).max(0)
            found[text] = Meaning(
                dict(zip(KINDS, logits["kind"][n].softmax(0).tolist(), strict=True)),
                frozenset(area for area, chance in areas if chance >= _LEAST_FOR_AREA),
                float(logits["tells"][n].sigmoid()),
                float(logits["limit"][n].sigmoid()),
                STANCES[int(stance)] if chance >= _LEAST_FOR_STANCE else "other",
                _language(text),
            )
    return [found[text] for text in texts]
