//! The observable properties of boards, read from their engines when someone asks.

use obligo_logic::{Bindings, Outcome, Solver, Sym, Term, atom, literal, sym};
use obligo_norm_engine::Instance;

use crate::Environment;
use crate::environment::{Body, Id, Kind, handle};
use crate::observe::Wanted;
use crate::perceive::Visit;

const ANY: Term = Term::Any;

/// The functor and arity of the properties that each kind of board has.
pub(crate) fn properties(kind: Kind) -> &'static [(Sym, usize)] {
    static ORGANISATION: [(Sym, usize); 4] =
        [(sym!("specification"), 1), (sym!("group"), 3), (sym!("scheme"), 3), (sym!("normative_board"), 2)];
    static GROUP: [(Sym, usize); 8] = [
        (sym!("specification"), 1),
        (sym!("play"), 3),
        (sym!("formationStatus"), 1),
        (sym!("schemes"), 1),
        (sym!("responsibleFor"), 3),
        (sym!("subgroups"), 1),
        (sym!("parentGroup"), 1),
        (sym!("prohibition"), 4),
    ];
    static SCHEME: [(Sym, usize); 8] = [
        (sym!("specification"), 1),
        (sym!("groups"), 1),
        (sym!("commitment"), 3),
        (sym!("goalArgument"), 4),
        (sym!("goalState"), 5),
        (sym!("raised"), 2),
        (sym!("account"), 2),
        (sym!("obligation"), 4),
    ];
    static NORMS: [(Sym, usize); 3] =
        [(sym!("obligation"), 4), (sym!("permission"), 4), (sym!("prohibition"), 4)];
    match kind {
        Kind::Hosted => &[],
        Kind::Organisation => &ORGANISATION,
        Kind::Group => &GROUP,
        Kind::Scheme => &SCHEME,
        Kind::Norms => &NORMS,
    }
}

#[inline]
pub(crate) fn shows(kind: Kind, name: &Sym, arity: usize) -> bool {
    properties(kind).iter().any(|(own, count)| *count == arity && own == name)
}

/// Whether any board has such a property, or it is one that every agent has.
#[inline]
pub(crate) fn any_shows(name: &Sym, arity: usize) -> bool {
    Kind::ALL.into_iter().any(|kind| shows(kind, name, arity))
        || *name == sym!("joinedWsp")
        || *name == sym!("focusing")
}

/// The name of the board that a query is about, if the property has it as an argument.
pub(crate) fn own_name_in(kind: Kind, query: &Term) -> Option<&Term> {
    let name = match (kind, query.shape()) {
        (Kind::Scheme, ("goalState" | "goalArgument", [scheme, ..]) | ("commitment", [_, _, scheme])) => {
            scheme
        }
        (Kind::Scheme, ("obligation", [_, _, aim, _])) => aim.args().first()?,
        (Kind::Group, ("play", [_, _, group])) => group,
        _ => return None,
    };
    Some(name).filter(|name| name.is_ground())
}

