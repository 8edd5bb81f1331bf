//! The goal patterns of `{ begin dg(Goal) } ... { end }` and its kin.

use obligo_logic::{Diagnostic, Op, Reader, Source, Step, Sym, Term, atom, literal};

use crate::intention::Trigger;
use crate::plan::{Place, own_belief};

const USAGE: &str = "the patterns are dg(G), bdg(G), ebdg(G), bc(G), smc(G, Failure), rc(G, Motive), \
                     omc(G, Failure, Motive), mg(G) and sga(Event, Context, G)";

pub(super) struct Rewriter {
    pub plans: Vec<(Term, Place)>,
    pub beliefs: Vec<Term>,
    pub place: Place,
    pub namespace: Option<Sym>,
}

/// A term without the offsets of the text that it was read from.
fn unplaced(term: &Term) -> Term {
    term.map_children(unplaced).edit(|parts| parts.place = None)
}

impl Rewriter {
    pub fn apply(&mut self, pattern: &Term) -> Result<(), Diagnostic> {
        let (name, args) = pattern.shape();
        match (name, args) {
            ("bc" | "mg", [_, inner]) | ("smc" | "rc", [_, _, inner]) | ("omc", [_, _, _, inner]) => {
                self.apply(inner)?
            }
            ("bc", [goal]) => self.apply(&literal!("bdg", goal))?,
            ("mg", [goal]) | ("smc" | "rc", [goal, _]) | ("omc", [goal, _, _]) => {
                self.apply(&literal!("bc", goal))?
            }
            _ => {}
        }
        let added = match (name, args) {
            ("dg", [goal]) => self.declarative(goal, false)?,
            ("bdg" | "ebdg", [goal]) => {
                format!("{} -!{goal} <- !{goal}.", self.declarative(goal, name == "ebdg")?)
            }
            ("bc", [goal] | [goal, _]) => format!("+!{goal} <- !{goal}."),
            ("smc", [goal, failure] | [goal, failure, _]) => format!("+{failure} <- .fail_goal({goal})."),
            ("rc", [goal, motive] | [goal, motive, _]) => format!("-{motive} <- .succeed_goal({goal})."),
            ("omc", [goal, failure, motive] | [goal, failure, motive, _]) => {
                format!("+{failure} <- .drop_intention({goal}). -{motive} <- .succeed_goal({goal}).")
            }
            ("mg", [goal] | [goal, _]) => {
                let namespace = goal.namespace().cloned().or(self.namespace.as_ref().map(Term::from));
                self.beliefs.push(own_belief(&goal.edit(|parts| parts.namespace = namespace)));
                format!("-{goal} <- !{goal}.")
            }
            ("sga", [event, context, goal]) => {
                let (event, context) = (event.text(), context.text());
                format!(
                    "@[atomic] {event} : ({context}) <- +>pattern::queued({goal}); !!pattern::take_turns.
                     @[atomic] +!pattern::take_turns : not pattern::busy & pattern::queued(Next)
                        <- +pattern::busy; -pattern::queued(Next); !!pattern::turn({{ !Next }}).
                     +!pattern::take_turns.
                     +!pattern::turn(Steps) <- Steps; -pattern::busy; !!pattern::take_turns.
                     -!pattern::turn(_) <- -pattern::busy; !!pattern::take_turns."
                )
            }
            _ => return Err(Diagnostic::error(format!("`{pattern}` is not a goal pattern")).help(USAGE)),
        };
        let added = self.read(&added)?;
        self.plans.extend(added);
        Ok(())
    }

    /// Makes the plans for a goal succeed only once it is believed, and returns the plans that follow
    /// them. If `exclusive`, each plan is tried once.
    fn declarative(&mut self, goal: &Term, exclusive: bool) -> Result<String, Diagnostic> {
        let step = |kind, subject| Term::operator(Op::Step(kind), [subject]);
        for (number, (plan, _)) in self.plans.iter_mut().enumerate() {
            let is_for_goal = |own: &Trigger| {
                own.is_desire()
                    && own.literal.name() == goal.name()
                    && own.literal.args().len() == goal.args().len()
            };
            let Some(own) = Trigger::spelt(&plan.args()[1]).filter(is_for_goal) else { continue };
            let state = own.literal.with_annotations([]);
            let tried = literal!("tried", number, state.edit(|parts| parts.namespace = None));
            let tried = tried.edit(|parts| parts.namespace = Some(atom!("pattern")));
            *plan = plan.edit(|parts| {
                let mark = exclusive.then(|| step(Step::Add, tried.clone()));
                let steps = crate::plan::steps_of(&parts.args[3]);
                parts.args[3] = Term::body(mark.into_iter().chain(steps).chain([step(Step::Test, state)]));
                if exclusive {
                    parts.args[2] =
                        Term::conjunction([Term::operator(Op::Not, [tried]), parts.args[2].clone()]);
                }
            });
        }
        let forget = format!(".abolish(pattern::tried(_, {goal}))");
        let (first, last) = match exclusive {
            true => {
                (String::new(), format!("+{goal} <- {forget}; .succeed_goal({goal}). -{goal} <- {forget}."))
            }
            false => (format!("+!{goal} : .intend({goal})."), format!("+{goal} <- .succeed_goal({goal}).")),
        };
        let first = self.read(&format!("+!{goal} : {goal}. {first}"))?;
        self.plans.splice(0..0, first);
        Ok(last)
    }

    fn read(&self, text: &str) -> Result<Vec<(Term, Place)>, Diagnostic> {
        let mut reader = Reader::new(&Source::new("<pattern>", text));
        reader.namespace.clone_from(&self.namespace);
        let mut plans = Vec::new();
        while !reader.at_end() {
            reader.next_statement();
            let plan =
                reader.plan().map_err(|_| Diagnostic::error("this pattern makes no plans").help(USAGE))?;
            plans.push((unplaced(&plan), self.place.clone()));
        }
        Ok(plans)
    }
}
