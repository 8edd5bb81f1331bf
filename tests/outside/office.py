"""The project in `office/`, in which the tests' agents play all roles."""

from pathlib import Path
from typing import Any

from support import Server, eventually

OFFICE = Path(__file__).with_name("office")


def start_scheme(server: Server, name: str, kind: str) -> None:
    server.operate("operator", "firm", "createScheme", name, kind, None)
    server.operate("operator", "staff", "addScheme", name)


def items(server: Server, path: str) -> list[Any]:
    return list(server.request("GET", f"/v1/{path}").ok()["items"])


def state(server: Server, scheme: str, goal: str) -> str:
    return str(
        next(each["state"] for each in items(server, f"schemes/{scheme}/goals") if each["name"] == goal)
    )


def await_state(server: Server, scheme: str, goal: str, wanted: str) -> None:
    eventually(lambda: state(server, scheme, goal) == wanted, f"{goal} of {scheme} to be {wanted}")


def coins(server: Server) -> int:
    return int(items(server, "artifacts/till/properties")[0]["value"]["args"][0])


def start_letter(server: Server) -> tuple[str, str]:
    """The tokens of the clerk ann, who then owes `draft` in s1, and of the chief bob."""
    start_scheme(server, "s1", "letter")
    tokens = server.register("ann", roles=["clerk"]), server.register("bob", roles=["chief"])
    for name, role, mission in [("ann", "clerk", "writing"), ("bob", "chief", "leading")]:
        server.operate(name, "staff", "adoptRole", role)
        server.operate(name, "s1", "commitMission", mission)
    return tokens
