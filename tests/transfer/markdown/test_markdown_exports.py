import stat
import sys
from datetime import date

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from desktop_agent.errors import InvalidInputError
from desktop_agent.transfer import saving
from desktop_agent.transfer.markdown import conversation_file, memory_file
from tests.transfer.exports import claude, texts

AWKWARD = st.lists(
    st.sampled_from(
        [
            *"\\`*_[]<>~|&#-+=!.:) \n",
            "~~",
            "\n• ",
            f"<!-- {'b' * 16}:cccccc -->",
            "<!--",
            "-->",
            "1",
            "a",
            "&amp;",
            "2026-03-01: ",
            "<b>",
        ]
    ),
    min_size=1,
).map("".join)


@pytest.fixture
def page(assistant, tmp_path):
    assistant.remember("I live in Ghent.")
    assistant.remember("I prefer tea.")
    assistant.remember("I am working on a field guide to <bees>.\n- With *plates*.")
    assistant.remember("We chose SQLite because it is one file.", "decision")
    assistant.write_note("parking", "level 3")
    assistant.export_memory(path := tmp_path / "context.md")
    return path


def change(page, old, new):
    assert old in page.read_text()
    page.write_text(page.read_text().replace(old, new))


def test_memories_are_dated_under_their_headings(page):
    text = page.read_text()
    assert "## Profile\n\n- 2026-03-02: I live in Ghent. <!--" in text
    assert "## Projects\n\n- 2026-03-02: I am working on a field guide" in text
    assert "## Decisions\n\n- 2026-03-02: We chose SQLite because it is one file." in text
    assert "level 3" not in text


def test_an_unchanged_file_changes_nothing_even_once_it_is_out_of_date(assistant, page):
    home, tea, guide, *_ = assistant.memories()
    page.write_bytes(page.read_text().replace("\n", "\r\n").encode("utf-16"))
    report = assistant.import_file(page)
    assert (report.is_empty, report.known, report.skipped) == (True, 4, [])
    assistant.edit(home.id, "I live in Porto.")
    assistant.retire(tea.id)
    assistant.forget(guide.id)
    before = assistant.memories(past=True)
    assert "forgotten" in assistant.import_file(page).skipped[0]
    assert assistant.memories(past=True) == before


def test_lines_are_edited_added_and_struck_through_once_and_that_can_be_undone(assistant, page):
    before = assistant.memories(past=True)
    change(page, "Ghent", "Porto")
    change(page, "I prefer tea.", "~~I prefer tea.~~")
    change(page, "## Lessons\n", "## Lessons\n* 2025-01-05: Restart the router\nbefore calling.\n\nNot a list item\n")
    page.write_text("".join(line for line in page.read_text().splitlines(True) if "SQLite" not in line))
    for report in (assistant.preview_import(page), assistant.import_file(page)):
        assert (report.memories, report.changed, len(report.skipped)) == (1, 2, 1)
    home, _, decision, _, lesson = assistant.memories()
    assert (home.id, home.text, decision) == (before[0].id, "I live in Porto.", before[3])
    assert (lesson.kind, lesson.text) == ("lesson", "Restart the router\nbefore calling.")
    assert lesson.said_at.date() == date(2025, 1, 5)
    assert assistant.import_file(page).is_empty
    assistant.undo_import(report.id)
    assert assistant.memories(past=True) == before
    assert assistant.search("ghent", 1)[0].id == home.id
    assert assistant.import_file(page).changed == 2


def test_it_brings_its_memories_to_another_folder_where_it_can_be_edited_too(assistant, elsewhere, page):
    assert elsewhere.import_file(page).memories == 4
    lasting = [(one.kind, one.text) for one in assistant.memories() if one.kind != "note"]
    assert [(one.kind, one.text) for one in elsewhere.memories()] == lasting
    change(page, "Ghent", "Porto")
    assert (elsewhere.import_file(page).changed, texts(elsewhere.memories())[0]) == (1, "I live in Porto.")


def test_a_secret_is_hidden_and_importing_the_file_changes_nothing(assistant, elsewhere, page):
    assistant.remember("My PIN is 8052")
    assistant.export_memory(page)
    before = assistant.memories(past=True)
    (line,) = (line for line in page.read_text().splitlines() if "PIN" in line)
    assert line.startswith("- 2026-03-02: My PIN is [hidden] <!--")
    # A check on the true text would give the PIN away in ten thousand guesses.
    assert line.endswith(f":{memory_file.check_of('My PIN is [hidden]')} -->")
    assert (assistant.import_file(page).is_empty, assistant.memories(past=True)) == (True, before)
    change(page, line, "- My PIN is [hidden]")
    assert (assistant.import_file(page).skipped, assistant.memories(past=True)) == ([], before)
    assert "stands for a secret" in elsewhere.import_file(page).skipped[0]
    assert not any("PIN" in text for text in texts(elsewhere.memories()))


def test_editing_a_line_never_loses_its_secret(assistant, page):
    assistant.remember("My PIN is 8052")
    assistant.remember("The door code is 7391 and the alarm code is 2240")
    assistant.export_memory(page)
    change(page, "My PIN", "My bank PIN")
    change(page, "The door code is [hidden] and the", "The")
    assert "stands for a secret" in assistant.import_file(page).skipped[0]
    kept = ["My bank PIN is 8052", "The door code is 7391 and the alarm code is 2240"]
    assert texts(assistant.memories())[-2:] == kept


@example("Pack:\n• a <!-- bbbbbbbbbbbbbbbb:cccccc -->\n- b")
@given(AWKWARD.filter(str.strip))
def test_any_memory_is_shown_and_read_back_as_it_was_written(text):
    body = "\n  ".join(conversation_file.escaped_lines(text))
    (entry,), _ = memory_file.read(
        f"## Profile\n- 2026-03-02: {body} <!-- {'a' * 16}:{memory_file.check_of(text)} -->\n"
    )
    assert (entry.text.split(), entry.struck, entry.check) == (text.split(), False, memory_file.check_of(entry.text))
    _, inline, _ = MarkdownIt().enable(["strikethrough", "table"]).parse(body)
    assert " ".join(token.content for token in inline.children).split() == text.split()


def test_a_conversations_text_stays_text(assistant, saved, tmp_path):
    words = ["# 2*3*4 <script>", "**Bold**", "Plain\nlines", "![x](http://a.example/b)", "```", "```py\nopen", "Bye"]
    assistant.import_file(saved([claude("<b>", *words)]))
    assistant.export_conversation(assistant.conversations()[0].id, path := tmp_path / "chat.md")
    shown = MarkdownIt().render(path.read_text())
    assert shown.startswith("<h1>About &lt;b&gt;</h1>\n<h2>You · 2023-11-1")
    assert all(part in shown for part in ("# 2*3*4 &lt;script&gt;", "<strong>Bold", "Plain<br />", "<p>Bye</p>"))
    assert (shown.count("<h2>"), "<img" in shown) == (7, False)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_an_export_is_private(page):
    assert stat.S_IMODE(page.stat().st_mode) == 0o600


def test_an_export_that_fails_leaves_the_old_file_whole(tmp_path):
    def pieces():
        yield "half"
        raise OSError(28, "No space left on device")

    (path := tmp_path / "old.md").write_text("whole")
    with pytest.raises(InvalidInputError, match="No space left"):
        saving.save(path, pieces())
    assert (path.read_text(), list(tmp_path.iterdir())) == ("whole", [path])


def test_an_export_cannot_replace_the_memory_file(assistant, data_dir):
    with pytest.raises(InvalidInputError, match="own data folder"):
        assistant.export_everything(data_dir / "memory.db")
