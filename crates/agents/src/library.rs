//! An agent's plans in order, indexed by their triggers.

use std::sync::Arc;

use hashbrown::HashTable;
use obligo_artifacts::{Interest, Interests};
use obligo_logic::{Change, Op, Predicate, Subject, Sym, Term, nearest};
use rustc_hash::FxHashMap;

use crate::intention::Trigger;
use crate::plan::{Plan, PlanRef};

/// From this many plans for one predicate on, they are indexed on an argument.
const MANY: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct Library {
    pub plans: Vec<PlanRef>,
    buckets: HashTable<Bucket>,
    /// The plans whose trigger is a variable, by its kind.
    general: Vec<(Op, Vec<u32>)>,
    /// The percepts that some plan could react to.
    pub interests: Arc<Interests>,
    /// Whether some plan follows the states of goals.
    pub has_meta_plans: bool,
    /// Whether some plan is for `+!kqml_received`.
    pub handles_messages: bool,
    /// Whether some plan is for `+jag_sleeping` or `+jag_awaking`.
    pub minds_sleep: bool,
    /// Whether some plan looks for intentions by their goals.
    pub seeks_goals: bool,
}

/// The positions of the plans for one kind of event and one predicate.
#[derive(Clone)]
struct Bucket {
    op: Op,
    predicate: Predicate,
    /// The signs and namespaces of their triggers.
    varieties: Vec<(bool, Option<Term>)>,
    all: Vec<u32>,
    index: Option<ArgumentIndex>,
}

#[derive(Clone, Default)]
struct ArgumentIndex {
    position: usize,
    by_key: FxHashMap<Term, Vec<u32>>,
    open: Vec<u32>,
}

/// What two arguments must share to unify, if they both have it.
#[inline]
pub(crate) fn key(arg: &Term) -> Option<Term> {
    match arg {
        Term::Atom(_) | Term::Num(_) | Term::Str(_) => Some(arg.clone()),
        Term::Compound(literal) if literal.op() == Op::Literal => Some(literal.name().into()),
        _ => None,
    }
}

#[inline]
fn variety(literal: &Term) -> (bool, Option<&Term>) {
    literal.as_compound().map_or((false, None), |own| (own.negated(), own.namespace()))
}

impl Bucket {
    #[inline(always)]
    fn is_for(&self, op: Op, literal: &Term) -> bool {
        self.op == op
            && literal.name() == Some(&self.predicate.name)
            && literal.args().len() == usize::from(self.predicate.arity)
    }
}

impl ArgumentIndex {
    fn add(&mut self, at: u32, literal: &Term) {
        match literal.args().get(self.position).and_then(key) {
            Some(key) => self.by_key.entry(key).or_default().push(at),
            None => self.open.push(at),
        }
    }
}

/// The positions of the plans that might be relevant to an event, in order.
pub(crate) struct Candidates<'l>([&'l [u32]; 3]);

impl Iterator for Candidates<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let list = match &mut self.0 {
            [only, [], []] => only,
            lists => lists.iter_mut().filter(|list| !list.is_empty()).min_by_key(|list| list[0])?,
        };
        list.split_off_first().map(|at| *at as usize)
    }
}

impl Library {
    pub fn of(plans: impl IntoIterator<Item = PlanRef>, program: &[Plan]) -> Self {
        let mut library = Self::default();
        plans.into_iter().for_each(|plan| library.push(plan, program));
        library
    }

    pub fn push(&mut self, reference: PlanRef, program: &[Plan]) {
        let at = self.plans.len() as u32;
        self.plans.push(reference.clone());
        let plan = reference.get(program);
        self.take_interest(plan);
        self.has_meta_plans |= plan.trigger.change == Change::State;
        self.handles_messages |= plan.trigger.literal.shape().0 == "kqml_received";
        self.minds_sleep |= matches!(plan.trigger.literal.shape().0, "jag_sleeping" | "jag_awaking");
        const SEEKING: &[&str] =
            &[".intend", ".desire", ".drop_intention", ".drop_desire", ".succeed_goal", ".fail_goal"];
        self.seeks_goals = self.seeks_goals || calls(&plan.term, SEEKING);
        let (op, literal) = (plan.trigger.op(), &plan.trigger.literal);
        let Some(name) = literal.name().filter(|_| literal.is_literal()) else {
            match self.general.iter_mut().find(|(own, _)| *own == op) {
                Some((_, positions)) => positions.push(at),
                None => self.general.push((op, vec![at])),
            }
            return;
        };
        let entry = self.buckets.entry(
            Predicate::code_of(literal),
            |own| own.is_for(op, literal),
            |own| own.predicate.code(),
        );
        let predicate = Predicate {
            name: name.clone(),
            arity: literal.args().len() as u16,
            negated: false,
            namespace: None,
        };
        let bucket = entry
            .or_insert(Bucket { op, predicate, varieties: Vec::new(), all: Vec::new(), index: None })
            .into_mut();
        let own = (variety(literal).0, literal.namespace().cloned());
        if !bucket.varieties.contains(&own) {
            bucket.varieties.push(own);
        }
        bucket.all.push(at);
        if bucket.all.len() >= MANY && bucket.all.len().is_power_of_two() {
            let on = |position: usize| {
                let mut index = ArgumentIndex { position, ..ArgumentIndex::default() };
                bucket
                    .all
                    .iter()
                    .for_each(|at| index.add(*at, &self.plans[*at as usize].get(program).trigger.literal));
                index
            };
            bucket.index =
                (0..literal.args().len().min(MANY)).rev().map(on).max_by_key(|index| index.by_key.len());
        } else if let Some(index) = &mut bucket.index {
            index.add(at, literal);
        }
    }