impl Environment {
    pub(crate) fn scan_board(
        &self,
        id: Id,
        pattern: &Term,
        annotated: bool,
        bindings: &mut Bindings,
        visit: Visit<'_>,
    ) -> Outcome {
        let entry = &self.artifacts[&id];
        let host = match &entry.body {
            Body::Organisation(organisation, _) if pattern.shape().0 == "specification" => {
                return visit(organisation.percept(None));
            }
            Body::Organisation(_, boards) => {
                let named = pattern
                    .args()
                    .first()
                    .and_then(Term::name)
                    .map(|name| self.beside(id, name).filter(|own| boards.contains(own)));
                let candidates = named
                    .flatten()
                    .into_iter()
                    .chain(boards.iter().rev().copied().take_while(|_| named.is_none()));
                for listing in candidates
                    .map(|board| self.listing(board))
                    .filter(|listing| listing.name() == pattern.name())
                {
                    if visit(&listing)? {
                        return Ok(true);
                    }
                }
                return Ok(false);
            }
            Body::View { scheme, .. } => *scheme,
            _ => id,
        };
        let Some(board) = self.board(host) else { return Ok(false) };
        let mut solver = Solver::new(bindings, board.engine.world());
        // Solves a query whose arguments are the pattern's, and visits what `show` makes of each solution.
        let mut each = |query: Term, show: &dyn Fn(&Term) -> Option<Term>| {
            // What the pattern leaves out has to be found all the same.
            let query = with_variables(&query, solver.bindings);
            solver.solve(&query, 0, &mut |solver| {
                show(&solver.value(&query, 0)?).map_or(Ok(false), |property| visit(&property))
            })
        };
        let of_fact = |fact: &Term| self.property_of(id, fact);
        match pattern.shape() {
            ("obligation" | "permission" | "prohibition", _) => {
                board.engine.scan_instances(&mut solver, pattern, 0, &mut |_, instance| {
                    if !self.displays(id, &instance) {
                        return Ok(false);
                    }
                    visit(&instance.term_with(annotated.then(|| instance.annotation())))
                })
            }
            ("goalState", [_, goal, committed, done, state]) => {
                let lists = Wanted::from(!matches!(committed, Term::Any)) << 2
                    | Wanted::from(!matches!(done, Term::Any)) << 3;
                each(literal!("goal_state", goal, state), &|found| Some(self.goal_state(id, found, lists)))
            }
            ("goalArgument", [_, goal, name, value]) => {
                each(literal!("goal_argument", goal, name, value), &of_fact)
            }
            ("commitment", [agent, mission, _]) => {
                each(literal!("agent_committed", agent, mission), &of_fact)
            }
            (name @ ("raised" | "account"), [report, _]) => {
                each(literal!("agent_reported", ANY, report, ANY), &|fact| {
                    of_fact(fact).filter(|own| own.shape().0 == name)
                })
            }
            ("play", _) => each(pattern.clone(), &of_fact),
            ("responsibleFor", [scheme, ..]) => each(literal!("responsible", ANY, scheme), &of_fact),
            ("specification", _) => board
                .of
                .as_ref()
                .map_or(Ok(false), |(organisation, kind)| visit(organisation.percept(Some(kind)))),
            ("formationStatus", _) => visit(&formation_status(self.holds(id, &atom!("group_formed")))),
            (name, _) => match summary(entry.kind, name) {
                Some(summary) => visit(&summary.property(summary.names(&self.facts(id, &summary.pattern())))),
                None => Ok(false),
            },
        }
    }

    /// Whether a board is the one that shows an instance of its engine, or of its scheme's.
    pub(super) fn displays(&self, id: Id, instance: &Instance) -> bool {
        let entry = &self.artifacts[&id];
        let about_goal = instance.norm().id == sym!("ngoal");
        match &entry.body {
            Body::View { group, .. } => !about_goal && group_of(instance).is_none_or(|own| own == group),
            _ => about_goal || entry.kind != Kind::Scheme,
        }
    }

    /// The property that stands for one fact of a board, if any does.
    pub(super) fn property_of(&self, id: Id, fact: &Term) -> Option<Term> {
        let entry = &self.artifacts[&id];
        Some(match (entry.kind, fact.shape()) {
            (Kind::Group, ("play", _)) => fact.clone(),
            (Kind::Group, ("responsible", [_, scheme])) => {
                let board = self.beside(id, scheme.name()?)?;
                literal!("responsibleFor", scheme, handle(board), handle(self.view(board, &entry.name)?))
            }
            (Kind::Scheme, ("agent_committed", [agent, mission])) => {
                literal!("commitment", agent, mission, &entry.name)
            }
            (Kind::Scheme, ("goal_argument", [goal, name, value])) => {
                literal!("goalArgument", &entry.name, goal, name, value)
            }
            (Kind::Scheme, ("agent_reported", [agent, report, args])) if self.is_exception(id, report) => {
                literal!("raised", report, args).annotated(literal!("raiser", agent))
            }
            (Kind::Scheme, ("agent_reported", [agent, report, args])) => {
                literal!("account", report, args).annotated(literal!("accountGiver", agent))
            }
            _ => return None,
        })
    }

