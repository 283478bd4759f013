"""The SDK's own client, usable from a plain test."""

import contextlib
import os
import sys
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import Implementation

ROOT = Path(__file__).parents[1]


class Connection:
    def __init__(self, portal, client):
        self._portal = portal
        self._client = client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def call(self, tool, **arguments):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        assert result.is_error
        return result.content[0].text


def program(*arguments, module="tests.scripted_program"):
    """The server as a process of its own."""
    command = ["-m", module, *map(str, arguments)]
    parameters = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ), cwd=ROOT)
    return stdio_client(parameters, errlog=sys.__stderr__)


@contextlib.contextmanager
def connected(server, name="Code Editor", mode="auto"):
    client = Client(server, client_info=Implementation(name=name, version="1"), mode=mode)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Connection(portal, client)
