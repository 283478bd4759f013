"""Keep a reply from claiming to have saved, forgotten, sent or scheduled something.

Whatever really was done is reported in words that code wrote, so any such claim by the model is false.
"""

import re

CANNOT_ACT = "I can't send, book or schedule anything myself, but I can help you prepare it."
NOT_DONE = "I can't do that myself, so nothing has been saved, erased, sent or scheduled."

_DONE = r"saved|stored|forgotten|deleted|erased|sent|e-?mailed|texted|scheduled|booked|ordered|reserved"
_ARRANGED = (
    r"(?:set|created|added|made|put)(?: up)? (?:an?|the|your) (?:reminder|alarm|timer|booking|reservation|appointment)"
)
_CLAIM = re.compile(
    rf"\bI(?:['’]ve| have)?(?: (?:just|now|already|successfully))? (?:{_DONE}|{_ARRANGED})\b"
    r"|\bI(?:['’]ll| will) (?:remind|notify|alert) you\b"
    r"|\b(?:Your|The) (?:reminder|alarm|timer|e-?mail|message|booking|reservation|appointment)"
    rf" (?:has been|is now) (?:set|{_DONE})\b"
)
_MIGHT_BECOME_ONE = re.compile(
    r"\b(?:I(?:['’]\w*| (?:ha|wi|ju|no|al|su|se|sa|st|fo|de|er|e-?m|te|sc|bo|or|re|cr|ad|ma|pu)\w*)?(?: [\w'’-]*){0,4}"
    r"|(?:Your|The)(?: (?:remi|alar|time|e-?ma|mess|book|rese|appo)\w*(?: \w*){0,3})?)$"
)
_WRITING_FOR_THE_USER = re.compile(
    r"\b(?:write(?! (?:\w+ )?down)|draft|compose"
    r"|translate|rewrite|reword|proofread|edit|story|poem|letter|pretend|role-?play)\b",
    re.IGNORECASE,
)
_ALSO_ACT = re.compile(r"\b(?:and|then) (?:send|post|schedule|save)\b", re.IGNORECASE)
_QUOTING = re.compile(r"[“:][^”]*$|^[^\"]*\"[^\"]*$|\b(?:say|said)\b|^\s*[-*>\d]")


class Screen:
    """Passes a reply on as it streams, holding back only the few words that could turn out to be such a claim."""

    def __init__(self, request: str) -> None:
        # In a letter written for the user, "I have sent the invoice" is theirs to say.
        self._active = not _WRITING_FOR_THE_USER.search(request) or bool(_ALSO_ACT.search(request))
        self._line = ""
        self._held = ""
        self.tripped = False

    def add(self, piece: str) -> str:
        """What may be shown now. Once `tripped`, that ends the reply."""
        if self.tripped:
            return ""
        text, self._held = self._held + piece, ""
        if not self._active:
            return text
        # What the user could say, or did say, is not the reply's own claim.
        if (claim := _CLAIM.search(text)) and not _QUOTING.search(
            (self._line + text[: claim.start()]).rpartition("\n")[2]
        ):
            self.tripped = True
            return text[: claim.start()] + NOT_DONE
        if doubtful := _MIGHT_BECOME_ONE.search(text):
            text, self._held = text[: doubtful.start()], doubtful[0]
        self._line = (self._line + text).rpartition("\n")[2][-200:]
        return text

    def rest(self) -> str:
        held, self._held = self._held, ""
        return held
