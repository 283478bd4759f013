import json
import subprocess
import sys

import psutil
import pytest
from mcp.server.mcpserver import MCPServer

from desktop_agent.mcp_server import build
from tests.document_files import write_pdf
from tests.mcp_client import ROOT, connected, program
from tests.scripted import open_scripted

READING = {
    "recall": ["query"],
    "search": ["query", "limit", "kinds"],
    "profile": [],
    "list_facts": ["kind", "past", "limit", "offset"],
    "read_note": ["key"],
    "reminders": [],
    "agenda": ["first_day", "days"],
    "lists": [],
}
WRITING = {
    "remember": ["text", "kind"],
    "write_note": ["key", "value", "hours"],
    "edit": ["memory_id", "text"],
    "retire": ["memory_id"],
    "set_reminder": ["text", "when", "repeats"],
    "move_reminder": ["reminder_id", "when"],
    "add_to_list": ["name", "items"],
    "tick_off": ["name", "items"],
}


@pytest.fixture
def reader(assistant):
    with connected(build(assistant, allow_writes=False)) as connection:
        yield connection


@pytest.fixture
def writer(assistant):
    with connected(build(assistant, allow_writes=True)) as connection:
        yield connection


def arguments(connection):
    return {name: list(tool.input_schema["properties"]) for name, tool in connection.tools().items()}


def texts(items):
    return [item["text"] for item in items]


def test_the_tools_and_their_arguments_are_as_promised(reader, writer):
    assert arguments(reader) == READING
    assert arguments(writer) == READING | WRITING
    assert {name for name, tool in writer.tools().items() if tool.annotations.read_only_hint} == set(READING)


def test_a_client_keeps_reminders_and_lists_and_is_shown_no_secret(assistant, writer):
    made = writer.call("set_reminder", text="Bins", when="2026-03-03", repeats="FREQ=WEEKLY")
    moved = writer.call("move_reminder", reminder_id=made["id"], when="2026-03-04T18:30")
    assert writer.call("reminders")["reminders"] == [moved]
    times = [one["at"] for one in writer.call("agenda", days=10)["entries"]]
    assert times == ["2026-03-04T18:30:00+01:00", "2026-03-11T18:30:00+01:00"]
    assert "not a date" in writer.refusal("set_reminder", text="Bins", when="soon")
    writer.call("add_to_list", name="errands", items=["stamps", "My password is hunter2!x"])
    assert writer.call("tick_off", name="Errands", items=["Stamps"]) == writer.call("lists")
    assert assistant.lists() == {"errands": ["My password is hunter2!x"]}
    assert "hunter2" not in str(writer.call("lists"))


def test_reading_finds_memories_and_documents_and_changes_nothing(assistant, reader, model, tmp_path):
    assistant.pin(assistant.remember("I'm allergic to peanuts.").id)
    assistant.remember("We chose Postgres for billing.", "decision")
    assistant.write_note("parking", "level 3")
    assistant.add_documents(write_pdf(tmp_path / "lease.pdf", ["Rent is due monthly.", "No zebras."]))
    before = assistant.memories(past=True), assistant.conversations()
    recalled = reader.call("recall", query="Why Postgres for billing?")
    assert texts(recalled["profile"]) == texts(reader.call("profile")["memories"])
    assert "I'm allergic to peanuts." in texts(recalled["profile"])
    assert "We chose Postgres for billing." in texts(recalled["results"] + recalled["profile"])
    (hit,) = reader.call("search", query="zebras", kinds=["document"], limit=1)["results"]
    assert (hit["file"], hit["page"]) == ("lease.pdf", 2)
    page = reader.call("list_facts", limit=1, offset=1)
    assert (texts(page["memories"]), page["total"]) == (["We chose Postgres for billing."], 3)
    assert reader.call("list_facts", kind="note")["memories"] == [reader.call("read_note", key="Parking")["note"]]
    assert reader.call("read_note", key="other") == {"note": None}
    assert "remember" in reader.refusal("remember", text="I like tea.")
    assert (assistant.memories(past=True), assistant.conversations()) == before
    assert not model.ready


def test_secrets_are_masked_wherever_they_are_kept(assistant, writer):
    assistant.ask("The router password is hunter22.")
    typed = assistant.pin(assistant.remember("My wifi password is hunter22.").id)
    assistant.write_note("router", "the password is hunter22")
    answers = [writer.call(tool, query="router wifi password") for tool in ("search", "recall")]
    answers += [writer.call("profile"), writer.call("list_facts"), writer.call("read_note", key="router")]
    assert all("[hidden]" in text and "hunter22" not in text for text in map(json.dumps, answers))
    assert "would lose" in writer.refusal("edit", memory_id=typed.id, text="My home wifi password is [hidden].")


def test_search_hides_passwords_in_any_wording_and_leaves_talk_of_them(assistant, reader):
    shown = {
        "'password' => 'tansyrook'": "'password' => '[hidden]'",
        "--password larchkettle": "--password [hidden]",
        "mysql -u root -pGannetrope77": "mysql -u root -p[hidden]",
        "My password, sorrelwhisk, stopped working": "My password, [hidden], stopped working",
        "I changed my password from eelgrass to bramblefox": "I changed my password from [hidden] to [hidden]",
        "My password is too short": "My password is too short",
    }
    for text in shown:
        assistant.send(text)
    found = reader.call("search", query="password mysql", kinds=["message"])["results"]
    assert sorted(texts(found)) == sorted(shown.values())


