"""Workloads without an organisation: ring, contract-net, reason, swarm and compute."""

from random import Random

from project import MODULUS, REPORT, Project, fill, instances, words

RING_AGENTS, RING_TOKENS = 500, 50
PARTICIPANTS, ROUNDS = 50, 5
COMPUTED_TERMS = 50_000

# The clock starts once every agent has taken its settings and answered.
BRIEFING = """
$facts

!run.

+!run <-
    for (setting(Agent, Setting)) { .send(Agent, askOne, ready(Setting), _); };
    !start_clock($values);
    for (task(Agent, Task)) { .send(Agent, achieve, Task); }.
"""

BRIEFED = """
+?ready(Setting)[source(Reporter)] <- +Setting; +reporter(Reporter).
"""

RING_NODE = """
+!$token(Hops, Value) : Hops > 0 & link(Next, Salt) <-
    .send(Next, achieve, $token(Hops - 1, (Value * $factor + Salt) mod $modulus)).
+!$token(0, Value) : reporter(Reporter) <- .send(Reporter, achieve, add(Value)).
"""

INITIATOR = """
+!tender(Job, Last) : Job <= Last & panel(Panel) <-
    +last(Last);
    .send(Panel, achieve, $call(Job)).
+!tender(_, _).

@answer[atomic]
+answer(Job, _) : .count(answer(Job, _)[source(_)], $participants) & not decided(Job) <-
    +decided(Job);
    !!award(Job).

+!award(Job) <-
    .findall(bid(Price, Bidder), answer(Job, offer(Price))[source(Bidder)], Bids);
    .abolish(answer(Job, _));
    .min(Bids, bid(_, Winner));
    for (.member(bid(_, Bidder), Bids) & Bidder \\== Winner) {
        .send(Bidder, achieve, reject(Job));
    };
    .send(Winner, achieve, accept(Job)).

+delivered(Job, Value)[source(Winner)] : reporter(Reporter) & last(Last) <-
    -delivered(Job, Value)[source(Winner)];
    .send(Reporter, achieve, add(Value));
    !!tender(Job + 1, Last).
"""

PARTICIPANT = """
+!$call(Job)[source(Initiator)] : rates(Rank, _) & (Job + Rank) mod 5 == 0 <-
    .send(Initiator, tell, answer(Job, refusal)).
+!$call(Job)[source(Initiator)] : rates(Rank, Rate) <-
    Price = (Job * Rate mod 1009) * $participants + Rank;
    +quoted(Job, Price);
    .send(Initiator, tell, answer(Job, offer(Price))).

+!accept(Job)[source(Initiator)] <-
    -quoted(Job, Price);
    .send(Initiator, tell, delivered(Job, Price + Job)).
+!reject(Job) <- -quoted(Job, _).
"""

REASONER = """
route(From, To, Cost, 1) :- $edge(From, To, Cost).
route(From, To, Cost, Legs) :-
    Legs > 1 & $edge(From, Via, First) & route(Via, To, Rest, Legs - 1) & Cost = First + Rest.
one_way(From, To) :- $edge(From, To, _) & not $edge(To, From, _).

$facts

!run.

+!run <- !start_clock($steps); for (.range(Step, 1, $steps)) { !step(Step); }.

+!step(Step) : agenda(Step, Node, Depth, Old, New) <-
    !$series(Depth, Term);
    .findall(Cost, route(Node, _, Cost, 3), Costs);
    .count(one_way(_, Node), Entries);
    -Old;
    +New;
    !add(Term + math.sum(Costs) + Entries * Step).

+!$series(0, $first).
+!$series(1, $second).
+!$series(N, Term) : N > 1 <- !$series(N - 1, A); !$series(N - 2, B); Term = A + B.
"""

SWARM_MAIN = """
!run.

+!run <-
    !start_clock($size);
    for (.range(N, 1, $size)) {
        .concat("$agent", N, Name);
        $create.send(Name, achieve, $probe(N));
    }.
"""

SWARM_MEMBER = """
$facts

+!$probe(N)[source(Asker)] <-
    !shift(N, A); !scale(A, B); !fold(B, C);
    .send(Asker, achieve, add(C)).
+!shift(N, N + X) : $b0(X).
+!scale(N, N * X + Y) : $b1(X) & $b2(Y).
+!fold(N, N mod X) : N mod 2 == 0 & $b3(X).
+!fold(N, N mod X) : $b4(X).
"""

COMPUTER = """
+!$iterate(Steps, Value) : Steps > 0 & salt(Salt) <-
    !$iterate(Steps - 1, (Value * $factor + Salt) mod $modulus).
+!$iterate(0, Value) : reporter(Reporter) <- .send(Reporter, achieve, add(Value)).
"""


def briefing(settings: dict[str, str], tasks: list[tuple[str, str]], values: int) -> str:
    facts = [f"setting({agent}, {setting})." for agent, setting in settings.items()]
    facts += [f"task({agent}, {task})." for agent, task in tasks]
    return fill(BRIEFING, facts="\n".join(facts), values=values) + REPORT


