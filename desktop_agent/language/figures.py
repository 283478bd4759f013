"""Read a table's cell as a number with its unit, however its country writes numbers."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

_LONGEST = 48
_FIGURE = re.compile(
    r"(?P<open>\()?(?P<sign>[-+])?(?P<before>[A-Z]{0,3}[$£€¥₹₩₪₽฿₺₦₱₫] ?|[A-Z]{3} |(?:kr|Rs|Fr)\.? ?)?(?P<inner>-)?"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|[.,]?\d+(?:[.,]\d+)*)(?P<power>[eE][-+]?\d{1,2})?(?P<last>-)?"
    r"(?P<after> ?(?:[^\W\d_]|[%°$£€¥₹₩₪₽฿₺₫])[^\d\s()]*)?(?(open)\))"
)
_WRITTEN_WITH = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?"),
}
_PLAIN = str.maketrans(
    {"−": "-", "–": "-", "٫": ".", "٬": ","}
    | {wide: unicodedata.normalize("NFKC", wide) for wide in "．，－＋％＄￥￡"}
)


@dataclass(frozen=True)
class Figure:
    digits: str
    """With its points and commas, which only the rest of its table may explain."""
    power: str
    negative: bool
    before: str
    after: str

    @property
    def marks(self) -> str:
        """Each decimal mark with which it can be read."""
        return "".join(mark for mark, form in _WRITTEN_WITH.items() if form.fullmatch(self.digits))

    def value(self, mark: str) -> Decimal:
        plain = self.digits.replace("," if mark == "." else ".", "").replace(",", ".")
        return Decimal("-" * self.negative + plain + self.power)


def read(text: str) -> Figure | None:
    """None unless it is one number, such as "£1,200.50", "(35)", "1 234,5 €" or "12 kg"."""
    if len(text) > _LONGEST or not (found := _FIGURE.fullmatch(text.translate(_PLAIN))):
        return None
    digits = "".join(str(unicodedata.decimal(one, one)) for one in found["digits"] if one not in " '’")
    negative = bool(found["open"] or found["sign"] == "-" or found["inner"] or found["last"])
    figure = Figure(digits, found["power"] or "", negative, found["before"] or "", found["after"] or "")
    return figure if figure.marks else None


def decimal_mark(figures: Iterable[Figure]) -> str:
    """The one that some of them need and none rules out, or "" if there is no such mark."""
    needed = {marks for figure in figures if len(marks := figure.marks) == 1}
    return needed.pop() if len(needed) == 1 else ""
