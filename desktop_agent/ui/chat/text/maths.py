"""Write TeX as one would type it: `\\frac{\\pi r^2}{2}` is πr²/2.

Brackets are added wherever flattening would change the meaning, and a command that is not known is shown as it came.
"""

import re
import unicodedata
from collections import deque
from functools import cache

from pylatexenc.latex2text import LatexNodes2Text

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_DEEPEST = 40
_SCRIPTS = {
    "^": str.maketrans("0123456789+-−=()abcdefghijklmnoprstuvwxyzT∘′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ°′"),
    "_": str.maketrans("0123456789+-−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"),
}
_NAMES = "sin cos tan sec csc cot arcsin arccos arctan sinh cosh tanh log ln lg exp lim min max sup inf det gcd deg mod"
_SIZES = "left right big Big bigg Bigg bigl bigr Bigl Bigr displaystyle textstyle limits nonumber !"
_PLAIN = {
    **{name: f" {name} " for name in _NAMES.split()},
    **dict.fromkeys(_SIZES.split(), ""),
    **dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " "),
    **{"\\": "\n", "implies": "⇒", "iff": "⇔", "bmod": " mod ", "|": "‖"},
}
_WORDS = ("text", "textbf", "textit", "textrm", "mbox")
_STYLES = ("mathrm", "mathbf", "mathit", "mathsf", "boldsymbol", "operatorname", "boxed")
_DECORATIONS = ("mathbb", "mathcal", "hat", "bar", "vec", "dot", "ddot", "tilde")
_RELATION = re.compile(r" *([=<>≤≥≈≠≡⇒⇔×÷∈]) *")
_ONE_TERM = re.compile(r"[\w.,°′!%∞∂]+|√?\([^()]*\)|√\w+")
_ONE_FACTOR = re.compile(r"(?:[\d.,]+|[d∂Δ]?\w)[⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ₀-₉ᵢₙ!]*|√?\([^()]*\)|√\w+")


def as_text(tex: str) -> str:
    lines = _Formula(tex).until("").split("\n")
    tidy = (" ".join(_RELATION.sub(r" \1 ", line).split()) for line in lines)
    return "\n".join(re.sub(r"(?<=[(\[/]) | (?=[)\],_²³])", "", line) for line in tidy if line)


@cache
def _library() -> LatexNodes2Text:
    return LatexNodes2Text()


def _symbol(name: str) -> str | None:
    text = getattr(_library().latex_context.get_macro_spec(name), "simplify_repl", None)
    return text if isinstance(text, str) and len(text) == 1 else None


def _bracketed(text: str, whole: re.Pattern[str]) -> str:
    return text if whole.fullmatch(text) else f"({text})"


class _Formula:
    def __init__(self, tex: str) -> None:
        self._tokens = deque(_TOKEN.findall(tex))
        self._depth = 0
        self._in_words = False

    def until(self, end: str) -> str:
        parts: list[str] = []
        while self._tokens and (token := self._tokens.popleft()) != end:
            part = self._one(token)
            if token.endswith("frac"):
                # "2" and "1/2" are not "21/2", and "1/2" and "x" are not "1/2x".
                before = "".join(parts[-2:]).rstrip()[-1:]
                if before.isdecimal() and re.fullmatch(r"\d+/\d+", part):
                    part = f" {part}"
                elif before.isalnum() or before in tuple(")/÷") or self._joins(self._following()):
                    part = f"({part})"
            parts.append(part)
        return "".join(parts)

    @staticmethod
    def _joins(token: str) -> bool:
        """Whether it would be read as part of a denominator or root before it."""
        if token.startswith("\\") and token[1:].isalpha():
            return token[1:] not in (*_WORDS, "right", "end", "quad", "qquad") and (_symbol(token[1:]) or "x").isalpha()
        return token.isalnum() or token in tuple("({^")

    def _following(self) -> str:
        return next((one for one in self._tokens if not one.isspace()), "")

    def _next(self) -> str:
        """As `_following`, and any space before it is dropped."""
        while self._tokens and self._tokens[0].isspace():
            self._tokens.popleft()
        return self._tokens[0] if self._tokens else ""

    def _argument(self) -> str:
        return self._one(self._tokens.popleft()).strip() if self._next() else ""

    def _one(self, token: str) -> str:
        if self._depth > _DEEPEST:
            return token
        self._depth += 1
        text = self._command(token[1:]) if token.startswith("\\") and token[1:] else self._character(token)
        self._depth -= 1
        return text

    def _character(self, token: str) -> str:
        if token == "{":
            return self.until("}")
        if token in _SCRIPTS and not self._in_words:
            is_number = self._next().isdecimal()
            script = self._argument().replace(" ", "")
            # TeX would raise only the 1 of 2^10, which nobody means.
            while is_number and self._tokens and self._tokens[0].isdecimal():
                script += self._tokens.popleft()
            if all(ord(one) in _SCRIPTS[token] for one in script):
                return script.translate(_SCRIPTS[token])
            return token + (script if len(script) == 1 else f"({script})")
        return " " if token.isspace() or token in "&~" else token

    def _command(self, name: str) -> str:
        if name in ("frac", "dfrac", "tfrac", "cfrac"):
            return f"{_bracketed(self._argument(), _ONE_TERM)}/{_bracketed(self._argument(), _ONE_FACTOR)}"
        if name == "sqrt":
            degree = self._tokens.popleft() and self.until("]") if self._next() == "[" else ""
            root = f"{degree.translate(_SCRIPTS['^'])}√{_bracketed(self._argument(), _ONE_FACTOR)}"
            return f"({root})" if self._joins(self._following()) else root
        if name == "overline":
            return "".join(f"{one}\u0305" for one in self._argument())
        if name == "binom":
            return f"C({self._argument()}, {self._argument()})"
        if name in _WORDS and self._next() == "{":
            outer, self._in_words = self._in_words, True
            words, self._in_words = self._one(self._tokens.popleft()), outer
            return words
        if name in _STYLES:
            return self._argument()
        if name in _DECORATIONS:
            letters = self._argument()
            decorated = _library().latex_to_text(f"\\{name}{{{letters}}}") if letters.isalnum() else ""
            return unicodedata.normalize("NFC", decorated) or f"\\{name}{{{letters}}}"
        if name in ("begin", "end"):
            if self._argument() == "array" and name == "begin":
                self._argument()
            return "\n"
        if name in ("left", "right") and self._next() == ".":
            self._tokens.popleft()
        if name in _PLAIN or not name.isalpha():
            return _PLAIN.get(name, name)
        if not (symbol := _symbol(name)):
            return f"\\{name}{{{self._argument()}}}" if self._next() == "{" else f"\\{name} "
        if symbol.isalpha() and self._following() not in tuple("+-"):
            # The space after it only ends its name.
            self._next()
        return symbol
