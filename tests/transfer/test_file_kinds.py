import pytest

from desktop_agent.transfer import file_kinds
from desktop_agent.transfer.file_kinds import Kind
from tests.document_files import zipped


@pytest.mark.parametrize(
    ("names", "kind"),
    [
        ("config.json notes.txt", Kind.DOCUMENT),
        ("config.json receipt.jpg", Kind.DOCUMENT),
        ("conversations.json papers/lease.pdf", Kind.DOCUMENT),
        ("chats/conversations.json chats/user.json lease.pdf", Kind.DOCUMENT),
        ("chats/conversations.json chats/chat.html chats/upload.pdf", Kind.ARCHIVE),
        ("conversations.json upload.png", Kind.ARCHIVE),
        ("chat-export.json", Kind.ARCHIVE),
    ],
)
def test_a_folder_is_an_export_only_if_it_has_no_documents_of_its_own(tmp_path, names, kind):
    for name in names.split():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text('{"history": []}')
    assert file_kinds.of(tmp_path) is kind


def test_a_document_is_not_taken_for_an_export_because_it_is_zipped(tmp_path):
    assert file_kinds.of(zipped(tmp_path / "download", {"mimetype": ""})) is Kind.DOCUMENT
