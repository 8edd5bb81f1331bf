//! What has no end gives a fault or an error, and never a crash or a hang.

use obligo_logic::Term;

use crate::support::{check, statements};

#[test]
fn cyclic_and_deep_terms() {
    check(
        "nest(0, x). nest(N, f(T)) :- N > 0 & nest(N - 1, T).
         wrap(0, T, T). wrap(N, T, W) :- N > 0 & wrap(N - 1, [T], W).",
        r#"
        R = f(R, R) ==> limit_exceeded
        R = [a | R] ==> limit_exceeded
        X = f(X, X) & Y = f(Y, Y) & X = Y ==> no
        X = [a | X] & Y = [a, a | Y] & X = Y ==> no
        X = [X | X] & .member(_, X) ==> limit_exceeded
        F = (true & F) & F ==> limit_exceeded
        nest(900, T) & .ground(T) & .term2string(T, S) & .sort([T, T], _) & .length(S, R) ==> 2701
        nest(5000, R) ==> limit_exceeded
        wrap(5000, x, R) ==> limit_exceeded
        "#,
    );
}

#[test]
fn a_long_list_is_not_a_deep_one() {
    check(
        "down(0, []). down(N, [N | T]) :- N > 0 & down(N - 1, T).",
        "down(5000, L) & .findall(N, .range(N, 5000, 1, -1), L) & .length(L, R) ==> 5000",
    );
}

#[test]
fn endless_recursion_and_growth() {
    check(
        "path(X, Y) :- path(X, Z) & edge(Z, Y).
         double(T) :- .concat(T, T, T, T, T, T, T, T, T, T, T, T, U) & double(U).",
        r#"
        path(a, _) ==> limit_exceeded
        double("ab") ==> limit_exceeded
        double([a, b, c, d]) ==> limit_exceeded
        "#,
    );
}

/// Each of these would take 2^30 steps if the grammar read what is nested twice.
#[test]
fn nested_text_is_read_once() {
    let shapes = [
        ("{ p(", ") }"),
        ("{ +b(", "); a }"),
        ("{ +b(", ") : c }"),
        ("{ +!g(", ") }"),
        ("{ (p(", "); a) }"),
        ("{ (p(", ") > 1) }"),
        ("{ if (", ") { } }"),
        ("{ if (c) { } elif (", ") { } }"),
        ("[f(", ") | T]"),
    ];
    for (open, close) in shapes {
        let text = |inner: &str| format!("{}{inner}{}", open.repeat(30), close.repeat(30));
        assert!(Term::parse(&text("x")).is_ok(), "{open}");
        assert!(Term::parse(&text("x y")).is_err(), "{open}");
        assert!(Term::parse(&open.repeat(30)).is_err(), "{open}");
    }
}

#[test]
fn text_that_is_too_deep() {
    let nested = |depth: usize| format!("{}x{}", "{ !f(".repeat(depth / 2), ") }".repeat(depth / 2));
    assert!(Term::parse(&nested(100)).is_ok());
    let chained = |inner: String| format!("({}{inner})", "a & ".repeat(300));
    let too_deep = [
        nested(102),
        "[".repeat(100_000),
        "a & ".repeat(5000) + "a",
        "not ".repeat(5000) + "a",
        chained(chained(chained(chained("a".to_owned())))),
        format!("{{ if (a) {{ }} {} }}", "elif (a) { } ".repeat(5000)),
        format!("{{ {} a }}", "a |&| ".repeat(5000)),
    ];
    for text in too_deep {
        assert!(Term::parse(&text).is_err(), "{}", &text[..40]);
    }
}

#[test]
fn damaged_text_gets_errors_that_can_be_drawn() {
    let text =
        "p(1, \"é\")[a]. /* c */ q(X) :- not p(X, 'z') | X > `1 s`.\n@l +!g : a <- if (b) { (+c; d) |&| e }.";
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..1500 {
        let mut characters: Vec<char> = text.chars().collect();
        for _ in 0..3 {
            let (a, b) = (random.usize(..characters.len()), random.usize(..characters.len()));
            characters[a] = characters[b];
        }
        characters.truncate(random.usize(..2 * characters.len()));
        for error in statements(&String::from_iter(characters)).into_iter().filter_map(Result::err) {
            assert!(error.render(false).contains("test.asl:"), "{error}");
        }
    }
}
