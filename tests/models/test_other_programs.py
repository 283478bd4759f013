import json

import pytest

from desktop_agent import hardware
from desktop_agent.models.choice import Models
from tests.mock_hub import serving
from tests.other_programs import pull, put, use_home
from tests.tiny_models import gguf_bytes


@pytest.fixture
def home(monkeypatch, tmp_path):
    return use_home(monkeypatch, tmp_path / "Zoë 李")


@pytest.fixture
def models(monkeypatch, tmp_path, home):
    monkeypatch.setattr(hardware, "total_ram", lambda: 8 * 2**30)
    with serving(monkeypatch) as hub:
        yield Models(tmp_path / "data", folder=tmp_path / "models", catalogue=hub.catalogue())


def found(models):
    return {(one.program, one.name) for one in models.in_other_programs()}


def test_each_programs_models_are_found_under_the_names_that_it_gives_them(models, home):
    put(home / ".lmstudio/models/maker/Wren-GGUF/Wren-Q4_K_M.gguf")
    blob = pull(home / ".ollama/models", "heron:3b")
    put(home / ".config/Jan/data/llamacpp/models/Lark-4B/model.gguf")
    cached = home / ".cache/huggingface/hub/models--maker--Kite-GGUF"
    (cached / "snapshots/abc/Q4").mkdir(parents=True)
    (cached / "snapshots/abc/Q4/kite.gguf").symlink_to(put(cached / "blobs/0123"))
    names = {("LM Studio", "Wren-Q4_K_M"), ("Ollama", "heron:3b"), ("Jan", "Lark-4B"), ("Hugging Face", "kite")}
    assert found(models) == names
    assert models.name_of(blob) == "heron:3b"
    assert models.chat_path() is None


def test_folders_that_were_moved_are_followed(models, home, monkeypatch):
    put(home / ".lmstudio-home-pointer", f"{home / 'lm'}\n")
    put(home / "lm/settings.json", json.dumps({"downloadsFolder": str(put(home / "a/wren.gguf").parent)}))
    put(home / ".config/Jan/settings.json", json.dumps({"data_folder": str(home / "b")}))
    put(home / "b/models/lark/lark.gguf")
    pull(home / "c", "heron:3b")
    put(home / "d/hub/models--maker--kite/snapshots/abc/kite.gguf")
    monkeypatch.setenv("OLLAMA_MODELS", str(home / "c"))
    monkeypatch.setenv("HF_HOME", str(home / "d"))
    assert {name for _, name in found(models)} == {"wren", "lark", "heron:3b", "kite"}


def test_only_whole_chat_models_are_offered_and_each_once(models, home):
    folder = home / ".lmstudio/models/maker"
    put(folder / "embedder.gguf", gguf_bytes("bert"))
    put(folder / "mmproj.gguf", gguf_bytes("clip"))
    put(folder / "half.gguf", gguf_bytes()[:-50])
    (folder / "gone.gguf").symlink_to(home / "nowhere")
    (folder / "loop").symlink_to(folder)
    (folder / "heron.gguf").symlink_to(pull(home / ".ollama/models", "heron:3b"))
    pull(home / ".ollama/models", "seeing:4b", gguf_bytes(metadata={"llama.vision.block_count": 2}))
    assert found(models) == {("LM Studio", "heron")}


@pytest.mark.parametrize(
    "damage",
    [
        b"\xff\x00",
        "[]",
        '{"layers": 3, "downloadsFolder": 3, "data_folder": "\\u0000"}',
        '{"layers": [3, {"mediaType": "application/vnd.ollama.image.model", "digest": "\\u0000"}], "data_folder": "."}',
    ],
)
def test_damaged_settings_and_manifests_hide_nothing_else(models, home, damage):
    for file in (".lmstudio-home-pointer", ".lmstudio/settings.json", ".config/Jan/settings.json"):
        put(home / file, damage)
    put(home / ".ollama/models/manifests/host/library/broken/latest", damage)
    pull(home / ".ollama/models", "heron:3b")
    put(home / ".lmstudio/models/wren.gguf")
    assert found(models) == {("Ollama", "heron:3b"), ("LM Studio", "wren")}


def test_those_that_suit_the_computer_come_first(models, home):
    for name, tensors in {"huge": 200, "usual": 2}.items():
        put(home / f".lmstudio/models/{name}.gguf", gguf_bytes(tensors=tensors))
    assert [(one.name, one.suits) for one in models.in_other_programs()] == [("usual", True), ("huge", False)]
