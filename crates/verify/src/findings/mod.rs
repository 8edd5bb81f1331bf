//! Reads the findings of a scheme from its graph, and gives each its run and its explanation.

mod enabling;

use obligo_logic::{Diagnostic, Severity, Sym, Term, literal};
use obligo_org_spec::{DutyKind, Scheme};

use crate::counterexample::{Run, is_in_the_way};
use crate::explorer::Explorer;
use crate::model::{Act, Alarm, Conduct, Deed, Move, State};
use crate::options::Watcher;
use crate::search::Graph;
use crate::{Bound, Check, Ending, Finding, Progress};

struct Reader<'r, 's> {
    explorer: &'r mut Explorer<'s>,
    graph: &'r Graph,
    scheme: &'s Scheme,
    board: &'s Sym,
    /// For each node, whether the scheme cannot finish from it.
    doomed: Vec<bool>,
    /// Whether there is still time to make a run shorter.
    may_go_on: &'r mut dyn FnMut() -> bool,
}

/// `None` if the board does not take again the way that the search took.
pub(crate) fn findings(
    explorer: &mut Explorer<'_>,
    graph: &Graph,
    ending: Ending,
    watcher: Watcher<'_>,
) -> Option<Vec<Finding>> {
    let scheme = &explorer.model.subject.scheme.id;
    let progress = Progress { scheme, states: graph.size().0, pending: 0, memory: graph.memory() };
    let (mut has_time, mut is_cut_short) = (ending != Ending::Bound(Bound::Stopped), false);
    let mut found = read(explorer, graph, ending, &mut || {
        has_time = has_time && watcher(progress);
        is_cut_short |= !has_time;
        has_time
    })?;
    for Finding { diagnostic, .. } in found.iter_mut().filter(|_| is_cut_short) {
        let help = diagnostic.help.take().map(|help| help + "\n").unwrap_or_default();
        diagnostic.help = Some(help + "the time was up, so the run may have steps that could be left out");
    }
    Some(found)
}

fn read(
    explorer: &mut Explorer<'_>,
    graph: &Graph,
    ending: Ending,
    may_go_on: &mut dyn FnMut() -> bool,
) -> Option<Vec<Finding>> {
    let subject = explorer.model.subject;
    let doomed = graph.doomed(Conduct::Voluntary);
    let mut reader =
        Reader { explorer, graph, scheme: subject.scheme, board: subject.board, doomed, may_go_on };
    let alarms =
        graph.alarms.iter().filter(|(alarm, _)| !subject.is_for_never || matches!(alarm, Alarm::Never(_)));
    let mut found = alarms.map(|(alarm, nodes)| reader.alarm(alarm, nodes)).collect::<Option<Vec<_>>>()?;
    if subject.is_for_never {
        return Some(found);
    }
    if reader.doomed.contains(&true) {
        found.push(reader.stuck(&reader.doomed.clone(), Conduct::Voluntary)?);
    } else if let waiting = graph.doomed(Conduct::Dutiful)
        && waiting.contains(&true)
    {
        found.push(reader.stuck(&waiting, Conduct::Dutiful)?);
    }
    if ending == Ending::Complete {
        found.extend(reader.never_enabled());
    }
    Some(found)
}

impl Reader<'_, '_> {
    fn at(&self, goal: Option<usize>, diagnostic: Diagnostic) -> Diagnostic {
        goal.into_iter()
            .fold(diagnostic, |own, goal| own.at(&self.scheme.source, self.scheme.goals[goal].span.clone()))
    }

