//! Loops and forks.

use obligo_artifacts::Ticket;
use obligo_logic::builtins::MAX_ITEMS;
use obligo_logic::{Fault, Op, Solver, Term, Terms};

use super::execute::detach;
use super::{Cycle, Flow, Stepped};
use crate::intention::{Frame, Intention, Loop, Origin};
use crate::plan::Node;
use crate::waiting::Wait;

/// Gives free slots values that come from other bindings. The variables in those get new slots.
#[inline]
pub(super) fn assign(slots: &mut Vec<Term>, targets: &[u32], mut values: Terms) {
    if !values.iter().all(Term::is_ground) {
        let (base, together) = (slots.len() as u32, Term::list(values).renumbered());
        slots.resize(slots.len() + together.width(), Term::Any);
        let shift = |value: &Term| value.map_variables(&mut |slot, _| Term::Var(base + slot, None));
        values = together.items().iter().map(shift).collect();
    }
    targets.iter().zip(values).for_each(|(slot, value)| slots[*slot as usize] = value);
}

/// The part of a query that one level of a `for` solves, and whether more levels follow. A part that reads
/// beliefs is solved only when it is reached, and so sees what earlier rounds have changed.
fn level_of(query: &Term, level: u32) -> (&Term, bool) {
    let rest = (0..level).fold(query, |rest, _| rest.args().last().unwrap_or(rest));
    let (Some(Op::And), [first, later]) = (rest.op(), rest.args()) else { return (rest, false) };
    let mut reads = later.conjuncts().iter().any(|part| part.op() == Some(Op::Action));
    later.visit_goals(&mut |_| reads = true);
    if reads { (first, true) } else { (rest, false) }
}

/// Starts a `while`, or one level of a `for` with all its solutions.
fn enter(solver: &mut Solver<'_>, at: u32, query: Option<(&Term, u32)>) -> Result<Loop, Fault> {
    let slots = &solver.bindings.slots;
    let free =
        (0..).zip(slots).filter(|(_, value)| matches!(value, Term::Any)).map(|(slot, _)| slot).collect();
    let mut state = Loop { at, width: slots.len() as u32, free, ..Loop::default() };
    let Some((query, level)) = query else { return Ok(state) };
    let (query, has_more) = level_of(query, level);
    (state.level, state.has_more, state.variables) = (level, has_more, detach(solver.quoted(query, 0)?).1);
    solver.solve(query, 0, &mut |solver| {
        if state.rounds == MAX_ITEMS {
            return Err(Fault::limit(format!("the query of a `for` has more than {MAX_ITEMS} solutions")));
        }
        state.rounds += 1;
        for slot in &state.variables {
            state.values.push(solver.quoted(&Term::Var(*slot, None), 0)?);
        }
        Ok(false)
    })?;
    state.values.reverse();
    Ok(state)
}

/// Takes the innermost loop at the present step, and frees what its last round has bound.
#[inline]
fn take_loop(intention: &mut Intention) -> Option<Loop> {
    let top = intention.frames.last_mut()?;
    let state = top.loops.pop_if(|state| state.at == top.at)?;
    top.slots.truncate(state.width as usize);
    state.free.iter().for_each(|slot| top.slots[*slot as usize].clear());
    Some(state)
}

impl Cycle<'_> {
    /// Starts the first or the next round of a `while`, or leaves it.
    pub(super) fn repeat(&mut self, intention: &mut Intention, node: &Node) -> Stepped {
        let at = intention.frames.last().map_or(0, |top| top.at);
        let state = take_loop(intention)
            .map_or_else(|| self.in_frame(intention, |solver, _| enter(solver, at, None)), Ok)?;
        let again = self.in_frame(intention, |solver, _| solver.holds(&node.term, 0))?;
        let Some(top) = intention.frames.last_mut().filter(|_| again) else { return Ok(Flow::Next) };
        top.loops.push(state);
        top.at = node.bodies[0];
        Ok(Flow::Moved)
    }

    /// Starts the round of a `for` for its next solution, or leaves it.
    pub(super) fn next_solution(&mut self, intention: &mut Intention, node: &Node) -> Stepped {
        let at = intention.frames.last().map_or(0, |top| top.at);
        let mut start = |intention: &mut Intention, level| {
            self.in_frame(intention, |solver, _| enter(solver, at, Some((&node.term, level))))
        };
        let mut state = take_loop(intention).map_or_else(|| start(intention, 0), Ok)?;
        loop {
            let Some(top) = intention.frames.last_mut().filter(|_| state.rounds > 0) else {
                let Some(outer) = take_loop(intention) else { return Ok(Flow::Next) };
                state = outer;
                continue;
            };
            state.rounds -= 1;
            let values = state.variables.iter().filter_map(|_| state.values.pop()).collect();
            assign(&mut top.slots, &state.variables, values);
            let (level, has_more) = (state.level, state.has_more);
            top.loops.push(state);
            if !has_more {
                top.at = node.bodies[0];
                return Ok(Flow::Moved);
            }
            state = start(intention, level + 1)?;
        }
    }

    /// Runs each branch as an intention of its own, on a copy of the frame.
    pub(super) fn fork(&mut self, intention: &Intention, node: &Node, all: bool) -> Stepped {
        let Some((top, below)) = intention.frames.split_last() else { return Ok(Flow::Next) };
        let below = if top.scope.is_some() { below } else { &[] };
        let mut branches = [self.new_intention(), self.new_intention()];
        let ticket = self.mind.agenda.serial.get() + 1;
        for (branch, at) in branches.iter_mut().zip(node.bodies) {
            branch.frames.extend(below.iter().cloned().chain([Frame {
                at,
                loops: Vec::new(),
                inline: true,
                ..top.clone()
            }]));
            (branch.floor, branch.origin) = (below.len(), Origin::Branch(ticket));
        }
        if top.atomic {
            branches.reverse();
        }
        branches.into_iter().for_each(|branch| self.make_ready(branch));
        Ok(Flow::Wait(Wait::Branches { all, left: 2 }, None))
    }

    /// A branch has reached its end in `frame`, or with `None` was dropped. Its bindings are kept.
    pub(super) fn join(&mut self, ticket: Ticket, frame: Option<&Frame>) {
        let Some(mut parked) = self.mind.waiting.unpark(ticket) else { return };
        let Wait::Branches { all, left } = &mut parked.wait else { return };
        *left -= 1;
        if let Some((frame, top)) = frame.zip(parked.intention.frames.last_mut()) {
            for (slot, value) in (0..).zip(&mut top.slots).filter(|(_, value)| matches!(value, Term::Any)) {
                *value =
                    Some(frame.show(&Term::Var(slot, None), 0)).filter(Term::is_ground).unwrap_or_default();
            }
        }
        if *left > 0 && *all == frame.is_some() {
            return self.mind.waiting.park(ticket, parked);
        }
        if *left > 0 {
            self.drop_branches(ticket);
        }
        if frame.is_some() { self.resume(parked.intention) } else { self.discard(parked.intention) }
    }

    pub(super) fn drop_branches(&mut self, ticket: Ticket) {
        for (mut branch, ()) in self.extract(|_, own| (own.origin == Origin::Branch(ticket)).then_some(())) {
            branch.origin = Origin::Own;
            self.discard(branch);
        }
    }
}
