"""A build's own environment. It differs from `.venv` in having PyInstaller, and a llama.cpp for any processor."""

import hashlib
import re
import shutil
import sys
from pathlib import Path

import compiler
from environment import CARRY_ON, Environment
from frozen.product import OLDEST_MACOS
from setup_output import SetupError, say

FREEZING_TOOLS = ("pyinstaller", *(("dmgbuild",) if sys.platform == "darwin" else ()))
_VARIANTS = ("sse42", "sandybridge", "haswell", "alderlake", "skylakex", "icelake", "zen4")
"""NumPy needs SSE 4.2, so nothing older is of use. llama.cpp's other variants differ little from one of these."""
_FOR_X86 = ("GGML_BACKEND_DL=ON", "GGML_CPU_ALL_VARIANTS=ON", "CMAKE_INSTALL_BINDIR=llama_cpp/lib")
_DEFINES = ("GGML_NATIVE=OFF", *(("GGML_OPENMP=OFF",) if sys.platform == "darwin" else _FOR_X86))
_LICENCES = ("LICENSE", "licenses/LICENSE-jsonhpp", "vendor/hash/*/LICENSE*")


class BuildEnvironment(Environment):
    def __init__(self, root: Path, cache: Path) -> None:
        super().__init__(root, cache / "venv")
        recipe = (self._llama_pin(), _VARIANTS, _DEFINES, (root / "packaging" / "llama.cmake").read_text())
        self._wheels = cache / "wheels" / hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]
        self.llama_licences = self._wheels / "licences.txt"

    def is_ready(self, *, dev: bool) -> bool:
        return self.llama_licences.is_file() and super().is_ready(dev=dev)

    def _fingerprint(self, *, dev: bool) -> str:
        return super()._fingerprint(dev=dev) + self._wheels.name

    def _install_llama(self) -> None:
        if not self.llama_licences.is_file():
            self._compile_llama()
        if not self._pip("--no-deps", "--force-reinstall", str(next(self._wheels.glob("*.whl")))):
            raise SetupError(f"llama.cpp could not be installed. Delete {self._wheels}, and start again.")

    def _install_project(self, dev: bool) -> None:
        super()._install_project(dev)
        if not self._pip(*FREEZING_TOOLS):
            raise SetupError(f"PyInstaller could not be installed. {CARRY_ON}")

    def _compile_llama(self) -> None:
        compiler.require()
        if not self._pip(*compiler.BUILD_TOOLS):
            raise SetupError(f"The build tools could not be installed. {CARRY_ON}")
        with self._llama_source() as source:
            llama = source / "vendor" / "llama.cpp"
            _drop_other_variants(llama / "ggml" / "src" / "CMakeLists.txt")
            say("Compiling llama.cpp for each kind of processor. This takes some minutes, once.")
            variables = compiler.build_variables()
            # They may be for this computer's own processor or graphics card.
            for name in ("CMAKE_ARGS", "CFLAGS", "CXXFLAGS"):
                variables.pop(name, None)
            variables["SKBUILD_CMAKE_DEFINE"] += "".join(f";{define}" for define in _DEFINES)
            variables["MACOSX_DEPLOYMENT_TARGET"] = OLDEST_MACOS
            shutil.rmtree(self._wheels, ignore_errors=True)
            options = ("--no-deps", "--no-build-isolation", "--wheel-dir", str(self._wheels))
            if not self._pip(*options, str(source), verb="wheel", variables=variables):
                raise SetupError(f"llama.cpp could not be built; the reason is above. {CARRY_ON}")
            texts = [file.read_bytes() for pattern in _LICENCES for file in sorted(llama.glob(pattern))]
            self.llama_licences.write_bytes(b"\n".join(texts))


def _drop_other_variants(recipe: Path) -> None:
    """llama.cpp has no option for choosing among them."""
    unwanted = rf"(?m)^ *ggml_add_cpu_backend_variant\((?!{'|'.join(_VARIANTS)}).*\n"
    recipe.write_text(re.sub(unwanted, "", recipe.read_text(encoding="utf-8")), encoding="utf-8")
