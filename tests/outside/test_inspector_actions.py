"""What the operator and an agent can do in the inspector."""

import re
from pathlib import Path

from playwright.sync_api import expect

from browser import WORKSHOP, Inspect, write_project
from support import Serve, Server

pytest_plugins = ["browser"]


def test_a_bare_specification_is_set_up_and_played(serve: Serve, inspect: Inspect, tmp_path: Path) -> None:
    server = serve(write_project(tmp_path, WORKSHOP) / "workshop.xml")
    ui = inspect(server)
    ui.press("New scheme")
    ui.submit("Create", {"Name": "job"})
    expect(ui.goal("strip", "waiting")).to_be_visible()
    ui.go("Groups")
    ui.press("New group")
    ui.submit("Create", {"Name": "team"})
    ui.press("Make responsible…")
    ui.submit("Make responsible", {"Scheme": "job"})

    ui.go("Inbox")
    ui.press("Register an agent")
    ui.submit("Register", {"Name": "ann", "Roles": "mechanic in team, visitor"})
    token = ui.dialog.get_by_label("Token").input_value()
    ann = server.request("GET", "/v1/agents/ann", token=token).ok()
    assert ann["grant"]["roles"] == ["mechanic in team", "visitor"]
    ui.press("Close", ui.dialog)

    ui.press("Adopt a role…")
    ui.submit("Adopt", {"Role": "mechanic in team"})
    for button in ["Commit to work", "Achieve strip", "Achieve fit"]:
        ui.press(button, ui.card("To do"))
    expect(ui.card("To do")).to_contain_text("Nothing is owed")
    assert server.request("GET", "/v1/schemes/job").ok()["finished"]


def test_exceptions_and_accounts_have_forms(staffed: Server, inspect: Inspect) -> None:
    ui = inspect(staffed)
    ui.go("Inbox")
    todo, goals = ui.card("To do"), ui.card("Goals of its missions")
    ui.press("Fail strip", todo)
    ui.press("Raise stuck…", todo)
    ui.submit("Raise", {"bolt 1": "3", "bolt 2": "Unbound"}, refused=True)
    expect(ui.dialog.get_by_role("alert")).to_be_visible()
    ui.submit("Raise", {"bolt 2": "left"})
    expect(todo.get_by_role("listitem")).to_have_text([re.compile(r"oil.*bolt\(3,left\)")])

    ui.press("Request enquire", goals)
    ui.press("Give hours…", todo)
    ui.submit("Give", {"spent": "2.5"})
    expect(goals.get_by_role("row", name="reckon")).to_contain_text("satisfied")
    reports = staffed.request("GET", "/v1/schemes/job").ok()["reports"]
    assert {"functor": "spent", "args": [2.5]} in [report["arguments"][0] for report in reports]

    ui.press("Reset…")
    ui.submit("Reset", {"Goal": "strip (failed)"})
    expect(goals.get_by_role("row", name="strip")).to_contain_text("enabled")
    ui.press("Release…")
    ui.submit("Release", {"Goal": "strip (enabled)"})
    expect(todo.get_by_role("heading", level=3)).to_have_text(["fit"])


def test_a_refusal_is_explained(staffed: Server, inspect: Inspect) -> None:
    ui = inspect(staffed)
    ui.go("Inbox")
    ui.press("Leave the mission work")
    refusal = ui.dialog.get_by_role("alert")
    expect(refusal).to_contain_text("mission_left")
    expect(refusal.get_by_role("listitem").first).to_contain_text(re.compile(r"workshop\.xml:\d+"))


def test_any_operation_can_be_called(staffed: Server, inspect: Inspect) -> None:
    ui = inspect(staffed)
    ui.go("Inbox")
    latest = ui.main.get_by_role("list", name="Latest calls").get_by_role("listitem")
    ui.press("awaitCash")
    ui.press("Withdraw")
    expect(latest.first).to_contain_text("withdrawn")
    ui.press("awaitCash")
    expect(latest.first.get_by_role("button", name="Withdraw")).to_be_visible()
    ui.press("pay…")
    ui.submit("Call", {"amount": "70"})
    ui.press("Other operation…")
    ui.submit("Call", {"Operation": "pay", "Arguments": "50\n"})
    ui.press("tally…")
    ui.submit("Call")
    expect(latest.first).to_contain_text("gives 120")
    expect(latest.nth(3)).to_have_text(re.compile(r"done\s*awaitCash"))


