"""What goes into the frozen program besides the imports that PyInstaller finds, and what stays out."""

import pkgutil
import re
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from PyInstaller import isolated
from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

from desktop_agent import paths
from desktop_agent.models import catalogue
from desktop_agent.models.installation import encoder_folder
from frozen.product import NAME
from launcher import ROOT

Entry = tuple[str, str, str]
"""PyInstaller's record of a file or module: its name in the program, its source, and its kind."""

_RESOURCES = "desktop_agent/resources"
_NOT_AT_RUN_TIME = (
    *("PyInstaller", "cmake", "hatchling", "ninja", "pip", "scikit_build_core", "setuptools"),
    *("hf_xet", "llama_cpp.server", "tkinter", "curses", "_curses", "dbm"),
    # Pictures are only read, and not in this format.
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingtk", "PIL.ImageQt", "PIL.ImageTk"),
    # It links a library under the GPL.
    "readline",
)
_UNUSED_FILES = re.compile(
    r"torch/(test/|include/|share/|bin/(?!torch_shm_manager)|lib/\w*(_test|_ops|_with_compiler)\.)"
    r"|PySide6/(Qt/)?translations/"
    r"|PySide6/(Qt/)?plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|.*(qeglfs|qlinuxfb|qminimal|qvkkhrdisplay|qvnc|qpdf|virtualkeyboardplugin|Qt6EglF[Ss])"
    r"|.*\.dist-info/(direct_url\.json|licenses/|sboms/)"
)
_CARRIED = re.compile(
    r"lib(python|ssl|crypto|ffi|bz2|lzma|sqlite3|uuid|gomp|xcb-(cursor|icccm|image|keysyms|render-util|util))[.\d]"
)
"""System libraries that a desktop may lack, or have in another version. The rest must be the computer's own: its
graphics drivers, fonts and themes do not work with ours."""


def transformers_in_use(encoders: Path) -> list[str]:
    """The modules that running the included models imports. transformers has thousands, and imports them by name."""
    known = catalogue.load()
    folders = [str(encoder_folder(encoders, encoder)) for encoder in (known.embedder, known.reranker, known.checker)]
    return sorted(isolated.call(_trace, *folders))


def hidden_imports(transformers: Sequence[str]) -> list[str]:
    # A model's modules.json names classes of sentence_transformers by their old paths.
    # chardet's compiled modules import its others, where PyInstaller cannot see it.
    whole = ("desktop_agent", "sentence_transformers", "chardet")
    return [*(module for package in whole for module in _modules_in(package)), "sqlite_vec", *transformers]


def excluded_modules(transformers: Sequence[str]) -> list[str]:
    architectures = pkgutil.iter_modules([str(_folder_of("transformers.models"))], "transformers.models.")
    return [*_NOT_AT_RUN_TIME, *(module.name for module in architectures if module.name not in transformers)]


def loaded_by_path() -> list[tuple[str, str]]:
    patterns = ["*.so", "*.so.[0-9]", "*.dll", "*.dylib"]
    return [
        library
        for name in ("llama_cpp", "sqlite_vec")
        for library in collect_dynamic_libs(name, search_patterns=patterns)
    ]


def data_files() -> list[tuple[str, str]]:
    return [
        (str(ROOT / "resources"), _RESOURCES),
        # Libraries ask for their own versions, and for each other's.
        *copy_metadata(NAME, recursive=True),
        *collect_data_files("kernels"),
        *collect_data_files("pint"),
        *collect_data_files("py3langid"),
        *collect_data_files("tzdata"),
        (str(paths.ocr_data()), str(paths.ocr_data().relative_to(sys.prefix))),
    ]


def pruned(binaries: Sequence[Entry], datas: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    def is_wanted(entry: Entry) -> bool:
        name, source, kind = entry
        if _UNUSED_FILES.match(Path(source if kind == "SYMLINK" else name).as_posix()):
            return False
        is_foreign = sys.platform == "linux" and kind == "BINARY" and not Path(source).is_relative_to(sys.prefix)
        return not is_foreign or bool(_CARRIED.match(name))

    return list(filter(is_wanted, binaries)), list(filter(is_wanted, datas))


def included(encoders: Path, chat_model: Sequence[Path], licences: Path) -> list[Entry]:
    """The models and the licences, which are added once the analysis has shown what else there is."""
    files = {licences.name: licences} | {f"models/{part.name}": part for part in chat_model}
    for encoder in catalogue.load().included:
        folder = encoder_folder(encoders, encoder)
        files |= {f"models/{folder.name}/{file.name}": folder / file.name for file in encoder.files}
    return [(f"{_RESOURCES}/{name}", str(source), "DATA") for name, source in files.items()]


def _trace(embedder: str, reranker: str, checker: str) -> list[str]:
    """Runs in a process of its own, which sees nothing else of this module."""
    import sys

    from sentence_transformers import CrossEncoder, SentenceTransformer
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    SentenceTransformer(embedder, device="cpu", local_files_only=True).encode(["Hello"])
    CrossEncoder(reranker, device="cpu", local_files_only=True).predict([("Hello", "Hello")])
    tokenizer = AutoTokenizer.from_pretrained(checker, local_files_only=True)
    pairs = tokenizer(["Hello"], ["Hello"], padding=True, truncation=True, return_tensors="pt")
    AutoModelForSequenceClassification.from_pretrained(checker, local_files_only=True)(**pairs)
    # Some are old names for others, and have no file of their own.
    loaded = {name: vars(module) for name, module in sys.modules.items() if name.startswith("transformers.")}
    return [name for name, module in loaded.items() if name.rpartition(".")[2] in (module.get("__file__") or "")]


def _folder_of(package: str) -> Path:
    """Without importing it, which takes seconds."""
    top, *rest = package.split(".")
    found = find_spec(top)
    assert found and found.origin
    return Path(found.origin).parent.joinpath(*rest)


def _modules_in(package: str) -> list[str]:
    folder = _folder_of(package)
    files = (path.relative_to(folder).with_suffix("").parts for path in sorted(folder.rglob("*.py")))
    return [".".join((package, *parts)).removesuffix(".__init__") for parts in files]
