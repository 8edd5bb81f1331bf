"""The inspector as a page: its token, connection, keys and colours, and its use with large systems."""

import re
from pathlib import Path

from playwright.sync_api import Locator, expect

from browser import WORKSHOP, Inspect, Inspector, write_project
from support import Serve, Server, eventually

pytest_plugins = ["browser"]


def test_the_token_leaves_the_address_and_stays_with_the_tab(workshop: Server, inspect: Inspect) -> None:
    ui = inspect(workshop)
    expect(ui.status).to_have_text("Live")
    assert workshop.token not in ui.page.url
    ui.page.reload()
    expect(ui.status).to_have_text("Live")

    ui.press("Sign out")
    field = ui.page.get_by_label("Token")
    expect(field).to_be_focused()
    field.fill("not the token")
    field.press("Enter")
    expect(ui.page.get_by_role("alert")).to_contain_text("does not know that token")
    field.fill(workshop.token)
    field.press("Enter")
    expect(ui.goal("strip", "waiting")).to_be_visible()


def test_a_lost_connection_and_a_gap_are_shown(staffed: Server, inspect: Inspect) -> None:
    ui = inspect(staffed)
    expect(ui.status).to_have_text("Live")
    staffed.kill()
    expect(ui.status).to_have_text("Disconnected")
    expect(ui.goal("strip", "enabled")).to_be_visible()
    staffed.restart()
    expect(ui.page.get_by_role("alert")).to_contain_text("Some events were missed")
    expect(ui.goal("strip", "waiting")).to_be_visible()
    ui.press("Dismiss")
    expect(ui.page.get_by_role("alert")).to_have_count(0)


def test_events_refresh_the_view_without_a_poll(staffed: Server, inspect: Inspect) -> None:
    ui = inspect(staffed)
    # With the page's clock at a standstill, the polls are exactly the timers of a second.
    ui.page.add_init_script("""
        performance.now = () => 0;
        const later = setTimeout;
        window.setTimeout = (action, delay) => (delay >= 1000 ? 0 : later(action, delay));""")
    ui.page.reload()
    expect(ui.status).to_have_text("Live")
    for operation, state in [
        ("goalFailed", "failed"),
        ("resetGoal", "enabled"),
        ("goalReleased", "released"),
    ]:
        staffed.operate("ann", "job", operation, "strip")
        expect(ui.goal("strip", state)).to_be_visible()


def tab_to(ui: Inspector, target: Locator) -> None:
    expect(target).to_be_visible()
    for _ in range(60):
        ui.page.keyboard.press("Tab")
        if target.evaluate("target => target === document.activeElement"):
            return
    raise AssertionError(f"the Tab key does not reach {target}")


def test_it_works_by_keyboard(staffed: Server, inspect: Inspect) -> None:
    ui = inspect(staffed)
    keys = ui.page.keyboard
    tab_to(ui, ui.goal("mend", "waiting"))
    keys.press("ArrowRight")
    expect(ui.goal("strip", "enabled")).to_be_focused()
    keys.press("Enter")
    expect(ui.why).to_be_focused()
    keys.press("Escape")
    expect(ui.why).to_have_count(0)
    expect(ui.goal("strip", "enabled")).to_be_focused()

    keys.press("?")
    expect(ui.dialog).to_contain_text("Pause or resume")
    keys.press("Escape")
    keys.press("p")
    expect(ui.status).to_have_text("Paused")

    keys.press("9")
    fail = ui.card("To do").get_by_role("button", name="Fail strip")
    tab_to(ui, fail)
    expect(fail).to_have_css("outline-style", "solid")
    keys.press("Enter")
    tab_to(ui, ui.card("To do").get_by_role("button", name="Raise stuck"))
    keys.press("Enter")
    keys.type("1")
    keys.press("Tab")
    keys.type("p\n")
    expect(ui.card("To do")).to_contain_text("bolt(1,p)")


