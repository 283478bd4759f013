"""The models on offer, one card each."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QRadioButton

from desktop_agent.models.choice import Models, describe_size
from desktop_agent.records import FoundModel, ModelChoice
from desktop_agent.ui.widgets.controls import ElidedLabel, Label, restyle
from desktop_agent.ui.widgets.layouts import column, row

_INCLUDED = "It came with Desktop Agent."
_ON_STICK = "On your USB stick. It is copied to this computer, so you can then unplug the stick."
_FOUND = "Already on this computer. It is used where {program} keeps it."
_ODD_SIZE = "It is much smaller or larger than the models that suit this computer."
_FOUND_IN_FRONT = 2


@dataclass(frozen=True)
class Offer:
    choices: list[ModelChoice]
    to_download: dict[str | None, int]
    """By model id, the bytes still needed, the small models included. None is for a file of the user's own."""
    in_use: Path | None
    missing: bool
    included: Path | None
    on_sticks: list[Path]
    found: list[FoundModel]

    @classmethod
    def read(cls, models: Models) -> "Offer":
        choices = sorted(models.choices(), key=lambda choice: (not choice.recommended, choice.size_bytes))
        ids = [None, *(choice.id for choice in choices)]
        sizes = {model: models.download_bytes(model, chat=model is not None, checker=True) for model in ids}
        files = models.included_chat(), models.on_sticks(), models.in_other_programs()
        return cls(choices, sizes, models.chat_path(), models.missing(), *files)

    def best_found(self) -> Path | None:
        """Another program's model that can stand in for a download."""
        return Path(self.found[0].path) if self.found and self.found[0].suits else None

    def is_in_use(self, choice: ModelChoice) -> bool:
        return choice.path is not None and Path(choice.path) == self.in_use

    def own_file(self) -> Path | None:
        """The model in use, if it is not one of the catalogue's."""
        return None if any(map(self.is_in_use, self.choices)) else self.in_use


class ChoiceCard(QFrame):
    def __init__(
        self, source: str | Path, name: str, description: str, badge: str, size: str, warning: str = ""
    ) -> None:
        """The source is a catalogue id, or the user's own file."""
        super().__init__()
        self.source = source
        self.setObjectName("choice")
        self.radio = QRadioButton()
        self.radio.setAccessibleName(name)
        self.radio.setAccessibleDescription(" ".join(filter(None, (badge, size, description, warning))))
        self.radio.toggled.connect(self._mark)
        badges = [Label(badge, "badge", wrap=False)] if badge else []
        lines = [Label(description, "muted"), *([Label(warning, "problem")] if warning else [])]
        title = ElidedLabel("strong")
        title.setText(name)
        top = row(row(self.radio, title, spacing=0), *badges, None, Label(size, "muted", wrap=False))
        self.setLayout(column(top, column(*lines, margins=(26, 0, 0, 0), spacing=2), margins=(14, 11), spacing=3))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.radio.setChecked(True)

    def _mark(self, chosen: bool) -> None:
        restyle(self, "chosen", chosen)


def _found_card(found: FoundModel, offer: Offer) -> ChoiceCard:
    path, description = Path(found.path), _FOUND.format(program=found.program)
    badge, size = "In use" if path == offer.in_use else "", describe_size(found.size_bytes)
    return ChoiceCard(path, found.name, description, badge, size, "" if found.suits else _ODD_SIZE)


def cards_for(offer: Offer) -> list[ChoiceCard]:
    cards = [
        ChoiceCard(
            choice.id,
            choice.name,
            choice.description,
            "In use" if offer.is_in_use(choice) else "Recommended for this computer" if choice.recommended else "",
            "Downloaded" if choice.path else describe_size(choice.size_bytes),
            "" if choice.fits else "This computer may not have enough RAM for it.",
        )
        for choice in offer.choices
    ]
    files: dict[Path | None, str] = {offer.own_file(): "A file of your own.", offer.included: _INCLUDED}
    files |= dict.fromkeys(offer.on_sticks, _ON_STICK)
    for one in offer.found:
        files.pop(Path(one.path), None)
    cards += [
        ChoiceCard(path, path.name, description, "In use" if path == offer.in_use else "", "")
        for path, description in files.items()
        if path
    ]
    found = [_found_card(one, offer) for one in offer.found]
    in_front = _FOUND_IN_FRONT if offer.missing and offer.best_found() else 0
    return [*found[:in_front], *cards, *found[in_front:]]
