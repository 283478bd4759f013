"""The models on offer, one card each."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QRadioButton

from desktop_agent.models.choice import Models, describe_size
from desktop_agent.records import ModelChoice
from desktop_agent.ui.widgets.controls import Label, restyle
from desktop_agent.ui.widgets.layouts import column, row

_INCLUDED = "It came with Desktop Agent."
_ON_STICK = "On your USB stick. It is copied to this computer, so you can then unplug the stick."


@dataclass(frozen=True)
class Offer:
    choices: list[ModelChoice]
    to_download: dict[str | None, int]
    """By model id, the bytes still needed, the small models included. None is for a file of the user's own."""
    in_use: Path | None
    missing: bool
    included: Path | None
    on_sticks: list[Path]

    @classmethod
    def read(cls, models: Models) -> "Offer":
        choices = sorted(models.choices(), key=lambda choice: (not choice.recommended, choice.size_bytes))
        ids = [None, *(choice.id for choice in choices)]
        sizes = {model: models.download_bytes(model, chat=model is not None, checker=True) for model in ids}
        return cls(choices, sizes, models.chat_path(), models.missing(), models.included_chat(), models.on_sticks())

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
        self.radio = QRadioButton(name.replace("&", "&&"))
        self.radio.setAccessibleDescription(" ".join(filter(None, (badge, size, description, warning))))
        self.radio.toggled.connect(self._mark)
        badges = [Label(badge, "badge", wrap=False)] if badge else []
        lines = [Label(description, "muted"), *([Label(warning, "problem")] if warning else [])]
        top = row(self.radio, *badges, None, Label(size, "muted", wrap=False))
        self.setLayout(column(top, column(*lines, margins=(26, 0, 0, 0), spacing=2), margins=(14, 11), spacing=3))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.radio.setChecked(True)

    def _mark(self, chosen: bool) -> None:
        restyle(self, "chosen", chosen)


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
    return cards + [
        ChoiceCard(path, path.name[:44], description, "In use" if path == offer.in_use else "", "")
        for path, description in files.items()
        if path
    ]
