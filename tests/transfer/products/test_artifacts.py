import json

import pytest

from desktop_agent.transfer.products import artifacts
from desktop_agent.transfer.products import chatgpt as chatgpt_reader
from tests.transfer.exports import chatgpt, claude, node, open_webui, said


def chain(*steps):
    """A ChatGPT chat of (role, text, other fields)."""
    nodes = [node(str(n - 1), role, text, **(more[0] if more else {})) for n, (role, text, *more) in enumerate(steps)]
    return [{"id": "c", "title": "T", "mapping": dict(enumerate(nodes))}]


def create(name, content, kind="document"):
    call = {"content_type": "code", "text": json.dumps({"name": name, "type": kind, "content": content})}
    return "assistant", "", {"recipient": "canmore.create_textdoc", "content": call}


def update(pattern, replacement, multiple=False):
    call = {"updates": [{"pattern": pattern, "replacement": replacement, "multiple": multiple}]}
    return "assistant", json.dumps(call), {"recipient": "canmore.update_textdoc"}


def done(canvas):
    return "tool", "Done", {"metadata": {"canvas": {"textdoc_id": canvas}}}


@pytest.mark.parametrize(
    ("edit", "text"),
    [
        (update("two", "ten"), "Menu\nten eggs\ntwo buns"),
        (update("two", "ten", multiple=True), "Menu\nten eggs\nten buns"),
        (update(r"two (eggs).*", r"\1 only"), "Menu\neggs only"),
        (update(".*", "Menu: soup", multiple=True), "Menu: soup"),
    ],
)
def test_a_canvas_is_kept_as_last_edited(assistant, saved, edit, text):
    steps = [("user", "Plan"), create("Menu", "Menu\ntwo eggs\ntwo buns"), ("assistant", "Here."), ("user", "More")]
    assistant.import_file(saved(chain(*steps, edit, ("assistant", "Changed."))))
    assert said(assistant) == {"T": ["Plan", "Here.", "More", text, "Changed."]}


@pytest.mark.parametrize("edit", [update("absent", "x"), update("(", "x"), update("(a{9999}){9999}", "x")])
def test_an_edit_that_does_not_fit_is_reported_and_loses_nothing(assistant, saved, edit):
    report = assistant.import_file(saved(chain(("user", "Plan"), create("Menu", "Eggs"), edit)))
    assert said(assistant) == {"T": ["Plan", "Menu\n\nEggs"]} and "does not fit" in report.skipped[0]


def test_an_edit_goes_to_the_canvas_that_the_tool_names_and_code_is_fenced(assistant, saved):
    steps = [create("Sum", "a = 1", "code/python"), done("x"), create("Note", "Note 1"), done("y")]
    assistant.import_file(saved(chain(("user", "Go"), *steps, update("1", "2"), done("x"))))
    assert said(assistant) == {"T": ["Go", "Sum\n\n```python\na = 2\n```", "Note 1"]}


def test_a_research_report_is_a_reply(assistant, saved):
    report = {"content": {"content_type": "text", "parts": ["Lime mortar suits it. \ue200cite\ue202turn1\ue201"]}}
    state = {"chatgpt_sdk": {"widget_state": json.dumps({"report_message": report})}}
    broken = {"chatgpt_sdk": {"widget_state": "{"}}
    steps = [("tool", "{}", {"metadata": broken}), ("tool", "{}", {"metadata": state})]
    assistant.import_file(saved(chain(("user", "Which mortar?"), *steps)))
    assert said(assistant) == {"T": ["Which mortar?", "Lime mortar suits it."]}


def test_a_piece_of_writing_loses_its_fence_and_is_known_to_an_earlier_import(assistant, elsewhere, saved, monkeypatch):
    reply = 'Try:\n\n:::writing{variant="email" subject="Bins"}\nThey go out today.\n:::\n\nBetter?'
    assistant.import_file(file := saved([chatgpt("a", ":::", reply)]))
    assert said(assistant) == {"About a": [":::", "Try:\n\nSubject: Bins\n\nThey go out today.\n\nBetter?"]}
    with monkeypatch.context() as earlier:
        earlier.setattr(chatgpt_reader, "_unfenced", str)
        elsewhere.import_file(file)
    assert elsewhere.import_file(file).is_empty


def tool(name, failed=False, **given):
    return [{"type": "tool_use", "name": name, "input": given}, {"type": "tool_result", "is_error": failed}]


def test_claudes_artifacts_and_files_are_kept_as_last_edited_also_after_an_earlier_import(
    assistant, saved, monkeypatch
):
    chat = claude("a", "List?", "Here.", "Change it", "Done.", "Thanks", "Welcome.")
    first, second = (chat["chat_messages"][place]["content"] for place in (1, 3))
    first += tool("artifacts", id="k", command="create", type="text/markdown", title="Kit", content="# Kit\nOne rope")
    first += tool("create_file", path="/out/rota.txt", file_text="Ansel cooks.")
    second += tool("artifacts", id="k", command="update", old_str="One rope", new_str="Two ropes")
    second += tool("str_replace", failed=True, path="/out/rota.txt", old_str="Ansel", new_str="Nobody")
    with monkeypatch.context() as earlier:
        earlier.setattr(artifacts.Artifacts, "among", lambda _, lines: lines)
        assistant.import_file(file := saved([chat]))
    assert assistant.import_file(file).messages == 2
    assert said(assistant)["About a"] == [
        *("List?", "Here.", "rota.txt\n\nAnsel cooks.", "Change it", "Done.", "# Kit\nTwo ropes", "Thanks", "Welcome.")
    ]


def test_an_artifact_inside_an_older_reply_loses_its_tags(assistant, saved):
    reply = 'So:\n<antArtifact type="application/vnd.ant.code" language="sh" title="Tidy">\nls *\n</antArtifact>\nOK?'
    assistant.import_file(saved([claude("a", "Script?", reply)]))
    assert said(assistant)["About a"][1] == "So:\nTidy\n\n```sh\nls *\n```\nOK?"


def test_a_reply_that_was_stopped_while_thinking_is_left_out(assistant, saved):
    chat = claude("a", "Well?", "They seem tired", "Go on", "Yes.")
    chat["chat_messages"][1]["content"] = [{"type": "thinking", "thinking": "They seem tired"}]
    assistant.import_file(saved([chat]))
    assert said(assistant) == {"About a": ["Well?", "Go on", "Yes."]}


def test_open_webuis_newer_replies_come_in_without_their_workings_and_beside_their_questions(assistant, saved):
    def step(kind, text):
        return {"type": kind, "content": [{"type": "output_text", "text": text}]}

    chat = open_webui("a", "Tides?", "", "Sure?", "Yes.")
    assistant.import_file(saved([chat]))
    steps = [step("reasoning", "Hm"), step("message", "Looking."), step("function_call_output", "Raw")]
    chat["chat"]["history"]["messages"]["a-1"]["output"] = [*steps, step("message", "High at six.")]
    assistant.import_file(saved([chat]))
    assert said(assistant) == {"About a": ["Tides?", "Looking.\n\nHigh at six.", "Sure?", "Yes."]}


def test_a_message_that_has_lost_its_parent_is_placed_by_the_parents_list_of_children(assistant, saved):
    chat = open_webui("a", "One", "Two", "Three", "Four")
    messages = chat["chat"]["history"]["messages"]
    messages["a-3"]["parentId"], messages["a-2"]["childrenIds"] = None, ["a-3"]
    assert assistant.import_file(saved([chat])).skipped == []
    assert said(assistant) == {"About a": ["One", "Two", "Three", "Four"]}
