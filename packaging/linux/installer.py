"""Pack the frozen program as a .deb and as a portable archive."""

import shutil
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from frozen.product import NAME, Product
from linux import deb, oldest_system
from setup_output import SetupError, run

_HERE = Path(__file__).parent
_MOST_BYTES = 500_000_000


def package(product: Product) -> list[Path]:
    oldest_system.require_support(product.folder.rglob("*"))
    with ThreadPoolExecutor() as pool:
        made = list(pool.map(lambda pack: pack(product), (deb.pack, _pack_portable)))
    for file in made:
        if not product.model and file.stat().st_size > _MOST_BYTES:
            raise SetupError(
                f"{file} is larger than {_MOST_BYTES // 10**6} MB. See what has grown in {product.folder}."
            )
    return made


def _pack_portable(product: Product) -> Path:
    """With xz, which file managers can unpack. gzip would leave it too large."""
    draft = product.scratch / f"{product.stem}-linux-x64.tar"
    with tarfile.open(draft, "w") as archive:
        for source, place in (
            (product.folder, ""),
            (product.licences, product.licences.name),
            (_HERE / "add-to-menu.sh", "add-to-menu.sh"),
            (deb.MENU_ENTRY, f"_internal/{deb.MENU_ENTRY.name}"),
        ):
            archive.add(source, Path(NAME, place), filter=_for_anyone)
    if not run(["xz", "-2", "--threads=0", draft]):
        raise SetupError("The portable archive could not be compressed; the reason is above.")
    return Path(shutil.move(f"{draft}.xz", product.dist / f"{draft.name}.xz"))


def _for_anyone(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return member
