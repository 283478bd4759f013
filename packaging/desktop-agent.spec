# PyInstaller's recipe, for Linux, Windows and macOS. packaging/build.py runs it, with its cache as the argument.
import sys
from importlib import metadata
from pathlib import Path

from frozen import contents, licences
from frozen.product import APP_ID, NAME, OLDEST_MACOS, TITLE

cache, *chat_model = map(Path, sys.argv[1:])
transformers = contents.transformers_in_use(cache / "included")

analysis = Analysis(
    [str(Path(SPECPATH, "frozen", "entry.py"))],
    pathex=[str(Path(SPECPATH).parent)],
    hiddenimports=contents.hidden_imports(transformers),
    excludes=contents.excluded_modules(transformers),
    binaries=contents.loaded_by_path(),
    datas=contents.data_files(),
)
binaries, datas = contents.pruned(analysis.binaries, analysis.datas)
notices = licences.write(cache, [*analysis.pure, *binaries], chat_model)
datas += contents.included(cache / "included", chat_model, notices)
archive = PYZ(analysis.pure)


def program(name, console):
    return EXE(
        archive,
        analysis.scripts,
        # File names and text are UTF-8 whatever the locale, LANG=C included.
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=str(cache / "icons" / "app.ico") if sys.platform == "win32" else None,
        upx=False,
    )


programs = [program(NAME, console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program(TITLE, console=False))
folder = COLLECT(*programs, binaries, datas, name=NAME, upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{TITLE}.app",
        icon=str(cache / "icons" / "app.icns"),
        bundle_identifier=APP_ID.replace("_", "-"),
        version=metadata.version(NAME),
        info_plist={
            "CFBundleVersion": metadata.version(NAME),
            "LSApplicationCategoryType": "public.app-category.productivity",
            "LSMinimumSystemVersion": OLDEST_MACOS,
            "NSHighResolutionCapable": True,
            **{
                f"NS{place}UsageDescription": "To read the files that you choose, and to keep your backups."
                for place in ("DesktopFolder", "DocumentsFolder", "DownloadsFolder", "RemovableVolumes", "NetworkVolumes")
            },
        },
    )
