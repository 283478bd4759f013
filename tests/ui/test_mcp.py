from PySide6.QtCore import Qt

from tests.mcp_client import connected, program


def listed(page):
    model = page.list.model()
    return "\n".join(
        model.index(row, 0).data(Qt.ItemDataRole.AccessibleTextRole) or "" for row in range(model.rowCount())
    )


def test_the_sdks_client_shares_one_memory_with_the_open_window(ui, data_dir, model):
    ui.read(lambda assistant: assistant.remember("The greenhouse key hangs in the shed."))
    ui.window.show_memory("all")
    with connected(program("--data-dir", data_dir, "mcp", "--allow-writes")) as client:
        (found,) = client.call("recall", query="Where is the greenhouse key?")["results"]
        assert found["text"] == "The greenhouse key hangs in the shed."
        client.call("remember", text="The billing service runs on Postgres.")
        ui.until(lambda: "The billing service runs on Postgres." in listed(ui.window.memory.everything))
        assert "from Code Editor" in listed(ui.window.memory.everything)
        ui.ask("What does the billing service run on?")
        assert "Postgres" in model.prompts[-1]
        assert ui.read(lambda assistant: assistant.forget(found["id"])) is None
        assert "greenhouse" not in str(client.call("search", query="greenhouse key"))
