import os
import subprocess
import sys

import pytest

DRAW = """
from PySide6.QtGui import QTextLayout
from PySide6.QtWidgets import QApplication
from desktop_agent.ui.widgets import theme

theme.follow_system(application := QApplication([]))
for font in (application.font(), theme.code_font()):
    layout = QTextLayout("简体 繁體 ひらがな カタカナ 한국어，。", font)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    print(min(glyph for run in layout.glyphRuns() for glyph in run.glyphIndexes()))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the other systems always have these fonts")
def test_chinese_japanese_and_korean_show_on_a_computer_whose_only_font_is_a_western_one(tmp_path):
    rules = f"<dir>/usr/share/fonts/truetype/dejavu</dir><cachedir>{tmp_path}</cachedir>"
    (config := tmp_path / "fonts.conf").write_text(f"<fontconfig>{rules}</fontconfig>")
    variables = os.environ | {"FONTCONFIG_FILE": str(config)}
    lowest = subprocess.check_output([sys.executable, "-c", DRAW], env=variables, text=True).split()
    # Glyph 0 is the empty box.
    assert len(lowest) == 2 and "0" not in lowest
