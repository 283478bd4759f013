from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QDesktopServices, QTextCursor

from desktop_agent.ui.chat.text.highlight import coloured
from desktop_agent.ui.chat.text.streaming_markdown import STEP
from desktop_agent.ui.chat.text.views import MarkdownView
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import CopyButton

PIECES = ["\n", "\n\n", "- ", "1. ", "> ", "```", "```py\n", "  ", "|a|b|\n|-|-|\n", "|", "# ", "---", "**", "`", "x"]
PIECES += ["$$", "\\[\n", "\\]", "\\frac{", "^"]


@pytest.fixture
def view(qtbot):
    view = MarkdownView()
    qtbot.addWidget(view)
    view.show()
    return view


def formats(view):
    return view.document().allFormats()


def test_html_is_only_text(view):
    view.show_markdown(text := "Use List<String> or <img src='a.png'> <script>x</script> here")
    assert view.toPlainText() == text


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        (r"So \( \pi d^2 \), or $\frac{\pi d^2}{4}$.", "So πd², or πd²/4."),
        (r"$15\%$ of $2^10$ is not $\frac{1}{x}{y}$", "15% of 2¹⁰ is not (1/x)y"),
        (r"\[ v = \frac{s}{t} \]", "v = s/t"),
        (r"$$x=\frac{-b \pm \sqrt{b^2-4ac}}{2a}$$", "x = (-b ± √(b²-4ac))/(2a)"),
        (r"$\frac{1}{2}mv^2$, $2\frac12$ and $\sqrt[3]{8}x$", "(1/2)mv², 2 1/2 and (³√8)x"),
        (r"$3 \times 10^{-4}\,\text{kg_a}$ at $90^\circ$, $a_{i+1}^{q}$", "3 × 10⁻⁴ kg_a at 90°, aᵢ₊₁^q"),
        (r"Let $n$ be $\sin\theta \le \bar{x} \in \mathbb{R}$, $\odd{y}$", "Let n be sin θ ≤ x̅ ∈ ℝ, \\odd{y}"),
        ("Thus\n\\[\na\n- b\n=\nc \\\\ d\n\\]\nholds", "Thus\na - b = c\nd\nholds"),
        *(
            (text, text)
            for text in (
                "It is 2*3*4, (a+b)*(c+d)*e, width*height*depth or x**2 + y**2.",
                "From $5 to $8, $5-$8, or 5$ or 8$, US$4 = CA$5, $HOME/$USER, and $$ or $$$.",
                "Pay $5 for one, or 9$ for two: $ 5 + 4 = $ 9.",
            )
        ),
        (r"See \[1\], `$x^2$` and \$y\$", "See [1], $x^2$ and $y$"),
    ],
)
def test_maths_reads_as_maths_and_prices_as_prices(view, reply, shown):
    view.show_markdown(reply)
    assert view.toPlainText() == shown


@pytest.mark.parametrize(
    ("reply", "stressed"),
    [
        ("**提示：**请带雨伞。", ["提示："]),
        ("まず**「整理券」**を、次に**（予備）**も。", ["「整理券」", "（予備）"]),
        ("**사과(apple)**를 사요", ["사과(apple)"]),
        ("**Total: 2*3 = 6** for $5 or $8, *truly*", ["Total: 2*3 = 6", "truly"]),
        ("**S**mart and un**believ**able", ["S", "believ"]),
    ],
)
def test_emphasis_is_found_where_a_person_would_see_it(view, reply, stressed):
    view.show_markdown(reply)
    block = view.document().firstBlock()
    marked = [one for one in block.textFormats() if one.format.fontItalic() or one.format.fontWeight() > 400]
    assert [block.text()[one.start : one.start + one.length] for one in marked] == stressed


def test_a_picture_is_never_loaded(view, tmp_path):
    view.grab().save(str(picture := tmp_path / "a.png"))
    view.show_markdown(f"![a cat]({picture}) ![](https://example.org/b.png)")
    assert view.toPlainText() == "[picture: a cat] [picture]"
    assert not any(each.isImageFormat() for each in formats(view))


@pytest.mark.parametrize(
    ("address", "opens"),
    [
        ("https://example.org/a", True),
        ("mailto:a@example.org", True),
        ("smb://example.org/a", False),
        ("/tmp/a", False),
    ],
)
def test_a_link_opens_only_on_a_click_and_only_to_the_web_or_mail(view, qtbot, monkeypatch, address, opens):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    view.show_markdown(f"[a link to somewhere]({address})")
    assert opened == []
    (cursor := view.textCursor()).setPosition(4)
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.cursorRect(cursor).center())
    assert opened == ([address] if opens else [])
    assert view.toPlainText() == "a link to somewhere"


