"""The lines that end a reply which drew on the record. Code writes them, so no quote or page can be invented."""

import re
from collections.abc import Sequence
from datetime import datetime

from desktop_agent.language.dates import spelled
from desktop_agent.language.words import sentences, stems
from desktop_agent.records import Hit

_SOURCE_LINES = re.compile(r"\n\nSources?: [^\n]+(?:\n\nSources?: [^\n]+)*\Z")
_MARKUP = re.compile(r"[*`\[\]<>~\\&]|(?<![^\W_])_|_(?![^\W_])")
_QUOTE = re.compile(r"^Source: (?:a memory from [^:\n]*: |[^\n“]*“)`?(.+?)`?”?$", re.MULTILINE)
_SHORT_ANSWER = 6
"""In words of substance. A plain "Yes, it is" repeats nothing of the passage that it rests on."""
_LONGEST_QUOTE = 200


def place(hit: Hit) -> str:
    return ", ".join(filter(None, [hit.file, hit.part, f"page {hit.page}" if hit.page else ""]))


def _named(hit: Hit) -> str:
    """A passage's file, and its sheet, slide or attachment, as a source line has them."""
    return ", ".join(as_text(words) for words in (hit.file, hit.part) if words)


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
        pages.setdefault(_named(hit), set()).update([hit.page] if hit.page else [])
    cited = [
        named + (f", page{'s' * (len(on) > 1)} {', '.join(map(str, sorted(on)))}" if on else "")
        for named, on in pages.items()
    ]
    return f"\n\nSource{'s' * (len(cited) > 1)}: {'; '.join(cited)}" if cited else ""


def sources(hits: Sequence[Hit], request: str, reply: str, now: datetime) -> str:
    """A line for each message or memory, which quotes it, and one for the documents."""
    said = sorted((hit for hit in hits if not hit.file), key=lambda hit: hit.said_at)
    lines = [f"\n\nSource: {_attributed(hit, quote(hit, request, reply), now)}" for hit in said]
    return "".join(lines) + source_line([hit for hit in hits if hit.file])


def _attributed(hit: Hit, words: str, now: datetime) -> str:
    day = spelled(hit.said_at.date()).removesuffix(f" {now.year}")
    if hit.kind != "message":
        # Learning may have reworded it, so it gets no quotation marks.
        return f"a memory from {day}: {words}"
    speaker = as_text(hit.name) if hit.name else "you" if hit.role == "user" else "an imported reply"
    return f"{speaker}, on {day}: “{words}”"


def quote(hit: Hit, request: str, reply: str) -> str:
    """The one sentence that has most of what the reply adds to the request."""
    wanted = (stems(reply) - stems(request), stems(reply), stems(request))
    parts = [part for piece in hit.text.split("…") for part in sentences(piece)] or [hit.text]
    best = " ".join(max(parts, key=lambda part: [*(len(one & stems(part)) for one in wanted), len(part)]).split())
    return as_text(best if len(best) <= _LONGEST_QUOTE else f"{best[:_LONGEST_QUOTE].rpartition(' ')[0]}…")


def cited(given: Sequence[Hit], reply: str) -> list[Hit]:
    """Of what a reply was given, the things that its source lines point to."""
    lines = reply[len(without_source(reply)) :]
    quotes = [words.rstrip("…") for words in _QUOTE.findall(lines)]
    last = lines.rpartition("\n")[2]

    def is_cited(hit: Hit) -> bool:
        if not hit.file:
            return any(words in " ".join(hit.text.replace("`", "’").split()) for words in quotes)
        either = f"{re.escape(_named(hit))}|{re.escape(as_text(hit.file))}"
        named = re.search(rf"[:;] (?:{either})(?:, pages? ([\d, ]+))?(?:;|$)", last)
        return bool(named and (not named[1] or str(hit.page) in named[1].split(", ")))

    return list({place(hit) if hit.file else hit.id: hit for hit in given[::-1] if is_cited(hit)}.values())


def without_source(reply: str) -> str:
    return _SOURCE_LINES.sub("", reply)


def as_text(words: str) -> str:
    """A reply is Markdown, and a file's name or the user's words must not be taken for it."""
    words = " ".join(words.split())
    return f"`{words.replace('`', '’')}`" if _MARKUP.search(words) else words


def stressed(text: str, words: Sequence[str]) -> str:
    """As `as_text`, with the longest of those words in bold."""
    shown, longest = as_text(text), max(words, key=len)
    return shown if shown.startswith("`") else shown.replace(longest, f"**{longest}**", 1)
