"""Which models this computer has, which one is in use, and getting more. Only `fetch` uses the network."""

import threading
from collections.abc import Callable
from pathlib import Path

from desktop_agent import paths, settings
from desktop_agent.errors import ModelMissingError
from desktop_agent.inference import capacity, download, sticks
from desktop_agent.inference.capacity import describe_size
from desktop_agent.inference.catalogue import Catalogue, ChatEntry, Snapshot
from desktop_agent.inference.catalogue import load as load_catalogue
from desktop_agent.inference.installation import Installer, encoder_folder, installed_chat
from desktop_agent.inference.model_file import inspect_chat_model
from desktop_agent.paths import PathLike
from desktop_agent.records import ENGLISH, ModelChoice, Progress

__all__ = ["Models", "describe_size"]

_HOW_TO_GET = "Download in Desktop Agent's window or, in a terminal, with `desktop-agent models get`."


class Models:
    def __init__(
        self,
        data_dir: Path,
        model: PathLike | None = None,
        folder: PathLike | None = None,
        *,
        catalogue: Catalogue | None = None,
        included: Path | None = None,
    ) -> None:
        """`included` is the read-only folder of models that came with the program. Only an installer has one."""
        self.folder = paths.models_dir(folder)
        self._included = included or paths.resource("models")
        self._data_dir = data_dir
        self._named = paths.chat_model(model)
        self._catalogue = catalogue or load_catalogue()

    def choices(self) -> list[ModelChoice]:
        """The catalogue's chat models, most capable first."""
        ram = capacity.total_ram()
        return [
            ModelChoice(
                id=entry.id,
                name=entry.name,
                description=entry.description,
                size_bytes=entry.gguf.size,
                path=str(path) if (path := installed_chat(self.folder, entry)) else None,
                recommended=entry == self._catalogue.recommended(ram),
                fits=entry.fits(ram),
            )
            for entry in self._catalogue.chat
        ]

    def choice(self, model_id: str) -> ModelChoice:
        entry = self._catalogue.entry(model_id)
        return next(choice for choice in self.choices() if choice.id == entry.id)

    def chat_path(self) -> Path | None:
        """The chat model in use. A file that the user named is returned even if it is gone, and never replaced."""
        if self._named:
            return self._named
        if saved := settings.load(self._data_dir).model:
            path = self._data_dir / Path(saved).expanduser()
            # One that came with the program moves with it, and goes with it.
            if path.parent.parts[-3:] != self._included.parts[-3:]:
                return path
            if included := self.included_chat():
                return included
        installed = [(choice.fits, Path(choice.path)) for choice in self.choices() if choice.path]
        if not installed:
            return self.included_chat()
        return next((path for fits, path in installed if fits), installed[-1][1])

    def included_chat(self) -> Path | None:
        """The chat model that came with the program, in an edition that has one."""
        return min(self._included.glob("*.gguf"), default=None)

    def on_sticks(self) -> list[Path]:
        """The chat models on the USB sticks that are plugged in."""
        return sticks.chat_models()

    def keep(self, path: Path, *, on_progress: Callable[[Progress], None], stop: threading.Event | None = None) -> Path:
        """Where to use this chat model from: where it is or, if that is a USB stick, a copy in the models folder."""
        inspect_chat_model(path)
        if not sticks.holds(path) or sticks.holds(self.folder):
            return path
        stop = stop or threading.Event()
        with Installer(self.folder, self._catalogue, on_progress, stop).turn():
            published = {file.name: file.size for entry in self._catalogue.chat for file in entry.gguf.files}
            # Under that name, another publisher's file would be replaced by a download.
            is_namesake = published.get(path.name, size := path.stat().st_size) != size
            return sticks.copy(path, self.folder / "copies" if is_namesake else self.folder, on_progress, stop)

    def require_chat(self) -> Path:
        if not (path := self.chat_path()):
            raise ModelMissingError(f"No chat model has been downloaded yet. {_HOW_TO_GET}")
        try:
            path.stat()
        except OSError as error:
            raise ModelMissingError(
                f"The model file {path} cannot be found ({error.strerror}). "
                "Put it back, or choose another model (in a terminal: `desktop-agent models use`)."
            ) from error
        return path

    def require_encoders(self, embedder: str = ENGLISH) -> tuple[Path, Path]:
        """The embedder's folder and the reranker's."""
        encoders = self._encoders(embedder)
        if not all(download.is_complete(*encoder) for encoder in encoders):
            raise ModelMissingError(f"The models that search your memories are not in {self.folder}. {_HOW_TO_GET}")
        return encoders[-1][1], encoders[0][1]

    def missing(self, chat: bool = True, embedder: str | None = None) -> bool:
        """Whether `fetch` has anything to do."""
        has_encoders = all(download.is_complete(*encoder) for encoder in self._encoders(embedder))
        return not has_encoders or (chat and self.chat_path() is None)

    def download_bytes(self, choice: str | None = None, chat: bool = True) -> int:
        """What `fetch` would still download, if it does not have to fall back."""
        size = sum(download.remaining_bytes(*encoder) for encoder in self._encoders())
        if (entry := self._wanted(choice, chat)) and not installed_chat(self.folder, entry):
            size += download.remaining_bytes(entry.gguf, self.folder)
        return size

    def fetch(
        self,
        choice: str | None = None,
        *,
        chat: bool = True,
        on_progress: Callable[[Progress], None],
        stop: threading.Event | None = None,
        verify: bool = False,
        embedder: str | None = None,
    ) -> Path | None:
        """Get the encoders and, if `chat`, a chat model, whose path is returned. Settings are left alone.

        With no `choice` that is the recommended model, unless there is one already. The result is a smaller model
        if the wanted one cannot be had. `verify` first checks what is installed, and replaces what is damaged.
        Progress is counted in bytes, and reported in the calling thread. `embedder` stands in for the setting.
        """
        entry = self._wanted(choice, chat)
        installer = Installer(self.folder, self._catalogue, on_progress, stop or threading.Event())
        if verify:
            entry = entry or (self._entry_in_use() if chat else None)
        path = installed_chat(self.folder, entry) if entry else None
        # With nothing to do the folder is not touched, so it may be read-only.
        if verify or self.missing(False, embedder) or (entry and not path):
            encoders = [encoder for encoder, place in self._encoders(embedder) if place.parent != self._included]
            with installer.turn():
                if verify:
                    installer.discard_damaged(encoders, entry)
                else:
                    # Another process may have got a model while this one waited.
                    entry = self._wanted(choice, chat)
                installer.get_encoders(encoders)
                path = installer.get_chat(entry) if entry else None
        return path or (self.chat_path() if chat else None)

    def use(self, path: PathLike) -> None:
        """Make this GGUF the chat model, now and at later starts."""
        chosen = paths.checked(path)
        inspect_chat_model(chosen)
        settings.change(self._data_dir, model=str(chosen))
        self._named = chosen

    def _encoders(self, embedder: str | None = None) -> list[tuple[Snapshot, Path]]:
        """The reranker first and the wanted embedder last. Learning needs the English one whichever that is."""
        encoders = [self._catalogue.reranker, self._catalogue.embedder]
        if (embedder or settings.load(self._data_dir).embedder) != ENGLISH and self._catalogue.multilingual:
            encoders.append(self._catalogue.multilingual)
        return [(encoder, self._place_of(encoder)) for encoder in encoders]

    def _place_of(self, encoder: Snapshot) -> Path:
        included = encoder_folder(self._included, encoder)
        return included if download.is_complete(encoder, included) else encoder_folder(self.folder, encoder)

    def _wanted(self, choice: str | None, chat: bool) -> ChatEntry | None:
        if not chat:
            return None
        if choice is not None:
            return self._catalogue.entry(choice)
        return None if self.chat_path() else self._catalogue.recommended(capacity.total_ram())

    def _entry_in_use(self) -> ChatEntry | None:
        path = self.chat_path()
        return next(
            (entry for entry in self._catalogue.chat if path and installed_chat(self.folder, entry) == path), None
        )
