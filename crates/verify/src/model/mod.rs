//! What can happen in one scheme with one staffing: its states, and the steps between them.

mod arguments;
mod classes;
mod items;
mod keys;
mod mentions;
mod moves;
pub(crate) mod patterns;
mod rules;
mod state;
pub(crate) mod wording;
mod zone;

use std::cell::Cell;
use std::fmt::Write;
use std::sync::Arc;

use obligo_artifacts::{Failure, Organisation, Rehearsal};
use obligo_logic::{Diagnostic, Sym, Term, literal};
use obligo_org_spec::{DutyKind, Scheme};
use rustc_hash::FxHashMap;

pub(crate) use classes::{Act, Class, Conduct, Goal};
use items::Items;
pub(crate) use keys::{Key, Keys};
pub(crate) use moves::{Alarm, Deed, Move};
pub(crate) use state::State;
use wording::Wording;
pub(crate) use zone::Zone;

use crate::Bound;
use crate::never::Never;
use crate::staffing::Cast;
use crate::stage::Stage;

/// A scheme of a specification, who is to carry it out, and what must not hold in it.
pub(crate) struct Subject<'s> {
    pub organisation: &'s Arc<Organisation>,
    pub scheme: &'s Scheme,
    pub cast: &'s Cast,
    /// The name of the scheme's board.
    pub board: &'s Sym,
    /// The missions to which any agent may commit.
    pub open_to_all: &'s [usize],
    pub never: Vec<&'s Never>,
    /// Whether only those formulas are checked, with the failures and missed deadlines that they mention.
    pub is_for_never: bool,
}

pub(crate) struct Model<'s> {
    pub subject: &'s Subject<'s>,
    pub wording: Wording,
    pub rehearsal: Rehearsal,
    /// The position in the board's circuit of each of its atoms.
    nodes: FxHashMap<Term, u32>,
    pub classes: Vec<Class>,
    /// In the order of the scheme's goals.
    pub goals: Vec<Goal>,
    /// The class of [`Act::Wait`], if a deadline may be missed.
    pub wait: Option<usize>,
    /// The node that says that the root goal is satisfied or released.
    pub finished: Option<u32>,
    /// The nodes that should stay false.
    pub watches: Vec<(Alarm, u32)>,
    /// What keeps the model from having every behaviour.
    pub gap: Cell<Option<Bound>>,
    /// The test that [`Bound::Values`] is about.
    pub obstacle: Option<String>,
    /// A warning for each formula that the board could not evaluate, and took as false.
    pub faults: Vec<Diagnostic>,
    items: Items,
}

impl<'s> Model<'s> {
    pub fn new(subject: &'s Subject<'s>) -> Result<Self, Failure> {
        let Subject { organisation, cast, board, .. } = subject;
        let rehearse = |rules: &str| {
            let stage = Stage::new(organisation, cast, false);
            stage.refusal.map_or(Ok(()), Err)?;
            Rehearsal::new(stage.environment, board, rules)
        };
        let never: Vec<Term> = subject.never.iter().map(|own| own.on_board()).collect();
        let mut rules = include_str!("watch.npl").to_owned();
        for (at, formula) in never.iter().enumerate() {
            // Writing to a string cannot fail.
            let _ = writeln!(rules, "verify_never({at}) :- {formula} .");
        }
        let plain = rehearse("scope verify { }")?;
        let wording = Wording::new(subject, plain.start(), &never);
        for fact in facts(subject, &wording) {
            let _ = writeln!(rules, "{fact}.");
        }
        let rehearsal = rehearse(&format!("scope verify {{\n{rules}}}"))?;
        let atoms = (0..).zip(rehearsal.start().program().nodes());
        let nodes = atoms.filter_map(|(at, (literal, _))| Some((literal?.clone(), at))).collect();
        let mut model = Self {
            subject,
            gap: Cell::new((!wording.is_predictable).then_some(Bound::Unpredictable)),
            obstacle: None,
            items: Items::new(subject),
            wording,
            rehearsal,
            nodes,
            classes: Vec::new(),
            goals: Vec::new(),
            wait: None,
            faults: Vec::new(),
            finished: None,
            watches: Vec::new(),
        };
        model.add_classes();
        model.add_watches();
        Ok(model)
    }

    /// The node of an atom. One that has none is never true.
    pub fn node(&self, atom: &Term) -> Option<u32> {
        self.nodes.get(atom).copied()
    }

    fn add_watches(&mut self) {
        self.finished = self.node(&obligo_logic::atom!("verify_finished"));
        let mut all: Vec<_> = (0..self.subject.never.len())
            .map(|at| (Alarm::Never(at), literal!("verify_never", at)))
            .collect();
        let policies = self.subject.scheme.policies.iter().filter(|_| !self.subject.is_for_never);
        for report in policies.flat_map(|policy| &policy.reports) {
            all.push((Alarm::Unraised(report.id.clone()), literal!("verify_unraised", &report.id)));
            all.push((Alarm::Unhandled(report.id.clone()), literal!("verify_unhandled", &report.id)));
        }
        self.watches = all.into_iter().filter_map(|(alarm, atom)| Some((alarm, self.node(&atom)?))).collect();
    }
}

/// What `watch.npl` is told of a scheme.
fn facts(Subject { scheme, cast, .. }: &Subject<'_>, wording: &Wording) -> Vec<Term> {
    let id = |goal: usize| Term::from(&scheme.goals[goal].id);
    let mut facts = Vec::from_iter(scheme.root.map(|root| literal!("verify_root", id(root))));
    facts.extend(cast.groups.iter().map(|group| literal!("verify_group", &group.name)));
    for (at, goal) in scheme.goals.iter().enumerate() {
        let handles =
            goal.duty.as_ref().filter(|duty| matches!(duty.kind, DutyKind::Handling | DutyKind::Treatment));
        let target = handles.and_then(|duty| scheme.policies[duty.policy].target);
        facts.extend(target.map(|target| literal!("verify_repairs", id(at), id(target))));
        if goal.ttf.is_some() && wording.may_be_late(&id(at)) {
            facts.push(literal!("verify_missable", id(at)));
        }
    }
    let triggered = scheme.policies.iter().enumerate().filter(|(at, _)| wording.is_on_failure(*at));
    facts.extend(
        triggered.filter_map(|(_, policy)| Some(literal!("verify_on_failure", &policy.reports.first()?.id))),
    );
    facts
}
