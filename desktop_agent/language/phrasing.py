"""Judge which words of a sentence belong to no statement, and whether a sentence with no final mark is a question.

A small tagger does it, so that forgetting needs no download.
"""

Span = tuple[int, int]

ASKS = "◇"
"""It stands before the sentence, and the tagger gives it the chance of a question."""
_OPENING, _OPENING_WORDS = 300, 24
_LEAST_ASKING = 0.6


def as_read(words: list[str]) -> list[str]:
    return [ASKS, *(word.lower() for word in words)]


def asks(sentence: str) -> bool:
    """One that tells something before it asks is no question, so what it tells is not passed over."""
    # Importing numpy would slow every start of the program.
    from desktop_agent.language import tagger

    words = [token[0] for token in tagger.tokens(sentence[:_OPENING])][:_OPENING_WORDS]
    return bool(words) and tagger.shipped("phrasing").chances(as_read(words))[0] >= _LEAST_ASKING


def gaps(sentence: str) -> dict[Span, float]:
    """Each token's place, and the chance that it is filler or parts two statements that each stand alone."""
    from desktop_agent.language import tagger

    tokens = tagger.tokens(sentence)
    chances = tagger.shipped("phrasing").chances(as_read([token[0] for token in tokens]))[1:]
    return {token.span(): chance for token, chance in zip(tokens, chances, strict=True)}
