//! An organisation of any size. Its scheme is a sequence of stages, each of a few parallel goals.

use std::fmt::Write;
use std::sync::Arc;

use obligo::artifacts::{Interest, Interests};
use obligo::logic::{Change, literal, sym};
use obligo::{Environment, Source, Sym, Term};

/// How many missions there are, each with a role of its own.
pub const MISSIONS: usize = 6;

/// The leaves of each stage. With the stages and the root, they make 20 goals.
pub const STAGES: [usize; 5] = [3, 3, 2, 3, 3];

pub fn name(prefix: &str, number: usize) -> Sym {
    Sym::new(&format!("{prefix}{number}"))
}

/// Leaf `gN` is in mission `N mod MISSIONS`, which takes exactly `players` agents.
pub fn specification(stages: &[usize], players: usize) -> String {
    let (mut tree, mut leaves) = (String::new(), 0);
    for (stage, width) in stages.iter().enumerate() {
        let goals: String = (leaves..leaves + width).map(|leaf| format!("<goal id='g{leaf}'/>")).collect();
        write!(tree, "<goal id='stage{stage}'><plan operator='parallel'>{goals}</plan></goal>").unwrap();
        leaves += width;
    }
    let (mut roles, mut missions, mut norms) = (String::new(), String::new(), String::new());
    for n in 0..MISSIONS {
        let goals: String =
            (n..leaves).step_by(MISSIONS).map(|leaf| format!("<goal id='g{leaf}'/>")).collect();
        write!(roles, "<role id='r{n}' min='1'/>").unwrap();
        write!(missions, "<mission id='m{n}' min='{players}' max='{players}'>{goals}</mission>").unwrap();
        write!(norms, "<norm id='n{n}' type='obligation' role='r{n}' mission='m{n}'/>").unwrap();
    }
    format!(
        "<organisational-specification id='firm'>
           <structural-specification>
             <group-specification id='staff'><roles>{roles}</roles></group-specification>
           </structural-specification>
           <functional-specification><scheme id='job'>
             <goal id='all'><argument id='Order'/><plan operator='sequence'>{tree}</plan></goal>{missions}
           </scheme></functional-specification>
           <normative-specification>{norms}</normative-specification>
         </organisational-specification>"
    )
}

/// Plans with these triggers, in which `Me` is the agent itself.
pub fn interests(triggers: &[&str]) -> Arc<Interests> {
    let mut interests = Interests::default();
    for trigger in triggers {
        let pattern = Term::parse(trigger).unwrap();
        let me = pattern.args().first().filter(|_| trigger.contains("(Me,"));
        interests.add(Interest::of(Change::Add, &pattern, me));
    }
    Arc::new(interests)
}

/// An operation for the artifact with this handle.
pub fn on(board: &Term, operation: Term) -> Term {
    operation.annotated(literal!("artifact_id", board))
}

pub struct Firm {
    pub environment: Environment,
    /// Agent `N` plays role `N mod MISSIONS`.
    pub agents: Vec<Sym>,
    pub missions: Vec<Sym>,
    pub leaves: Vec<Sym>,
    pub org: Term,
    pub group: Term,
}

impl Firm {
    pub fn new(stages: &[usize], players: usize) -> Self {
        let agents = players * MISSIONS;
        let names = |prefix: &str, count: usize| (0..count).map(|number| name(prefix, number)).collect();
        let mut firm = Self {
            environment: Environment::new(Arc::new(vec![Source::new(
                "firm.xml",
                specification(stages, players),
            )])),
            agents: names("a", agents),
            missions: names("m", MISSIONS),
            leaves: names("g", stages.iter().sum()),
            org: Term::Any,
            group: Term::Any,
        };
        firm.org =
            firm.make(Term::parse(r#"makeArtifact(org,"ora4mas.nopl.OrgBoard",["firm.xml"],_)"#).unwrap());
        firm.group = firm.make(Term::parse("createGroup(team,staff,_)").unwrap());
        for agent in 0..agents {
            firm.call(agent, &on(&firm.group, literal!("adoptRole", name("r", agent % MISSIONS))));
        }
        firm
    }

    pub fn call(&mut self, agent: usize, operation: &Term) -> Option<Term> {
        self.environment.call(&self.agents[agent], operation).unwrap()
    }

    /// Gives the result of an operation.
    pub fn make(&mut self, operation: Term) -> Term {
        self.call(0, &operation).unwrap().args().last().unwrap().clone()
    }

    /// A scheme of the group, with each agent committed to its mission.
    pub fn start(&mut self, scheme: &Sym) -> Term {
        let board = self.make(on(&self.org, literal!("createScheme", scheme, sym!("job"), Term::Any)));
        self.call(0, &on(&self.group, literal!("addScheme", scheme)));
        self.commit(&board);
        board
    }

    pub fn commit(&mut self, board: &Term) {
        for agent in 0..self.agents.len() {
            self.call(agent, &on(board, literal!("commitMission", &self.missions[agent % MISSIONS])));
        }
    }

    /// The first agent that owes a leaf, and the operation by which it reports it.
    pub fn achievement(&self, board: &Term, leaf: usize) -> (usize, Term) {
        (leaf % MISSIONS, on(board, literal!("goalAchieved", &self.leaves[leaf])))
    }
}
