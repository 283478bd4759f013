"""What a table calls a row that sums up the others."""

import re

_TOTAL = (
    r"(?:grand |sub[- ]?|sous-)?tota(?:ls?|le|al|ux)|sum|summe|gesamt\w*|zwischensumme|suma|summa|razem|итого|всего"
    r"|合计|合計|总计|總計|小计|小計|합계|المجموع"
)
IS_SUMMARY = re.compile(
    rf"(?:{_TOTAL}|average|mean|median|minimum|maximum)(?: (?:due|paid|payable|amount|costs?|for .*|\(.*\)))?\W*",
    re.IGNORECASE,
)
SAYS_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
