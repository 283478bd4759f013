from desktop_agent.chat import citations
from tests.document_files import write_pdf, write_xlsx

PAGES = [
    "The kiln weighs forty kilos.",
    "Replace the thermocouple every 150 firings.",
    "The warranty lasts three years.",
]


def add(assistant, folder, name="kiln.pdf"):
    write_pdf(folder / name, PAGES)
    assistant.add_documents([folder / name])


def test_a_reply_ends_with_the_page_it_drew_on_and_the_model_never_reads_that_line(assistant, model, tmp_path):
    add(assistant, tmp_path)
    model.replies = ["Every 150 firings."]
    reply = assistant.ask("When do I replace the thermocouple?")
    assert reply.text == "Every 150 firings.\n\nSource: kiln.pdf, page 2"
    assert [(hit.file, hit.page) for hit in assistant.given_to(reply.id).recalled] == [("kiln.pdf", 2)]
    assistant.change_settings(instructions="Be brief.")
    assert assistant.ask("Hello", reply.conversation).text == "Noted."
    assert "Every 150 firings.<user>" in model.prompts[-1]


def test_a_reply_that_ignores_the_passage_cites_nothing(assistant, model, tmp_path):
    add(assistant, tmp_path)
    model.replies = ["Ask a qualified electrician, potter, dealer or repair shop nearby."]
    reply = assistant.ask("When do I replace the thermocouple?")
    assert reply.recalled
    assert "Source" not in reply.text


def test_a_page_can_be_asked_for_by_number(assistant, tmp_path):
    add(assistant, tmp_path)
    assert [hit.text for hit in assistant.recall("What is on page 3?")] == [PAGES[2]]
    assert assistant.recall("What is on page 30?") == []


def test_a_files_name_is_not_taken_for_markdown(assistant, model, tmp_path):
    add(assistant, tmp_path, "__kiln__.pdf")
    model.replies = ["Three years."]
    assert assistant.ask("How long does the warranty last?").text.endswith("Source: `__kiln__.pdf`, page 3")


def test_summarise_goes_to_the_document_only_when_that_is_what_is_meant(assistant, model, tmp_path):
    add(assistant, tmp_path)
    model.summary = "The kiln has a warranty."
    for request in ("Summarise this", "Give me a summary of kiln.pdf", "Summarise the document"):
        assert assistant.ask(request).text == "The kiln has a warranty.\n\nSource: kiln.pdf"
    assert assistant.ask("Summarise Hamlet").text == "Noted."
    assert assistant.ask("Summarise this: the committee met on Monday and agreed a date.").text == "Noted."


def test_a_follow_up_is_not_held_to_the_page_named_before_it(assistant, tmp_path):
    add(assistant, tmp_path)
    conversation = assistant.ask("What is on page 1?").conversation
    assert [hit.page for hit in assistant.ask("And page 2?", conversation).recalled] == [2]


def test_any_mention_of_a_file_is_not_about_the_document(assistant, tmp_path):
    add(assistant, tmp_path)
    assert assistant.recall("How do I close the file in Python?") == []


def test_a_source_names_its_sheet_and_links_to_that_sheet_alone(assistant, model, tmp_path):
    assistant.add_documents(write_xlsx(tmp_path / "kiln.xlsx", Care=[[PAGES[1]]], Terms=[[PAGES[2]]]))
    model.replies = ["Every 150 firings."]
    reply = assistant.ask("When do I replace the thermocouple?")
    assert reply.text.endswith("Source: kiln.xlsx, sheet Care")
    assert [hit.part for hit in citations.cited(assistant.search("thermocouple warranty"), reply.text)] == [
        "sheet Care"
    ]
