"""Convert an amount to another unit, with Pint."""

import difflib
import re
from fractions import Fraction
from functools import cache
from typing import Any

from desktop_agent.chat.errands import arithmetic
from desktop_agent.language.numerals import in_digits

_SHOWN = 6
_EVERYDAY = {
    r"(?:degrees? |° ?)?(?:c|celsius|centigrade)": "degree_Celsius",
    r"(?:degrees? |° ?)?(?:f|fahrenheit)": "degree_Fahrenheit",
    r"kilos?|kgs": "kilogram",
    r"grs?|gms?": "gram",
    r"kms": "kilometer",
    r"ltrs?": "liter",
    r"acres?": "international_acre",
    r"st": "stone",
    r"fl\.? ?oz|fluid ounces?": "fluid_ounce",
    r"cal(?:orie)?s?": "kilocalorie",
    r"kmh|kmph": "kph",
    r"'|’": "foot",
    r"\"|”": "inch",
    **{f"{size[0]}b": f"{size}byte" for size in ("kilo", "mega", "giga", "tera")},
    **{"kj": "kilojoule", "kw": "kilowatt", "kwh": "kilowatt_hour", "nautical miles?": "nautical_mile"},
}
"""Names that Pint lacks, or reads as a scientist would: to it, C is a coulomb."""
_OFTEN_MISSPELT = (
    *("celsius", "centigrade", "fahrenheit", "tablespoon", "teaspoon", "gallon", "kilogram", "milligram"),
    *("kilometer", "centimeter", "millimeter", "milliliter"),
)
_LARGER_IN_BRITAIN = {name: f"imperial_{name}" for name in ("pint", "quart", "gallon", "fluid_ounce")} | {
    "ton": "long_ton"
}
_AMERICAN = {*_LARGER_IN_BRITAIN, "cup"}
_NUMBER = r"(?:(?:-|minus )?[\d.,/½¼¾]+(?:th)?|\b(?:an?|half|quarters?|of|and)\b| )"
_TERM = re.compile(rf"({_NUMBER}*)([^\d]+?(?:\^?[23]$)?)(?= ?\d|$)")


@cache
def _registry() -> Any:
    # Importing it and reading its units takes half a second, which most runs never need.
    import pint

    registry: Any = pint.UnitRegistry()
    # Its own acre is that of old American surveys, which is not a whole number of square feet.
    registry.define("international_acre = 43560 * foot ** 2")
    return registry


def _unit(words: str) -> Any:
    name = words.strip(" .,").removesuffix(" and")
    if name.isalpha() and not _registry().parse_unit_name(name):
        name = next(iter(difflib.get_close_matches(name.removesuffix("s"), _OFTEN_MISSPELT, 1, 0.75)), name)
    name = next((known for pattern, known in _EVERYDAY.items() if re.fullmatch(pattern, name)), name)
    if not re.fullmatch(r"[^\W\d]+(?:[ /][^\W\d]+){0,2}(?:\^?[23])?", name):
        raise ValueError(words)
    return _registry().Unit(re.sub(r"(?<=[a-z])([23])$", r"^\1", name))


def _terms(words: str) -> list[tuple[Fraction, Any]]:
    """Most amounts have one, and "5 feet 10" has two."""
    text = re.sub(r"(?<=[a-z]) of (?!an? )[a-z ]+$", "", in_digits(words.lower()))
    text = re.sub(r"((?:f(?:ee|oo)?t|['’]) ?\d+)$", r"\1 inch", re.sub(r"(st(?:one)? \d+)$", r"\1 pound", text))
    terms = []
    for number, name in _TERM.findall(text):
        if (count := Fraction(1) if number.strip() in ("", "a", "an") else arithmetic.amount(number)) is None:
            raise ValueError(number)
        terms.append((count, _unit(name)))
    return terms


def _named(count: Fraction, unit: Any) -> str:
    figures, name = (
        arithmetic.in_figures(count, _SHOWN)[0],
        f"{unit:P}".removeprefix("international_").replace("_", " "),
    )
    name = re.sub("(.+)³", r"cubic \1", re.sub("(.+)²", r"square \1", name)).replace("/", " per ")
    name = re.sub(r"(met|lit)er\b", r"\1re", f"US {name}" if str(unit) in _AMERICAN else name)
    if name.startswith("degree "):
        return f"{figures} °{name.split()[1][0]}"
    head, per, rest = name.partition(" per ")
    plural = re.sub("foots$", "feet", re.sub("inchs$", "inches", re.sub("(stone|z|kelvin|bar)s$", r"\1", f"{head}s")))
    return f"{figures} {head if count == 1 else plural}{per}{rest}"


def _converted(terms: list[tuple[Fraction, Any]], target: Any) -> str:
    found = sum(_registry().Quantity(float(count), unit).to(target).magnitude for count, unit in terms)
    # The last digits of a float are noise, which would make an exact result look rounded.
    total = Fraction(f"{round(found, 10) if target.is_compatible_with('kelvin') else found:.13g}")
    exact = arithmetic.in_figures(total, _SHOWN)[1]
    varies = {"month", "year"} & {str(target), str(terms[0][1])} and {str(target), str(terms[0][1])} - {"month", "year"}
    given = " ".join(_named(*term) for term in terms)
    return f"{given} {'=' if exact else '≈'} **{_named(total, target)}**{', on average' if varies else ''}"


def are_one(name: str, other: str) -> bool:
    """Whether both name the same unit, as "hrs" and "hours" do."""
    import pint

    try:
        return bool(_unit(name.lower()) == _unit(other.lower()))
    except (ValueError, pint.PintError):
        return False


def answer(amount: str, unit: str) -> str | None:
    """None if either is no unit, or the two measure different things."""
    import pint

    def liquid(one: Any, other: Any) -> Any:
        return _unit("fluid ounce") if str(one) == "ounce" and other.is_compatible_with("liter") else one

    def british(one: Any) -> Any:
        return _registry().Unit(_LARGER_IN_BRITAIN.get(str(one), str(one)))

    try:
        terms, target = _terms(amount), _unit(unit.lower())
        terms, target = [(count, liquid(one, target)) for count, one in terms], liquid(target, terms[0][1])
        # "1 °C = 33.8 °F" would not say how to convert any other temperature.
        if target.is_compatible_with("kelvin") and not re.search(r"\d", in_digits(amount.lower())):
            return None
        lines = [_converted(terms, target)]
        names = {str(target), str(terms[0][1])}
        if names & _LARGER_IN_BRITAIN.keys() and "cup" not in names:
            lines.append(_converted([(count, british(one)) for count, one in terms], british(target)))
    except (ValueError, IndexError, ArithmeticError, pint.PintError):
        return None
    return "\n\n".join(lines)