def test_a_refresh_keeps_focus_input_and_scroll_position(staffed: Server, inspect: Inspect) -> None:
    for number in range(40):
        staffed.register(f"guest{number}")
    ui = inspect(staffed)
    ui.go("Agents", "guest39")
    entries = ui.page.get_by_role("navigation", name="List of").get_by_role("list")
    position = entries.evaluate("list => list.scrollTop")
    ui.page.keyboard.press("w")
    question = ui.why.get_by_label("Question")
    expect(question).to_be_focused()
    ui.page.keyboard.type("satisfied(")
    staffed.register("late")
    expect(ui.entries()).to_have_count(43)
    expect(question).to_be_focused()
    expect(question).to_have_value("satisfied(")
    assert entries.evaluate("list => list.scrollTop") == position > 0


def brightness(ui: Inspector, of: str) -> int:
    colour = ui.page.locator("body").evaluate(f"body => getComputedStyle(body).{of}")
    return sum(int(part) for part in re.findall(r"\d+", colour)[:3]) // 3


def test_it_is_dark_where_the_browser_is_until_switched(workshop: Server, inspect: Inspect) -> None:
    ui = inspect(workshop, color_scheme="dark")
    assert brightness(ui, "backgroundColor") < 50 and brightness(ui, "color") > 200
    ui.press("Switch between light and dark")
    ui.page.reload()
    assert brightness(ui, "backgroundColor") > 200 and brightness(ui, "color") < 50


def test_a_large_tree_is_zoomed_and_searched(serve: Serve, inspect: Inspect, tmp_path: Path) -> None:
    goals = "".join(f'<goal id="part{number}"/>' for number in range(1500))
    spec = WORKSHOP["workshop.xml"].replace("</plan>", f"{goals}</plan>")
    ui = inspect(serve(write_project(tmp_path, {**WORKSHOP, "workshop.xml": spec})))
    first, last = (ui.page.locator(f'[aria-label="{name}: waiting"]') for name in ["mend", "part1499"])
    expect(first).to_be_in_viewport()
    expect(last).not_to_be_in_viewport()
    ui.page.get_by_label("Find a goal").fill("part1499")
    ui.page.keyboard.press("Enter")
    expect(last).to_be_focused()
    expect(last).to_be_in_viewport()

    width = "goal => goal.getBoundingClientRect().width"
    before = last.evaluate(width)
    ui.page.keyboard.press("+")
    assert last.evaluate(width) > before
    ui.page.keyboard.press("0")
    expect(first).to_be_in_viewport()
    expect(last).to_be_in_viewport()


def test_ten_thousand_agents_are_paged_and_searched(serve: Serve, inspect: Inspect, tmp_path: Path) -> None:
    crowd = "agent clerk { instances: 10000 roles: visitor in team }"
    project = WORKSHOP["main.jcm"].replace("agent clerk", crowd)
    server = serve(write_project(tmp_path, {**WORKSHOP, "main.jcm": project}))
    eventually(lambda: server.request("GET", "/v1/agents/clerk10000").json().get("roles"))
    ui = inspect(server)
    expect(ui.tabs).to_contain_text("10,000")
    ui.go("Agents")
    expect(ui.entries()).to_have_count(50)
    agents = ui.page.get_by_role("navigation", name="List of agents")
    ui.press("Next page", agents)
    expect(ui.entries().first).to_contain_text("clerk51")
    ui.press("Previous page", agents)
    expect(ui.entries().last).to_contain_text("clerk50")
    ui.page.keyboard.press("/")
    ui.page.keyboard.type("clerk9876")
    expect(ui.page.get_by_role("heading", level=1)).to_have_text("clerk9876")
    expect(ui.card("Beliefs")).to_contain_text("colour(green)")

    ui.go("Groups")
    expect(ui.card("Roles")).to_contain_text("and 9,990 more")
    expect(ui.card("Players").get_by_role("row")).to_have_count(51)


def test_a_flood_is_polled_until_it_ends(serve: Serve, inspect: Inspect, tmp_path: Path) -> None:
    churn = '{ include("$jacamo/templates/common-moise.asl") } !churn.'
    churn += " +!churn <- adoptRole(visitor); leaveRole(visitor); !!churn."
    project = WORKSHOP["main.jcm"].replace("agent clerk", "agent clerk { focus: firm.team }")
    ui = inspect(serve(write_project(tmp_path, {**WORKSHOP, "main.jcm": project, "clerk.asl": churn})))
    expect(ui.status).to_contain_text("Busy")
    ui.go("Agents", "clerk")
    ui.press("End…")
    ui.submit("End the agent")
    expect(ui.status).to_have_text("Live")
