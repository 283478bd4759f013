"""Work out a calculation that is written in figures or in English words, exactly.

The words are rewritten as a formula, whose parsed tree is worked through in fractions. No text is ever run as code.
"""

import ast
import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction

from desktop_agent.language.numerals import in_digits

_MOST_DIGITS = 300
_SHOWN = 10
"""Significant digits, for a result that does not end."""
_CURRENCY = r"[$£€₹¥]"
_N = r"(?:(?<![\d)] )(?<![\d)])-)?[\d.]+"
_OPERAND = rf"{_N}|\((?:[^()]|\([^()]+\))+\)"
_SERIES = rf"{_N}(?:(?:,|,? and|) {_N})+"
_DENOMINATORS = {"half": 2, "halves": 2, "quarter": 4, "third": 3, "fifth": 5, "eighth": 8, "tenth": 10}
_DENOMINATORS |= {f"{n}th": n for n in range(3, 11)}


def _terms(match: re.Match[str]) -> list[str]:
    return re.findall(r"-?[\d.]+", match[0])


def _fraction(match: re.Match[str]) -> str:
    part = f"{match['count'] if (match['count'] or '').isdigit() else 1}/{_DENOMINATORS[match['part']]}"
    return f"({match['whole']}+{part})" if match["whole"] else f"({part})"


_Rewrite = tuple[str, str | Callable[[re.Match[str]], str]]
_AMOUNTS: list[_Rewrite] = [
    (r"(?<=\d),(?=\d{3}\b)", ""),
    (r"(?<=\d)(?=[½¼¾])", " and "),
    *((sign, words) for sign, words in (("½", "a half"), ("¼", "a quarter"), ("¾", "3 quarters"))),
    (r"\b(\d+) (\d+/\d+)\b", r"(\1+\2)"),
    (r"(?<=to )(\d+)(?:th(?: power)?| power)\b", r"power \1"),
    (
        rf"\b(?:(?P<whole>\d+) and )?(?:(?P<count>\d+|a) )?(?P<part>{'|'.join(_DENOMINATORS)})s?\b(?! root)"
        r"(?: (?:of )?an?\b)?",
        _fraction,
    ),
    (r"\b(?:negative|^minus) ([\d.]+)(?= (?:squared|cubed|to|raised))", r"(-\1)"),
    (r"\b(?:negative|^minus) ", "-"),
]
_PERCENTAGES: list[_Rewrite] = [
    (rf"what % (?:of ({_N}) is ({_N}))", r"\2/\1*100"),
    (
        rf"(?:what % is )?({_N}) (?:is what %|as a %|out of|(?<=\d )of(?= [\d.]+$))(?: of)? ({_N})(?: as a %)?",
        r"\1/\2*100",
    ),
    (rf"% decrease (?:from|between) ({_N}) (?:to|and) ({_N})", r"(\1-\2)/\1*100"),
    (rf"% (?:change|increase|difference) (?:from|between) ({_N}) (?:to|and) ({_N})", r"(\2-\1)/\1*100"),
]
_OPERATIONS: list[_Rewrite] = [
    # A fraction is one number, so that 10 divided by 1/2 is 20.
    (r"(?<![\d./^*])(\d+/\d+)(?![\d./²³!]| ?(?:\^|\*\*))", r"(\1)"),
    (rf"(?:a |take )?({_N}) % (?:off(?: of)?|discount on) ({_N})", r"\2 - \1 %"),
    (rf"(?:a )?({_N}) % (?:tip|tax|vat) (?:on|for|of)", r"\1 % of"),
    (rf"(?:add up|add|sum of|total of) {_SERIES}", lambda match: f"({'+'.join(_terms(match))})"),
    (r"^(?:sum|total|product) of (?=\S+ (?:plus|times))", ""),
    (rf"(?:multiply|product of) {_SERIES}", lambda match: f"({'*'.join(_terms(match))})"),
    (rf"(?:average|mean) of {_SERIES}", lambda match: f"(({'+'.join(_terms(match))})/{len(_terms(match))})"),
    (rf"difference (?:between|of) ({_N}) and ({_N})", r"abs(\1 - \2)"),
    (r"^add (.+) to (.+)", r"\2 + \1"),
    (r"^(?:subtract|take(?: away)?|minus) (.+) (?:from|off) (.+)|^(.+) less than (.+)", r"\2\4 - (\1\3)"),
    (r"^(.+) more than (.+)", r"\2 + \1"),
    (r"^(?:multiply (.+) by)", r"(\1) *"),
    (r"^(?:divide|split|share) (.+?) (?:by|between|among|(?=\d+ ways))|^(?:split|share) (.+?) into", r"(\1\2) /"),
    (r"^(.+) split (?=\d+ ways)", r"(\1) /"),
    (r"^increase (.+) by", r"\1 +"),
    (r"^(?:decrease|reduce) (.+) by", r"\1 -"),
    (r"^(.+) (?:go|goes|fits?|be divided) into (.+)", r"(\2) / (\1)"),
    (rf"quotient of ({_N}) and ({_N})", r"\1 / \2"),
    (rf"^remainder (?:when|of|if) (?:you divide )?({_N}) (?:is )?(?:divided )?by ({_N})$", r"\1 mod \2"),
    (rf"square of ({_OPERAND})", r"(\1) squared"),
    (rf"cube of ({_OPERAND})", r"(\1) cubed"),
    (rf"(?:square root|sqrt|√) ?(?:of )?({_OPERAND})", r"root(\1, 2)"),
    (rf"cubed? root (?:of )?({_OPERAND})", r"root(\1, 3)"),
    (rf"({_N}) ?(?:factorial|!)|factorial of ({_N})", r"factorial(\1\2)"),
    (r"squared|²", "**2"),
    (r"cubed|³", "**3"),
    (r"(?:raised )?to power(?: of)? |raised to |\^", "**"),
    (r"\b(?:plus|added to|add|and|increased by)\b", "+"),
    (r"\b(?:minus|take away|subtract|less|decreased by|reduced by)\b|[−–]", "-"),
    (r"\b(?:times(?: by)?|multiplied (?:by|with)|of)\b|(?<![a-z])x(?![a-z])|×", "*"),
    (r"\b(?:(?:divided?|split|shared) (?:by|between|among)|over)\b|÷", "/"),
    (r"\b(?:double|twice)\b(?: \*)?", "2 *"),
    (r"(?<=\)) ?(?=[\d(])|(?<=\d) ?(?=\()", "*"),
    (r"([\d.]+) %(?! ?[\d(])", r"percent(\1)"),
    (r"\bmod(?:ulo)?\b", "%"),
    (r"\b(?:ways|people)\b|=$", ""),
]


