from tests.mcp_client import connected, program


def test_the_sdks_client_shares_one_memory_with_the_open_window(ui, data_dir, model):
    ui.read(lambda assistant: assistant.remember("The greenhouse key hangs in the shed."))
    ui.inspector.find_memory()
    with connected(program("--data-dir", data_dir, "mcp", "--allow-writes")) as client:
        (found,) = client.call("recall", query="Where is the greenhouse key?")["results"]
        assert found["text"] == "The greenhouse key hangs in the shed."
        client.call("remember", text="The billing service runs on Postgres.")
        ui.see("The billing service runs on Postgres.", ui.inspector)
        ui.see("from Code Editor", ui.inspector)
        ui.ask("What does the billing service run on?")
        assert "Postgres" in model.prompts[-1]
        assert ui.read(lambda assistant: assistant.forget(found["id"])) is None
        assert "greenhouse" not in str(client.call("search", query="greenhouse key"))
