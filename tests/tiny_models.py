"""Model files of the real formats, small enough to make in a test."""

import json
import tempfile
from pathlib import Path

import gguf
import numpy as np
import safetensors.numpy
import tokenizers

TEMPLATE = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"


def gguf_bytes(
    architecture="llama", *, name="Tiny", template=TEMPLATE, vocabulary=10, tensors=2, metadata=None, quantised=None
):
    """A well-formed GGUF that llama.cpp could not run. `quantised` names more tensors, and their types."""
    shape = {
        "block_count": 2,
        "context_length": 2048,
        "embedding_length": 64,
        "attention.head_count": 4,
        "attention.head_count_kv": 2,
    }
    values = {f"{architecture}.{key}": value for key, value in shape.items()} | (metadata or {})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.gguf")
        writer = gguf.GGUFWriter(path, architecture)
        writer.add_name(name)
        for key, value in values.items():
            writer.add_key_value(key, value, gguf.GGUFValueType.get_type(value))
        writer.add_token_list([f"token{number}" for number in range(vocabulary)])
        writer.add_token_merges([f"token {number}" for number in range(vocabulary)])
        if template:
            writer.add_chat_template(template)
        for number in range(tensors):
            writer.add_tensor(f"blk.{number}.attn_q.weight", np.ones((64, 64), np.float16))
        for tensor, kind in (quantised or {}).items():
            data = np.zeros(gguf.quant_shape_to_byte_shape((256, 256), gguf.GGMLQuantizationType[kind]), np.uint8)
            writer.add_tensor(tensor, data, raw_dtype=gguf.GGMLQuantizationType[kind])
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        return path.read_bytes()


def llama_files(*, config=None, tokenizer=None, options=None, weights=None, added=(), layers=1):
    """A Llama with random weights, as a publisher lays it out. A weight given as None is left out."""
    trained = tokenizers.ByteLevelBPETokenizer()
    special = ["<|im_start|>", "<|im_end|>"]
    trained.train_from_iterator(["the cat sat on the mat in 2024"] * 2, special_tokens=special, show_progress=False)
    trained.add_tokens(list(added))
    width, vocabulary = 256, 288
    matrices = {
        "model.embed_tokens": (vocabulary, width),
        "lm_head": (vocabulary, width),
        **{f"model.layers.{n}.self_attn.{name}_proj": (width, width) for n in range(layers) for name in "qo"},
        **{f"model.layers.{n}.self_attn.{name}_proj": (width // 2, width) for n in range(layers) for name in "kv"},
        **{
            f"model.layers.{n}.mlp.{name}_proj": (width, width)
            for n in range(layers)
            for name in ("gate", "up", "down")
        },
    }
    places = ("input", "post_attention")
    norms = ["model.norm", *(f"model.layers.{n}.{place}_layernorm" for n in range(layers) for place in places)]
    random = np.random.default_rng(0)
    tensors = {f"{name}.weight": random.normal(0, 0.08, shape).astype(np.float32) for name, shape in matrices.items()}
    tensors |= {f"{name}.weight": random.uniform(0.5, 1.5, width).astype(np.float32) for name in norms}
    tensors = {name: values for name, values in (tensors | (weights or {})).items() if values is not None}
    usual_config = {
        "architectures": ["LlamaForCausalLM"],
        "model_type": "llama",
        "hidden_size": width,
        "intermediate_size": width,
        "max_position_embeddings": 256,
        "num_attention_heads": 4,
        "num_hidden_layers": layers,
        "num_key_value_heads": 2,
        "rms_norm_eps": 1e-5,
        "rope_theta": 500.0,
        "tie_word_embeddings": False,
        "vocab_size": vocabulary,
    }
    usual_options = {"bos_token": special[0], "eos_token": special[1], "chat_template": TEMPLATE}
    return {
        "config.json": json.dumps(usual_config | (config or {})).encode(),
        "model.safetensors": safetensors.numpy.save(tensors, {"format": "pt"}),
        "tokenizer.json": json.dumps(json.loads(trained.to_str()) | (tokenizer or {})).encode(),
        "tokenizer_config.json": json.dumps(usual_options | (options or {})).encode(),
    }


def lay_out(folder, files):
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder
