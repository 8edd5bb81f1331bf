//! What AgentSpeak programs do.

use crate::support::{agents, alone, finish};

#[track_caller]
fn prints(cases: &[(&str, &str)]) {
    for (program, expected) in cases {
        assert_eq!(alone(&format!("!go. {program}")), *expected, "{program}");
    }
}

#[test]
fn beliefs_and_their_events() {
    prints(&[
        ("p(1). p(1 + 1). +!go <- +p(0); +>p(3); .findall(X, p(X), L); .print(L).", "[0,1,2,3]"),
        ("p(math.floor(2.5)). +p(X) <- .print(X). +!go.", "2"),
        ("+!go <- +b; .print(after). +b <- .wait(5); .print(inside).", "inside / after"),
        ("+!go <- ++b; .print(after). +b <- .wait(5); .print(inside).", "after / inside"),
        ("p[source(x)]. p. +!go <- -p; ?p[source(S)]; .print(S).", "x"),
        ("p[source(x), source(y)]. +!go <- .print(.count(p[source(_)])).", "2"),
        (
            "r(N[t(T)]) :- N = a & T = 1. +!go <- .print(.count(r(a)), .count(r(a[t(1)])), .count(r(a[u]))).",
            "110",
        ),
        ("~p. +!go : ~p & not p <- .print(no).", "no"),
        ("+!go <- .namespace_get_prop(n, k, V, none); .print(V).", "none"),
    ]);
}

#[test]
fn goals_return_their_results() {
    prints(&[
        ("+!go <- !double(2, X); .print(X). +!double(N, N * 2).", "4"),
        ("k(3). +!go <- !add(2, X); !add(2, 5); .print([X]). +!add(N, N + K) : k(K).", "[5]"),
        ("+!go <- !late(X); !same(Y, Y); .print(X, Y). +!late(A + 1) <- A = 1. +!same(Z, 3) <- Z > 2.", "23"),
        ("+!go <- ?age(X); .print(X). +?age(3).", "3"),
        ("+!go <- !fill([A, B]); .print(A, B). +!fill([1, X]) <- X = 2.", "12"),
        (
            "+!go <- !count(200000). +!count(0) <- .intention(_, _, S, current); .print(.length(S)). +!count(N) <- !count(N - 1).",
            "2",
        ),
    ]);
}

#[test]
fn failure() {
    prints(&[
        (
            "+!go <- !a; .print(on). +!a <- !b. +!b <- .fail(why(rain)). -!a[why(W)] <- .print(W).",
            "rain / on",
        ),
        ("+!go <- !a. +!a <- 1 > 2. -!a <- .fail. -!go[error(E)] <- .print(E).", "ia_failed"),
        (
            "+!go <- !slow[hard_deadline(5)]. +!slow <- .wait(9). -!slow[error(E)] <- .print(E).",
            "deadline_reached",
        ),
        ("+!go <- !!a; .wait(1); .fail_goal(a). +!a <- .wait(9). -!a <- .print(failed).", "failed"),
        ("+!go <- !a. +!a <- !a; true. -!go[error(E)] <- .print(E).", "limit_exceeded"),
    ]);
}

#[test]
fn control_flow() {
    prints(&[
        (
            "+!go <- for (.range(N, 1, 3)) { if (N == 1) { .print(a); } elif (N == 2) { .print(b); } else { .print(c); } }.",
            "a / b / c",
        ),
        ("n(0). +!go <- while (n(N) & N < 2) { -+n(N + 1); .print(N); }.", "0 / 1"),
        ("+!go <- (X = 1 |&| Y = 2); .print(X, Y).", "12"),
        ("+!go <- (.wait(1) ||| (.wait(9); .print(late))); .print(first).", "first"),
        ("+!go <- !!b; !a. @[atomic] +!a <- .wait(5); .print(a). +!b <- .wait(1); .print(b).", "a / b"),
        ("+!go <- !!a; .wait(1); .print(.count(.intend(a)), .count(.desire(a))). +!a <- .suspend.", "01"),
        ("+!go <- .set_random_seed(42); .print(math.random).", "0.7275636800328681"),
        ("+!go <- Steps = { .print(a); X = 1 }; Steps; .print(X).", "a / 1"),
    ]);
}

#[test]
fn a_for_sees_what_its_body_has_changed() {
    let start = "job(a). job(b). job(c). free(1). free(2). +!go <- for (job(J) & free(W) & not got(J))";
    prints(&[(
        &format!("{start} {{ -free(W); +got(J); .print(J, W); }} .print(J)."),
        "a1 / b2 / J<no-value>",
    )]);
}