def ring(size: int, rng: Random) -> Project:
    agent, token = words(rng, 2)
    seats = [f"{agent}{n}" for n in rng.sample(range(1, RING_AGENTS + 1), RING_AGENTS)]
    salts, factor = [rng.randint(1, 9999) for _ in seats], rng.randint(2, 999)
    settings = {name: f"link({seats[(n + 1) % RING_AGENTS]}, {salts[n]})" for n, name in enumerate(seats)}
    tasks, total = [], 0
    for start in range(0, RING_AGENTS, RING_AGENTS // RING_TOKENS):
        value = rng.randrange(MODULUS)
        tasks.append((seats[start], f"{token}({size}, {value})"))
        for seat in range(start, start + size):
            value = (value * factor + salts[seat % RING_AGENTS]) % MODULUS
        total += value
    files = {
        "main.asl": briefing(settings, tasks, RING_TOKENS),
        "node.asl": fill(RING_NODE, token=token, factor=factor) + BRIEFED,
    }
    return Project(files, total, instances(agent, "node.asl", RING_AGENTS))


def contract_net(size: int, rng: Random) -> Project:
    buyer, seller, call = words(rng, 3)
    rates = rng.sample(range(1, 1009), PARTICIPANTS)
    settings = {f"{seller}{rank + 1}": f"rates({rank}, {rate})" for rank, rate in enumerate(rates)}
    panel = f"panel([{', '.join(settings)}])"
    settings |= {f"{buyer}{n + 1}": panel for n in range(size)}
    tasks = [(f"{buyer}{n + 1}", f"tender({n * ROUNDS + 1}, {(n + 1) * ROUNDS})") for n in range(size)]
    total = sum(
        job
        + min(job * rate % 1009 * PARTICIPANTS + rank for rank, rate in enumerate(rates) if (job + rank) % 5)
        for job in range(1, size * ROUNDS + 1)
    )
    files = {
        "main.asl": briefing(settings, tasks, size * ROUNDS),
        "initiator.asl": fill(INITIATOR, call=call, participants=PARTICIPANTS) + BRIEFED,
        "participant.asl": fill(PARTICIPANT, call=call, participants=PARTICIPANTS) + BRIEFED,
    }
    return Project(
        files,
        total,
        instances(buyer, "initiator.asl", size) + instances(seller, "participant.asl", PARTICIPANTS),
    )


def reason(size: int, rng: Random) -> Project:
    edge, series, *nodes = words(rng, 2 + max(size // 3, 10))
    out: dict[str, dict[str, int]] = {node: {} for node in nodes}

    def link() -> tuple[str, str, int]:
        source, target = rng.sample(nodes, 2)
        if target in out[source]:
            return link()
        out[source][target] = rng.randint(1, 99)
        return source, target, out[source][target]

    def routes(node: str, legs: int) -> list[int]:
        if legs == 0:
            return [0]
        return [cost + rest for via, cost in out[node].items() for rest in routes(via, legs - 1)]

    def fact(terms: tuple[str, str, int]) -> str:
        return f"{edge}({', '.join(map(str, terms))})"

    terms = [rng.randint(1, 9), rng.randint(1, 9)]
    while len(terms) < 14:
        terms.append(terms[-1] + terms[-2])
    edges = [link() for _ in range(size)]
    facts, total, steps = [f"{fact(e)}." for e in edges], 0, max(size // 10, 1)
    for step in range(1, steps + 1):
        node, depth, slot = rng.choice(nodes), rng.randint(11, 13), rng.randrange(size)
        entries = sum(node in out[other] and other not in out[node] for other in nodes)
        total += terms[depth] + sum(routes(node, 3)) + entries * step
        old = edges[slot]
        del out[old[0]][old[1]]
        edges[slot] = link()
        facts.append(f"agenda({step}, {node}, {depth}, {fact(old)}, {fact(edges[slot])}).")
    source = fill(
        REASONER,
        edge=edge,
        series=series,
        facts="\n".join(facts),
        steps=steps,
        first=terms[0],
        second=terms[1],
    )
    return Project({"main.asl": source + REPORT}, total)


def swarm(size: int, rng: Random, declared: bool = False) -> Project:
    agent, probe, *beliefs = words(rng, 7)
    shift, scale, offset, even, odd = numbers = rng.sample(range(101, 1000), 5)
    scaled = [(n + shift) * scale + offset for n in range(1, size + 1)]
    create = "" if declared else '.create_agent(Name, "member.asl");\n        '
    member = fill(
        SWARM_MEMBER,
        probe=probe,
        **{f"b{n}": name for n, name in enumerate(beliefs)},
        facts="\n".join(f"{name}({number})." for name, number in zip(beliefs, numbers, strict=True)),
    )
    main = fill(SWARM_MAIN, size=size, agent=agent, probe=probe, create=create)
    files = {"main.asl": main + REPORT, "member.asl": member}
    return Project(
        files,
        sum(n % (odd if n % 2 else even) for n in scaled),
        instances(agent, "member.asl", size) if declared else "",
    )


def compute(size: int, rng: Random) -> Project:
    agent, iterate = words(rng, 2)
    factor = rng.randint(2, 999)
    salts = {f"{agent}{n}": rng.randint(1, 9999) for n in range(1, size + 1)}
    total = 0
    for salt in salts.values():
        value = 1
        for _ in range(COMPUTED_TERMS):
            value = (value * factor + salt) % MODULUS
        total += value
    settings = {name: f"salt({salt})" for name, salt in salts.items()}
    tasks = [(name, f"{iterate}({COMPUTED_TERMS}, 1)") for name in salts]
    files = {
        "main.asl": briefing(settings, tasks, size),
        "computer.asl": fill(COMPUTER, iterate=iterate, factor=factor) + BRIEFED,
    }
    return Project(files, total, instances(agent, "computer.asl", size))