    fn alarm(&mut self, alarm: &Alarm, nodes: &[u32]) -> Option<Finding> {
        let is_lenient = matches!(alarm, Alarm::Unraised(_) | Alarm::Unhandled(_));
        let may_be_fatal = is_lenient && nodes.iter().any(|node| self.doomed[*node as usize]);
        let wanted: rustc_hash::FxHashSet<_> =
            nodes.iter().filter(|node| !may_be_fatal || self.doomed[**node as usize]).collect();
        let mut run = Run::along(self.explorer, &self.graph.way_to(|node| wanted.contains(&node))?)?;
        run.minimise(self.explorer, 0, self.may_go_on, &|explorer, state| {
            explorer.model.alarms(state).contains(alarm) || refused(explorer, state, alarm).is_some()
        });
        // If the steps that doomed it could be left out, they are another fault, which has its own finding.
        let is_fatal = may_be_fatal && self.explorer.is_doomed(run.end(), Conduct::Voluntary);
        let mut stage = run.play(self.explorer);
        let (check, diagnostic, questions) = match alarm {
            Alarm::Never(at) => {
                let never = self.explorer.model.subject.never[*at];
                let error =
                    never.whole(Diagnostic::error(format!("this can hold in scheme `{}`", self.scheme.id)));
                (Check::Never, error, never.witnesses(run.end().engine.world()))
            }
            Alarm::Unraised(report) | Alarm::Unhandled(report) => {
                self.exception(report, matches!(alarm, Alarm::Unraised(_)), is_fatal)?
            }
            Alarm::Forbidden(_) => {
                let model = &self.explorer.model;
                let (obliged, forbidden) =
                    model.conflicts(run.end()).find(|(own, _)| model.conflict_alarm(own) == *alarm)?;
                let message = format!(
                    "`{}` is both obliged and forbidden to bring about `{}`",
                    obliged.agent, obliged.aim
                );
                let questions = [obliged, forbidden]
                    .map(|own| Term::literal(own.modality.name(), [own.agent.clone(), own.aim.clone()]));
                (Check::Consistency, self.at(obliged.goal, Diagnostic::error(message)), questions.into())
            }
            Alarm::Refused(goal, reason) => {
                let Deed::Call(agent, operation) = refused(self.explorer, run.end(), alarm)?.deed else {
                    return None;
                };
                let id = &self.scheme.goals[*goal].id;
                let message =
                    format!("`{agent}` owes `{id}`, but the board refuses `{operation}` as `{reason}`");
                let mut explanation = stage.explain(&[self.owing(*goal)]);
                explanation.extend(stage.refusal_of(&agent, self.board, &operation));
                return Some(stage.into_finding(
                    Check::Consistency,
                    &self.scheme.id,
                    self.at(Some(*goal), Diagnostic::error(message)),
                    explanation,
                ));
            }
        };
        let mut explanation = stage.explain(&questions);
        if explanation.is_empty() {
            explanation = stage.explain(&[self.board.into()]);
        }
        Some(stage.into_finding(check, &self.scheme.id, diagnostic, explanation))
    }

    /// Nobody is obliged to raise an exception, or to handle it.
    fn exception(
        &self,
        report: &Sym,
        is_unraised: bool,
        is_fatal: bool,
    ) -> Option<(Check, Diagnostic, Vec<Term>)> {
        let policies = self.scheme.policies.iter().enumerate();
        let mut places = policies
            .filter_map(|(at, own)| Some((at, own, own.reports.iter().position(|it| it.id == *report)?)));
        let (position, policy, own) = places.next()?;
        let is_meant = |duty: &obligo_org_spec::Duty| match duty.kind {
            DutyKind::Raising => is_unraised && duty.policy == position,
            kind => {
                kind == DutyKind::Handling
                    && !is_unraised
                    && duty.policy == position
                    && duty.report == Some(own)
            }
        };
        let goals: Vec<usize> = (0..self.scheme.goals.len())
            .filter(|goal| self.scheme.goals[*goal].duty.as_ref().is_some_and(is_meant))
            .collect();
        let (message, kind) = match is_unraised {
            true => (
                format!("policy `{}` can apply with nobody obliged to raise its exception", policy.id),
                "raising",
            ),
            false => {
                (format!("exception `{report}` can be raised with nobody obliged to handle it"), "handling")
            }
        };
        let severity = if is_fatal { Severity::Error } else { Severity::Warning };
        let outlook =
            if is_fatal { "the scheme cannot finish after that" } else { "the scheme can finish regardless" };
        let help =
            if goals.is_empty() { format!("it has no {kind} goal; {outlook}") } else { outlook.to_owned() };
        let diagnostic = self.at(
            goals.first().copied().or(policy.target),
            Diagnostic { severity, ..Diagnostic::error(message).help(help) },
        );
        let leaves = goals.into_iter().filter(|goal| self.scheme.goals[*goal].plan.is_none());
        Some((Check::Exceptions, diagnostic, leaves.map(|goal| self.owing(goal)).collect()))
    }

