"""Colour the code in a reply."""

from collections.abc import Container, Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter

from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import Token

from desktop_agent.ui.theme import Colours


@cache
def _languages() -> frozenset[str]:
    # Asking Pygments for a name it does not know makes it search every installed package.
    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


def coloured(code: str, language: str, colours: Colours) -> Iterator[tuple[str, str]]:
    """The code in pieces, each with its colour."""
    if language.lower() not in _languages():
        yield code, colours.text
        return
    palette: tuple[tuple[Container[object], str], ...] = (
        (Token.Comment, colours.muted),
        (Token.Keyword, colours.keyword),
        (Token.Operator.Word, colours.keyword),
        (Token.Literal.String, colours.string),
        (Token.Literal, colours.number),
        (Token.Name.Function, colours.function),
        (Token.Name.Class, colours.function),
        (Token.Name.Builtin, colours.function),
        (Token.Name.Tag, colours.function),
        (Token.Name.Attribute, colours.number),
        (Token.Name.Decorator, colours.number),
        (Token.Generic.Inserted, colours.string),
        (Token.Generic.Deleted, colours.danger),
    )
    # Several lexers miss a last line that has no newline, so one is added here and cut off again below.
    tokens = get_lexer_by_name(language, stripnl=False).get_tokens(code + "\n")
    pieces = ((next((c for family, c in palette if kind in family), colours.text), text) for kind, text in tokens)
    left = len(code)
    for colour, run in groupby(pieces, itemgetter(0)):
        if piece := "".join(text for _, text in run)[:left]:
            left -= len(piece)
            yield piece, colour
