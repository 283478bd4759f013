"""Carry a byte-level BPE tokeniser and its chat template into a GGUF."""

from pathlib import Path
from typing import Any

import gguf

from desktop_agent.inference.conversion.checkpoint import UnconvertibleError, read_json

# llama.cpp does not read splitting rules from the file. It has them built in, by name.
_SPLITTERS = {
    "smollm": ["digits", "words"],
    "gpt-2": ["words"],
    "llama-bpe": ["llama 3 words", "bytes", "whole words first"],
}
_LLAMA_3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+"
    r"|\s+(?!\S)|\s+"
)
_BPE_VARIATIONS = ("byte_fallback", "continuing_subword_prefix", "dropout", "end_of_word_suffix")


def add_vocabulary(writer: gguf.GGUFWriter, source: Path, size: int) -> None:
    tokenizer, options = read_json(source / "tokenizer.json"), read_json(source / "tokenizer_config.json")
    model = tokenizer["model"]
    if model.get("type") != "BPE" or any(model.get(key) for key in _BPE_VARIATIONS) or tokenizer.get("normalizer"):
        raise UnconvertibleError("its tokeniser is not plain byte-level BPE")
    if _adds_tokens(tokenizer.get("post_processor")) or options.get("add_bos_token") or options.get("add_eos_token"):
        raise UnconvertibleError("its tokeniser adds tokens of its own to every text")

    added = tokenizer.get("added_tokens", [])
    if any(token.get(key) for token in added for key in ("lstrip", "rstrip", "single_word")):
        raise UnconvertibleError("its special tokens depend on the text around them")
    ids: dict[str, int] = model["vocab"] | {token["content"]: token["id"] for token in added}
    if max(ids.values()) >= size:
        raise UnconvertibleError("its tokeniser has more tokens than the model")
    # The embedding matrix may be padded beyond the last token.
    texts, kinds = [f"[PAD{number}]" for number in range(size)], [gguf.TokenType.UNUSED] * size
    for text, number in ids.items():
        texts[number], kinds[number] = text, gguf.TokenType.NORMAL
    for token in added:
        kinds[token["id"]] = gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_splitter(tokenizer))
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in model["merges"]])
    writer.add_add_bos_token(False)
    writer.add_add_space_prefix(False)
    for role, add in (
        ("bos", writer.add_bos_token_id),
        ("eos", writer.add_eos_token_id),
        ("unk", writer.add_unk_token_id),
        ("pad", writer.add_pad_token_id),
    ):
        named = options.get(f"{role}_token") or ""
        if (text := named["content"] if isinstance(named, dict) else named) in ids:
            add(ids[text])
        elif role == "eos":
            raise UnconvertibleError("it names no token that ends a reply")
    writer.add_chat_template(_chat_template(source, options))


def _adds_tokens(processor: dict[str, Any] | None) -> bool:
    if not processor or processor["type"] == "ByteLevel":
        return False
    return processor["type"] != "TemplateProcessing" or any("SpecialToken" in piece for piece in processor["single"])


def _splitter(tokenizer: dict[str, Any]) -> str:
    rules = tokenizer.get("pre_tokenizer") or {}
    steps = [_step(rule) for rule in rules.get("pretokenizers", [rules])]
    if tokenizer["model"].get("ignore_merges"):
        steps.append("whole words first")
    for name, known in _SPLITTERS.items():
        if steps == known:
            return name
    raise UnconvertibleError("its tokeniser splits text by unfamiliar rules")


def _step(rule: dict[str, Any]) -> str:
    if rule.get("type") == "Digits" and rule.get("individual_digits"):
        return "digits"
    if rule.get("type") == "ByteLevel" and not rule.get("add_prefix_space"):
        return "words" if rule.get("use_regex", True) else "bytes"
    if rule == {"type": "Split", "pattern": {"Regex": _LLAMA_3_WORDS}, "behavior": "Isolated", "invert": False}:
        return "llama 3 words"
    return "other"


def _chat_template(source: Path, options: dict[str, Any]) -> str:
    file = source / "chat_template.jinja"
    template = file.read_text(encoding="utf-8") if file.is_file() else options.get("chat_template")
    if not template or not isinstance(template, str):
        raise UnconvertibleError("it has no chat template")
    return template