    /// The visible fact that someone owes a goal.
    fn owing(&self, goal: usize) -> Term {
        let goal = &self.scheme.goals[goal];
        let aim = match goal.kind {
            obligo_org_spec::GoalKind::Achievement => literal!("satisfied", self.board, &goal.id),
            _ => literal!("done", self.board, &goal.id, Term::Any),
        };
        literal!("obligation", Term::Any, aim)
    }

    /// A shortest way to where steps as good as `conduct` cannot finish, and on to where that shows.
    fn stuck(&mut self, doomed: &[bool], conduct: Conduct) -> Option<Finding> {
        let mut run = Run::along(self.explorer, &self.graph.way_to(|node| doomed[node as usize])?)?;
        run.minimise(self.explorer, 0, self.may_go_on, &|explorer, state| explorer.is_doomed(state, conduct));
        let (fatal, turn) = (run.len(), run.last_step().map(|step| step.deed.clone()));
        run.go_on(self.explorer, conduct, |_| false);
        let root = &self.scheme.goals[self.scheme.root?].id;
        let explanation = run.play(self.explorer).explain(&[literal!("satisfied", self.board, root)]);
        let is_plain = |goal: usize| self.scheme.goals[goal].duty.is_none();
        let blocked: Vec<usize> = (0..self.scheme.goals.len())
            .filter(|goal| is_plain(*goal) && is_in_the_way(self.explorer, run.end(), *goal))
            .collect();
        // Work on other goals need not be shown.
        run.minimise(self.explorer, fatal, self.may_go_on, &|explorer, state| {
            let is_aside = |step: &Move| {
                let class = &explorer.model.classes[step.class];
                match class.act {
                    Act::Work if is_plain(class.owner) => {
                        !blocked.is_empty() && !blocked.contains(&class.owner)
                    }
                    act => act == Act::Reset || class.conduct > conduct,
                }
            };
            let open: Vec<Move> =
                explorer.model.moves(state).into_iter().filter(|step| !is_aside(step)).collect();
            blocked.iter().all(|goal| is_in_the_way(explorer, state, *goal))
                && open.iter().all(|step| explorer.model.after(state, &step.deed).is_err())
        });
        let since = match turn {
            None => "from the start".to_owned(),
            Some(Deed::Wait(..)) => "once the deadline has passed".to_owned(),
            Some(Deed::Call(agent, operation)) => format!("after `{agent}: {operation}`"),
        };
        let id = &self.scheme.id;
        let diagnostic = match conduct {
            Conduct::Dutiful => Diagnostic::warning(format!(
                "scheme `{id}` can come to wait for a request that nobody is obliged to make"
            )),
            _ if fatal == 0 => Diagnostic::error(format!("scheme `{id}` can never finish")),
            _ => Diagnostic::error(format!("scheme `{id}` can get stuck")),
        };
        let diagnostic =
            diagnostic.help(format!("{since}, no dutiful steps get `{root}` satisfied or released"));
        let diagnostic = self.at(blocked.first().copied().or(self.scheme.root), diagnostic);
        Some(run.play(self.explorer).into_finding(Check::Completion, id, diagnostic, explanation))
    }
}

/// The step that an alarm says is refused in a state.
fn refused(explorer: &mut Explorer<'_>, state: &State, alarm: &Alarm) -> Option<Move> {
    let Alarm::Refused(..) = alarm else { return None };
    explorer.model.moves(state).into_iter().find(|step| {
        explorer
            .model
            .after(state, &step.deed)
            .err()
            .and_then(|failure| explorer.refusal(step, &failure))
            .as_ref()
            == Some(alarm)
    })
}