    pub(crate) fn is_exception(&self, id: Id, report: &Term) -> bool {
        self.holds(id, &literal!("report_of", report, ANY, atom!("exception")))
    }

    /// `goalState(S, Goal, Committed, Done, State)` for `goal_state(Goal, State)`, with those of its
    /// lists that are wanted.
    pub(super) fn goal_state(&self, id: Id, atom: &Term, lists: Wanted) -> Term {
        let (goal, agent, mission) = (&atom.args()[0], Term::Var(0, None), Term::Var(1, None));
        let agents = |at: u32, query: &dyn Fn() -> Term| {
            if lists >> at & 1 == 0 {
                return ANY;
            }
            let found = self.search(id, 2, |solver, _| solver.all(&agent, &query(), 0).unwrap_or_default());
            Term::list(found.into_iter().collect::<indexmap::IndexSet<Term>>())
        };
        let committed = agents(2, &|| {
            Term::conjunction([
                literal!("mission_goal", &mission, goal),
                literal!("agent_committed", &agent, &mission),
            ])
        });
        literal!(
            "goalState",
            self.name_of(id),
            goal,
            committed,
            agents(3, &|| literal!("agent_done", &agent, goal)),
            &atom.args()[1]
        )
    }
}

/// The responsible group that an instance is about, if any.
pub(super) fn group_of(instance: &Instance) -> Option<&Sym> {
    instance.get("Gr")?.name()
}

/// A term with a new variable for each `_`.
fn with_variables(term: &Term, bindings: &mut Bindings) -> Term {
    match term {
        Term::Any => Term::Var(bindings.fresh(1), None),
        _ if term.is_ground() => term.clone(),
        _ => term.map_children(|child| with_variables(child, bindings)),
    }
}

pub(super) fn formation_status(formed: bool) -> Term {
    literal!("formationStatus", if formed { atom!("ok") } else { atom!("nok") })
}

/// A property that lists what the facts of one predicate name.
pub(super) struct Summary {
    pub property: Sym,
    pub kind: Kind,
    pub fact: Sym,
    arity: usize,
    position: usize,
}

pub(super) static SUMMARIES: [Summary; 4] = [
    Summary {
        property: sym!("schemes"),
        kind: Kind::Group,
        fact: sym!("responsible"),
        arity: 2,
        position: 1,
    },
    Summary { property: sym!("subgroups"), kind: Kind::Group, fact: sym!("subgroup"), arity: 3, position: 0 },
    Summary {
        property: sym!("parentGroup"),
        kind: Kind::Group,
        fact: sym!("group_parent"),
        arity: 1,
        position: 0,
    },
    Summary {
        property: sym!("groups"),
        kind: Kind::Scheme,
        fact: sym!("responsible"),
        arity: 2,
        position: 0,
    },
];

fn summary(kind: Kind, property: &str) -> Option<&'static Summary> {
    SUMMARIES.iter().find(|own| own.kind == kind && own.property.as_str() == property)
}

impl Summary {
    pub fn is_of(&self, fact: &Term) -> bool {
        fact.name() == Some(&self.fact) && fact.args().len() == self.arity
    }

    pub fn pattern(&self) -> Term {
        Term::literal(self.fact.clone(), vec![ANY; self.arity])
    }

    pub fn names<'f>(&self, facts: impl IntoIterator<Item = &'f Term>) -> Vec<Term> {
        facts.into_iter().map(|fact| fact.args()[self.position].clone()).collect()
    }

    pub fn property(&self, mut names: Vec<Term>) -> Term {
        let value = if self.arity == 1 { names.pop().unwrap_or(atom!("root")) } else { Term::list(names) };
        Term::literal(self.property.clone(), [value])
    }
}
