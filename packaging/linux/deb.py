"""The .deb. It has no scripts and owns nothing outside /usr, so it cannot touch anyone's data."""

import datetime
import os
import re
import shutil
import subprocess
from pathlib import Path
from string import Template

from desktop_agent import paths
from frozen.product import APP_ID, ICON_SIZES, NAME, Product
from linux import oldest_system
from setup_output import SetupError, run

MENU_ENTRY = Path(__file__).with_name(f"{NAME}.desktop")
_PROGRAM = Path("usr", "lib", NAME)
_OPTIONAL = re.compile(r"libqgtk3|wayland-graphics-integration")
"""Qt does without these plugins where their libraries are absent."""
_CONTROL = Template("""Package: desktop-agent
Version: $version
Architecture: amd64
Maintainer: The Desktop Agent contributors
Installed-Size: $kibibytes
Depends: $libraries, ca-certificates, fonts-dejavu-core | fonts-liberation | fonts-noto-core
Recommends: xdg-utils
Suggests: fonts-noto-cjk, fonts-noto-color-emoji
Section: utils
Priority: optional
Description: offline assistant that remembers
 Chat with a language model that runs entirely on this computer. Desktop Agent
 notes what lasts, brings it back when it matters, shows where each memory came
 from, and forgets when you tell it to.
 .
 $model
""")


def pack(product: Product) -> Path:
    tree = product.scratch / "debian" / NAME
    shutil.copytree(product.folder, tree / _PROGRAM, symlinks=True, copy_function=os.link)
    (tree / "usr" / "bin").mkdir()
    (tree / "usr" / "bin" / NAME).symlink_to(f"../lib/{NAME}/{NAME}")
    add_desktop_files(product, tree / "usr" / "share")
    files = [path for path in tree.rglob("*") if path.is_file() and not path.is_symlink()]
    (tree / "DEBIAN").mkdir()
    control = _CONTROL.substitute(
        version=product.version,
        kibibytes=sum(-(-file.stat().st_size // 1024) for file in files),
        libraries=_libraries(product.scratch, files),
        model="A chat model is included." if product.model else "Its first screen gets a chat model.",
    )
    (tree / "DEBIAN" / "control").write_text(control, encoding="utf-8")
    name = f"{product.stem}-linux-x64.deb"
    # Whatever the builder's umask is, every user must be able to run it.
    if not run(["chmod", "-R", "u=rwX,go=rX", tree]) or not run(
        ["dpkg-deb", "--root-owner-group", "-Zxz", "-z2", "--build", tree, product.scratch / name]
    ):
        raise SetupError("The .deb could not be packed; the reason is above.")
    return Path(shutil.move(product.scratch / name, product.dist / name))


def add_desktop_files(product: Product, share: Path) -> None:
    menu_entry, metainfo = share / "applications" / MENU_ENTRY.name, share / "metainfo" / f"{APP_ID}.metainfo.xml"
    copies = {
        menu_entry: MENU_ENTRY,
        share / "doc" / NAME / "copyright": product.licences,
        share / f"icons/hicolor/scalable/apps/{NAME}.svg": paths.resource("icons/app.svg"),
    } | {share / f"icons/hicolor/{size}x{size}/apps/{NAME}.png": product.icons / f"{size}.png" for size in ICON_SIZES}
    for target, source in copies.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    template = Template(Path(__file__).with_name("metainfo.xml").read_text(encoding="utf-8"))
    today = datetime.datetime.now(datetime.UTC).date()
    metainfo.parent.mkdir()
    metainfo.write_text(template.substitute(id=APP_ID, version=product.version, date=today), encoding="utf-8")
    if not run(["desktop-file-validate", menu_entry]) or not run(["appstreamcli", "validate", "--no-net", metainfo]):
        raise SetupError("The menu entry or the AppStream data is not valid; the reason is above.")


def _libraries(scratch: Path, files: list[Path]) -> str:
    """The packages whose libraries the program links and does not carry."""
    binaries = [file for file in files if oldest_system.is_elf(file) and not _OPTIONAL.search(str(file))]
    (scratch / "debian" / "control").touch()
    # Without these lines, a library that is carried would be asked of the system as well.
    carried = (file.name.replace(".so.", " ") for file in binaries if file.parent.name == "_internal")
    (scratch / "debian" / "shlibs.local").write_text("".join(f"{name}\n" for name in carried if " " in name))
    folders = sorted({f"-l{file.parent}" for file in binaries if file.name.startswith("lib")})
    command = ["dpkg-shlibdeps", "-O", "--warnings=0", "--ignore-missing-info", *folders, *map(str, binaries)]
    result = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
    if result.returncode:
        raise SetupError(f"The program's libraries could not be listed:\n{result.stderr}")
    return oldest_system.loosened(result.stdout.strip().removeprefix("shlibs:Depends="))
