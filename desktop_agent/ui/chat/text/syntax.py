"""Markdown as models write it: CommonMark with tables and maths, and asterisks read as a person would read them."""

import re
import unicodedata

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.tree import SyntaxTreeNode

_MATHS = re.compile(
    r"\\\((?P<round>.{1,1000}?)\\\)|\\\[(?P<square>.{1,1000}?)\\\]"
    r"|(?<![A-Za-z0-9$])(?P<dollars>\$\$?)(?P<between>(?:\\.|[^$\\`]){1,1000})(?P=dollars)(?![A-Za-z0-9$])",
    re.DOTALL,
)
_TEX = re.compile(r"\\[A-Za-z%]|[\^_=]")
_BARE_FORMULA = re.compile(r"(?!.*\s[^\W\d]{2,}\b)[\w(|-](?:.*[\w)|'!])?")
"""With no sign of TeX, it must not read as what lies between two prices."""
_DISPLAY_ENDS = {"\\[": "\\]", "$$": "$$"}


def blocks(markdown: str) -> list[SyntaxTreeNode]:
    return SyntaxTreeNode(_PARSER.parse(markdown)).children


def _inline_maths(state: StateInline, silent: bool) -> bool:
    if not (found := _MATHS.match(state.src, state.pos, state.posMax)):
        return False
    tex = found["round"] or found["square"] or found["between"]
    # Square brackets are also escaped so as not to make a link.
    if found["square"] and not (_TEX.search(tex) or tex[0].isspace()):
        return False
    if found["between"] and not (_TEX.search(tex) or _BARE_FORMULA.fullmatch(tex)):
        return False
    if found["dollars"] == "$" and tex != tex.strip() and not (tex[0].isspace() and re.search(r"[\\^]", tex)):
        return False
    if not silent:
        state.push("maths", "", 0).content = tex
    state.pos = found.end()
    return True


def _display_maths(state: StateBlock, start: int, stop: int, silent: bool) -> bool:
    """A formula on lines of its own, which would otherwise pass for lists and headings. A blank line also ends it."""

    def text(line: int) -> str:
        return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].strip()

    if state.is_code_block(start) or not (end := _DISPLAY_ENDS.get(text(start))):
        return False
    lines: list[str] = []
    for line in range(start + 1, stop):
        if not text(line) or (lines and end in lines[-1]):
            break
        lines.append(text(line))
    tex, _, rest = "\n".join(lines).partition(end)
    if not tex.strip():
        return False
    if not silent:
        state.line = start + 1 + len(lines)
        token = state.push("display_maths", "", 0)
        token.content, token.info, token.map = tex, rest, [start, state.line]
    return True


def _is_east_asian(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WFH"


def _multiplies(before: str, after: str, stars: int) -> bool:
    """Whether asterisks between these are an operator. Two between longer words are bold, as in un**believ**able."""
    left, right = before[-1], after[0]
    if not ((left.isalnum() or left in ")]") and (right.isalnum() or right == "(")):
        return False
    if _is_east_asian(left) or _is_east_asian(right):
        return False
    return stars == 1 or not (before.isalpha() and after.isalpha())


def _asterisks(state: StateInline, silent: bool) -> bool:
    start = state.pos
    if state.src[start] != "*" or not emphasis.tokenize(state, silent):
        return False
    stars = state.pos - start
    before, after = state.src[max(0, start - 2) : start].rjust(2), state.src[state.pos : state.pos + 2].ljust(2)
    for delimiter in state.delimiters[-stars:]:
        if _multiplies(before, after, stars):
            # Two may still end a bold initial.
            delimiter.open, delimiter.close = False, delimiter.close and stars > 1 and not after[0].isdigit()
        elif _is_east_asian(before[-1]) or _is_east_asian(after[0]):
            # CommonMark wants a space beside punctuation, and these languages have none.
            delimiter.open, delimiter.close = not after[0].isspace(), not before[-1].isspace()
    return True


_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.inline.ruler.before("escape", "maths", _inline_maths)
_PARSER.inline.ruler.before("emphasis", "asterisks", _asterisks)
_PARSER.block.ruler.before("fence", "display_maths", _display_maths, {"alt": ["paragraph"]})
