//! Random terms come back the same from their text and from their stored form.

use fastrand::Rng;
use obligo_logic::{Contents, Term};

use crate::support::reader;

/// Grammars of random texts. `#` and a letter stands for a text of that kind; the simple ones come first.
const TERM: &[&str] = &[
    "a",
    "'A b'",
    "'not'",
    "é",
    "X",
    "_",
    "-3",
    "0.25",
    "1e-9",
    "\"\"",
    r#""q\"\\\n""#,
    "`2 days`",
    "math.pi",
    "[]",
    "#L",
    "#L",
    "[(#T), (#T)]",
    "[(#T) | Y]",
    "(#T + #T)",
    "(#T ** #T)",
    "(#T mod #T)",
    "(-X)",
    "(#T < #T)",
    "(#T =.. #T)",
    "(#T & #T)",
    "(#T | #T)",
    "f(not #T)",
    ".member(#T, #T)",
    ".print(#T)",
    "{ #B }",
    "{ #L :- #T }",
    "{ -!#L }",
    "{ @l[k] +#L : #T <- #B }",
    "{ +?#L <: #T <- #B. { +e <- #B. } }",
];
const LITERAL: &[&str] =
    &["p", "~q", "ns::p", "N::~Z[k]", "f(#T)", "'g h'(#T, #T)", "p[k(#T), m]", "p(#T)[k | Y]"];
const BODY: &[&str] = &[
    "a",
    "!g",
    "+X",
    "-+#L",
    "?#L",
    "+>#L",
    "X = #T",
    "#B; #B",
    "if (#T) { #B } else { #B }",
    "for (#T) { #B }",
    "(a; #B) |&| -#L ||| !g",
];
const DATA: &[&str] = &[
    "a",
    "b_2",
    "this_ns",
    "7",
    "-0.5",
    "\"s t\"",
    "[]",
    "not(a)",
    "1e3",
    "f(#D)",
    "g( #D ,#D )[#D]",
    "[#D, #D]",
    "h()",
];

fn generate(pattern: &str, random: &mut Rng, depth: usize) -> String {
    let mut pieces = pattern.split('#');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (kind, rest) = piece.split_at(1);
        let choices = [("T", TERM), ("L", LITERAL), ("B", BODY), ("D", DATA)]
            .iter()
            .find(|(name, _)| *name == kind)
            .unwrap()
            .1;
        let choices: Vec<_> = choices.iter().filter(|choice| depth > 0 || !choice.contains('#')).collect();
        text += &generate(choices[random.usize(..choices.len())], random, depth.saturating_sub(1));
        text += rest;
    }
    text
}

fn texts(pattern: &'static str) -> impl Iterator<Item = String> {
    (0..1000).map(move |seed| generate(pattern, &mut Rng::with_seed(seed), 3))
}

fn read(text: &str) -> Term {
    let mut reader = reader(text);
    reader.formula().and_then(|term| reader.finish().map(|()| term)).unwrap_or_else(|error| panic!("{error}"))
}

/// A term whose variables have the same slots in whichever order the rest names them.
fn with_variables(text: &str) -> Term {
    read(&format!("[N, X, Y, Z, ({text})]")).items()[4].clone()
}

#[test]
fn printing_then_reading() {
    for text in texts("f(#T, #T)") {
        let term = with_variables(&text);
        let again = with_variables(&term.to_string());
        assert_eq!(again, term, "{text}");
        assert_eq!(again.to_string(), term.to_string());
    }
}

#[test]
fn storing_then_loading() {
    let unwritable = [f64::NAN, f64::INFINITY].map(Term::Num);
    let map = Term::collection(4, Contents::Map([(read("k(1)"), read("[v]"))].into()));
    for term in texts("#T").map(|text| read(&text)).chain(unwritable).chain([map]) {
        let again: Term = serde_json::from_str(&serde_json::to_string(&term).unwrap()).unwrap();
        assert_eq!(again, term);
        assert_eq!(again.to_string(), term.to_string());
    }
}

#[test]
fn the_short_cut_for_data_agrees_with_the_grammar() {
    for text in texts("p(#D)[#D]") {
        // A comment after the literal sends it through the grammar.
        let (short, long) = (read(&text), read(&format!("{text}//")));
        assert_eq!(short, long);
        assert_eq!(short.args()[0].place(), long.args()[0].place());
    }
}
