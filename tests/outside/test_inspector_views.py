"""What the inspector's views show."""

import re

from playwright.sync_api import expect

from browser import MARKUP, Inspect
from support import Serve, Server, eventually

pytest_plugins = ["browser"]


def test_the_goal_tree_follows_the_scheme(staffed: Server, inspect: Inspect) -> None:
    ui = inspect(staffed)
    sign = ui.goal("strip", "enabled").locator("path").get_attribute("d")
    expect(ui.goal("fit", "waiting")).to_be_visible()
    expect(ui.card("Goals")).to_contain_text("exception stuck")
    expect(ui.card("Missions").get_by_role("row", name="work")).to_contain_text("ann")

    staffed.operate("ann", "job", "goalFailed", "strip")
    assert ui.goal("strip", "failed").locator("path").get_attribute("d") != sign
    staffed.operate("ann", "job", "raiseException", "stuck", [{"term": "bolt(3, left)"}])
    expect(ui.card("Exceptions and accounts")).to_contain_text("bolt(3,left)")
    expect(ui.card("Obligations")).to_contain_text("done(job,complain,ann)")


def test_goals_and_obligations_say_why(staffed: Server, inspect: Inspect) -> None:
    ui = inspect(staffed)
    ui.goal("fit", "waiting").click()
    expect(ui.why.locator("li").first).to_contain_text(re.compile(r"waits for strip.*workshop\.xml:\d+"))
    expect(ui.why.locator("li li").last).to_contain_text("goalAchieved(strip)")

    ui.go("Obligations")
    ui.main.get_by_role("cell", name="ngoal").click()
    expect(ui.why).to_contain_text("ann is obliged to do strip")
    staffed.operate("ann", "job", "goalAchieved", "strip")
    expect(ui.why).to_contain_text("ann is not obliged to do strip")

    ui.why.get_by_label("Question").fill("nonsense(")
    ui.press("Ask")
    expect(ui.why.get_by_role("alert")).to_be_visible()


def test_groups_show_their_players(workshop: Server, inspect: Inspect) -> None:
    ui = inspect(workshop)
    ui.go("Groups")
    expect(ui.card("Roles").get_by_role("row", name="mechanic")).to_contain_text("0, too few")
    workshop.register("ann")
    workshop.operate("ann", "team", "adoptRole", "mechanic")
    expect(ui.card("Players").get_by_role("row", name="ann")).to_contain_text("mechanic")
    expect(ui.main.get_by_text("well formed", exact=True)).to_be_visible()


def test_a_countdown_runs_on_the_clock_of_the_system(staffed: Server, inspect: Inspect) -> None:
    ui = inspect(staffed)
    ui.go("Obligations")
    timer = ui.main.get_by_role("timer")
    expect(timer).not_to_have_text(timer.inner_text())

    ui.press("Pause")
    expect(ui.status).to_have_text("Paused")
    seconds = staffed.request("GET", "/v1/obligations").ok()["items"][0]["remaining"] // 1000
    expect(timer).to_have_text(f"{seconds // 60} min {seconds % 60} s")
    ui.await_readings(3)
    assert timer.inner_text() == f"{seconds // 60} min {seconds % 60} s"

    ui.main.get_by_label("Modality").select_option("prohibition")
    expect(timer).to_have_count(0)


def test_the_timeline_is_filtered_and_stepped_through(staffed: Server, inspect: Inspect) -> None:
    staffed.operate("ann", "job", "goalFailed", "strip")
    staffed.operate("ann", "job", "raiseException", "stuck", [{"term": "bolt(3, left)"}])
    staffed.operate("ann", "job", "resetGoal", "strip")
    staffed.operate("ann", "job", "goalAchieved", "strip")
    ui = inspect(staffed)
    ui.go("Timeline")
    events = ui.card("Events").get_by_role("listitem")
    expect(ui.goal("strip", "satisfied")).to_be_visible()

    ui.main.get_by_label("Kind").select_option(label="Exceptions and accounts")
    expect(events).to_have_text([re.compile("stuck")])
    events.click()
    expect(ui.goal("strip", "failed")).to_be_visible()
    expect(ui.goal("fit", "waiting")).to_be_visible()

    ui.main.get_by_label("Kind").select_option(label="Goals")
    ui.main.get_by_label("Search events").fill("strip")
    expect(ui.page).to_have_url(re.compile("search=strip"))
    expect(events.filter(has_not_text="strip")).to_have_count(0)
    for step, state in [
        ("Back", "satisfied"),
        ("Back", "enabled"),
        ("Back", "failed"),
        ("Forward", "enabled"),
    ]:
        ui.press(step)
        expect(ui.card(re.compile("^job at"))).to_be_visible()
        expect(ui.goal("strip", state)).to_be_visible()

    held = events.count()
    staffed.operate("ann", "job", "resetGoal", "strip")
    ui.await_readings()
    assert events.count() == held
    ui.press("Live")
    expect(events).to_have_count(held + 1)


