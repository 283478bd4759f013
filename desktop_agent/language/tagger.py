"""A small trained network that gives each word of a text a chance, such as that of its being a secret.

Its weights ship with the program and it runs on numpy alone, so it judges in the same way whether or not any model has
been downloaded. training/train_taggers.py trains it, and has the same layers in torch.
"""

import functools
import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from desktop_agent import paths

BUCKETS = 1 << 14
WINDOW = 96
"""The most tokens that are read at once."""
_PIECES = 14
_UNSPACED = "\u3040-\u30ff\u4e00-\u9fff"
_WITHIN_WORD = rf"""[^\s:=,;()\[\]{{}}<>"“”|/`'’—，。：{_UNSPACED}]"""
_TOKEN = re.compile(rf"(?![{_UNSPACED}])[\w#@$](?:{_WITHIN_WORD}{{0,200}}(?![{_UNSPACED}])\w)?|\n|\S")

Floats = NDArray[np.float32]


def tokens(text: str) -> list[re.Match[str]]:
    """Words and marks. A word keeps the marks inside it, as in "p@ss.w0rd"."""
    return list(_TOKEN.finditer(text))


def features(word: str, vocabulary: dict[str, int]) -> list[int]:
    """Its row in the vocabulary, or 0, and then the buckets of its shape, of itself and of its runs of letters."""
    kinds = ("9" if one.isdigit() else "A" if one.isupper() else "a" if one.isalpha() else "-" for one in word[:24])
    shape = re.sub(r"(.)\1+", r"\1", "".join(kinds))[:4]
    plain = re.sub(r"\d", "9", word.lower().replace("’", "'"))
    edged = f"<{plain}>"
    runs = [edged[start : start + 4] for start in range(max(1, len(edged) - 3))]
    # A long word is known by its two ends, and a short one's runs are repeated to fill the row.
    runs = (runs * _PIECES)[: _PIECES // 2] + (runs * _PIECES)[-_PIECES // 2 :]
    pieces = (f"{shape} {min(len(word), 8 + len(word) // 8, 11)}", plain, *runs)
    return [vocabulary.get(plain, 0), *(zlib.crc32(one.encode(errors="replace")) % BUCKETS for one in pieces)]


class Tagger:
    def __init__(self, file: Path) -> None:
        with np.load(file) as stored:
            self._vocabulary = {word: row for row, word in enumerate(stored["words"].tobytes().decode().split("\n"))}
            self._weights: dict[str, Floats] = {
                name: stored[name].astype(np.float32) for name in stored if name != "words"
            }

    def chances(self, words: Sequence[str]) -> list[float]:
        """One for each word. A long text is read in windows that overlap, each of which judges its middle."""
        if not words:
            return []
        known = {word: features(word, self._vocabulary) for word in set(words)}
        rows = np.array([known[word] for word in words])
        size = min(WINDOW, len(words))
        starts = [*range(0, len(words) - size, WINDOW // 2), len(words) - size]
        logits = np.empty(len(words), np.float32)
        for first in range(0, len(starts), 64):
            some = starts[first : first + 64]
            windows = self._logits(np.stack([rows[start : start + size] for start in some]))
            for start, window in zip(some, windows, strict=True):
                margin = WINDOW // 4 if start else 0
                logits[start + margin : start + size] = window[margin:]
        return list(_sigmoid(logits).tolist())

    def chances_of_each(self, texts: Sequence[Sequence[str]]) -> list[list[float]]:
        """For many texts, each of one window at most. Those of one length are read together, which is faster."""
        known = {word: features(word, self._vocabulary) for word in {word for words in texts for word in words}}
        by_length = defaultdict(list)
        for place, words in enumerate(texts):
            by_length[len(words)].append(place)
        found: dict[int, list[float]] = {}
        for places in (same[n : n + 64] for same in by_length.values() for n in range(0, len(same), 64)):
            rows = np.array([[known[word] for word in texts[place]] for place in places])
            found.update(zip(places, _sigmoid(self._logits(rows)).tolist(), strict=True))
        return [found[place] for place in range(len(texts))]

    def _logits(self, rows: NDArray[np.int_]) -> Floats:
        meanings, buckets = self._weights["meanings"], self._weights["buckets"]
        spelling = (buckets[rows[..., 2]] + buckets[rows[..., 3:]].mean(2)) / 2
        near = self._convolved("near", np.concatenate([meanings[rows[..., 0]], buckets[rows[..., 1]], spelling], 2))
        both = self._convolved("both", np.concatenate([near, self._recurrent(near)], 2))
        return both @ self._weights["verdict"] + self._weights["verdict_bias"]

    def _convolved(self, layer: str, states: Floats) -> Floats:
        """Each token with its two neighbours."""
        before, found, after = states @ self._weights[layer][:, None]
        found[:, 1:] += before[:, :-1]
        found[:, :-1] += after[:, 1:]
        return np.asarray(np.maximum(found + self._weights[f"{layer}_bias"], 0))

    def _recurrent(self, states: Floats) -> Floats:
        """An LSTM in each direction, which are stepped together."""
        inward, around = self._weights["inward"], self._weights["around"]
        inputs = np.stack([states, states[:, ::-1]]) @ inward[:, None] + self._weights["inward_bias"][:, None, None]
        size = around.shape[1]
        state = cell = np.zeros((2, len(states), size), np.float32)
        found = np.empty((*inputs.shape[:3], size), np.float32)
        for step in range(states.shape[1]):
            sums = inputs[:, :, step] + state @ around
            gates = _sigmoid(sums)
            cell = gates[..., size : 2 * size] * cell + gates[..., :size] * np.tanh(sums[..., 2 * size : 3 * size])
            found[:, :, step] = state = gates[..., 3 * size :] * np.tanh(cell)
        return np.concatenate([found[0], found[1, :, ::-1]], 2)


def _sigmoid(values: Floats) -> Floats:
    return np.asarray(0.5 * np.tanh(0.5 * values) + 0.5)


@functools.cache
def shipped(name: str) -> Tagger:
    return Tagger(paths.resource(f"{name}.npz"))