#[test]
fn actions_on_goals_reach_all_that_belongs_to_them() {
    prints(&[
        (
            "+!go <- !!w; .wait(1); ++b; .drop_all_desires; .print(.count(.desire(w))). +!w <- .wait(never). +b.",
            "0",
        ),
        (
            "+!go <- (.fail ||| (.wait(5); .print(second))); (.fail ||| .fail). -!go <- .print(both).",
            "second / both",
        ),
        (
            "+!go <- !!p; .wait(1); .suspend(p); .wait(9); .print(a); .resume(p). +!p <- (.wait(5); .print(b)) |&| true.",
            "a / b",
        ),
        (
            "+!go <- !!g; .wait(1); +e; .wait(1); +over; .print(ended). +!g <: over. { +e <- .wait(9); .print(late). }",
            "ended",
        ),
        ("+!go <- +e; .print(body). { +e <- .wait(9); .print(inner). }", "inner / body"),
        ("+!go <- !!g(1); !!g(2); .wait(1); .resume(g(_)). +!g(N) <- .suspend; .print(N).", "1"),
        (
            "+!go <- !g. +!g <- .fail. -!lib::g <- .print(no). -!~g <- .print(no). -!go <- .print(outer).",
            "outer",
        ),
    ]);
}

#[test]
fn one_goal_among_many_that_wait() {
    let many = "+!go <- for (.range(N, 1, 100)) { !!f(N, Open); } .wait(1);";
    prints(&[
        (
            &format!(
                "{many} .drop_intention(f(7, _)); .succeed_goal(f(_, x)); .wait(1); .print(.count(done(_))). +!f(N, X) <- if (N < 9) {{ X = x; }} else {{ X = y; }} !g(N). +!g(_) <- .wait(5). ^!f(N, _)[state(achieved)] <- +done(N)."
            ),
            "7",
        ),
        (
            &format!(
                "{many} .print(.count(.intend(f(50, _))), .count(.intend(g(101)))). +!f(N, _) <- !g(N). +!g(_) <- .wait(5)."
            ),
            "10",
        ),
        (
            &format!(
                "{many} +k(3); .print(.count(.intend(f(_, _)))); .stopMAS. +!f(N, _) <: k(N) <- .wait(9)."
            ),
            "99",
        ),
    ]);
}

#[test]
fn plans_and_namespaces() {
    prints(&[
        (
            "+!go <- P = { @k +!k <- .print(k) }; .add_plan(P, x); .add_plan(P, y); .remove_plan(k, y); !k; .print(.count(.relevant_plan({ +!k }, _))).",
            "k / 1",
        ),
        ("b(1). +!go <- .belief(B); .print(B).", "b(1)[source(self)]"),
        (
            "{ begin namespace(n, local) } s(1). { end } s(2). +!go <- .findall(X, _::s(X), L); .print(L).",
            "[2]",
        ),
        (
            "+!go <- !n::a. +!b <- .print(outside). { begin namespace(n) } +!a <- .at(\"now\", { +!b }). { end }",
            "outside",
        ),
    ]);
}

#[test]
fn goal_patterns() {
    prints(&[
        (
            "+!go <- !g; .print(met). { begin bdg(g) } +!g : tried <- +g. +!g <- +tried; .print(once). { end }",
            "once / met",
        ),
        (
            "+!go <- +m; !!bore; !g; .print(enough). +!bore <- .wait(20); -m. { begin rc(g, m) } +!g <- .wait(9). { end }",
            "enough",
        ),
        (
            "+!go <- !!stop; !g. +!stop <- .wait(5); +no. -!go <- .print(given_up). { begin smc(g, no, dg(g)) } +!g <- .wait(9). { end }",
            "given_up",
        ),
        (
            "+!go <- -g; .wait(5); ?g; .print(kept). { begin mg(g, dg(g)) } +!g <- .print(again); +g. { end }",
            "again / kept",
        ),
        (
            "+!go <- +e(1); +e(2). +!g(N) <- .print(in(N)); .wait(5); .print(out(N)). { begin sga(\"+e(N)\", \"true\", g(N)) } { end }",
            "in(1) / out(1) / in(2) / out(2)",
        ),
    ]);
}

#[test]
fn output() {
    prints(&[
        (
            "+!go <- X = 2; .puts(\"#{X} and #{X + 1}, not #{ \"); .puts(\"<#{X}>\", S); .print([S]).",
            "2 and 3, not #{  / [\"<2>\"]",
        ),
        (
            "+!go <- .log(fine, a); .verbose(2); .log(fine, b); .verbose(0); .print(c); .log(warning, d).",
            "b / d",
        ),
        ("+!go : .print(asked) <- .print(Open).", "asked / Open<no-value>"),
    ]);
}

#[test]
fn a_set_in_a_message_is_a_copy() {
    let ann = "!go. +!go <- .set.create(S); .set.add(S, 1); .send(bob, askOne, grown(S, _), grown(_, N)); .print(.length(S), N).";
    let bob = "+?grown(S, N) <- .set.add(S, 2); .length(S, N).";
    assert_eq!(finish(&mut agents(&[("ann", ann), ("bob", bob)])), "[ann] 12\n");
}

#[test]
fn questions() {
    let ann =
        "!go. +!go <- .send(bob, askOne, p(_), A); .send(bob, askAll, p(_), B); .send(bob, askOne, q, C);
                           .send(bob, askOne, slow, D, 5); .print(A, B, C, \" \", D, .count(p(_))).";
    let output = finish(&mut agents(&[("ann", ann), ("bob", "p(1). p(2). +?slow <- .wait(9).")]));
    assert_eq!(output, "[ann] p(1)[source(bob)][p(1)[source(bob)],p(2)[source(bob)]]false timeout0\n");
}