def test_a_call_made_elsewhere_can_be_withdrawn(staffed: Server, inspect: Inspect) -> None:
    call = {"artifact": "till", "operation": "awaitCash", "wait": 0}
    assert staffed.request("POST", "/v1/agents/ann/operations", call).status == 202
    ui = inspect(staffed)
    ui.go("Inbox")
    ui.press("Withdraw")
    expect(ui.main.get_by_role("list", name="Latest calls")).to_have_count(0)
    assert staffed.request("GET", "/v1/agents/ann").ok()["waiting"] == []


def test_a_board_is_destroyed_only_when_that_is_confirmed(workshop: Server, inspect: Inspect) -> None:
    ui = inspect(workshop)
    ui.go("Artifacts", "job")
    ui.press("destroy…")
    assert workshop.request("GET", "/v1/schemes/job").status == 200
    ui.submit("Call")
    expect(ui.main.get_by_role("alert")).to_be_visible()
    expect(ui.entries().filter(has_text="scheme in")).to_have_count(0)


def test_mail_is_written_read_and_answered(staffed: Server, inspect: Inspect) -> None:
    ui = inspect(staffed)
    ui.go("Inbox")
    ui.press("Write…")
    ui.submit("Send", {"To": "clerk", "Performative": "achieve", "Content": "greet"})
    expect(ui.card("Mail")).to_contain_text(re.compile("clerk.*askOne.*mood"))
    ui.press("Answer…")
    ui.submit("Send", {"Content": "mood(fine)"})
    ui.press("Clear")
    expect(ui.card("Mail")).to_contain_text("The mailbox is empty")
    ui.go("Agents", "clerk")
    expect(ui.card("Beliefs")).to_contain_text("heard(mood(fine)")


def test_the_operator_steps_resumes_and_ends_an_agent(serve: Serve, inspect: Inspect) -> None:
    server = serve("specs/production-cell", "--paused")
    rounds = server.request("GET", "/v1/system").ok()["rounds"]
    ui = inspect(server)
    expect(ui.status).to_have_text("Paused")
    ui.press("Step")
    expect(ui.page.get_by_role("banner")).to_contain_text(f"· {rounds + 1} round")
    ui.press("Resume")
    expect(ui.status).to_have_text("Live")
    assert not server.request("GET", "/v1/system").ok()["paused"]

    ui.go("Agents", "robot")
    expect(ui.main.get_by_role("button", name="Crash")).to_have_count(0)
    ui.press("End…")
    ui.press("Cancel")
    assert server.request("GET", "/v1/agents/robot").status == 200
    ui.press("End…")
    ui.submit("End the agent")
    assert server.request("GET", "/v1/agents/robot").status == 404
    expect(ui.entries()).to_have_count(5)


def test_an_agent_gets_its_own_inbox(workshop: Server, inspect: Inspect) -> None:
    token = workshop.register("bob", roles=["visitor"])
    ui = inspect(workshop, f"{workshop.url}/#token={token}")
    ui.press("Adopt a role…")
    expect(ui.dialog.get_by_role("option")).to_have_text(["visitor in team"])
    ui.submit("Adopt")
    expect(ui.card("Roles and missions")).to_contain_text("visitor role in team")
    expect(ui.page.get_by_role("button", name="Pause")).to_have_count(0)

    refused: list[str] = []
    ui.page.on("response", lambda response: None if response.ok else refused.append(response.url))
    for view in ["Schemes", "Groups", "Obligations", "Timeline", "Artifacts"]:
        ui.go(view)
    ui.go("Agents", "clerk")
    expect(ui.main).to_contain_text("Only the operator sees")
    expect(ui.tabs.get_by_role("link")).to_have_count(7)
    assert not refused
