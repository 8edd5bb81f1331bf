"""Workloads on an organisation: orders, recovery, wide and crowd."""

from dataclasses import dataclass, field
from random import Random

from project import MODULUS, REPORT, Project, fill, instances, words

IN_FLIGHT = 4
ORDER_STEPS = [
    "receive",
    "verify",
    "price",
    "reserve",
    "charge",
    "pick",
    "weigh",
    "wrap",
    "label",
    "invoice",
    "book",
    "load",
    "notify",
    "archive",
]

SPECIFICATION = """
<?xml version="1.0" encoding="UTF-8"?>
<organisational-specification id="firm" os-version="1.0" xmlns="http://moise.sourceforge.net/os">
<structural-specification>
<role-definitions>
$role_definitions
</role-definitions>
<group-specification id="staff">
<roles>
$roles
</roles>
</group-specification>
</structural-specification>
<functional-specification>
<scheme id="job">
$scheme
</scheme>
</functional-specification>
<normative-specification>
$norms
</normative-specification>
</organisational-specification>
"""

MANAGER = """
$facts
launched(0).
unfinished($orders).

!run.

+!run <-
    joinWorkspace("/main/firm", _);
    lookupArtifact(team, Team);
    focus(Team);
    adoptRole(manager)[artifact_id(Team)];
    $before
    for (hire(Agent, Role, Badge)) { .send(Agent, achieve, enrol(Role, Badge)); };
    .wait(formationStatus(ok));
    $after
    for (.range(_, 1, $in_flight)) { !next_order; }.

@next_order[atomic]
+!next_order : launched(N) & N < $orders <- -+launched(N + 1); !!launch(N + 1).
+!next_order.

// Launching and closing are atomic, so that the group handles one change at a time.
@launch[atomic]
+!launch(Order) <-
    .concat("$prefix", Order, Name);
    .term2string(Scheme, Name);
    createScheme(Scheme, job, Board);
    +open(Scheme);
    setArgumentValue($root, "Order", Order)[artifact_id(Board)];
    focus(Board);
    addScheme(Scheme).

@finished[atomic]
+goalState(Scheme, Goal, _, _, satisfied)
    : final(Goal) & open(Scheme) & not (final(G) & not goalState(Scheme, G, _, _, satisfied))
    <- -open(Scheme); !!close(Scheme).

@close[atomic]
+!close(Scheme) : unfinished(N) <-
    destroyScheme(Scheme);
    -+unfinished(N - 1);
    if (N > 1) { !next_order; } else { .broadcast(achieve, hand_in); }.
"""

WORKER = """
earned(0).
following([]).

+!enrol(Role, Badge)[source(Manager)] <-
    +badge(Badge);
    +manager(Manager);
    joinWorkspace("/main/firm", _);
    lookupArtifact(team, Team);
    focus(Team);
    adoptRole(Role)[artifact_id(Team)].

@schemes[atomic]
+schemes(Now) : following(Before) <-
    -+following(Now);
    for (.member(Scheme, Now) & not .member(Scheme, Before)) { !!follow(Scheme); }.

+!follow(Scheme) <-
    lookupArtifact(Scheme, Board);
    focus(Board);
    +board(Scheme, Board);
    .concat("team.", Scheme, Name);
    lookupArtifact(Name, Norms);
    focus(Norms).

+obligation(Me, _, committed(Me, Mission, Scheme), _) : .my_name(Me) & board(Scheme, Board) <-
    -board(Scheme, Board);
    commitMission(Mission)[artifact_id(Board)].

+obligation(Me, _, done(Scheme, Goal, Me), _)[artifact_id(Board)]
    : .my_name(Me) & goalArgument(Scheme, _, "Order", Order)
    <- !work(Goal, Order, Board).

@earn[atomic]
+!earn(Amount) : earned(Sum) & badge(Badge) <- -+earned((Sum + Amount * Badge) mod $modulus).

+!hand_in : manager(Manager) & earned(Sum) <- .send(Manager, achieve, add(Sum)).

"""

