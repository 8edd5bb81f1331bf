//! Plans, compiled to a flat list of steps.

use std::sync::Arc;

use obligo_logic::{Change, Compare, Op, Source, Step, Subject, Sym, Term, atom, literal, sym};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::actions::{self, Action, Code};
use crate::direct::{Shortcut, Test};
use crate::intention::{Trigger, has_source};
use crate::library::Library;

/// The position after a plan's last step.
pub(crate) const END: u32 = u32::MAX - 1;
/// The position of a plan whose goal counts as achieved, whatever its goal condition says.
pub(crate) const ACHIEVED: u32 = u32::MAX;

pub(crate) struct Plan {
    /// The plan as it was written, with a label that names its sources.
    pub term: Term,
    /// Of its text, without the label. Stored intentions find it again by this.
    pub hash: u64,
    pub trigger: Trigger,
    pub head: Head,
    /// The first parts of its context, each with the formula that starts there, and the rest of it.
    pub guards: Box<[(Test, Term)]>,
    pub context: Option<Term>,
    pub until: Option<Term>,
    pub steps: Box<[Node]>,
    pub width: u32,
    pub atomic: bool,
    pub sub_plans: Option<Library>,
    /// The variables of its trigger and context, which its sub-plans share.
    pub shared: Box<[u32]>,
    pub place: Option<Place>,
}

/// Where a plan was written.
#[derive(Clone)]
pub(crate) struct Place {
    pub source: Arc<Source>,
    pub offset: usize,
    pub line: usize,
}

impl Place {
    pub fn is_built_in(&self) -> bool {
        self.source.name.starts_with('$')
    }
}

/// How much of an event a trigger looks at.
pub(crate) enum Head {
    /// The arguments.
    Bare,
    /// The arguments, and `source(..)` with this inside.
    Sourced(Term),
    Whole,
}