def test_what_a_client_writes_bears_its_name_and_can_be_undone(assistant, writer):
    first = writer.call("remember", text="I use tabs.", kind="preference")
    assert writer.call("remember", text="I use tabs.") == first
    assistant.pin(first["id"])
    second = writer.call("edit", memory_id=first["id"], text="I use spaces.")
    note = writer.call("write_note", key="task", value="the billing bug", hours=2)
    assert [(one.text, one.kind, one.origin, one.pinned) for one in assistant.memories()] == [
        ("I use spaces.", "preference", "Code Editor", True),
        ("task: the billing bug", "note", "Code Editor", False),
    ]
    assert note["source"] == "Code Editor" and writer.call("retire", memory_id=second["id"])["past"]
    assert assistant.restore(first["id"]).text == "I use tabs."


def test_a_bad_call_is_explained_and_changes_nothing(assistant, writer, tmp_path):
    assistant.switch_space("Work")
    elsewhere = assistant.remember("The launch is in May.")
    assistant.switch_space("Personal")
    assistant.add_documents(write_pdf(tmp_path / "lease.pdf", ["No zebras."]))
    passage = assistant.search("zebras")[0]
    assert "launch" not in json.dumps(writer.call("search", query="launch"))
    for memory in (elsewhere.id, passage.id, 10**30):
        assert "There is no memory" in writer.refusal("retire", memory_id=memory)
        assert "There is no memory" in writer.refusal("edit", memory_id=memory, text="Changed.")
    assert "cannot be empty" in writer.refusal("remember", text=" ")
    assert "at most 10,000" in writer.refusal("remember", text="a" * 10_001)
    assert "'fact'" in writer.refusal("remember", text="I like tea.", kind="rumour")
    assert "more than 0 hours" in writer.refusal("write_note", key="a", value="b", hours=-1)
    assert "limit" in writer.refusal("search", query="a", limit=0)
    assert assistant.memories(past=True) == []


def test_a_client_is_told_when_its_space_has_been_erased(assistant, writer, data_dir):
    assistant.switch_space("Work")
    with open_scripted(data_dir) as window:
        window.erase_everything()
        assert "removed the space Work" in writer.refusal("remember", text="I like tea.")
        assert window.memories() == []


def test_the_sdks_tracing_is_off(assistant):
    def traced(server):
        return any(type(step).__module__.endswith("_otel") for step in server.middleware)

    assert traced(MCPServer(log_level=None)) and not traced(build(assistant, allow_writes=True))


def test_with_no_models_only_searching_is_refused(assistant, data_dir, tmp_path, monkeypatch):
    monkeypatch.setenv("DESKTOP_AGENT_MODELS_DIR", str(tmp_path / "none"))
    assistant.switch_space("Work")
    assistant.remember("I keep bees.")
    with connected(program("--space", "work", "mcp", module="tests.program")) as client:
        assert set(client.tools()) == set(READING)
        assert texts(client.call("list_facts")["memories"]) == ["I keep bees."]
        assert "models that search" in client.refusal("search", query="bees")


def test_a_read_only_server_makes_no_space(assistant):
    command = [sys.executable, "-m", "desktop_agent", "--space", "Wrok", "mcp"]
    result = subprocess.run(command, input="", capture_output=True, text=True, check=False, cwd=ROOT)
    assert (result.returncode, result.stdout) == (1, "")
    assert "no space called Wrok" in result.stderr and assistant.spaces() == ["Personal"]


def test_stdout_is_only_protocol_no_port_is_open_and_it_ends_with_its_input():
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "\n", "version": "1"}}
    call = {"name": "remember", "arguments": {"text": "I like 茶."}}
    command = [sys.executable, "-m", "tests.program", "mcp", "--allow-writes"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT) as server:

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())["result"] if "id" in message else None

        assert send(id=1, method="initialize", params=hello)["serverInfo"]["name"] == "desktop-agent"
        send(method="notifications/initialized")
        kept = send(id=2, method="tools/call", params=call)["structuredContent"]
        assert (kept["text"], kept["source"]) == ("I like 茶.", "MCP client")
        assert not [one for one in psutil.Process(server.pid).net_connections() if one.status == psutil.CONN_LISTEN]
        assert (server.communicate()[0], server.returncode) == (b"", 0)


def test_no_other_command_imports_the_sdk_or_the_readers():
    script = (
        "import sys, desktop_agent.cli; sys.exit(str({'mcp', 'pypdfium2', 'tesserocr'} & set(sys.modules) or '') or 0)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


@pytest.mark.real
def test_the_real_program_searches_by_meaning_with_no_chat_model(real_model, tmp_path):
    with connected(
        program("--model", tmp_path / "absent.gguf", "mcp", "--allow-writes", module="tests.program")
    ) as client:
        for text in ("The boiler is in the attic.", "My spaniel is called Biscuit."):
            client.call("remember", text=text)
        assert client.call("search", query="dog")["results"][0]["text"] == "My spaniel is called Biscuit."
