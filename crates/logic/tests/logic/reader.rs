//! What the reader accepts, and what it says of the rest.

use obligo_logic::{Term, sym};

use crate::support::{reader, statements, table};

fn read(text: &str) -> String {
    let shown = statements(text)
        .into_iter()
        .map(|read| read.map_or_else(|error| error.message, |term| term.to_string()));
    shown.collect::<Vec<_>>().join(" / ")
}

#[test]
fn plans_and_clauses() {
    table(
        r#"
        p. ns :: ~q(-1.5, [a | T])[k]. ==> p / ns::~q(-1.5,[a|T])[k]
        next(X, X + 1) :- true. ==> next(X,_1) :- (true & (_1 = (X+1)))
        +!g. -b : c. ^!g[state(S)] <- a. ==> +!g / -b : c / ^!g[state(S)] <- a
        @[atomic] + ! g <- !!a; ?b & c; ++d; +<e; +>f; --g; - + h;. ==> @[atomic] +!g <- !!a; ?(b & c); ++d; +<e; +>f; --g; -+h
        +!g <- if (a) { b } elif (c) { } else { d; } e. ==> +!g <- if (a) { b } else { if (c) {  } else { d } }; e
        +!g <- for (a) { while (b) { c } }; iffy(1); format(2). ==> +!g <- for (a) { while (b) { c } }; iffy(1); format(2)
        +!g <- a ||| (+b) |&| (c; d). ==> +!g <- a ||| (+b |&| (c; d))
        +!g <- (-X + 1) > 2; (p(";") | q); (-math.pi < 0). ==> +!g <- (((-X)+1) > 2); (p(";") | q); ((-math.pi) < 0)
        +!g : a <: b <- c. { +e <- f. -e. } p. ==> +!g : a <: b <- c. { +e <- f. -e. } / p
        +!g <- +{ +!h <- a }; +{ p :- q }; -{ @l +b }. ==> +!g <- +{ +!h <- a }; +{ p :- q }; -{ @l +b }
        +!run(Code) <- Code. ==> +!run(Code) <- Code
        "#,
        read,
    );
}

#[test]
fn goals_go_in_the_namespace_of_their_module() {
    let mut reader = reader("p(a). +!g : q(b) & X = c <- !::h; default::i(this_ns).");
    reader.namespace = Some(sym!("m"));
    assert_eq!(reader.clause().unwrap().to_string(), "m::p(a)");
    assert_eq!(reader.plan().unwrap().to_string(), "+!m::g : (m::q(b) & (X = c)) <- !m::h; i(m)");
}

#[test]
fn reading_goes_on_after_an_error() {
    let read = statements("p(. q. r(`soon`). s. +!g <- t(`late`). u.");
    assert_eq!(read.iter().flatten().map(Term::to_string).collect::<Vec<_>>(), ["q", "s", "u"]);
    assert_eq!(read.len(), 6);
}

#[test]
fn errors() {
    let texts = [
        "+!g <- .print(\"hello);\n  a.",
        "p('open).",
        "p. /* no end",
        "+!g <- a(\"x\") // note\n  b.",
        "+!g <- a\n  .print(1).",
        "+!g <- .print(1)\n  -b.",
        "+!g <- X = 1\n  +b(X).",
        "+!g <- if (a) { b c }.",
        "+!g <- a\n+!h <- b.",
        "+!g <- a;\n\n+b : c <- d.",
        "+!g <- a.\n  .print(1).",
        "+!g <- a",
        "+!g <- a;; b.",
        "+!g a.",
        "+!g : a b.",
        "+!g : a, b <- c.",
        "+!g : X != 1 <- a.",
        "+!g : a && b <- c.",
        "+!g : a || b <- c.",
        "+!g <- if (a) b.",
        "+!g <- if (a) { b }; else { c }.",
        "+!g <- a. { +e <- f g. }",
        "+! <- a.",
        "p(1)\nq(2).",
        "p(1, ).",
        "p :- a & q(1 2).",
        "p :- a & (b | ).",
        "p(1)[a.",
        "p([1, 2).",
        "p(“a”).",
        "p(`soon`).",
        "p({ a; b :- c }).",
        "Fact(1).",
    ];
    let report = texts.map(|text| {
        let error = statements(text).into_iter().find_map(Result::err).expect(text);
        format!("{text}\n{error}\n")
    });
    insta::assert_snapshot!(report.join("\n"));
}

#[test]
fn a_word_is_not_found_inside_another() {
    let find = |from, joiners| obligo_logic::find_word("bake_off(re-bake,bake)", "bake", from, joiners);
    assert_eq!(
        [find(0, ""), find(13, ""), find(0, "-"), find(99, "")],
        [Some(12..16), Some(17..21), Some(17..21), None]
    );
}