    fn take_interest(&mut self, plan: &Plan) {
        let mut add = |interest| Arc::make_mut(&mut self.interests).add(interest);
        if plan.trigger.subject == Subject::Belief {
            add(interest_of(plan));
        }
        if let Some(until) = &plan.until {
            until.visit_goals(&mut |goal| {
                [Change::Add, Change::Delete]
                    .into_iter()
                    .for_each(|change| add(Interest::of(change, goal, None)));
            });
        }
        plan.sub_plans
            .iter()
            .flat_map(|inner| &inner.plans)
            .for_each(|inner| self.take_interest(inner.get(&[])));
    }

    #[inline(always)]
    fn bucket(&self, op: Op, literal: &Term) -> Option<&Bucket> {
        let (name, arity) = (literal.name()?, literal.args().len());
        let mut likely = self.buckets.iter_hash(Predicate::code_of(literal));
        likely.find(|own| {
            own.op == op && own.predicate.name == *name && usize::from(own.predicate.arity) == arity
        })
    }

    #[inline]
    fn general(&self, op: Op) -> &[u32] {
        self.general.iter().find(|(own, _)| *own == op).map_or(&[], |(_, positions)| positions)
    }

    #[inline(always)]
    pub fn candidates(&self, trigger: &Trigger) -> Candidates<'_> {
        let general = self.general(trigger.op());
        let Some(bucket) = self.bucket(trigger.op(), &trigger.literal) else {
            return Candidates([general, &[], &[]]);
        };
        let keyed = bucket
            .index
            .as_ref()
            .and_then(|index| Some((index, key(&trigger.literal.args()[index.position])?)));
        Candidates(match keyed {
            Some((index, key)) => [index.by_key.get(&key).map_or(&[], Vec::as_slice), &index.open, general],
            None => [&bucket.all, &[], general],
        })
    }

    /// Whether some plan is for this kind of event and this predicate.
    #[inline]
    pub fn covers(&self, op: Op, literal: &Term) -> bool {
        let (negated, namespace) = variety(literal);
        let fits = |own: &(bool, Option<Term>)| {
            own.0 == negated
                && (own.1.as_ref() == namespace
                    || [own.1.as_ref(), namespace].into_iter().flatten().any(Term::is_variable))
        };
        self.bucket(op, literal).is_some_and(|bucket| bucket.varieties.iter().any(fits))
            || !self.general(op).is_empty()
    }

    /// Whether some plan names this predicate in its trigger.
    #[inline]
    pub fn names(&self, op: Op, name: Sym, arity: usize) -> bool {
        self.bucket(op, &Term::literal(name, vec![Term::Any; arity])).is_some()
    }

    /// Names the trigger that is most like an event which has no plan.
    pub fn advice(&self, op: Op, literal: &Term) -> Option<String> {
        let name = literal.shape().0;
        let known = || {
            self.buckets
                .iter()
                .filter(|own| own.op == op)
                .map(|own| (own.predicate.name.as_str(), own.predicate.arity))
        };
        if self.bucket(op, literal).is_some() {
            return Some(format!("those for `{name}` have another namespace or negation"));
        }
        let arity = known().filter(|(own, _)| *own == name).map(|(_, arity)| arity).min();
        let near =
            || nearest(name, known().map(|(own, _)| own)).map(|near| format!("did you mean `{near}`?"));
        arity.map(|arity| format!("there is one for `{name}/{arity}`")).or_else(near)
    }
}

fn calls(term: &Term, actions: &[&str]) -> bool {
    (term.op() == Some(Op::Action) && actions.contains(&term.shape().0))
        || term.children().any(|child| calls(child, actions))
}

/// An argument whose variable stands nowhere else is not looked at, and one that the context compares
/// with `.my_name` concerns only one agent.
fn interest_of(plan: &Plan) -> Option<Interest> {
    let reads_by_name = calls(&plan.term, &[".puts", ".print_unifier"]);
    let mut uses = vec![u32::from(reads_by_name); plan.width as usize];
    plan.term.visit_variables(&mut |slot, _| uses[slot as usize] += 1);
    let pattern = plan.trigger.literal.map_variables(&mut |slot, variable| {
        if uses[slot as usize] == 1 { Term::Any } else { variable.clone() }
    });
    let conjuncts = plan.term.args()[2].conjuncts().into_iter();
    let me = conjuncts.filter(|part| part.shape().0 == ".my_name").find_map(|part| part.args().first());
    Interest::of(plan.trigger.change, &pattern, me.filter(|me| matches!(me, Term::Var(..))))
}
