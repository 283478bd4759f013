import json
import lzma

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from desktop_agent.models.catalogue import HubFile, Snapshot
from frozen.weights import copy_as_float16
from setup_output import SetupError

MODEL = Snapshot("maker/tiny", "", (HubFile("config.json", 0, ""), HubFile("model.safetensors", 0, "")))


def halve(folder, steps=32, **tensors):
    (folder / "config.json").write_text("{}")
    save_file(tensors, folder / "model.safetensors")
    copy_as_float16(MODEL, folder, folder / "half", steps=steps)
    return load_file(folder / "half" / "model.safetensors")


def test_only_floats_are_halved_and_the_download_is_left_as_it_was(tmp_path):
    stored = halve(tmp_path, weight=np.float32([0.5]), positions=np.int64([70_000]))
    assert (stored["weight"].dtype, stored["positions"].dtype) == (np.float16, np.int64)
    assert load_file(tmp_path / "model.safetensors")["weight"].dtype == np.float32
    assert (tmp_path / "config.json").read_text() == "{}"


def test_rounded_matrices_stay_close_and_compress_to_under_seven_bits(tmp_path):
    matrix = np.random.default_rng(0).normal(0, 0.05, (256, 256)).astype(np.float32)
    stored = halve(tmp_path, steps=8, matrix=matrix, bias=matrix[0])
    assert (stored["matrix"] - matrix).std() < 0.06 * matrix.std()
    assert 8 * len(lzma.compress(stored["matrix"].tobytes(), preset=2)) < 7 * matrix.size
    assert (stored["bias"] == matrix[0].astype(np.float16)).all()


def test_a_weight_too_large_for_float16_stops_the_build(tmp_path):
    with pytest.raises(SetupError, match="too large"):
        halve(tmp_path, weight=np.float32([-70_000]))


@pytest.mark.parametrize("declared", [{}, {"torch_dtype": "float32"}])
def test_halved_weights_load_as_float32(tmp_path, declared):
    import torch
    from transformers import AutoModel, BertConfig, BertModel

    original = BertModel(
        BertConfig(vocab_size=8, hidden_size=4, num_hidden_layers=1, num_attention_heads=1, intermediate_size=4)
    )
    original.save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_bytes())
    del config["dtype"]
    (tmp_path / "config.json").write_text(json.dumps(config | declared))
    copy_as_float16(MODEL, tmp_path, tmp_path / "half", steps=32)
    loaded = AutoModel.from_pretrained(tmp_path / "half", local_files_only=True)
    assert {weight.dtype for weight in loaded.parameters()} == {torch.float32}
    torch.testing.assert_close(loaded.state_dict(), original.state_dict(), rtol=1e-3, atol=1e-3)
