"""Write in plain text what a page shows by position or by font: powers, symbols and the numbers of a list."""

import re
import unicodedata

from desktop_agent.documents.blocks import TICKED, UNTICKED

_RAISED = dict(zip("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ", strict=True))
_LOWERED = dict(zip("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True))
_READS_THE_SAME = re.compile(r"st|nd|rd|th|er|re|ème|TM|\[.*\]|\W*", re.IGNORECASE)
_ONE_TERM = re.compile(r"[\w.′]+|\([^()]*\)")
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5}
_ROMAN |= {"iv": 4, "i": 1}
_HIGHEST_SPELLED = 4000
_PRIVATE_USE = 0xF000
_SYMBOL = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
)
_FONTS = {
    "symbol": dict(enumerate(_SYMBOL[0], 0x20)) | dict(enumerate(_SYMBOL[1], 0xA0)) | {0xF1: "〉", 0xF2: "∫"},
    "wingdings": dict.fromkeys(b"\x78\xfd\xfe", TICKED)
    | dict.fromkeys(b"\x6f\x70\x71\x72\xa8", UNTICKED)
    | dict(zip(b"\x20\x28\x2a\x4a\x4c\xab\xdf\xe0\xe1\xe2\xe7\xe8\xfb\xfc", " ☎✉☺☹★←→↑↓←→✗✓", strict=True)),
    "wingdings 2": dict.fromkeys(b"\x51\x52\x53\x54", TICKED)
    | dict.fromkeys(b"\x2a\xa3", UNTICKED)
    | {0x20: " ", 0x4F: "✗", 0x50: "✓"},
}


def raised(text: str) -> str:
    return _shifted(text, _RAISED, "^")


def lowered(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def _shifted(text: str, forms: dict[str, str], sign: str) -> str:
    words = text.strip()
    if all(one in forms for one in words):
        return "".join(forms.get(one, one) for one in text)
    return text if _READS_THE_SAME.fullmatch(words) else text.replace(words, sign + grouped(words))


def grouped(term: str) -> str:
    term = " ".join(term.split())
    return term if _ONE_TERM.fullmatch(term) else f"({term})"


def fraction(above: str, below: str) -> str:
    """The spaces keep one and a half from reading as eleven halves."""
    below = f"({below.strip()})" if re.fullmatch(r"[\d.]+[^\W\d]+", below.strip()) else grouped(below)
    return f" {grouped(above)}/{below} "


def in_font(text: str, font: str) -> str:
    """What those characters show in a font of symbols. An ornament is given as a bullet."""
    if not (shapes := _FONTS.get(font.lower())):
        return text
    codes = [(one, ord(one) - _PRIVATE_USE * (unicodedata.category(one) == "Co")) for one in text]
    return "".join(shapes.get(code, "•") if 0x20 <= code <= 0xFF else one for one, code in codes)


def bullet(shown: str) -> str:
    return shown if shown in (TICKED, UNTICKED) else "-"


def counted(number: int, style: str) -> str:
    """The style is how the first item is written: "1", "01", "a", "A", "i" or "I"."""
    if style.lower() not in ("a", "i") or not 0 < number < _HIGHEST_SPELLED:
        return f"{number:02}" if style == "01" else str(number)
    if style.lower() == "a":
        times, letter = divmod(number - 1, 26)
        return chr(ord(style) + letter) * (times + 1)
    numeral = ""
    for letters, worth in _ROMAN.items():
        times, number = divmod(number, worth)
        numeral += letters * times
    return numeral.upper() if style == "I" else numeral
