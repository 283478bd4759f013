"""The line that ends a reply which drew on a document. Code writes it, so a page number cannot be invented."""

import re
from collections.abc import Sequence

from desktop_agent.memory.words import stems
from desktop_agent.records import Hit

_SOURCE_LINE = re.compile(r"\n\nSources?: [^\n]+\Z")
_MARKUP = re.compile(r"[*`\[\]<>~\\&]|(?<![^\W_])_|_(?![^\W_])")
_SHORT_ANSWER = 6
"""In words of substance. A plain "Yes, it is" repeats nothing of the passage that it rests on."""


def place(hit: Hit) -> str:
    return f"{hit.file}, page {hit.page}" if hit.page else hit.file or ""


def used(given: Sequence[Hit], request: str, reply: str) -> list[Hit]:
    """The passages of documents whose own words turn up in the reply."""
    passages = [hit for hit in given if hit.file]
    own = stems(reply) - stems(request)
    shared = [len(own & stems(hit.text)) for hit in passages]
    if not (most := max(shared, default=0)):
        return passages[:1] if len(own) < _SHORT_ANSWER else []
    return [hit for hit, count in zip(passages, shared, strict=True) if count >= 0.7 * most]


def source_line(passages: Sequence[Hit]) -> str:
    pages: dict[str, set[int]] = {}
    for hit in passages:
        pages.setdefault(hit.file or "", set()).update([hit.page] if hit.page else [])
    cited = [
        _as_text(file) + (f", page{'s' * (len(on) > 1)} {', '.join(map(str, sorted(on)))}" if on else "")
        for file, on in pages.items()
    ]
    return f"\n\nSource{'s' * (len(cited) > 1)}: {'; '.join(cited)}" if cited else ""


def without_source(reply: str) -> str:
    return _SOURCE_LINE.sub("", reply)


def _as_text(name: str) -> str:
    """A reply is Markdown, and a file's name must not be taken for it."""
    name = " ".join(name.split())
    return f"`{name.replace('`', '’')}`" if _MARKUP.search(name) else name
