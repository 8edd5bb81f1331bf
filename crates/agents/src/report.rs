//! Tells users where an intention has failed or waits, in the words of their program.

use obligo_artifacts::brief;
use obligo_logic::{Diagnostic, Sym};

use crate::intention::{Cause, Frame, Intention};
use crate::plan::Place;
use crate::waiting::{Parked, Wait};
use crate::{Agent, Program};

/// How many plans of a stack are shown.
const MAX_FRAMES: usize = 12;

/// Underlines from a place to the end of its step or its line.
pub(crate) fn at(finding: Diagnostic, place: Option<Place>) -> Diagnostic {
    let Some(Place { source, offset, .. }) = place else { return finding };
    let line = source.text.get(offset..).and_then(|rest| rest.lines().next()).unwrap_or_default();
    let step = line.split(';').next().unwrap_or(line).trim_end();
    finding.at(&source, offset..offset + step.strip_suffix('.').unwrap_or(step).len())
}

/// The frames that run the user's own plans, innermost first.
pub(crate) fn own_frames<'i>(program: &Program, intention: &'i Intention) -> impl Iterator<Item = &'i Frame> {
    let frames = intention.stack().rev().map(|(_, frame)| frame);
    frames.filter(|frame| !frame.plan.get(&program.plans).is_built_in())
}

/// The innermost step of the user's that an intention is at.
pub(crate) fn place(program: &Program, intention: &Intention) -> Option<Place> {
    own_frames(program, intention).find_map(|frame| frame.plan.get(&program.plans).locate(frame.at))
}

/// Such as `X = 1, Y = a`.
pub(crate) fn variables(program: &Program, frame: &Frame) -> String {
    let values = frame.variables(&program.plans);
    values
        .into_iter()
        .map(|(name, value)| format!("{name} = {}", brief(value)))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(crate) fn event(frame: &Frame) -> String {
    format!("{}{}", frame.trigger.op().symbol(), brief(frame.goal().with_annotations([])))
}

/// A line for each plan in progress, innermost first.
fn stack(program: &Program, intention: &Intention) -> Option<String> {
    let mut frames = own_frames(program, intention).filter(|frame| !frame.inline || frame.scope.is_none());
    let line = |frame: &Frame| {
        let place = frame.plan.get(&program.plans).locate(frame.at);
        let place = place.map(|place| format!(" at {}:{}", place.source.name, place.line));
        let values =
            Some(variables(program, frame)).filter(|all| !all.is_empty()).map(|all| format!(", with {all}"));
        format!("in {}{}{}", event(frame), place.unwrap_or_default(), values.unwrap_or_default())
    };
    let mut lines: Vec<_> = frames.by_ref().take(MAX_FRAMES).map(line).collect();
    lines.extend(Some(frames.count()).filter(|more| *more > 0).map(|more| format!("and {more} more")));
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// An intention has failed, and no plan has dealt with that.
pub(crate) fn failure(program: &Program, agent: &Sym, intention: &Intention, cause: &Cause) -> Diagnostic {
    let message = match own_frames(program, intention).find(|frame| !frame.inline || frame.scope.is_none()) {
        Some(frame) => format!("{agent}: `{}` failed: {}", event(frame), cause.message),
        None => format!("{agent}: {}", cause.message),
    };
    at(
        Diagnostic { help: stack(program, intention), ..Diagnostic::warning(message) },
        place(program, intention).or_else(|| first_plan_tried(program, cause)),
    )
}

/// The place of the first plan for a goal that has no applicable one.
fn first_plan_tried(program: &Program, cause: &Cause) -> Option<Place> {
    let goal = cause.notes.iter().find(|note| note.shape().0 == "code")?.args().first()?;
    let mut own = program.plans.iter().filter(|plan| !plan.is_built_in() && plan.trigger.is_desire());
    own.find(|plan| plan.trigger.literal.name() == goal.name())?.place.clone()
}

/// The event of the innermost plan of the user's in an intention.
pub(crate) fn goal(program: &Program, intention: &Intention) -> String {
    own_frames(program, intention).next().or(intention.frames.last()).map(event).unwrap_or_default()
}

/// What an intention waits for, unless that is its own branches.
pub(crate) fn awaited(parked: &Parked) -> Option<String> {
    let top = parked.intention.frames.last();
    let shown = |term| top.map_or_else(|| brief(term), |top| brief(top.show(term, 0)));
    Some(match &parked.wait {
        Wait::Branches { .. } => return None,
        Wait::Time => "for ever".to_owned(),
        Wait::For(what, _) => format!("for `{}`", shown(what)),
        Wait::Reply(call) => format!("for the end of `{}`", shown(call)),
        Wait::Answers { .. } => "for an answer".to_owned(),
        Wait::Until => "for its goal condition".to_owned(),
        Wait::Room(receiver) => format!("for room in the backlog of `{receiver}`"),
        Wait::Resumption => "to be resumed".to_owned(),
    })
}

/// An intention in words.
#[derive(Clone, Debug)]
pub struct Outline {
    /// The event of its innermost plan.
    pub goal: String,
    /// What it waits for, unless it can go on.
    pub waits: Option<String>,
    /// A line for each plan in progress, innermost first.
    pub stack: Vec<String>,
}

impl Agent {
    /// Its intentions after the first so many: those that can go on, and then those that wait.
    pub fn outlines(&self, skipped: usize) -> impl Iterator<Item = Outline> {
        let running = self.mind.unparked().filter(|own| !own.frames.is_empty()).map(|own| (own, None));
        let parked = self.mind.waiting.all().values().map(|parked| (&*parked.intention, Some(parked)));
        let waits = |parked: &Parked| match (&parked.wait, parked.deadline) {
            (Wait::Time, Some(_)) => "for a time".to_owned(),
            _ => awaited(parked).unwrap_or_else(|| "for its branches".to_owned()),
        };
        running.chain(parked).skip(skipped).map(move |(intention, parked)| Outline {
            goal: goal(&self.program, intention),
            waits: parked.map(waits),
            stack: stack(&self.program, intention)
                .iter()
                .flat_map(|all| all.lines())
                .map(str::to_owned)
                .collect(),
        })
    }

    /// A warning for each intention that still waits. That of an atomic plan which holds up others says so.
    pub fn stuck_intentions(&self) -> impl Iterator<Item = Diagnostic> {
        let (program, name, waiting) = (&*self.program, self.name(), self.mind.waiting.all());
        let held_up = self.mind.agenda.events.len() + self.mind.agenda.ready.len();
        let describe = move |parked: &Parked| {
            let (what, goal) = (awaited(parked)?, goal(program, &parked.intention));
            let message = match parked.locks() && held_up > 0 {
                true => format!(
                    "{name}: the atomic plan for `{goal}` still waits {what}, and keeps the agent's other intentions from running"
                ),
                false => format!("{name}: `{goal}` still waits {what}"),
            };
            let warning =
                Diagnostic { help: stack(program, &parked.intention), ..Diagnostic::warning(message) };
            Some(at(warning, place(program, &parked.intention)))
        };
        let locking = waiting.values().filter(|parked| parked.locks());
        locking.chain(waiting.values().filter(|parked| !parked.locks())).filter_map(describe)
    }
}
