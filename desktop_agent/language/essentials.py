"""Judge whether a memory tells of a danger to health, gives the user's name, or is a standing instruction.

A small tagger does it, so that a typed allergy is in the profile at once, with no download.
"""

MARKS = {"▲": "safety", "△": "name", "▽": "instruction"}
"""The tagger gives each its chance. They stand before the text, weightiest first."""
_MOST_READ, _MOST_WORDS = 2000, 24
_LEAST = 0.7


def as_read(text: str) -> list[str]:
    # Importing numpy would slow every start of the program.
    from desktop_agent.language import tagger

    return [*MARKS, *(token[0] for token in tagger.tokens(text) if token[0] not in MARKS)]


def judged(text: str) -> str:
    """One of the values of `MARKS`, or nothing. It was taught on single facts, so a long text is read in pieces."""
    from desktop_agent.language import tagger

    words = as_read(text[:_MOST_READ])[len(MARKS) :]
    pieces = (words[start : start + _MOST_WORDS] for start in range(0, max(1, len(words) - 8), _MOST_WORDS // 2))
    chances = [tagger.shipped("essentials").chances([*MARKS, *piece]) for piece in pieces]
    return next((label for n, label in enumerate(MARKS.values()) if any(one[n] >= _LEAST for one in chances)), "")
