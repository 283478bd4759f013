"""Finding and attaching files, on SmolLM2-1.7B and the real search and checking models."""

import threading

import pytest

from desktop_agent.background.attachments import Attachment

pytestmark = pytest.mark.real


def test_a_file_is_found_by_its_name_and_a_korean_or_thai_word_by_itself(real, tmp_path):
    files = {"Ottoline Vance": "Extension 4410.", "Barnaby Quill": "Extension 4472.", "Ines Marr": "Extension 4435."}
    for name, text in files.items():
        (tmp_path / f"{name}.md").write_text(text)
    real.add_documents(tmp_path.glob("*.md"))
    said = {
        "열쇠": "열쇠를 신발장 위에 놓았어요.",
        "강아지": "강아지에게 간식을 줘요.",
        "กุญแจ": "วางกุญแจไว้บนตู้",
        "ข่าว": "ฟังข่าวทุกคืน",
    }
    for text in said.values():
        real.send(text)
    real.catch_up(learn=False)
    assert real.search(question := "What is Barnaby Quill's extension?")[0].file == "Barnaby Quill.md"
    assert [hit.file for hit in real.recall(question)] == ["Barnaby Quill.md"]
    assert {word: real.search(word)[0].text for word in said} == said


def test_a_question_is_answered_from_the_file_attached_to_it(real, tmp_path):
    (tmp_path / "march.txt").write_text("The total of this bill is 91 pounds.")
    (tmp_path / "april.txt").write_text("The total to pay is 64 pounds.")
    real.add_documents(tmp_path / "march.txt")
    real.attachments.read(real.switcher.current, attachment := Attachment(tmp_path / "april.txt"), lambda: None)
    real.attachments.send_with(message := real.send("How much is this bill?"), [attachment])
    real.attachments.wait_for(message, threading.Event(), lambda _: None)
    reply = real.answer(message.id).text
    assert "64" in reply and "91" not in reply and reply.endswith("Source: april.txt")
