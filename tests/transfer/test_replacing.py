import re

import pytest

from desktop_agent.errors import FileInTheWayError

EXPORTS = {
    "memory": lambda assistant, path, **how: assistant.export_memory(path, **how),
    "everything": lambda assistant, path, **how: assistant.export_everything(path, **how),
    "calendar": lambda assistant, path, **how: assistant.export_calendar(path, **how),
    "chat": lambda assistant, path, **how: assistant.export_conversation(assistant.conversations()[0].id, path, **how),
}
every_export = pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)


@pytest.fixture
def file(assistant, tmp_path):
    assistant.send("Hello")
    assistant.remember("I live in Ghent.")
    return tmp_path / "out"


def assert_kept(export, assistant, file):
    before = file.read_bytes()
    with pytest.raises(FileInTheWayError, match="is there already"):
        export(assistant, file)
    assert file.read_bytes() == before


@every_export
@pytest.mark.parametrize("own", [b"# My thesis\n", b"\xff\xfe\x00\xd8", b"- Use tabs\n"])
def test_the_users_own_file_is_replaced_only_on_request(assistant, file, export, own):
    file.write_bytes(own)
    assert_kept(export, assistant, file)
    export(assistant, file, replace=True)
    assert file.read_bytes() != own


@every_export
def test_an_earlier_export_of_the_same_memory_is_replaced(assistant, file, export):
    assistant.export_everything(file)
    assistant.forget(assistant.memories()[0].id)
    export(assistant, file)
    assistant.export_memory(file)
    assert (file.read_text().startswith("# Memory"), "Ghent" in file.read_text()) == (True, False)


@every_export
def test_another_memorys_export_is_kept(assistant, elsewhere, file, export):
    export(assistant, file)
    elsewhere.send("Hello")
    assert_kept(export, elsewhere, file)


@every_export
def test_an_export_that_the_user_has_added_to_is_kept(assistant, file, export):
    export(assistant, file)
    file.write_bytes(file.read_bytes() + b"My own remark\n")
    assert_kept(export, assistant, file)


@pytest.mark.parametrize("addition", ["## Conventions\n", "<!-- ask Sam -->\n", "- I keep bees.\n"])
def test_an_edited_memory_file_is_replaced_only_if_all_of_it_has_been_imported(assistant, file, addition):
    assistant.export_memory(file)
    edited = file.read_text().replace("Ghent", "Porto")
    file.write_text(edited)
    assert_kept(EXPORTS["memory"], assistant, file)
    assistant.import_file(file)
    file.write_text(edited + addition)
    assert_kept(EXPORTS["memory"], assistant, file)
    file.write_text(edited)
    assistant.export_memory(file)
    assert file.read_text() != edited


@pytest.mark.parametrize("export", [EXPORTS["memory"], EXPORTS["everything"]])
def test_an_export_by_the_first_release_is_known_by_what_it_holds(assistant, elsewhere, file, export):
    export(assistant, file)
    file.write_text(re.sub(r'<!-- desktop-agent-\w+ -->\n|, "seal": "[\w-]+"', "", file.read_text()))
    assert_kept(export, elsewhere, file)
    assistant.forget(assistant.memories()[0].id)
    export(assistant, file)
    assert "Ghent" not in file.read_text()