RECOVERY_PLANS = """
+!work($fragile, _, Board) <- goalFailed($fragile)[artifact_id(Board)].

+!work(report_damage, Order, Board) <-
    raiseException(damage, [order(Order), loss(Order * $loss mod 97)])[artifact_id(Board)];
    goalAchieved(report_damage)[artifact_id(Board)].

+!work(write_off, Order, Board)
    : raised(damage, Details) & .member(order(Order), Details) & .member(loss(Loss), Details) <-
    !earn(Loss);
    goalReleased($fragile)[artifact_id(Board)];
    goalAchieved(ask_cost)[artifact_id(Board)];
    goalAchieved(write_off)[artifact_id(Board)].

+!work(state_cost, Order, Board) <-
    giveAccount(cost, [order(Order), spent(Order * $spent mod 89)])[artifact_id(Board)];
    goalAchieved(state_cost)[artifact_id(Board)].

+!work(audit_cost, Order, Board)
    : account(cost, Details) & .member(order(Order), Details) & .member(spent(Spent), Details) <-
    !earn(Spent);
    goalAchieved(audit_cost)[artifact_id(Board)].
"""

RECOVERY_POLICIES = """
<notification-policy id="on_damage" type="exception" target="$fragile"
    condition="failed(_,$fragile)">
<report id="damage"><argument id="order" arity="1"/><argument id="loss" arity="1"/>
<raise-goal id="report_damage"/><handle-goal id="write_off"/></report>
</notification-policy>
<notification-policy id="on_cost" type="accountability" target="$fragile" condition="true">
<report id="cost"><argument id="order" arity="1"/><argument id="spent" arity="1"/>
<requesting-goal id="ask_cost"/><accounting-goal id="state_cost"/><treatment-goal id="audit_cost"/>
</report>
</notification-policy>"""


@dataclass
class Firm:
    """A group with one mission per role, and a scheme that is a sequence of blocks."""

    rng: Random
    roles: int
    players: int = 1  # per role
    blocks: list[tuple[str, list[str]]] = field(default_factory=list)  # operator, leaf goals
    owner: dict[str, int] = field(default_factory=dict)  # goal -> role
    final: list[str] = field(default_factory=list)  # awaited besides the root goal
    special: dict[str, int] = field(default_factory=dict)  # goal with own plan -> sum it earns
    plans: str = ""
    policies: str = ""

    def deal(self, goals: list[str]) -> None:
        """Spread the goals evenly over the roles."""
        for turn, goal in enumerate(self.rng.sample(goals, len(goals))):
            self.owner[goal] = turn % self.roles

    def specification(self, root: str, roles: list[str]) -> str:
        tree = [f'<goal id="{root}"><argument id="Order"/><plan operator="sequence">']
        for number, (operator, goals) in enumerate(self.blocks):
            leaves = "".join(f'<goal id="{goal}"/>' for goal in goals)
            plan = f'<goal id="stage{number}"><plan operator="{operator}">{leaves}</plan></goal>'
            tree.append(leaves if len(goals) == 1 else plan)
        tree.append("</plan></goal>" + self.policies)
        limits = f'min="{self.players}" max="{self.players}"'
        for number, role in enumerate(roles):
            own = "".join(f'<goal id="{g}"/>' for g, r in self.owner.items() if r == number)
            tree.append(f'<mission id="m_{role}" {limits}>{own}</mission>')
        return fill(
            SPECIFICATION,
            role_definitions="\n".join(f'<role id="{role}"/>' for role in ["manager", *roles]),
            roles="\n".join(
                ['<role id="manager" min="1" max="1"/>'] + [f'<role id="{role}" {limits}/>' for role in roles]
            ),
            scheme="\n".join(tree),
            norms="\n".join(
                f'<norm id="n_{role}" type="obligation" role="{role}" mission="m_{role}"/>' for role in roles
            ),
        )

    def project(self, orders: int, time_enrolment: bool = False) -> Project:
        root, prefix, agent, *roles = words(self.rng, 3 + self.roles)
        staff = [
            (role, self.rng.randint(1, 99))  # role, badge
            for role in range(self.roles)
            for _ in range(self.players)
        ]
        plans, earnings = self.plans, dict(self.special)
        for operator, goals in self.blocks:
            for branch, goal in enumerate(goals):
                if goal in self.special:
                    continue
                rate, ways = self.rng.randint(1, 99), len(goals) if operator == "choice" else 1
                guard = f" : Order mod {ways} == {branch}" if ways > 1 else ""
                plans += (
                    f"+!work({goal}, Order, Board){guard} <- !earn(Order * {rate} mod 997); "
                    f"goalAchieved({goal})[artifact_id(Board)].\n"
                )
                if guard:  # the order number picks one branch of a choice
                    plans += f"+!work({goal}, _, _).\n"
                earnings[goal] = sum(
                    order * rate % 997 for order in range(1, orders + 1) if order % ways == branch % ways
                )
        facts = [f"hire({agent}{n}, {roles[r]}, {badge})." for n, (r, badge) in enumerate(staff, 1)]
        facts += [f"final({goal})." for goal in [root, *self.final]]
        clock = f"!start_clock({len(staff)});"
        manager = fill(
            MANAGER,
            facts="\n".join(facts),
            orders=orders,
            in_flight=IN_FLIGHT,
            prefix=prefix,
            root=root,
            before=clock if time_enrolment else "",
            after="" if time_enrolment else clock,
        )
        return Project(
            {
                "main.asl": manager + REPORT,
                "worker.asl": fill(WORKER) + plans,
                "firm.xml": self.specification(root, roles),
            },
            sum(
                amount * badge
                for goal, amount in earnings.items()
                for role, badge in staff
                if role == self.owner[goal]
            )
            % MODULUS,
            instances(agent, "worker.asl", len(staff))
            + "    organisation firm : firm.xml {\n        group team : staff\n    }\n",
        )