def test_lists_keep_their_numbers_around_code(view):
    view.show_markdown("3. one\n   ```\n   code\n   ```\n4. two\n   - inner")
    blocks = [view.document().findBlockByNumber(number) for number in range(4)]
    assert [block.text() for block in blocks] == ["one", "code", "two", "inner"]
    assert [block.textList().itemText(block) for block in (blocks[0], blocks[2])] == ["3.", "4."]
    assert blocks[3].textList().format().indent() == 2


def test_a_table_has_its_cells_and_text_goes_on_after_it(view):
    view.show_markdown("| a | b |\n|---|---|\n| 1 | 2 |\n\nAfter")
    (table,) = view.document().rootFrame().childFrames()
    assert table.cellAt(1, 1).firstCursorPosition().block().text() == "2"
    assert view.document().lastBlock().text() == "After"


@pytest.mark.parametrize("language", ["python", "console", "no-such-language", ""])
def test_colouring_never_changes_the_code(language):
    code = "\n$ def f():\n\treturn 'a'  # b"
    assert "".join(piece for piece, _ in coloured(code, language, theme.LIGHT)) == code


def test_keywords_are_coloured():
    assert ("def", theme.LIGHT.keyword) in coloured("def f(): pass", "Python", theme.LIGHT)


def test_a_selection_survives_more_text_arriving(view):
    view.show_markdown("Some words")
    cursor = view.textCursor()
    cursor.setPosition(0)
    cursor.setPosition(4, QTextCursor.MoveMode.KeepAnchor)
    view.setTextCursor(cursor)
    view.show_markdown("Some words and more")
    assert view.createMimeDataFromSelection().text() == "Some"


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_whatever_comes_first_the_last_words_are_shown(view, text):
    view.show_markdown(f"{text}\n\nThe end")
    view.grab()
    assert view.toPlainText().rstrip().endswith("The end")
    assert view.verticalScrollBar().maximum() == 0


def shape(view):
    block, blocks = view.document().begin(), []
    while block.isValid():
        form, items = block.blockFormat(), block.textList()
        blocks.append((block.text(), form.topMargin(), form.leftMargin(), items and items.itemText(block)))
        block = block.next()
    return blocks, len(view.findChildren(CopyButton, options=Qt.FindChildOption.FindDirectChildrenOnly)), view.height()


@given(st.lists(st.sampled_from([*PIECES, "x\n\n", "2", "[a]", "[a]: https://example.org\n"]), max_size=25))
def test_a_reply_that_arrives_in_pieces_ends_as_if_it_came_whole(view, pieces):
    view.show_markdown("")
    for so_far in accumulate("".join(pieces)):
        view.show_markdown(so_far)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    grown = shape(view)
    view.show_markdown("")
    view.show_markdown("".join(pieces))
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert grown == shape(view)


def test_a_long_reply_is_written_in_steps_and_its_start_only_once(view, qtbot):
    view.show_markdown(text := "".join(f"Paragraph {number}.\n\n" for number in range(400)))
    assert len(view.toPlainText()) <= STEP
    qtbot.waitUntil(lambda: view.is_drawn)
    view.document().firstBlock().setUserState(7)
    view.show_markdown(text + "More")
    assert view.document().blockCount() == 401 and view.document().firstBlock().userState() == 7


def test_code_gets_its_colours_and_keeps_them_as_it_grows(view, qtbot):
    def keywords():
        ranges = view.document().firstBlock().layout().formats()
        return [one.start for one in ranges if one.format.foreground().color().name() == theme.colours().keyword]

    view.show_markdown(text := "```python\n'🐝' if a")
    qtbot.waitUntil(lambda: keywords() == [5], timeout=20_000)
    view.show_markdown(text + " else b")
    assert keywords() == [5]
    qtbot.waitUntil(lambda: keywords() == [5, 10], timeout=20_000)


def test_code_after_a_table_does_not_cover_it(view):
    view.show_markdown("|a|b|\n|-|-|\n|one|two|\n\n```\nx = 1\n```")
    last_row = view.cursorRect(view.document().find("two"))
    assert view.findChild(CopyButton).y() > last_row.bottom()
