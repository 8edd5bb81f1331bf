//! The norm trace: each operation on a board, and how it changed the visible facts.

use std::collections::BTreeMap;

use obligo_logic::{Sym, Term, Time, atom, literal, sym};
use obligo_norm_engine::{Ending, Event, Instance, Modality, Work};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::environment::{Body, Id, Kind};
use crate::why::Memory;
use crate::{Environment, Failure};

/// What a step of a trace does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Line {
    /// Opens the specification in this file, under a name for its organisation board.
    Spec(String, String),
    /// Opens an empty normative board under this name.
    Norms(String),
    /// An agent calls an operation on a board.
    Operation(Sym, String, Term),
    /// The clock moves by this many milliseconds.
    Wait(Time),
    /// An agent ends, and loses its roles and missions.
    Death(Sym),
}

/// A line of a trace with its effect: `! reason`, or the `-` lines and then the `+` lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// What was done.
    pub line: Line,
    /// What came of it.
    pub effects: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Tracer {
    /// `None` if only the memory is wanted.
    steps: Option<Vec<Step>>,
    pub memory: Option<Memory>,
    /// The time up to which `wait` lines have been written.
    pub time: Time,
    /// The workspace of the first board, and the first organisation board there.
    home: Option<Id>,
    org: Option<Id>,
    /// How many times each visible fact is there: two norms may give the same obligation.
    counts: FxHashMap<Term, usize>,
    /// The facts that this step has touched: whether each was there before, and how it last ended.
    touched: FxHashMap<Term, (bool, Option<Ending>)>,
}

impl Tracer {
    /// Whether a trace is wanted, and not only the memory.
    pub fn is_written(&self) -> bool {
        self.steps.is_some()
    }

    fn note(&mut self, fact: Term, added: bool, ending: Option<Ending>) {
        let count = self.counts.entry(fact.clone()).or_default();
        let touched = self.touched.entry(fact.clone()).or_insert((*count > 0, None));
        touched.1 = ending.or(touched.1);
        *count = if added { *count + 1 } else { count.saturating_sub(1) };
        if *count == 0 {
            self.counts.remove(&fact);
        }
    }

    fn effects(&mut self) -> Vec<String> {
        let changed =
            self.touched.drain().filter(|(fact, (before, _))| *before != self.counts.contains_key(fact));
        let sorted: BTreeMap<_, _> = changed
            .map(|(fact, (before, ending))| ((!before, compact(&fact)), ending.filter(|_| before)))
            .collect();
        let line = |((added, fact), ending): ((bool, String), Option<Ending>)| match ending {
            Some(ending) => format!("- {fact} {}", ending.name()),
            None => format!("{} {fact}", if added { '+' } else { '-' }),
        };
        sorted.into_iter().map(line).collect()
    }
}

/// A fact without the spaces around its operators, and without quotes around names of one word.
fn compact(fact: &Term) -> String {
    let text = fact.to_string();
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let (mut compact, mut rest) = (String::with_capacity(text.len()), &text[..]);
    while let Some(at) = rest.find([' ', '"', '\'']) {
        compact.push_str(&rest[..at]);
        let (mark, after) = (char::from(rest.as_bytes()[at]), &rest[at + 1..]);
        if mark == ' ' {
            compact.extend((compact.ends_with(is_letter) && after.starts_with(is_letter)).then_some(' '));
            rest = after;
            continue;
        }
        let mut escaped = false;
        let closes = |c: char| {
            !std::mem::replace(&mut escaped, false) && {
                escaped = c == '\\';
                c == mark
            }
        };
        let inside = &after[..after.find(closes).unwrap_or(after.len())];
        let bare =
            mark == '\'' && !inside.is_empty() && inside.chars().all(|c| is_letter(c) || "-.".contains(c));
        let quote = (!bare).then_some(mark);
        compact.extend(quote.into_iter().chain(inside.chars()).chain(quote));
        rest = after.get(inside.len() + 1..).unwrap_or("");
    }
    compact + rest
}

pub(crate) fn visible_instance(instance: &Instance) -> Term {
    let (name, short) = (instance.modality().name(), [instance.agent(), instance.aim()]);
    if short.iter().all(Term::is_ground) {
        return Term::literal_of(name, short);
    }
    // Variables are numbered as in the whole.
    let term = instance.term();
    Term::literal(name, [term.args()[0].clone(), term.args()[2].clone()])
}

impl Environment {
    /// Starts a trace from the present state.
    pub fn start_trace(&mut self) {
        let memory = self.tracer.take().and_then(|tracer| tracer.memory);
        self.start_tracer(Some(Vec::new()), memory);
    }

