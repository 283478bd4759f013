"""Change the user's settings, and put into effect those that concern a model."""

import threading
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from desktop_agent import paths, settings
from desktop_agent.changes import Changes
from desktop_agent.chat.turn import Chat
from desktop_agent.errors import InvalidInputError, ModelError
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.chat.model_file import inspect_chat_model
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME
from desktop_agent.models.choice import Models, describe_size
from desktop_agent.paths import PathLike
from desktop_agent.records import EMBEDDERS, MULTILINGUAL, Change, Progress
from desktop_agent.store import Store

_OWN_METHODS = {
    "model": "change_model",
    "context_tokens": "change_model",
    "embedder": "set_embedder",
    "keychain": "keep_in_keychain",
}
_SAMPLE, _LEAST_LETTERS = 400, 8


def _in_latin_script(text: str) -> bool:
    """The classifier names only some languages, and takes Greek or Hebrew for English."""
    others = sum(letter.isalpha() and "LATIN" not in unicodedata.name(letter, "") for letter in text)
    return others < _LEAST_LETTERS or 2 * others <= sum(map(str.isalpha, text))


@dataclass
class Configuration:
    _store: Store
    _models: Models
    _model: ChatModel
    _encoders: Encoders
    _chat: Chat
    _data_dir: Path
    _changes: Changes

    def change_settings(self, /, **changes: str | int) -> None:
        """Save any fields of `Settings` but those that have a method of their own."""
        for name in changes.keys() & _OWN_METHODS:
            raise InvalidInputError(f'The setting "{name}" is changed with {_OWN_METHODS[name]}().')
        settings.change(self._data_dir, **changes)
        self._changes.announce(Change("settings"), Change("backlog"))

    def change_model(self, path: PathLike | None = None, context_tokens: int | None = None) -> int:
        """Use another chat model, context size or both, once any reply being written is finished.

        They are saved only if they load. The result is the context size, which a model may hold below that asked for.
        """
        size = settings.load(self._data_dir).context_tokens if context_tokens is None else context_tokens
        settings.check({"context_tokens": size})
        chosen = self._models.require_chat() if path is None else paths.checked(path)
        inspect_chat_model(chosen)
        with self._chat.between_replies():
            try:
                loaded = self._model.adopt(chosen, size)
            except ModelError as error:
                kept = " The model and context size that you had are still in use." if self._models.chat_path() else ""
                raise ModelError(f"{error}{kept}") from error
            settings.change(self._data_dir, context_tokens=size)
            if path is not None:
                self._models.use(chosen)
        self._changes.announce(Change("settings"))
        return loaded.context_tokens

    def set_learning(self, on: bool) -> None:
        """While it is off, nothing is learned from what is said."""
        self.change_settings(learning=on)

    def language_offer(self, said: str) -> str:
        """The offer of the multilingual embedder, if this message calls for it and it has not been answered."""
        chosen = settings.load(self._data_dir)
        if not chosen.offer_multilingual or chosen.embedder == MULTILINGUAL:
            return ""
        if _in_latin_script(sample := said[:_SAMPLE]) and self._encoders.classify([sample])[0].language == ENGLISH_NAME:
            return ""
        size = self._models.download_bytes(chat=False, embedder=MULTILINGUAL)
        cost = f"It is a download of {describe_size(size)}." if size else "It is already on this computer."
        return (
            "You seem to write in a language other than English. A search model for many languages finds your"
            f" memories much better in those. {cost} Switch to it?"
        )

    def set_embedder(
        self,
        embedder: str,
        on_progress: Callable[[Progress], None] | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        """Download that embedder if need be, and queue everything to be indexed again. Keywords work meanwhile."""
        if embedder not in EMBEDDERS:
            raise InvalidInputError(f'The embedder is "english" or "multilingual", not {embedder!r}.')
        self._models.fetch(chat=False, on_progress=on_progress or (lambda _: None), stop=stop, embedder=embedder)
        settings.change(self._data_dir, embedder=embedder, offer_multilingual=False)
        self._store.index.use_embedder(embedder)
        self._changes.announce(Change("settings"), Change("backlog"))
