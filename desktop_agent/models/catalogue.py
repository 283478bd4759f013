"""The models that can be downloaded. Every file is pinned by revision, size and SHA-256 in `resources/models.json`."""

import json
from dataclasses import dataclass
from typing import Any

from desktop_agent import paths
from desktop_agent.errors import InvalidInputError
from desktop_agent.inference.chat.generation import Sampling

# Firmware and built-in graphics keep part of the RAM, so a computer sold with 8 GB may report under 7.
_REPORTED_SHARE = 0.82


@dataclass(frozen=True)
class HubFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Snapshot:
    """Some files of a Hugging Face repository, at one revision."""

    repository: str
    revision: str
    files: tuple[HubFile, ...]

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


@dataclass(frozen=True)
class ChatEntry:
    id: str
    name: str
    description: str
    ram_gb: int
    gguf: Snapshot
    weights: Snapshot | None = None
    """The publisher's safetensors, to convert when the GGUF cannot be had."""
    converted_name: str = ""
    """Of the file that `weights` are converted into."""
    by_choice_only: bool = False
    sampling: Sampling | None = None
    """What its makers recommend."""

    @property
    def file_name(self) -> str:
        return self.gguf.files[0].name

    def fits(self, ram_bytes: int) -> bool:
        return ram_bytes >= self.ram_gb * 2**30 * _REPORTED_SHARE


@dataclass(frozen=True)
class Catalogue:
    embedder: Snapshot
    reranker: Snapshot
    checker: Snapshot
    """Checks a reply against the user's words, so only chatting needs it."""
    chat: tuple[ChatEntry, ...]
    """Most capable first."""
    multilingual: Snapshot | None = None
    """An embedder for other languages, fetched only if the user chooses it."""

    @property
    def included(self) -> tuple[Snapshot, ...]:
        """The models that every installer brings."""
        return self.embedder, self.reranker, self.checker

    def entry(self, model_id: str) -> ChatEntry:
        for entry in self.chat:
            if entry.id == model_id.lower():
                return entry
        known = ", ".join(entry.id for entry in self.chat)
        raise InvalidInputError(f'No model is called "{model_id}". The choices are {known}.')

    def sampling_for(self, file_name: str) -> Sampling | None:
        return next((one.sampling for one in self.chat if file_name in (one.file_name, one.converted_name)), None)

    def recommended(self, ram_bytes: int) -> ChatEntry:
        return next((entry for entry in self.chat if entry.fits(ram_bytes) and not entry.by_choice_only), self.chat[-1])

    def fallbacks(self, wanted: ChatEntry, ram_bytes: int) -> list[ChatEntry]:
        """What to try in its place, in order: the smaller ones that can be converted and fit, and last the smallest."""
        smaller = self.chat[self.chat.index(wanted) + 1 :]
        return [*(entry for entry in smaller[:-1] if entry.weights and entry.fits(ram_bytes)), *smaller[-1:]]


def _snapshot(stored: dict[str, Any]) -> Snapshot:
    return Snapshot(stored["repository"], stored["revision"], tuple(HubFile(**file) for file in stored["files"]))


def _entry(stored: dict[str, Any]) -> ChatEntry:
    parts: dict[str, Any] = {key: _snapshot(stored[key]) for key in ("gguf", "weights") if key in stored}
    parts["sampling"] = Sampling(**stored["sampling"])
    return ChatEntry(**stored | parts)


def load() -> Catalogue:
    stored = json.loads(paths.resource("models.json").read_bytes())
    chat = tuple(_entry(entry) for entry in stored["chat"])
    encoders = {key: _snapshot(stored[key]) for key in ("embedder", "reranker", "checker", "multilingual")}
    return Catalogue(chat=chat, **encoders)


def recommended_sampling(file_name: str) -> Sampling | None:
    return load().sampling_for(file_name)
