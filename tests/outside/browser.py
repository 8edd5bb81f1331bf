"""Opens the inspector in Chromium. Every page fails its test if it logs an error or asks another host.

Tests import this before pytest loads it as a plugin, hence PYTEST_DONT_REWRITE.
"""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

import pytest
from playwright.sync_api import Browser, ConsoleMessage, Locator, Page, expect, sync_playwright

from support import PATIENCE, Serve, Server

expect.set_options(timeout=PATIENCE * 1000 / 3)

MARKUP = "<img src=/x onerror=alert(1)>"

WORKSHOP = {
    "main.jcm": """
        mas workshop {
            agent clerk
            workspace shed { artifact till: Till() }
            organisation firm : workshop.xml {
                group team : crew { responsible-for: job }
                scheme job : repair
            }
        }""",
    "workshop.xml": """
        <organisational-specification id="workshop" os-version="1.0" xmlns="http://moise.sourceforge.net/os">
          <structural-specification>
            <group-specification id="crew">
              <roles><role id="mechanic" min="1" max="1"/><role id="visitor"/></roles>
            </group-specification>
          </structural-specification>
          <functional-specification>
            <scheme id="repair">
              <goal id="mend">
                <plan operator="sequence">
                  <goal id="strip" ttf="50 minutes" ds="Take it &lt;b&gt;apart&lt;/b&gt;"/>
                  <goal id="fit"/>
                </plan>
              </goal>
              <notification-policy id="trouble" target="strip" condition="failure(strip)">
                <exception-specification id="stuck">
                  <exception-argument id="bolt" arity="2"/>
                  <raising-goal id="complain"/>
                  <handling-goal id="oil"/>
                </exception-specification>
              </notification-policy>
              <accountability-agreement id="audit" target="fit" condition="true">
                <account-template id="hours">
                  <account-argument id="spent" arity="1"/>
                  <goal id="enquire" atype="requesting"/>
                  <goal id="reckon" atype="accounting"/>
                </account-template>
              </accountability-agreement>
              <mission id="work" min="1" max="1">
                <goal id="strip"/><goal id="fit"/><goal id="complain"/><goal id="oil"/>
                <goal id="enquire"/><goal id="reckon"/>
              </mission>
            </scheme>
          </functional-specification>
          <normative-specification>
            <norm id="duty" type="obligation" role="mechanic" mission="work"/>
          </normative-specification>
        </organisational-specification>""".strip(),
    "clerk.asl": """
        colour(green).
        !idle.
        +!idle <- .wait(closing).
        +!greet[source(Who)] <- .send(Who, askOne, mood(_), Answer); +heard(Answer).""",
    "Till.rhai": """
        fn init() { define_property("cash", 0); }
        fn pay(amount) { update_property("cash", property("cash") + amount); }
        fn tally(sum) { sum.set(property("cash")); }
        fn awaitCash() { wait_until(property("cash") > 100); }""",
}


class Inspector:
    """A page, with the steps that its users take again and again."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.main = page.get_by_role("main")
        self.dialog = page.get_by_role("dialog")
        self.why = page.get_by_role("complementary", name="Why")
        self.tabs = page.get_by_role("navigation", name="Views")
        self.status = page.get_by_role("status", name="Connection")

    def go(self, view: str, name: str | None = None) -> None:
        """Goes to a view, and picks an entry of its list."""
        tab = self.tabs.get_by_role("link", name=view)
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        if name:
            self.entries().filter(has=self.page.get_by_text(name, exact=True)).click()
            expect(self.page.get_by_role("heading", level=1)).to_have_text(name)

    def entries(self) -> Locator:
        return self.page.get_by_role("navigation", name="List of").get_by_role("link")

    def card(self, title: str | re.Pattern[str]) -> Locator:
        return self.page.get_by_role("region", name=title, exact=True)

    def goal(self, name: str, state: str) -> Locator:
        return self.page.get_by_role("button", name=f"{name}: {state}", exact=True)

    def press(self, button: str, within: Locator | None = None) -> None:
        (within or self.page).get_by_role("button", name=button, exact=True).click()

    def submit(self, verb: str, fields: dict[str, str] | None = None, refused: bool = False) -> None:
        """Fills in the open form, and sends it."""
        form = self.dialog.locator("form")
        for label, value in (fields or {}).items():
            field = form.get_by_label(label, exact=True)
            if field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(label=value)
            else:
                field.fill(value)
        self.press(verb, form)
        if not refused:
            expect(form).to_have_count(0)

    def await_readings(self, count: int = 2) -> None:
        """Waits until the page has been read anew."""
        for _ in range(count):
            with self.page.expect_response("**/v1/system"):
                pass


class Inspect(Protocol):
    """The fixture `inspect`. `options` are those of a browser context."""

    def __call__(self, server: Server, link: str | None = None, **options: Any) -> Inspector: ...


# Not for the session: while Playwright runs, its thread can have no other event loop.
@pytest.fixture(scope="module")
def chromium() -> Iterator[Browser]:
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not program:
        pytest.fail("there is no `chromium` on PATH: install it, or set CHROMIUM", pytrace=False)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def inspect(chromium: Browser, serve: Serve) -> Iterator[Inspect]:
    """It asks for `serve` so that its pages close before the servers end."""
    faults: list[str] = []

    def note(message: ConsoleMessage) -> None:
        # Chromium itself logs each refusal and lost connection, and tests cause both.
        expected = re.search(r"status of 4\d\d|net::ERR_", message.text) and "/v1/" in message.location["url"]
        if message.type in ("error", "warning") and not expected:
            faults.append(f"{message.text} at {message.location['url']}")

    def open_page(server: Server, link: str | None = None, **options: Any) -> Inspector:
        page = chromium.new_context(viewport={"width": 1440, "height": 900}, **options).new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(str(error.stack)))
        page.on("request", lambda it: None if it.url.startswith(f"{server.url}/") else faults.append(it.url))
        page.goto(link or server.link)
        return Inspector(page)

    yield open_page
    for context in chromium.contexts:
        context.close()
    assert not faults, faults


def write_project(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def workshop(serve: Serve, tmp_path: Path) -> Server:
    """A project whose one mission waits for an outside mechanic."""
    return serve(write_project(tmp_path, WORKSHOP))


@pytest.fixture
def staffed(workshop: Server) -> Server:
    """The workshop, in which `ann` owes `strip`."""
    workshop.register("ann", roles=["mechanic"])
    workshop.operate("ann", "team", "adoptRole", "mechanic")
    workshop.operate("ann", "job", "commitMission", "work")
    return workshop
