//! Makes NOPL programs and operations from a seed.

use std::fmt::Write;

use fastrand::Rng;

const CONSTANTS: [&str; 4] = ["a", "b", "c", "d"];
const VARIABLES: [&str; 4] = ["X", "Y", "Z", "W"];
const MODALITIES: [&str; 4] = ["obligation", "obligation", "permission", "prohibition"];

/// The predicates that operations add and remove.
const STORED: [(&str, usize); 6] = [("p", 1), ("q", 1), ("s", 1), ("r", 2), ("e", 2), ("flag", 0)];

const PRELUDE: &str = "fixed thing/1, next/2.
thing(a). thing(b). thing(c). next(a,b). next(b,c). next(a,c).
path(X,Y) :- e(X,Y) & X < Y.
path(X,Y) :- e(X,Z) & X < Z & path(Z,Y).
";

/// The variables that certainly have a value.
type Bound = Vec<&'static str>;

pub struct Generator {
    rng: Rng,
    /// The predicates that formulas may call so far, and whether their solutions may be counted. Those
    /// of a table may not, since it gives each once and its rules may give one several times.
    known: Vec<(String, usize, bool)>,
    /// Whether the formula being made has called only what may be counted.
    countable: bool,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let others = [("thing", 1), ("next", 2), ("path", 2), ("marked", 1)];
        let known = STORED.iter().chain(&others).map(|(name, arity)| (name.to_string(), *arity, true));
        Self { rng: Rng::with_seed(seed), known: known.collect(), countable: true }
    }

    fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.rng.usize(..all.len())].clone()
    }

    fn chance(&mut self, one_in: u32) -> bool {
        self.rng.u32(..one_in) == 0
    }

    fn value(&mut self, bound: &Bound) -> &'static str {
        if bound.is_empty() || self.chance(6) { self.pick(&CONSTANTS) } else { self.pick(bound) }
    }

    fn argument(&mut self, bound: &mut Bound) -> &'static str {
        match self.rng.u32(..10) {
            0 => "_",
            1..5 if !bound.is_empty() => self.value(bound),
            1 => self.pick(&CONSTANTS),
            _ => {
                let variable = self.pick(&VARIABLES);
                bound.push(variable);
                variable
            }
        }
    }

    fn call(&mut self, bound: &mut Bound, counted: bool) -> String {
        let usable: Vec<_> = self.known.iter().filter(|(_, _, may)| *may || !counted).cloned().collect();
        let (name, arity, countable) = self.pick(&usable);
        self.countable &= countable;
        literal(&name, (0..arity).map(|_| self.argument(bound)).collect())
    }

    fn conjunct(&mut self, bound: &mut Bound, depth: u32) -> String {
        match self.rng.u32(..if depth == 0 { 10 } else { 20 }) {
            10..13 => format!("not ({})", self.formula(&mut bound.clone(), depth - 1)),
            13 | 14 => {
                let mut other = bound.clone();
                let sides = (self.formula(bound, depth - 1), self.formula(&mut other, depth - 1));
                bound.retain(|variable| other.contains(variable));
                format!("({} | {})", sides.0, sides.1)
            }
            15 => {
                let (counted, relation) = (self.call(&mut bound.clone(), true), self.pick(&[">", "<", "=="]));
                format!(".count({counted}) {relation} {}", self.rng.u32(1..4))
            }
            16 => {
                let mut inside = bound.clone();
                let counted = (self.call(&mut inside, true), self.call(&mut inside, true));
                let result = format!("N{}", self.rng.u32(..1000));
                format!(".count({} & {}, {result}) & {result} < 3", counted.0, counted.1)
            }
            17 => format!("{} {} {}", self.value(bound), self.pick(&["\\==", "<", "=="]), self.value(bound)),
            18 => format!("{} = {}", self.value(bound), self.argument(bound)),
            19 => {
                self.countable = false;
                let (agent, modality) = (self.argument(bound), self.pick(&MODALITIES));
                match self.pick(&["fulfilled", "unfulfilled", "inactive", "active", "sanction"]) {
                    "sanction" => format!("sanction({agent},_)"),
                    state => {
                        format!("{state}({modality}({agent},_,{},_))", self.pick(&["_", "p(_)", "q(_)"]))
                    }
                }
            }
            _ => self.call(bound, false),
        }
    }

    fn formula(&mut self, bound: &mut Bound, depth: u32) -> String {
        let length = self.rng.u32(1..=depth.min(1) + 2);
        (0..length).map(|_| self.conjunct(bound, depth)).collect::<Vec<_>>().join(" & ")
    }

    /// A formula about a binding, which is often one literal.
    fn about(&mut self, bound: &Bound) -> String {
        if self.chance(3) {
            return self.formula(&mut bound.clone(), 1);
        }
        let (name, arity) = self.pick(&STORED);
        literal(name, (0..arity).map(|_| self.value(bound)).collect())
    }

    fn rules(&mut self, out: &mut String, name: String) {
        let (tabled, arity) = (self.chance(2), self.rng.usize(..3));
        self.countable = !tabled;
        if tabled {
            writeln!(out, "table {name}/{arity}.").unwrap();
        }
        for _ in 0..self.rng.u32(1..3) {
            let (start, mut bound) = match (tabled, self.chance(2)) {
                (false, _) => ("", Vec::new()),
                (true, true) => ("thing(X) & ", vec!["X"]),
                (true, false) => ("next(X,Y) & ", vec!["X", "Y"]),
            };
            let fixed = bound.clone();
            let body = self.formula(&mut bound, 1);
            let head = literal(
                &name,
                (0..arity).map(|_| self.value(if tabled { &fixed } else { &bound })).collect(),
            );
            writeln!(out, "{head} :- {start}{body}.").unwrap();
        }
        self.known.push((name, arity, self.countable));
    }

    fn norm(&mut self, out: &mut String, id: &str) {
        let kind = self.rng.u32(..12);
        let mut bound = if kind == 0 { vec!["X"] } else { Vec::new() };
        let condition = self.formula(&mut bound, 2);
        let agent = self.value(&bound);
        let rest = match kind {
            0 => format!("attempt(add(p(X))) & {condition} -> fail({id})"),
            1 | 2 => format!("{condition} & {} -> fail({id}({agent}))", self.about(&bound)),
            3 => format!("{condition} -> assert(marked({agent}))"),
            _ => {
                let choices = ["true".to_owned(), id.to_owned(), self.about(&bound)];
                let (modality, maintenance, aim) =
                    (self.pick(&MODALITIES), self.pick(&choices), self.about(&bound));
                let deadline = match self.rng.u32(..6) {
                    0 => "`never`".to_owned(),
                    1 | 2 => self.about(&bound),
                    _ => format!("`{} seconds`", self.rng.u32(..4)),
                };
                let ending = self.pick(&["fulfilled", "unfulfilled", "inactive"]);
                let sanction =
                    if self.chance(2) { format!(" if {ending}: punish({agent})") } else { String::new() };
                format!("{condition} -> {modality}({agent}, {maintenance}, {aim}, {deadline}){sanction}")
            }
        };
        writeln!(out, "norm {id}: {rest}.").unwrap();
    }

    pub fn program(&mut self) -> String {
        let mut out = PRELUDE.to_owned();
        (0..self.rng.u32(..5)).for_each(|number| self.rules(&mut out, format!("v{number}")));
        (0..self.rng.u32(1..6)).for_each(|number| self.norm(&mut out, &format!("n{number}")));
        let mut bound = vec!["X"];
        let condition = self.formula(&mut bound, 1);
        let what = self.value(&bound);
        writeln!(out, "sanction-rule punish(X) : {condition} -> sanction(X, fine({what})).").unwrap();
        out
    }

    /// An operation, as [`Operation::parse`](crate::driver::Operation::parse) reads it.
    pub fn operation(&mut self) -> String {
        let (name, arity) = if self.chance(10) { ("marked", 1) } else { self.pick(&STORED) };
        let fact = literal(name, (0..arity).map(|_| self.pick(&CONSTANTS)).collect());
        match self.rng.u32(..20) {
            0 => "reload".to_owned(),
            1 | 2 => (500 * self.rng.u32(1..5)).to_string(),
            3..9 => format!("-{fact}"),
            _ => format!("+{fact}"),
        }
    }
}

fn literal(name: &str, args: Vec<&str>) -> String {
    if args.is_empty() { name.to_owned() } else { format!("{name}({})", args.join(",")) }
}