pub(crate) struct Node {
    pub kind: Kind,
    pub term: Term,
    pub shortcut: Option<Shortcut>,
    /// The step that follows.
    pub next: u32,
    /// Where each of its bodies starts.
    pub bodies: [u32; 2],
    pub offset: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// A constraint, or an internal action that only answers.
    Solve,
    Command(&'static Action),
    /// An operation on an artifact.
    Operate,
    /// A variable that holds one of those, or a body.
    Indirect,
    Step(Step),
}

impl Kind {
    /// The kind of a step that has no sign before it.
    pub fn of(term: &Term) -> Self {
        match (term.op(), term.name()) {
            (Some(Op::Variable), _) => Self::Indirect,
            (Some(Op::Literal), _) if !matches!(term.shape(), ("true" | "false", [])) => Self::Operate,
            (Some(Op::Action), Some(name)) => {
                let command = actions::find(name).filter(|action| !matches!(action.code, Code::Query(_)));
                command.map_or(Self::Solve, Self::Command)
            }
            _ if term.is_variable() => Self::Indirect,
            _ => Self::Solve,
        }
    }
}

/// FNV-1a, which does not differ between releases or machines.
pub(crate) fn hash_text(text: &str) -> u64 {
    text.bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

pub(crate) fn steps_of(body: &Term) -> Vec<Term> {
    let single = || vec![Term::operator(Op::Step(Step::Do), [body.clone()])];
    body.to_body().map_or_else(single, |body| body.steps().to_vec())
}

impl Plan {
    /// Compiles a plan term; `None` if it is not one.
    pub fn compile(term: Term, place: Option<Place>) -> Option<Self> {
        Self::compile_within(term, place, false)
    }

    /// Sub-plans share their slots with the plan around them, so neither can be given more.
    fn compile_within(term: Term, place: Option<Place>, is_sub_plan: bool) -> Option<Self> {
        let (Some(Op::Plan), [label, trigger, context, body, until, sub_plans]) = (term.op(), term.args())
        else {
            return None;
        };
        let (mut trigger, mut equations) = (Trigger::spelt(trigger)?, Vec::new());
        let (mut steps, mut shared) = (Vec::new(), Vec::new());
        lay_out(&steps_of(body), END, &mut steps);
        let compile_inner =
            |inner: &Term| Self::compile_within(inner.clone(), place.clone(), true).map(PlanRef::own);
        let sub_plans: Vec<_> = sub_plans.items().iter().filter_map(compile_inner).collect();
        if !sub_plans.is_empty() {
            [&trigger.literal, context]
                .iter()
                .for_each(|part| part.visit_variables(&mut |slot, _| shared.push(slot)));
        }
        if trigger.literal.is_literal()
            && trigger.literal.has_expression()
            && sub_plans.is_empty()
            && !is_sub_plan
        {
            (trigger.literal, equations) = trigger.literal.without_expressions(term.width() as u32);
        }
        let width = (term.width() + equations.len()) as u32;
        let conditions = context.conjuncts().into_iter().filter(|part| **part != atom!("true")).cloned();
        let (guards, context) = Test::leading(&Term::conjunction(conditions.chain(equations)));
        Some(Self {
            hash: hash_text(&term.edit(|parts| parts.args[0] = Term::Nil).to_string())
                ^ u64::from(is_atomic(label)),
            head: head_of(&trigger.literal),
            trigger,
            guards,
            context: context.filter(|context| *context != atom!("true")),
            until: Some(until.clone()).filter(|until| *until != Term::Nil),
            steps: steps.into(),
            width,
            atomic: is_atomic(label),
            sub_plans: (!sub_plans.is_empty()).then(|| Library::of(sub_plans, &[])),
            shared: shared.into(),
            term,
            place,
        })
    }

    /// A plan that only runs a body.
    pub fn of_body(body: Term) -> Option<Self> {
        let trigger = Term::operator(Op::trigger(Change::Add, Subject::Belief), [atom!("body")]);
        let parts = [Term::Nil, trigger, atom!("true"), body, Term::Nil, Term::Nil];
        Self::compile(Term::operator(Op::Plan, parts), None)
    }

    pub fn label(&self) -> &Term {
        &self.term.args()[0]
    }

    #[inline]
    pub fn start(&self) -> u32 {
        if self.steps.is_empty() { END } else { 0 }
    }

    /// Its body from the step at this position on, or from the step that has that inside it.
    pub fn steps_from(&self, at: u32) -> Term {
        let mut end = 0;
        Term::body(steps_of(&self.term.args()[3]).into_iter().skip_while(|step| {
            end += size(step);
            end <= at
        }))
    }

    /// Whether it is one of ours, and not the user's.
    pub fn is_built_in(&self) -> bool {
        self.place.as_ref().is_some_and(Place::is_built_in)
    }

    /// If a step compares a variable that an earlier one has set to a constant, the place of that one.
    /// Jason gives a comparison the place at which the value of its left side was written.
    pub fn origin_of_compared(&self, at: u32) -> Option<Place> {
        let (step, earlier) = self.steps.get(..=at as usize)?.split_last()?;
        let (Kind::Solve, Some(Op::Compare(_)), [compared @ Term::Var(..), _]) =
            (step.kind, step.term.op(), step.term.args())
        else {
            return None;
        };
        let sets = |node: &Node| {
            node.term.op() == Some(Op::Compare(Compare::Unify))
                && matches!(node.term.args(), [variable, value] if variable == compared && value.is_constant())
        };
        self.locate(earlier.iter().position(sets)? as u32).filter(|_| !self.is_built_in())
    }

    /// The offset and the line of a step, or else of the plan.
    pub fn locate(&self, at: u32) -> Option<Place> {
        let place = self.place.as_ref()?;
        let offset = self.steps.get(at as usize).and_then(|step| step.offset).or(self.term.place());
        let offset = offset.unwrap_or(place.offset);
        let lines = place.source.text.get(place.offset..offset).map_or(0, |text| text.matches('\n').count());
        Some(Place { source: place.source.clone(), offset, line: place.line + lines })
    }
}

fn is_atomic(label: &Term) -> bool {
    label.annotation(&sym!("atomic")).is_some()
}

fn head_of(literal: &Term) -> Head {
    let plain = literal.is_literal()
        && !literal.has_expression()
        && literal
            .as_compound()
            .is_none_or(|own| own.tail().is_none() && own.namespace().is_none() && !own.negated());
    match literal.annotations() {
        [] if plain => Head::Bare,
        [only] if plain && only.annotations().is_empty() => match only.shape() {
            ("source", [inner]) => Head::Sourced(inner.clone()),
            _ => Head::Whole,
        },
        _ => Head::Whole,
    }
}

/// The bodies inside a step.
fn bodies(step: &Term) -> &[Term] {
    match step.op() {
        Some(Op::Step(Step::If | Step::For | Step::While)) => step.args().get(1..).unwrap_or_default(),
        Some(Op::Step(Step::ForkAll | Step::ForkAny)) => step.args(),
        _ => &[],
    }
}

fn size(step: &Term) -> u32 {
    1 + bodies(step).iter().flat_map(steps_of).map(|inner| size(&inner)).sum::<u32>()
}

/// Appends the steps in the order of their text, and returns where they start.
fn lay_out(steps: &[Term], after: u32, nodes: &mut Vec<Node>) -> u32 {
    let start = if steps.is_empty() { after } else { nodes.len() as u32 };
    for (position, step) in steps.iter().enumerate() {
        let own = nodes.len() as u32;
        let next = if position + 1 == steps.len() { after } else { own + size(step) };
        let (sign, subject) = match (step.op(), step.args().first()) {
            (Some(Op::Step(sign)), Some(subject)) => (sign, subject),
            _ => (Step::Do, step),
        };
        let term = match sign {
            Step::Add
            | Step::AddFirst
            | Step::AddLast
            | Step::AddApart
            | Step::Replace
            | Step::Delete
            | Step::DeleteApart => own_belief(subject),
            _ => subject.clone(),
        };
        let kind = if sign == Step::Do { Kind::of(subject) } else { Kind::Step(sign) };
        nodes.push(Node {
            kind,
            term,
            shortcut: Shortcut::of(sign, subject),
            next,
            bodies: [next; 2],
            offset: step.place(),
        });
        let after_body = match sign {
            Step::For | Step::While => own,
            Step::ForkAll | Step::ForkAny => END,
            _ => next,
        };
        for (which, body) in bodies(step).iter().take(2).enumerate() {
            nodes[own as usize].bodies[which] = lay_out(&steps_of(body), after_body, nodes);
        }
    }
    start
}

/// A literal with `source(self)`, unless it names a source.
#[inline]
pub(crate) fn own_belief(belief: &Term) -> Term {
    if !belief.is_literal()
        || has_source(belief)
        || belief.as_compound().is_some_and(|own| own.tail().is_some())
    {
        return belief.clone();
    }
    belief.annotated(literal!("source", Sym::fixed(&"self")))
}

/// A plan as a library or an intention holds it. Those of the program are not counted, so that agents
/// on different threads do not contend for them.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum PlanRef {
    Program {
        hash: u64,
        #[serde(skip)]
        index: u32,
    },
    Own(#[serde(serialize_with = "write_plan", deserialize_with = "read_plan")] Arc<Plan>),
}

fn write_plan<S: Serializer>(plan: &Arc<Plan>, to: S) -> Result<S::Ok, S::Error> {
    plan.term.serialize(to)
}

fn read_plan<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<Plan>, D::Error> {
    let plan = Plan::compile(Term::deserialize(from)?, None);
    plan.map(Arc::new).ok_or_else(|| serde::de::Error::custom("not a plan"))
}

impl PlanRef {
    pub fn own(plan: Plan) -> Self {
        Self::Own(Arc::new(plan))
    }

    #[inline]
    pub fn get<'p>(&'p self, program: &'p [Plan]) -> &'p Plan {
        match self {
            Self::Program { index, .. } => &program[*index as usize],
            Self::Own(plan) => plan,
        }
    }

    /// Whether it is the very same plan, label and all.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Program { index: own, .. }, Self::Program { index, .. }) => own == index,
            (Self::Own(own), Self::Own(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }

    fn hash(&self) -> u64 {
        match self {
            Self::Program { hash, .. } => *hash,
            Self::Own(plan) => plan.hash,
        }
    }
}

impl PartialEq for PlanRef {
    fn eq(&self, other: &Self) -> bool {
        self.hash() == other.hash()
    }
}

impl std::fmt::Debug for PlanRef {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "plan {:016x}", self.hash())
    }
}
