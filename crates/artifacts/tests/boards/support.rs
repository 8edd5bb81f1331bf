//! An environment that is driven by text.

use std::sync::Arc;

use obligo_artifacts::{Environment, Failure, Interest, Interests, Notice};
use obligo_logic::{Bindings, Change, Facts, Solver, Source, Sym, Term, literal};

pub const BOATYARD: &str = include_str!("boatyard.xml");

/// A group with a master and a joiner, and a scheme that is not yet its own.
pub const STAFFED: &str = "ann: org.createGroup(g,yard); ann: g.adoptRole(master); bob: g.adoptRole(joiner);
    ann: org.createScheme(s,refit)";

/// Then starts the scheme.
pub const STARTED: &str = "ann: g.addScheme(s); ann: s.commitMission(lead); bob: s.commitMission(work)";

pub struct Bench(pub Environment);

impl Bench {
    /// With the organisation board `org` for a specification, and a trace.
    pub fn new(specification: &str) -> Self {
        let mut bench = Self(Environment::new(Arc::new(vec![Source::new("spec.xml", specification)])));
        bench.0.start_trace();
        bench.run(r#"ann: makeArtifact(org,"ora4mas.nopl.OrgBoard",["spec.xml"])"#);
        bench
    }

    /// The boatyard after these steps.
    pub fn after(steps: &[&str]) -> Self {
        let mut bench = Self::new(BOATYARD);
        bench.run(&steps.join(";"));
        bench
    }

    /// Takes one step: `agent: board.operation`, `agent: operation`, `wait SECONDS` or `kill AGENT`.
    pub fn attempt(&mut self, step: &str) -> Result<(), Failure> {
        match step.trim().split_once(' ').unwrap() {
            ("wait", seconds) => self.0.advance(self.0.now() + 1000 * seconds.parse::<i64>().unwrap()),
            ("kill", agent) => self.0.remove_agent(&Sym::new(agent)),
            (agent, call) => {
                let dot = call[..call.find('(').unwrap_or(call.len())].rfind('.');
                let operation = Term::parse(&call[dot.map_or(0, |dot| dot + 1)..]).unwrap();
                let board = dot.map(|dot| literal!("artifact_name", Sym::new(&call[..dot])));
                self.0.call(&Sym::new(agent.trim_end_matches(':')), &operation.with_annotations(board))?;
            }
        }
        Ok(())
    }

    /// Takes steps, divided by `;`, that must succeed. Gives the effects of the last.
    pub fn run(&mut self, steps: &str) -> Vec<String> {
        for step in steps.split(';') {
            self.0.take_trace();
            self.attempt(step).unwrap_or_else(|failure| panic!("{step}: {failure}"));
        }
        self.0.take_trace().into_iter().flat_map(|step| step.effects).collect()
    }

    /// The message of a step that must fail.
    pub fn refusal(&mut self, step: &str) -> String {
        self.attempt(step).expect_err(step).to_string()
    }

    /// Gives an agent plans for these triggers, in which `Me` as the first argument is the agent itself.
    pub fn listen(&mut self, agent: &str, triggers: &[&str]) {
        self.0.set_interests(&Sym::new(agent), &interests(triggers));
    }

    /// The events since the last call, without their annotations.
    pub fn heard(&mut self) -> Vec<String> {
        let told = |(agent, notice): (Sym, Notice)| match notice {
            Notice::Percept(change, percept) => {
                format!(
                    "{agent} {}{}",
                    if change == Change::Add { '+' } else { '-' },
                    percept.with_annotations([])
                )
            }
            Notice::Reply(..) => format!("{agent} has a reply"),
        };
        self.0.notices.drain(..).map(told).collect()
    }

    /// The answers that an agent's percepts give to a query, sorted.
    pub fn ask(&self, agent: &str, query: &str) -> Vec<String> {
        self.answers(agent, query).0
    }

    /// Also gives the work that finding them took.
    pub fn answers(&self, agent: &str, query: &str) -> (Vec<String>, u64) {
        let (query, nothing, mut found) = (Term::parse(query).unwrap(), Facts::default(), Vec::new());
        let mut bindings = Bindings::with_slots(query.width());
        let mut visit = |solver: &mut Solver<'_>, percept: &Term| {
            solver.try_clause(&query, 0, percept, &mut |solver| {
                found.push(solver.value(&query, 0)?.to_string());
                Ok(false)
            })
        };
        let search = (&mut Solver::new(&mut bindings, &nothing), &query, 0);
        self.0.scan_percepts(&Sym::new(agent), search, &mut visit).unwrap();
        found.sort();
        (found, bindings.work)
    }
}

pub fn interests(triggers: &[&str]) -> Arc<Interests> {
    let mut interests = Interests::default();
    for trigger in triggers {
        let change = if trigger.starts_with('+') { Change::Add } else { Change::Delete };
        let pattern = Term::parse(&trigger[1..]).unwrap();
        interests.add(Interest::of(
            change,
            &pattern,
            pattern.args().first().filter(|_| trigger.contains("(Me,")),
        ));
    }
    Arc::new(interests)
}

/// A specification with one group `crew` of any number of `worker`s, who must take the mission `m` of
/// the scheme `job`.
pub fn one_mission(tree: &str, goals: &[&str], normative: &str) -> String {
    let goals: String = goals.iter().map(|goal| format!("<goal id='{goal}'/>")).collect();
    format!(
        "<organisational-specification id='small'>
<structural-specification><group-specification id='crew'><roles><role id='worker'/><role id='guest'/></roles>
</group-specification></structural-specification>
<functional-specification><scheme id='job'>{tree}
<mission id='m' min='1'>{goals}</mission></scheme></functional-specification>
<normative-specification><norm id='n' type='obligation' role='worker' mission='m'/>
{normative}</normative-specification></organisational-specification>"
    )
}

/// Starts the scheme `s` of [`one_mission`] in the group `g`.
pub const AT_WORK: &str =
    "ann: org.createGroup(g,crew); ann: g.adoptRole(worker); ann: org.createScheme(s,job);
    ann: g.addScheme(s); ann: s.commitMission(m)";
