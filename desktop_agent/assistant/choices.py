"""The user's settings."""

from desktop_agent import paths, settings
from desktop_agent.assistant.core import Core
from desktop_agent.errors import InvalidInputError, ModelError
from desktop_agent.inference.chat.model_file import inspect_chat_model
from desktop_agent.paths import PathLike
from desktop_agent.records import Change
from desktop_agent.settings import Settings

_OWN_METHODS = {"model": "change_model", "context_tokens": "change_model", "embedder": "set_embedder"}


class Choices(Core):
    @property
    def settings(self) -> Settings:
        return settings.load(self.data_dir)

    def change_settings(self, **changes: str | int) -> None:
        """Save any fields of `Settings` but those that need a model to be loaded."""
        for name in changes.keys() & _OWN_METHODS:
            raise InvalidInputError(f'The setting "{name}" is changed with {_OWN_METHODS[name]}().')
        settings.change(self.data_dir, **changes)
        self._announce(Change("settings"), Change("backlog"))

    def change_model(self, path: PathLike | None = None, context_tokens: int | None = None) -> int:
        """Use another chat model, context size or both, once any reply being written is finished.

        They are saved only if they load. The result is the context size, which a model may hold below that asked for.
        """
        size = self.settings.context_tokens if context_tokens is None else context_tokens
        settings.check({"context_tokens": size})
        chosen = self.models.require_chat() if path is None else paths.checked(path)
        inspect_chat_model(chosen)
        with self._chat.between_replies():
            try:
                loaded = self._model.adopt(chosen, size)
            except ModelError as error:
                kept = " The model and context size that you had are still in use." if self.models.chat_path() else ""
                raise ModelError(f"{error}{kept}") from error
            settings.change(self.data_dir, context_tokens=size)
            if path is not None:
                self.models.use(chosen)
        self._announce(Change("settings"))
        return loaded.context_tokens

    @property
    def learning(self) -> bool:
        return self.settings.learning

    def set_learning(self, on: bool) -> None:
        """While it is off, nothing is learned from what is said."""
        self.change_settings(learning=on)
