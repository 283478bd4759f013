"""A home folder in which other programs keep models, laid out as they lay them out."""

import hashlib
import json

from desktop_agent.models import other_programs
from desktop_agent.models.other_programs import PROGRAMS
from tests.tiny_models import gguf_bytes


def use_home(monkeypatch, home):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    for variable in ("XDG_DATA_HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "OLLAMA_MODELS"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(other_programs, "PROGRAMS", PROGRAMS)
    monkeypatch.setattr(other_programs, "_OLLAMA_SERVICES", ())
    return home


def put(path, contents=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents or gguf_bytes())
    return path


def pull(store, name, weights=None):
    """As `ollama pull` does."""
    layers = []
    for kind, contents in {"template": b"{{ .Prompt }}", "model": weights or gguf_bytes(name=name)}.items():
        blob = put(store / "blobs" / f"sha256-{hashlib.sha256(contents).hexdigest()}", contents)
        layers.append({"mediaType": f"application/vnd.ollama.image.{kind}", "digest": blob.name.replace("-", ":")})
    put(store / "manifests/registry.ollama.ai/library" / name.replace(":", "/"), json.dumps({"layers": layers}))
    return blob
