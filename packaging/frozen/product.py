"""What a build has made so far, as each system's `installer.package` receives it."""

from dataclasses import dataclass
from pathlib import Path

NAME = "desktop-agent"
TITLE = "Desktop Agent"
APP_ID = "app.desktop_agent.DesktopAgent"
SAMPLES = {
    Path(__file__).with_name("samples") / name: search
    for name, search in {"scan.pdf": ("ferry", "leaves at 7:45"), "bills.xlsx": ("chimney", "Amount: 85")}.items()
}
"""Files that a built program must read, each with a word to search for and what that must find."""
OLDEST_MACOS = "15.0"
ICON_SIZES = (16, 24, 32, 48, 64, 128, 256, 512)


@dataclass(frozen=True)
class Product:
    version: str
    model: Path | None
    """The chat model that this edition includes."""
    folder: Path
    """The frozen program. On macOS it is the `.app`."""
    icons: Path
    """Holds `app.ico`, `app.icns`, and a PNG such as `256.png` for each of `ICON_SIZES`."""
    licences: Path
    scratch: Path
    dist: Path

    @property
    def stem(self) -> str:
        """How the name of each file in `dist` begins."""
        return f"{NAME}{'-with-model' if self.model else ''}-{self.version}"