    pub(crate) fn start_tracer(&mut self, steps: Option<Vec<Step>>, memory: Option<Memory>) {
        let mut tracer = Tracer { time: self.now, steps, memory, ..Tracer::default() };
        self.artifacts
            .keys()
            .flat_map(|id| self.visible(*id))
            .for_each(|(fact, _)| tracer.note(fact, true, None));
        tracer.touched.clear();
        self.tracer = Some(Box::new(tracer));
        let mut ids: Vec<Id> = self.artifacts.keys().copied().collect();
        ids.sort_unstable();
        ids.into_iter().for_each(|id| self.take_bearings(id));
    }

    /// The steps traced since the last call.
    pub fn take_trace(&mut self) -> Vec<Step> {
        self.tracer.as_mut().and_then(|tracer| tracer.steps.as_mut()).map(std::mem::take).unwrap_or_default()
    }

    /// The visible form of a fact or an atom of a board, if it has one.
    pub(crate) fn visible_fact(&self, id: Id, fact: &Term) -> Option<Term> {
        let entry = &self.artifacts[&id];
        let board = &entry.name;
        Some(match (entry.kind, fact.shape()) {
            (Kind::Group, ("play", [_, _, _]) | ("responsible", [_, _])) | (_, ("sanction", [_, _])) => {
                fact.clone()
            }
            (Kind::Group, ("group_formed", [])) | (Kind::Scheme, ("scheme_formed", [])) => {
                literal!("well_formed", board)
            }
            (Kind::Scheme, ("agent_committed", [agent, mission])) => {
                literal!("committed", agent, mission, board)
            }
            (Kind::Scheme, ("goal_state", [goal, state])) if *state != atom!("waiting") => {
                Term::literal(state.to_name(), [board.into(), goal.clone()])
            }
            (Kind::Scheme, ("agent_reported", [agent, report, args])) => {
                let name = if self.is_exception(id, report) { sym!("raised") } else { sym!("account") };
                Term::literal(name, [board.into(), report.clone(), agent.clone(), args.clone()])
            }
            _ => return None,
        })
    }

    /// All the visible facts of a board, each with the outcome that it has if the board goes.
    fn visible(&self, id: Id) -> Vec<(Term, Option<Ending>)> {
        let Some(board) = self.board(id) else { return Vec::new() };
        let atoms = board.rules().into_iter().flat_map(|rules| [&rules.formed, &rules.goal_states]);
        let facts = board.engine.facts().chain(atoms.flat_map(|atoms| board.engine.true_atoms(atoms)));
        let instances =
            board.engine.instances().map(|own| (visible_instance(&own), shown(&own, Ending::Inactive)));
        facts.filter_map(|fact| Some((self.visible_fact(id, fact)?, None))).chain(instances).collect()
    }

    pub(crate) fn trace_work(&mut self, id: Id, work: &Work, is_new: bool) {
        self.remember_work(id, work);
        let Some(board) = self.traced_time().and_then(|_| self.board(id)) else { return };
        let mut notes = Vec::new();
        if is_new {
            notes.extend(self.visible(id).into_iter().map(|(fact, _)| (fact, true, None)));
        } else {
            let atoms = board.rules().into_iter().flat_map(|rules| [&rules.formed, &rules.goal_states]);
            let changed = atoms.flat_map(|atoms| board.engine.changed_atoms(work, atoms));
            notes.extend(
                changed.filter_map(|(atom, holds)| Some((self.visible_fact(id, atom)?, holds, None))),
            );
            notes.extend(work.events.iter().filter_map(|event| match event {
                Event::Added(fact) => Some((self.visible_fact(id, fact)?, true, None)),
                Event::Removed(fact) => Some((self.visible_fact(id, fact)?, false, None)),
                Event::Started(instance) => Some((visible_instance(instance), true, None)),
                Event::Ended(instance, ending) => {
                    Some((visible_instance(&instance.as_started()), false, shown(instance, *ending)))
                }
                Event::Sanction { .. } => None,
            }));
        }
        if let Some(tracer) = &mut self.tracer {
            notes.into_iter().for_each(|(fact, added, ending)| tracer.note(fact, added, ending));
        }
    }

    pub(crate) fn trace_burial(&mut self, id: Id) {
        self.remember_burial(id);
        if let Some(mut tracer) = self.tracer.take_if(|tracer| tracer.is_written()) {
            self.visible(id).into_iter().for_each(|(fact, ending)| tracer.note(fact, false, ending));
            self.tracer = Some(tracer);
        }
    }

