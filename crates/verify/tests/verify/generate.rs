//! Small specifications, with every kind of thing that can make steps depend on each other.

use fastrand::Rng;

use crate::support::spec;

struct Generator {
    random: Rng,
    /// The goals so far, and those of them that go in a mission.
    goals: Vec<String>,
    assigned: Vec<String>,
    /// The goals that have a plan.
    plans: Vec<String>,
    reports: usize,
}

/// A specification, and formulas about it.
pub fn generate(seed: u64) -> (String, Vec<String>) {
    let mut own = Generator {
        random: Rng::with_seed(seed),
        goals: Vec::new(),
        assigned: Vec::new(),
        plans: Vec::new(),
        reports: 0,
    };
    let size = own.random.usize(2..=5);
    let mut scheme = own.goal(size);
    for _ in 0..own.random.usize(0..=2) {
        scheme.push_str(&own.policy());
    }
    let mut missions = vec![String::new(); own.random.usize(1..=3)];
    for goal in own.assigned.clone() {
        let places = (0..own.pick(&[1, 1, 1, 1, 1, 1, 2])).map(|_| own.random.usize(..missions.len()));
        for place in places.collect::<std::collections::BTreeSet<_>>() {
            missions[place].push_str(&format!(r#"<goal id="{goal}"/>"#));
        }
    }
    let mut norms = String::new();
    for (at, goals) in missions.iter().enumerate() {
        let bounds =
            own.pick(&[r#"min="1" max="1""#, r#"min="1" max="1""#, r#"min="1""#, r#"max="1""#, r#"min="2""#]);
        scheme.push_str(&format!(r#"<mission id="m{at}" {bounds}>{goals}</mission>"#));
        let (kind, role) = (own.pick(&["obligation", "obligation", "permission"]), own.pick(&["a", "b"]));
        let condition =
            if own.chance(12) { format!(r#"condition="{}""#, escaped(&own.test())) } else { String::new() };
        norms.push_str(&format!(
            r#"<norm id="n{at}" type="{kind}" role="{role}" mission="m{at}" {condition}/>"#
        ));
    }
    if own.chance(5) {
        norms.push_str(&format!("<npl-norms>{}</npl-norms>", escaped(&own.norm())));
    }
    let structure =
        r#"<group-specification id="g"><roles><role id="a"/><role id="b"/></roles></group-specification>"#;
    let formulas = (0..own.random.usize(0..=2)).map(|_| own.formula()).collect();
    (spec(structure, &scheme, &norms), formulas)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

impl Generator {
    fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.random.usize(..all.len())].clone()
    }

    fn chance(&mut self, one_in: usize) -> bool {
        self.random.usize(..one_in) == 0
    }

    fn any_goal(&mut self) -> String {
        let all = if self.chance(5) || self.assigned.is_empty() { &self.goals } else { &self.assigned };
        self.pick(&all.clone())
    }

    /// A goal with this many leaves.
    fn goal(&mut self, leaves: usize) -> String {
        let mut inside = String::new();
        if !self.goals.is_empty() && self.chance(8) {
            inside = format!(r#"<depends-on goal="{}"/>"#, self.any_goal());
        }
        if leaves > 1 {
            let (operator, mut left) =
                (self.pick(&["parallel", "parallel", "parallel", "sequence", "sequence", "choice"]), leaves);
            inside.push_str(&format!(r#"<plan operator="{operator}">"#));
            while left > 0 {
                let part = self.random.usize(1..=left.min(leaves - 1));
                inside.push_str(&self.goal(part));
                left -= part;
            }
            inside.push_str("</plan>");
        }
        let id = format!("g{}", self.goals.len());
        self.goals.push(id.clone());
        self.plans.extend((leaves > 1).then(|| id.clone()));
        if if leaves > 1 { self.chance(5) } else { !self.chance(40) } {
            self.assigned.push(id.clone());
        }
        let kind = self.pick(&[
            "",
            "",
            "",
            "",
            "",
            "",
            "",
            r#"type="achievement""#,
            r#"min="2""#,
            r#"type="maintenance""#,
        ]);
        let ttf = self.pick(&["", r#"ttf="2 seconds""#, r#"ttf="3 seconds""#]);
        format!(r#"<goal id="{id}" {kind} {ttf}>{inside}</goal>"#)
    }

    fn policy(&mut self) -> String {
        let (at, target, other) = (self.reports, self.any_goal(), self.any_goal());
        let wider = (self.chance(3)).then(|| self.pick(&self.plans.clone()));
        let condition = match self.random.usize(..10) {
            0..4 => format!("failure({target})"),
            4 | 5 => format!("delay({target})"),
            6 => format!("delay({target}) | delay({other})"),
            7 => format!("failure({target}) | failure({other})"),
            8 => format!("failure({other}) & {}", self.test()),
            _ => self.test(),
        };
        let target = wider.unwrap_or(target);
        let is_account = self.chance(4);
        let (kind, fact, duties): (_, _, &[&str]) = match is_account {
            true => ("accountability", "account", &["requesting", "accounting", "treatment"]),
            false => ("exception", "raised", &["raising", "handling"]),
        };
        let mut goals = String::new();
        for duty in duties {
            let when = match self.random.usize(..8) {
                0 => self.test(),
                1 if Some(duty) == duties.last() => format!("{fact}(e{at},level(L)) & L > 1"),
                _ => "true".to_owned(),
            };
            goals.push_str(&format!(r#"<{duty}-goal id="{duty}{at}" when="{}"/>"#, escaped(&when)));
            self.goals.push(format!("{duty}{at}"));
            if !self.chance(25) {
                self.assigned.push(format!("{duty}{at}"));
            }
        }
        self.reports += 1;
        format!(
            r#"<notification-policy id="p{at}" type="{kind}" target="{target}" condition="{}">
<report id="e{at}"><argument id="level" arity="1"/>{goals}</report></notification-policy>"#,
            escaped(&condition)
        )
    }

    fn test(&mut self) -> String {
        let (sign, fact) = (
            self.pick(&["", "not "]),
            self.pick(&["satisfied", "satisfied", "satisfied", "enabled", "released"]),
        );
        format!("{sign}{fact}(_,{})", self.any_goal())
    }

    fn formula(&mut self) -> String {
        let part = |own: &mut Self| {
            let (sign, goal) = (own.pick(&["", "", "not "]), own.any_goal());
            match own.random.usize(..14) {
                0 | 1 => format!("{sign}obligation(_,done(_,{goal},_))"),
                2 => format!("{sign}delay({goal})"),
                3 => format!("{sign}failed(_,{goal})"),
                4 => format!(".count(done(_,{goal},_)) == 1"),
                5 => format!("{sign}fulfilled(obligation(_,_,done(_,{goal},_),_))"),
                6 => format!("{sign}{}(_,_)", own.pick(&["permission", "prohibition", "obligation"])),
                _ => own.test(),
            }
        };
        Vec::from_iter((0..self.random.usize(2..=3)).map(|_| part(self))).join(" & ")
    }

    fn norm(&mut self) -> String {
        let (condition, other, goal) =
            (format!("{} & {}", self.test(), self.test()), self.test(), self.any_goal());
        match self.random.usize(..4) {
            0 => format!("norm own: satisfied(_,{goal}) & {other} -> fail(no)."),
            1 => format!(
                "norm own: {condition} & committed(A,m0,S) -> prohibition(A, {other}, done(S,{goal},A), `never`)."
            ),
            2 => format!(
                "norm own: {condition} & committed(A,m0,S) -> obligation(A, {other}, paid(A), `never`)."
            ),
            _ => format!(
                "norm own: done(S,{goal},A) & committed(B,m0,S) & A \\== B -> prohibition(B, {other}, paid(A), `1 second`)."
            ),
        }
    }
}