def _rewritten(text: str, rewrites: list[_Rewrite]) -> str:
    for pattern, replacement in rewrites:
        text = " ".join(re.sub(pattern, replacement, text).split())
    return text


def _root(number: Fraction, degree: Fraction) -> Fraction:
    """Exact if it can be, and otherwise to far more digits than are shown."""
    with localcontext(prec=60):
        root = Fraction(_decimal(number) ** _decimal(1 / degree))
    neat = root.limit_denominator(10**12)
    return neat if abs(neat - root) < root / 10**50 else root


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if abs(exponent) * math.log10(max(abs(base.numerator), base.denominator)) > 20 * _MOST_DIGITS:
        raise OverflowError
    return base**exponent.numerator if exponent.denominator == 1 else _root(base, 1 / exponent)


def _factorial(number: Fraction) -> Fraction:
    if number.denominator != 1:
        raise ValueError(number)
    if number > _MOST_DIGITS:
        raise OverflowError
    return Fraction(math.factorial(int(number)))


_OPERATORS: dict[type, Callable[[Fraction, Fraction], Fraction]] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv},
    **{ast.Mod: operator.mod, ast.Pow: _power},
}
_FUNCTIONS: dict[str, Callable[..., Fraction]] = {
    "root": _root,
    "factorial": _factorial,
    "abs": abs,
    "percent": lambda number: number / 100,
}


