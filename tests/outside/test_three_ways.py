"""The production cell finishes with one role played over HTTP, one over MCP and one in the browser."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

from browser import Inspect
from support import PATIENCE, ROOT, Serve, Server, eventually

pytest_plugins = ["browser"]

PLATES = 3

PROJECT = """
mas three_ways {
    agent supervisor { focus: plant.cell }
    agent robot      { focus: plant.cell }
    agent press      { focus: plant.cell }
    workspace plant { artifact cell: Cell() }
    organisation factory : production-cell.xml {
        group crew : productionCell {
            responsible-for: line
            players: supervisor supervisor, robot robot, press press
        }
        scheme line : production
    }
}"""


def feed_over_http(server: Server, token: str, over: threading.Event) -> None:
    """The feed belt, which also accounts for the stock."""

    def call(artifact: str, operation: str, *arguments: object) -> Any:
        body = {"artifact": artifact, "operation": operation, "arguments": arguments}
        return server.request("POST", "/v1/agents/feed_belt/operations", body, token).ok()["results"]

    call("crew", "adoptRole", "feedBelt")
    while not over.is_set():
        page = server.request("GET", "/v1/agents/feed_belt/obligations?wait=0.5", token=token).ok()
        for owed in page["items"]:
            if owed["mission"]:
                call("line", "commitMission", owed["mission"])
                continue
            if owed["goal"]["name"] == "conveyPlateToTable":
                call("cell", "feedBlank")
            else:
                plates = {"functor": "availablePlates", "args": call("cell", "countBlanks", None)}
                call("line", "giveAccount", "stock", [plates])
            call("line", "goalAchieved", owed["goal"]["name"])


async def turn_over_mcp(server: Server, token: str, over: threading.Event) -> None:
    """The table, which fails its goal and raises an exception when a motor stops."""
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=PATIENCE, trust_env=False) as http,
        Client(streamable_http_client(f"{server.url}/mcp", http_client=http)) as client,
    ):

        async def use(tool: str, **arguments: object) -> Any:
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        async def pursue(goal: str) -> None:
            if goal == "notifyStoppedMotorNumber":
                found = await use("call", artifact="cell", operation="findStoppedMotor", arguments=[None])
                await use("raise_exMotor", scheme="line", arguments={"motorNumber": found["results"][0]})
                await use("achieve", scheme="line", goal=goal)
                return
            operation = {"turnTableMoveUp": "raiseTable", "turnTableMoveDown": "lowerTable"}[goal]
            moved = await client.call_tool("call", {"artifact": "cell", "operation": operation})
            await use("fail" if moved.is_error else "achieve", scheme="line", goal=goal)

        await use("adopt_role", group="crew", role="elevatingRotaryTable")
        while not over.is_set():
            for owed in (await use("wait_for_work", seconds=1))["obligations"]:
                if owed["mission"]:
                    await use("commit", scheme="line", mission=owed["mission"])
                else:
                    await pursue(owed["goal"]["name"])


def test_the_cell_finishes_with_roles_played_three_ways(
    serve: Serve, inspect: Inspect, tmp_path: Path
) -> None:
    shutil.copytree(ROOT / "specs/production-cell/src", tmp_path / "src")
    (tmp_path / "main.jcm").write_text(PROJECT)
    server = serve(tmp_path, "--set", f"plates={PLATES}")
    feed_belt = server.register("feed_belt", roles=["feedBelt"])
    table = server.register("table", roles=["elevatingRotaryTable"])
    deposit_belt = server.register("deposit_belt", roles=["depositBelt"])

    over = threading.Event()
    with ThreadPoolExecutor() as pool:
        players = [
            pool.submit(feed_over_http, server, feed_belt, over),
            pool.submit(anyio.run, turn_over_mcp, server, table, over),
        ]
        try:
            ui = inspect(server, f"{server.url}/#token={deposit_belt}")
            ui.press("Adopt a role…")
            ui.submit("Adopt", {"Role": "depositBelt in crew"})
            ui.press("Commit to mDepositBelt")
            stored = ui.main.get_by_role("list", name="Latest calls").get_by_role("listitem")
            for _ in range(PLATES):
                achieve = ui.card("To do").get_by_role("button", name="Achieve conveyPlateToStore")
                this_plate = achieve.element_handle()
                with ui.page.expect_response("**/operations"):
                    ui.press("storePlate")
                expect(stored.first).to_have_text("donestorePlate")
                achieve.click()
                this_plate.wait_for_element_state("hidden")
            eventually(lambda: f"made {PLATES} of {PLATES} plates" in server.output())
        finally:
            over.set()
            for player in players:
                player.result()

    ui.go("Schemes")
    expect(ui.goal("producePlate", "satisfied")).to_be_visible()
    reports = server.request("GET", "/v1/timeline?kind=raised,account").ok()["items"]
    assert [(it["agent"], it["name"]) for it in reports] == [("feed_belt", "stock"), ("table", "exMotor")]