    /// Ends a step.
    pub(crate) fn trace(&mut self, line: Line, failure: Option<&Failure>) {
        let Some(tracer) = &mut self.tracer else { return };
        let reason = |failure: &Failure| {
            let reason = failure
                .reason
                .as_ref()
                .map(|reason| if reason.shape().0 == "reason" { &reason.args()[0] } else { reason });
            let named = failure
                .norm()
                .or(reason)
                .map(|reason| reason.name().map_or_else(|| compact(reason), Sym::to_string));
            vec![format!("! {}", named.unwrap_or_else(|| "error".to_owned()))]
        };
        let effects = failure.map_or_else(|| tracer.effects(), reason);
        self.add_step(Step { line, effects }, failure);
    }

    fn add_step(&mut self, step: Step, failure: Option<&Failure>) {
        self.remember_step(&step.line, failure);
        if let Some(steps) = self.tracer.as_mut().and_then(|tracer| tracer.steps.as_mut()) {
            steps.push(step);
        }
    }

    /// Writes a `wait` for the time that has passed, or in any case if deadlines have.
    pub(crate) fn trace_clock(&mut self, deadlines_passed: bool) {
        let Some(tracer) = self.tracer.as_mut().filter(|tracer| deadlines_passed || tracer.time < self.now)
        else {
            return;
        };
        let passed = self.now - std::mem::replace(&mut tracer.time, self.now);
        self.trace(Line::Wait(passed), None);
    }

    /// Lets the first board of a trace fix which workspace goes without saying, and which board is `org`.
    fn take_bearings(&mut self, id: Id) {
        let (Some(tracer), entry) = (&mut self.tracer, &self.artifacts[&id]) else { return };
        if entry.kind != Kind::Hosted
            && *tracer.home.get_or_insert(entry.workspace) == entry.workspace
            && entry.kind == Kind::Organisation
        {
            tracer.org.get_or_insert(id);
        }
    }

    /// The name of a board in the trace: `WORKSPACE/NAME` unless it is in the first workspace.
    pub(crate) fn alias(&self, id: Id) -> String {
        let entry = &self.artifacts[&id];
        match &self.tracer {
            Some(tracer) if tracer.org == Some(id) => "org".to_owned(),
            Some(tracer) if tracer.home.is_some_and(|home| home != entry.workspace) => {
                let path = &self.workspaces[&entry.workspace].path;
                format!(
                    "{}/{}",
                    path.strip_prefix("/main/").unwrap_or(path.trim_start_matches('/')),
                    entry.name
                )
            }
            _ => entry.name.to_string(),
        }
    }

    /// The line for an operation that is about to run.
    pub(crate) fn trace_line(&mut self, agent: &Sym, id: Id, operation: &Term) -> Option<Line> {
        let (name, args) = operation.shape();
        let offered =
            name != "debug" && crate::boards::offering(operation).contains(&self.artifacts[&id].kind);
        let mut plain = operation.parts().filter(|_| offered)?;
        self.trace_clock(false);
        (plain.annotations, plain.tail, plain.namespace) = Default::default();
        if name.starts_with("create") && args.last().is_some_and(Term::is_variable) {
            plain.args.pop();
        }
        if let ("load", Some(given)) = (name, args.first()) {
            plain.args[0] = self
                .program(&given.text())
                .map_or_else(|_| given.clone(), |source| Term::string(&source.text));
        }
        Some(Line::Operation(agent.clone(), self.alias(id), plain.build()))
    }

    /// The lines for a board that `makeArtifact` has made.
    pub(crate) fn trace_new_board(&mut self, agent: &Sym, id: Id) {
        if self.tracer.is_none() {
            return;
        }
        self.take_bearings(id);
        let (entry, alias) = (&self.artifacts[&id], self.alias(id));
        match (&entry.body, self.board(id).and_then(|board| board.of.as_ref())) {
            (Body::Organisation(organisation, _), _) => {
                self.trace(Line::Spec(organisation.spec.source.name.clone(), alias), None)
            }
            (_, None) => self.trace(Line::Norms(alias), None),
            (_, Some((organisation, kind))) => {
                let create =
                    if entry.kind == Kind::Group { sym!("createGroup") } else { sym!("createScheme") };
                let create = Term::literal(create, [Term::from(&entry.name), kind.id().clone()]);
                let (file, maker) = (organisation.spec.source.name.clone(), format!("{alias}_org"));
                self.add_step(Step { line: Line::Spec(file, maker.clone()), effects: Vec::new() }, None);
                self.trace(Line::Operation(agent.clone(), maker, create), None);
            }
        }
    }
}

/// A permission is shown without an outcome.
fn shown(instance: &Instance, ending: Ending) -> Option<Ending> {
    (instance.modality() != Modality::Permission).then_some(ending)
}