def _value(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(value=str(digits)):
            return Fraction(digits)
        case ast.UnaryOp(op=ast.USub()):
            return -_value(node.operand)
        case ast.BinOp(op=ast.Add() | ast.Sub(), right=ast.Call(func=ast.Name(id="percent"))) if not _is_percent(
            node.left
        ):
            # As on a calculator, 80 + 25% is 100.
            return _value(node.left) * _OPERATORS[type(node.op)](Fraction(1), _value(node.right))
        case ast.BinOp() if type(node.op) in _OPERATORS:
            return _OPERATORS[type(node.op)](_value(node.left), _value(node.right))
        case ast.Call(func=ast.Name(id=name)) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*map(_value, node.args))
    raise ValueError(node)


def _is_percent(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == "percent"


def _worked_out(formula: str) -> Fraction:
    # Each number is quoted, so that it never passes through a float.
    return _value(
        ast.parse(
            re.sub(r"[\d.]+", r"'\g<0>'", re.sub(r"(?<=[\d.]) (?=[\d.])|['\"\\#]", "?", formula)), mode="eval"
        ).body
    )


def amount(words: str) -> Fraction | None:
    """Of "2.5", "three hundred", "1 1/2" or "half a"."""
    try:
        return _worked_out(_rewritten(in_digits(words.lower()), _AMOUNTS))
    except (ValueError, SyntaxError, TypeError, ArithmeticError):
        return None


def _decimal(number: Fraction) -> Decimal:
    return Decimal(number.numerator) / number.denominator


def in_figures(number: Fraction, digits: int = _SHOWN) -> tuple[str, bool]:
    """And whether that is exact. A whole part is never rounded."""
    with localcontext(prec=max(digits, len(str(abs(int(number)))) + 2)):
        shown = _decimal(number).normalize()
    return f"{shown:,f}", shown == number


def _divisible(number: int, by: int) -> str:
    times, rest = divmod(number, by)
    return f"**{'No' if rest else 'Yes'}**: {number:,} ÷ {by:,} = {times:,}{f', remainder {rest:,}' * bool(rest)}."


def answer(words: str) -> str | None:
    """None if it is no calculation that can be read."""
    words = re.sub(r"(?i)^what(?:['’]?s| is) ", "", words)
    text = re.sub(rf"{_CURRENCY}|\b(?:the|dollars?|pounds?|euros?|quid|bucks)\b", "", in_digits(words.lower()))
    text = _rewritten(re.sub(r"%|per ?cent(?:age)?", " % ", text), _AMOUNTS)
    as_share = _rewritten(text, _PERCENTAGES) if "%" in text else text
    asked = " ".join(words.replace("**", "^").replace("*", " × ").split())
    try:
        if pair := re.fullmatch(r"(?:is )?(\d+) (?:is )?(?:evenly )?(?:divisible by|a multiple of) (\d+)", text):
            return _divisible(int(pair[1]), int(pair[2]))
        if re.fullmatch(_N, text) or len(set(re.findall(_CURRENCY, words))) > 1:
            return None
        value = _worked_out(_rewritten(as_share, _OPERATIONS))
        if abs(value) >= 10**_MOST_DIGITS or 0 < abs(value) < Fraction(1, 10**_MOST_DIGITS):
            raise OverflowError
    except ZeroDivisionError:
        return "That has no answer, because nothing can be divided by zero."
    except OverflowError:
        return f"That has more than {_MOST_DIGITS} digits, which is more than I work out."
    except (ValueError, SyntaxError, TypeError, ArithmeticError):
        return None
    figures, exact = in_figures(value)
    if as_share != text:
        figures, exact = in_figures(value, 4)
        figures += "%"
    elif sign := re.search(_CURRENCY, words):
        cents = math.floor(value * 100 + Fraction(1, 2))
        figures, exact = (
            f"{'-' * (cents < 0)}{sign[0]}{abs(cents) // 100:,}.{abs(cents) % 100:02}",
            cents == value * 100,
        )
    return f"{asked[0].upper()}{asked[1:]} {'=' if exact else '≈'} **{figures}**"
