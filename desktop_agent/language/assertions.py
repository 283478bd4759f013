"""Judge from the words around a statement whether its writer asserts it, rather than supposing, denying or quoting it.

The tagger is not shown the statement, so it treats every fact alike. It needs no download.
"""

import re

STATEMENT, NUMBER = "▢", "▣"
"""What the tagger reads in place of the words in question."""
_REACH = 160
_MARKS = re.compile(f"[{STATEMENT}{NUMBER}]")


def asserted(before: str, after: str) -> float:
    """The chance of it. `before` ends with the statement's first word, since "my sister" can be an object."""
    return _chance(before, STATEMENT, after)


def unlabelled(before: str, after: str) -> float:
    """The chance that a number stands for itself, as a code does, and is not a flight's, a street's or an amount."""
    return _chance(before, NUMBER, after)


def _chance(before: str, mark: str, after: str) -> float:
    # Importing numpy would slow every start of the program.
    from desktop_agent.language import tagger

    left, right = (
        [token[0] for token in tagger.tokens(_MARKS.sub(" ", side))] for side in (before[-_REACH:], after[:_REACH])
    )
    return tagger.shipped("assertions").chances([*left, mark, *right])[len(left)]
