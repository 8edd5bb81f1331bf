"""The official MCP client plays a role, over streamable HTTP and through `obligo mcp`."""

import contextlib
import json
import os
import subprocess
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import anyio
import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CallToolResult, TextContent

from office import OFFICE, coins, items, start_letter, start_scheme, state
from support import BINARY, PATIENCE, Serve, Server

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(params=["http", "stdio"])
def transport(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture
def server(serve: Serve) -> Server:
    return serve(OFFICE)


class Host:
    """Calls tools as an LLM's host does."""

    def __init__(self, client: Client) -> None:
        self.client = client

    async def use(self, tool: str, **arguments: object) -> Any:
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, text(result)
        assert json.loads(text(result)) == result.structured_content
        return result.structured_content

    async def refused(self, tool: str, **arguments: object) -> tuple[Any, str]:
        """The problem document and the text of a tool error."""
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, text(result)
        return result.structured_content, text(result)

    async def owed(self) -> dict[str, Any]:
        """Its obligations, by goal or mission."""
        listed = (await self.use("obligations"))["obligations"]
        return {each["mission"] or each["goal"]["name"]: each for each in listed}


def text(result: CallToolResult) -> str:
    return "\n".join(part.text for part in result.content if isinstance(part, TextContent))


@contextlib.asynccontextmanager
async def connect(
    server: Server, transport: str, token: str | None, mode: str = "auto"
) -> AsyncIterator[Host]:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with httpx2.AsyncClient(headers=headers, timeout=PATIENCE, trust_env=False) as http:
        variables = {"OBLIGO_TOKEN": token} if token else {}
        way = (
            streamable_http_client(f"{server.url}/mcp", http_client=http)
            if transport == "http"
            else StdioServerParameters(command=str(BINARY), args=["mcp", server.url], env=variables)
        )
        async with Client(way, mode=mode, read_timeout_seconds=PATIENCE) as client:
            yield Host(client)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_tools_have_schemas_from_the_specification(
    server: Server, transport: str, mode: str
) -> None:
    async with connect(server, transport, server.register("ann"), mode) as host:
        tools = {tool.name: tool for tool in (await host.client.list_tools()).tools}
        assert (await host.use("status"))["name"] == "ann"
    assert set(tools) == {
        *("status", "obligations", "wait_for_work", "adopt_role", "commit", "achieve", "fail", "release"),
        *(
            "reset",
            "raise_stuck",
            "account_progress",
            "call",
            "inspect",
            "why",
            "send_message",
            "clear_messages",
        ),
    }
    assert all(tool.description and tool.input_schema["type"] == "object" for tool in tools.values())
    stuck = tools["raise_stuck"].input_schema["properties"]["arguments"]
    assert sorted(stuck["required"]) == sorted(stuck["properties"]) == ["cause", "place"]
    place = stuck["properties"]["place"]
    assert (place["type"], place["minItems"], place["maxItems"]) == ("array", 2, 2)
    assert tools["account_progress"].input_schema["properties"]["arguments"]["required"] == ["percent"]
    assert "P<50" in (tools["account_progress"].description or "").replace(" ", "")


async def test_an_agent_finds_its_way_from_no_role_to_a_finished_scheme(
    server: Server, transport: str
) -> None:
    start_scheme(server, "s1", "letter")
    server.register("bob")
    server.operate("bob", "staff", "adoptRole", "chief")
    server.operate("bob", "s1", "commitMission", "leading")
    async with connect(server, transport, server.register("ann", roles=["clerk"])) as host:
        assert await host.owed() == {}
        await host.use("adopt_role", group="staff", role="clerk")
        writing = (await host.owed())["writing"]
        await host.use("commit", scheme=writing["scheme"], mission="writing")

        draft = (await host.owed())["draft"]
        assert (draft["goal"]["description"], draft["goal"]["arguments"]) == (
            "Draft the letter",
            {"Topic": {"functor": "tax"}},
        )
        assert 0 < draft["remaining"] <= 3_600_000 < draft["deadline"]
        assert "achieve" in json.dumps(draft["next"])
        assert "ann is obliged to do `draft`" in (await host.use("why", question=draft["question"]))["text"]
        assert "Post the letter" in json.dumps(await host.use("inspect", artifact="s1"))

        await host.use("achieve", scheme="s1", goal="draft", if_owed=draft["number"])
        problem, _ = await host.refused("fail", scheme="s1", goal="draft", if_owed=draft["number"])
        assert problem["code"] == "not_owed"
        await host.use("achieve", scheme="s1", goal="post")
    assert state(server, "s1", "write") == "satisfied"


async def test_waiting_ends_when_work_or_a_message_comes(server: Server, transport: str) -> None:
    ann, _ = start_letter(server)
    got: list[Any] = []
    async with connect(server, transport, ann) as host:
        seen = (await host.use("wait_for_work"))["obligations"][0]["number"]
        nothing = await host.use("wait_for_work", seconds=0.05, after=seen)
        assert (nothing["obligations"], nothing["messages"]) == ([], [])

        async def wait() -> None:
            got.append(await host.use("wait_for_work", seconds=50, after=seen))

        async with anyio.create_task_group() as group:
            group.start_soon(wait)
            await anyio.sleep(0.2)
            await host.use("achieve", scheme="s1", goal="draft")
        (post,) = got.pop()["obligations"]
        assert post["goal"]["name"] == "post"

        seen = post["number"]
        async with anyio.create_task_group() as group:
            group.start_soon(wait)
            await anyio.sleep(0.2)
            letter = {"to": "ann", "performative": "tell", "content": "hurry up"}
            server.request("POST", "/v1/agents/bob/messages", letter).ok()
        (message,) = got.pop()["messages"]
        assert (message["from"], message["content"]) == ("bob", "hurry up")
        await host.use("send_message", to="bob", performative="tell", content="soon")
        await host.use("clear_messages", through=message["number"])
    assert items(server, "agents/ann/messages") == []
    assert [message["content"] for message in items(server, "agents/bob/messages")] == ["soon"]


@pytest.mark.parametrize(("remedy", "outcome"), [("reset", "enabled"), ("release", "released")])
async def test_a_failure_is_raised_and_handled(
    server: Server, transport: str, remedy: str, outcome: str
) -> None:
    ann, bob = start_letter(server)
    async with connect(server, transport, ann) as clerk, connect(server, transport, bob) as chief:
        await clerk.use("fail", scheme="s1", goal="draft")
        assert "raise_stuck" in json.dumps((await clerk.owed())["explain"]["next"])
        for wrong, culprit in [
            ({"cause": "x"}, "place"),
            ({"cause": "x", "place": [1]}, "place"),
            ({"cause": "x", "place": [1, 2], "mood": 1}, "mood"),
        ]:
            assert culprit in (await clerk.refused("raise_stuck", scheme="s1", arguments=wrong))[1]
        await clerk.use("raise_stuck", scheme="s1", arguments={"cause": "no ink), f(X", "place": [2, 3]})
        await clerk.use("achieve", scheme="s1", goal="explain")

        (given,) = (await chief.owed())["decide"]["goal"]["given"]
        assert given["arguments"] == [
            {"functor": "cause", "args": ["no ink), f(X"]},
            {"functor": "place", "args": [2, 3]},
        ]
        await chief.use(remedy, scheme="s1", goal="draft")
    assert state(server, "s1", "draft") == outcome


async def test_an_account_is_asked_for_and_given(server: Server, transport: str) -> None:
    ann, _ = start_letter(server)
    server.operate("bob", "s1", "goalAchieved", "askProgress")
    async with connect(server, transport, ann) as host:
        assert "account_progress" in json.dumps((await host.owed())["tellProgress"]["next"])
        await host.use("account_progress", scheme="s1", arguments={"percent": 20})
        await host.use("achieve", scheme="s1", goal="tellProgress")
    assert state(server, "s1", "hurry") == "enabled"


async def test_an_operation_that_waits_is_taken_up_again_by_its_key(server: Server, transport: str) -> None:
    take = {"artifact": "till", "operation": "take", "arguments": [2, None]}
    async with connect(server, transport, server.register("ann")) as host:
        waiting = await host.use("call", **take, wait=0)
        assert waiting["state"] == "waiting"
        await host.use("call", artifact="till", operation="add", arguments=[10])
        assert await host.use("call", **take, key=waiting["key"]) == {"state": "done", "results": [8]}
    assert coins(server) == 8


async def test_a_refusal_is_a_tool_error_with_its_explanation(server: Server, transport: str) -> None:
    ann, _ = start_letter(server)
    async with connect(server, transport, ann) as host:
        problem, told = await host.refused("achieve", scheme="s1", goal="post")
        assert problem["code"] == "refused"
        assert "ach_not_enabled_goal" in json.dumps(problem["reason"])
        assert "`post` waits for `draft`" in told
        assert "goal" in (await host.refused("achieve", scheme="s1"))[1]
        assert (await host.refused("achieve", scheme="s9", goal="post"))[0]["code"] == "not_found"
        with pytest.raises(MCPError, match="raise_hell"):
            await host.client.call_tool("raise_hell", {})


async def test_a_token_cannot_exceed_its_grant(server: Server, transport: str) -> None:
    start_letter(server)

    def to_archivist(performative: str, content: object) -> dict[str, object]:
        return {"to": "archivist", "performative": performative, "content": content}

    beyond: list[tuple[str, dict[str, Any]]] = [
        ("adopt_role", {"group": "staff", "role": "chief"}),
        ("call", {"artifact": "staff", "operation": "adoptRole", "arguments": ["chief"]}),
        ("commit", {"scheme": "s1", "mission": "writing"}),
        *((tool, {"scheme": "s1", "goal": "draft"}) for tool in ("achieve", "fail", "release", "reset")),
        ("raise_stuck", {"scheme": "s1", "arguments": {"cause": 1, "place": [1, 2]}}),
        ("account_progress", {"scheme": "s1", "arguments": {"percent": 1}}),
        ("call", {"artifact": "s1", "operation": "goalFailed", "arguments": ["draft"]}),
        ("call", {"artifact": "firm", "operation": "destroyScheme", "arguments": ["s1"]}),
        ("call", {"artifact": "s1", "operation": "admCommand", "arguments": ["goalSatisfied(draft)"]}),
        ("why", {"question": "archivist"}),
        ("send_message", to_archivist("achieve", {"functor": "echo", "args": [1]})),
        ("send_message", to_archivist("askOne", {"functor": "secret", "args": [None]})),
        ("send_message", to_archivist("tellHow", "+!echo(X) <- .print(X).")),
    ]
    async with connect(server, transport, server.register("cy", roles=["clerk"])) as host:
        for tool, arguments in beyond:
            problem, _ = await host.refused(tool, **arguments)
            assert problem["code"] == "forbidden", (tool, arguments)
        assert await host.owed() == {}
        await host.use("adopt_role", group="staff", role="clerk")
        assert (await host.refused("fail", scheme="s1", goal="draft"))[0]["code"] == "forbidden"
    assert state(server, "s1", "draft") == "enabled"
    assert items(server, "messages") == []


async def test_a_host_goes_on_after_a_restart(serve: Serve, transport: str, tmp_path: Path) -> None:
    server = serve(OFFICE, "--data", tmp_path / "data")
    ann, _ = start_letter(server)
    async with connect(server, transport, ann) as host:
        draft = (await host.owed())["draft"]
        await anyio.to_thread.run_sync(server.restart)
        await host.use("achieve", scheme="s1", goal="draft", if_owed=draft["number"])
    assert state(server, "s1", "draft") == "satisfied"


@pytest.mark.parametrize("token", [None, "a token that nobody has"])
async def test_the_client_gets_nothing_without_a_token(
    server: Server, transport: str, token: str | None
) -> None:
    with pytest.RaisesGroup(MCPError, flatten_subgroups=True, allow_unwrapped=True):
        async with connect(server, transport, token) as host:
            await host.client.list_tools()


def test_http_says_what_is_wrong_with_a_token(server: Server) -> None:
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "status", "arguments": {}}}
    accept = {"Accept": "application/json, text/event-stream"}
    for token, code in [(None, "unauthorized"), ("unknown", "unauthorized"), (server.token, "forbidden")]:
        assert server.request("POST", "/mcp", call, token, accept).json()["code"] == code


def test_the_bridge_says_that_it_needs_a_token(server: Server) -> None:
    environment = {name: value for name, value in os.environ.items() if name != "OBLIGO_TOKEN"}
    bridge = subprocess.run(
        [BINARY, "mcp", server.url],
        env=environment,
        input="",
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (bridge.returncode != 0, bridge.stdout) == (True, "")
    assert "OBLIGO_TOKEN" in bridge.stderr
