"""Which models this computer has, which one is in use, and getting more. Only `fetch` uses the network."""

import threading
from collections.abc import Callable
from pathlib import Path

from desktop_agent import hardware, paths, settings
from desktop_agent.errors import ModelError, ModelMissingError
from desktop_agent.hardware import describe_size
from desktop_agent.inference.chat.model_file import inspect_chat_model
from desktop_agent.models import download, other_programs, removable_disks
from desktop_agent.models.catalogue import Catalogue, ChatEntry, Snapshot
from desktop_agent.models.catalogue import load as load_catalogue
from desktop_agent.models.installation import Installer, encoder_folder, installed_chat
from desktop_agent.paths import PathLike
from desktop_agent.records import ENGLISH, FoundModel, ModelChoice, Progress

__all__ = ["Models", "describe_size"]

_HOW_TO_GET = "Download in Desktop Agent's window or, in a terminal, with `desktop-agent models get`."
_SIZE_MARGIN = 1.15
"""Other publishers' files of the same model differ by about this much."""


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
        ram = hardware.total_ram()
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
        return removable_disks.chat_models()

    def in_other_programs(self) -> list[FoundModel]:
        """The chat models that they hold. Those that suit come first, the nearest in size to the recommended one."""
        ram = hardware.total_ram()
        wanted = self._catalogue.recommended(ram).gguf.size
        sizes = [wanted, *(entry.gguf.size for entry in self._catalogue.chat if entry.fits(ram))]
        found = []
        for name, program, path in other_programs.model_files():
            try:
                facts = inspect_chat_model(path)
            except ModelError:
                continue
            if not facts.has_vision:
                suits = min(sizes) / _SIZE_MARGIN <= facts.size_bytes <= max(sizes) * _SIZE_MARGIN
                found.append(FoundModel(name, program, str(path), facts.size_bytes, suits))
        return sorted(found, key=lambda one: (not one.suits, abs(one.size_bytes - wanted), one.name))

    def name_of(self, path: Path) -> str:
        """What the catalogue, or the program that holds it, calls this model."""
        if entry := next((one for one in self._catalogue.chat if installed_chat(self.folder, one) == path), None):
            return entry.name
        return next((file.name for file in other_programs.model_files() if file.path == path), path.stem)

    def keep(self, path: Path, *, on_progress: Callable[[Progress], None], stop: threading.Event | None = None) -> Path:
        """Where to use this chat model from: where it is or, if that is a USB stick, a copy in the models folder."""
        inspect_chat_model(path)
        if not removable_disks.holds(path) or removable_disks.holds(self.folder):
            return path
        stop = stop or threading.Event()
        with Installer(self.folder, self._catalogue, on_progress, stop).turn():
            published = {file.name: file.size for entry in self._catalogue.chat for file in entry.gguf.files}
            # Under that name, another publisher's file would be replaced by a download.
            is_namesake = published.get(path.name, size := path.stat().st_size) != size
            return removable_disks.copy(path, self.folder / "copies" if is_namesake else self.folder, on_progress, stop)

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
        if self._to_download(encoders):
            raise ModelMissingError(f"The models that search your memories are not in {self.folder}. {_HOW_TO_GET}")
        return self._place_of(encoders[-1]), self._place_of(encoders[0])

    def require_checker(self) -> Path:
        """The folder of the model that checks a reply against the user's words."""
        if self._to_download([self._catalogue.checker]):
            raise ModelMissingError(f"The checking model, which chatting needs, is not in {self.folder}. {_HOW_TO_GET}")
        return self._place_of(self._catalogue.checker)

    def checker_missing(self) -> bool:
        return bool(self._to_download([self._catalogue.checker]))

    def missing(self, chat: bool = True, embedder: str | None = None) -> bool:
        """Whether `fetch` has anything to do."""
        return bool(self._to_download(self._encoders(embedder, chat))) or (chat and self.chat_path() is None)

    def download_bytes(
        self, choice: str | None = None, chat: bool = True, *, checker: bool = False, embedder: str | None = None
    ) -> int:
        """What `fetch` would still download, if it does not have to fall back."""
        encoders = self._to_download(self._encoders(embedder, chat or checker))
        size = sum(download.remaining_bytes(encoder, self._place_of(encoder)) for encoder in encoders)
        if (entry := self._wanted(choice, chat)) and not installed_chat(self.folder, entry):
            size += download.remaining_bytes(entry.gguf, self.folder)
        return size

    def fetch(
        self,
        choice: str | None = None,
        *,
        chat: bool = True,
        checker: bool = False,
        on_progress: Callable[[Progress], None],
        stop: threading.Event | None = None,
        verify: bool = False,
        embedder: str | None = None,
    ) -> Path | None:
        """Get the search models and, if `chat`, the checker and a chat model, whose path is returned.

        With no `choice` that is the recommended model, unless there is one already. The result is a smaller model
        if the wanted one cannot be had. `verify` first checks what is installed, and replaces what is damaged.
        Progress is counted in bytes, and reported in the calling thread. `embedder` stands in for the setting.
        `checker` gets the checker even without `chat`, for a chat model yet to be chosen. Settings are left alone.
        """
        checker = checker or chat
        entry = self._wanted(choice, chat)
        installer = Installer(self.folder, self._catalogue, on_progress, stop or threading.Event())
        if verify:
            entry = entry or (self._entry_in_use() if chat else None)
        path = installed_chat(self.folder, entry) if entry else None
        # With nothing to do the folder is not touched, so it may be read-only.
        if verify or self.missing(False, embedder) or (checker and self.checker_missing()) or (entry and not path):
            encoders = [encoder for encoder in self._encoders(embedder, checker) if not self._is_included(encoder)]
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

    def _encoders(self, embedder: str | None = None, checker: bool = False) -> list[Snapshot]:
        """The reranker, the embedders with the wanted one last, then any checker. Learning needs the English one."""
        encoders = [self._catalogue.reranker, self._catalogue.embedder]
        if (embedder or settings.load(self._data_dir).embedder) != ENGLISH and self._catalogue.multilingual:
            encoders.append(self._catalogue.multilingual)
        return [*encoders, self._catalogue.checker] if checker else encoders

    def _to_download(self, encoders: list[Snapshot]) -> list[Snapshot]:
        return [
            encoder
            for encoder in encoders
            if not self._is_included(encoder) and not download.is_complete(encoder, self._place_of(encoder))
        ]

    def _is_included(self, encoder: Snapshot) -> bool:
        """An installer stores weights as float16, so its files do not have their pinned sizes."""
        folder = encoder_folder(self._included, encoder)
        return all((folder / file.name).is_file() for file in encoder.files)

    def _place_of(self, encoder: Snapshot) -> Path:
        return encoder_folder(self._included if self._is_included(encoder) else self.folder, encoder)

    def _wanted(self, choice: str | None, chat: bool) -> ChatEntry | None:
        if not chat:
            return None
        if choice is not None:
            return self._catalogue.entry(choice)
        return None if self.chat_path() else self._catalogue.recommended(hardware.total_ram())

    def _entry_in_use(self) -> ChatEntry | None:
        path = self.chat_path()
        return next(
            (entry for entry in self._catalogue.chat if path and installed_chat(self.folder, entry) == path), None
        )