def order_firm(rng: Random) -> Firm:
    """20 goals: the root, 5 stages and 14 leaves, in a seeded arrangement."""
    shapes = [("parallel", 3), ("parallel", 3), ("sequence", 2), ("choice", 2), ("choice", 2)]
    rng.shuffle(shapes)
    leaves = [f"{step}_{tag}" for step, tag in zip(ORDER_STEPS, words(rng, len(ORDER_STEPS)), strict=True)]
    firm, rest = Firm(rng, roles=6), iter(leaves)
    for operator, width in [("sequence", 1), *shapes, ("sequence", 1)]:
        firm.blocks.append((operator, [next(rest) for _ in range(width)]))
    firm.deal(leaves)
    return firm


def orders(size: int, rng: Random) -> Project:
    return order_firm(rng).project(size)


def recovery(size: int, rng: Random) -> Project:
    firm = order_firm(rng)
    fragile = rng.choice([g for kind, goals in firm.blocks if kind == "parallel" for g in goals])
    loss, spent = rng.randint(2, 88), rng.randint(2, 88)
    worker = firm.owner[fragile]
    handler, auditor = rng.sample([role for role in range(firm.roles) if role != worker], 2)
    firm.owner |= {
        "report_damage": worker,
        "write_off": handler,
        "ask_cost": handler,
        "state_cost": worker,
        "audit_cost": auditor,
    }
    firm.special = {
        fragile: 0,
        "write_off": sum(order * loss % 97 for order in range(1, size + 1)),
        "audit_cost": sum(order * spent % 89 for order in range(1, size + 1)),
    }
    firm.final = ["write_off", "audit_cost"]
    firm.plans = fill(RECOVERY_PLANS, fragile=fragile, loss=loss, spent=spent) + "\n"
    firm.policies = "\n" + fill(RECOVERY_POLICIES, fragile=fragile)
    return firm.project(size)


def wide(size: int, rng: Random) -> Project:
    firm, leaves = Firm(rng, roles=min(10, size)), words(rng, size)
    firm.deal(leaves)
    while leaves:
        width = rng.randint(8, 12)
        firm.blocks.append(("parallel", leaves[:width]))
        leaves = leaves[width:]
    return firm.project(1)


def crowd(size: int, rng: Random) -> Project:
    goals = [f"{step}_{tag}" for step, tag in zip(["inspect", "bid", "settle"], words(rng, 3), strict=True)]
    firm = Firm(rng, roles=1, players=size, blocks=[("sequence", [goal]) for goal in goals])
    firm.deal(goals)
    return firm.project(1, time_enrolment=True)