def test_steps_go_on_across_pages(staffed: Server, inspect: Inspect) -> None:
    for _ in range(20):
        staffed.operate("ann", "job", "goalAchieved", "strip")
        staffed.operate("ann", "job", "resetGoal", "strip")
    ui = inspect(staffed)
    ui.go("Timeline")
    rows = ui.card("Events").get_by_role("listitem").get_by_role("button")
    rows.last.click()
    expect(rows.last).to_have_attribute("aria-current", "true")
    ui.page.keyboard.press("[")
    expect(ui.card("Events")).to_contain_text("Page 2")
    expect(rows.first).to_have_attribute("aria-current", "true")
    ui.page.keyboard.press("]")
    expect(ui.card("Events")).to_contain_text("Page 1")
    expect(rows.last).to_have_attribute("aria-current", "true")


def test_minds_and_artifacts_are_polled(staffed: Server, inspect: Inspect) -> None:
    ui = inspect(staffed)
    ui.go("Agents", "clerk")
    expect(ui.card("Intentions")).to_contain_text(re.compile(r"\+!idle.*closing"))
    expect(ui.card("Beliefs")).to_contain_text("colour(green)")
    letter = {"to": "clerk", "performative": "tell", "content": {"term": "price(7)"}}
    staffed.request("POST", "/v1/agents/ann/messages", letter).ok()
    ui.main.get_by_label("Search beliefs").fill("price")
    expect(ui.card("Beliefs").get_by_role("listitem")).to_have_text(["price(7)[source(ann)]"])

    ui.go("Artifacts", "till")
    expect(ui.card("Properties")).to_contain_text("cash(0)")
    staffed.operate("ann", "till", "pay", 5)
    expect(ui.card("Properties")).to_contain_text("cash(5)")


def test_messages_run_between_lifelines_and_clones_take_over(serve: Serve, inspect: Inspect) -> None:
    server = serve("specs/auction", "--set", "bidders=2", "--set", "rounds=2")
    eventually(lambda: "winner" in server.output())
    ui = inspect(server)
    ui.go("Messages")
    diagram = ui.main.get_by_role("group", name="Sequence diagram")
    expect(diagram.get_by_role("link")).to_have_text(["auctioneer", "bidder1", "bidder2"])
    expect(diagram.get_by_role("listitem").first).to_contain_text("tell standing(1,0)")
    arrow = diagram.locator(".arrow", has_text="bidder2 to auctioneer").first
    expect(arrow).to_have_attribute("data-way", "left")
    line, left, right = (it.bounding_box() for it in [arrow, *diagram.get_by_role("link").all()[::2]])
    assert line and left and right
    assert abs(line["x"] - left["x"] - left["width"] / 2) < 2
    assert abs(line["x"] + line["width"] - right["x"] - right["width"] / 2) < 2

    ui.go("Mirrors")
    pair = ui.main.get_by_role("row", name="bidder1_clone")
    expect(pair).to_contain_text("in step")
    ui.press("Crash bidder1", pair)
    ui.submit("Crash")
    ui.go("Timeline")
    ui.main.get_by_label("Kind").select_option(label="Exceptions and accounts")
    expect(ui.card("Events").get_by_role("listitem")).to_have_text([re.compile("worker_lost.*pair_bidder1")])


def test_markup_stays_text(staffed: Server, inspect: Inspect) -> None:
    staffed.operate("operator", "firm", "createScheme", {"functor": MARKUP}, "repair")
    staffed.operate("ann", "job", "goalFailed", "strip")
    staffed.operate("ann", "job", "raiseException", "stuck", [{"functor": "bolt", "args": [MARKUP, 1]}])
    for to in ["ann", "clerk"]:
        letter = {"to": to, "performative": "tell", "content": {"functor": "note", "args": [MARKUP]}}
        staffed.request("POST", "/v1/agents/ann/messages", letter).ok()
    ui = inspect(staffed)
    views = {"Timeline": None, "Agents": "clerk", "Messages": None, "Inbox": "ann", "Artifacts": MARKUP}
    for view, name in {**views, "Schemes": MARKUP}.items():
        ui.go(view, name)
        expect(ui.main).to_contain_text(MARKUP)
        expect(ui.main.locator("img")).to_have_count(0)
    ui.goal("strip", "waiting").click()
    expect(ui.why.locator("li").first).to_contain_text(MARKUP)
    expect(ui.why).to_contain_text("Take it <b>apart</b>")
    expect(ui.why.locator("img, b")).to_have_count(0)
