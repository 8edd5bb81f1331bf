//! A whole verification: staff each group, then staff and search each scheme.

use std::sync::Arc;

use obligo_artifacts::{Explanation, Organisation};
use obligo_logic::{Diagnostic, Sym, Term, literal};
use obligo_org_spec::{DutyKind, Group, Scheme, Sort};

use crate::explorer::Explorer;
use crate::model::{Alarm, Model, Subject};
use crate::never::Never;
use crate::options::Watcher;
use crate::search::search;
use crate::staffing::{Cast, Demand, Need, Staffing, staff};
use crate::stage::Stage;
use crate::{Bound, Check, Ending, GroupReport, Options, Progress, Report, SchemeReport};

/// Searches every behaviour of each scheme of a specification, with one instance of the outermost group.
///
/// `watcher` is called often during a long search and while a counterexample is cut down, and ends either by
/// returning `false`. The errors are about [`Options`] that do not fit the specification, among them formulas
/// that cannot be evaluated.
pub fn verify(
    organisation: &Arc<Organisation>,
    options: &Options,
    watcher: &mut dyn FnMut(Progress<'_>) -> bool,
) -> Result<Report, Vec<Diagnostic>> {
    let spec = &organisation.spec;
    let never = options
        .never
        .iter()
        .map(|source| Never::read(source, organisation))
        .collect::<Result<Vec<_>, _>>()?;
    let staffed = |scheme| {
        let mut demand = Demand { scheme: Some(scheme), ..Demand::default() };
        (
            scheme,
            staff(organisation, spec.root_group.as_ref(), &mut demand, options.agents),
            demand.open_to_all,
        )
    };
    let staffings: Vec<_> = spec.schemes.iter().map(staffed).collect();
    let casts: Vec<&Cast> = staffings.iter().filter_map(|(_, staffing, _)| staffing.cast()).collect();
    let unknown: Vec<_> = never.iter().flat_map(|own| own.unknown_names(organisation, &casts)).collect();
    if !unknown.is_empty() {
        return Err(unknown);
    }
    let mut run = Verification { organisation, options, report: Report::default() };
    spec.groups().into_iter().for_each(|group| run.group(group));
    for (scheme, staffing, open_to_all) in &staffings {
        let applies = |own: &&Never| {
            own.names_part_of(scheme) || !spec.schemes.iter().any(|other| own.names_part_of(other))
        };
        run.scheme(scheme, staffing, open_to_all, never.iter().filter(applies).collect(), watcher)?;
    }
    run.report.findings.sort_by_key(|finding| (!finding.is_violation(), finding.check));
    Ok(run.report)
}

struct Verification<'v> {
    organisation: &'v Arc<Organisation>,
    options: &'v Options,
    report: Report,
}

impl Verification<'_> {
    fn unstaffed(&mut self, subject: &Sym, error: Diagnostic, stage: Stage, explanation: Vec<Explanation>) {
        self.report.findings.push(stage.into_finding(Check::Staffing, subject, error, explanation));
    }

    fn group(&mut self, group: &Group) {
        let staffing = staff(self.organisation, Some(group), &mut Demand::default(), None);
        let mut report =
            GroupReport { id: group.id.clone(), fewest: None, ending: Ending::Bound(Bound::Staffing) };
        if let Some((cast, outermost)) = staffing.cast().and_then(|cast| Some((cast, cast.groups.first()?))) {
            report.ending = Ending::Complete;
            let stage = Stage::new(self.organisation, cast, true);
            let formed = literal!("well_formed", &outermost.name);
            match staffing {
                Staffing::Found(_, fewest)
                    if !stage.environment.ask_board(&outermost.name, &formed).is_empty() =>
                {
                    report.fewest = Some(fewest);
                }
                _ => {
                    let error = Diagnostic::error(format!("group `{}` can never be well formed", group.id));
                    let error = error.help("its bounds on roles and sub-groups cannot all be kept at once");
                    let mut declared = self.organisation.spec.declarations.iter();
                    let place = declared.find(|own| own.sort == Sort::Group && own.id == group.id);
                    let error =
                        place.into_iter().fold(error, |error, own| error.at(&own.source, own.span.clone()));
                    let explanation = stage.explain(&[formed]);
                    self.unstaffed(&group.id, error, stage, explanation);
                }
            }
        }
        self.report.groups.push(report);
    }

    fn scheme(
        &mut self,
        scheme: &Scheme,
        staffing: &Staffing,
        open_to_all: &[usize],
        never: Vec<&Never>,
        watcher: Watcher<'_>,
    ) -> Result<(), Vec<Diagnostic>> {
        let (players, uncovered, voluntary) = Default::default();
        let id = scheme.id.clone();
        let mut report = SchemeReport {
            id,
            fewest: None,
            players,
            states: 0,
            steps: 0,
            ending: Ending::Violation,
            obstacle: None,
            uncovered,
            voluntary,
        };
        match (staffing, staffing.cast().and_then(|cast| cast.scheme.as_ref())) {
            (Staffing::Found(cast, fewest), Some((board, _))) => {
                (report.fewest, report.players) = (Some(*fewest), cast.players.clone());
                let mut stage = Stage::new(self.organisation, cast, true);
                let too_few = self.options.agents.filter(|agents| *agents < fewest.agents);
                if let Some(agents) = too_few {
                    let error = format!(
                        "scheme `{}` takes {} agents, and {agents} will not do",
                        scheme.id, fewest.agents
                    );
                    return Err(vec![
                        Diagnostic::error(error)
                            .help("ask for more agents, or leave the number to the search"),
                    ]);
                } else if let Some(refusal) = stage.refusal.take() {
                    let error = Diagnostic::error(format!("scheme `{}` cannot be started", scheme.id));
                    let explanation = vec![stage.why_refused(&refusal)];
                    self.unstaffed(&scheme.id, error, stage, explanation);
                } else {
                    let subject = Subject {
                        organisation: self.organisation,
                        scheme,
                        cast,
                        board,
                        open_to_all,
                        never,
                        is_for_never: false,
                    };
                    self.search(&subject, &mut report, watcher)?;
                }
            }
            (Staffing::Impossible(cast, Some(need)), Some((board, _))) => {
                self.unfilled(scheme, cast, board, need)
            }
            // The outermost group has its own finding.
            (Staffing::Impossible(..), _) => {}
            _ => report.ending = Ending::Bound(Bound::Staffing),
        }
        self.report.schemes.push(report);
        Ok(())
    }

    /// Shows that all who may commit to a mission are too few, and that nobody else may.
    fn unfilled(&mut self, scheme: &Scheme, cast: &Cast, board: &Sym, need: &Need) {
        let Some(mission) = need.mission.map(|at| &scheme.missions[at]) else { return };
        let mut stage = Stage::new(self.organisation, cast, true);
        let commit = literal!("commitMission", &mission.id);
        let mut entitled =
            stage.environment.ask_board(board, &literal!("agent_entitled", Term::Var(0, None), &mission.id));
        entitled.sort();
        entitled.dedup();
        let accepted = entitled
            .iter()
            .filter(|fact| stage.call(&fact.args()[0].to_name(), board, &commit).is_ok())
            .count();
        let explanation = stage.refusal_of(&cast.agent(cast.players.len()), board, &commit);
        let (id, needed) = (&mission.id, need.count);
        let help = match need.roles.as_deref().unwrap_or_default() {
            [] => format!("no `<norm>` gives `{id}` to a role"),
            roles => {
                let roles: Vec<String> = roles.iter().map(|role| format!("`{role}`")).collect();
                format!(
                    "it is for the players of {}, and the groups have room for {accepted}",
                    roles.join(" or ")
                )
            }
        };
        let agents = if needed == 1 { "an agent".to_owned() } else { format!("{needed} agents") };
        let error = Diagnostic::error(format!(
            "scheme `{}` cannot be staffed: mission `{id}` needs {agents}",
            scheme.id
        ));
        self.unstaffed(
            &scheme.id,
            error.at(&scheme.source, mission.span.clone()).help(help),
            stage,
            explanation,
        );
    }

    /// Searches a scheme and adds its findings. Also gives the formulas that it has not found to hold, and that
    /// mention a failure or a missed deadline which it has left out.
    fn explore<'s>(
        &mut self,
        subject: &'s Subject<'s>,
        report: &mut SchemeReport,
        watcher: Watcher<'_>,
    ) -> Result<(Model<'s>, Vec<&'s Never>), Vec<Diagnostic>> {
        let scheme = subject.scheme;
        let model = Model::new(subject).map_err(|failure| vec![Diagnostic::error(failure.to_string())])?;
        let mut explorer = Explorer::new(model, self.options);
        let (graph, ending) = search(&mut explorer, self.options, watcher);
        for fault in std::mem::take(&mut explorer.model.faults) {
            if let Some(error) = (0..).zip(&subject.never).find_map(|(at, never)| never.blame(at, &fault)) {
                return Err(vec![error]);
            } else if subject.is_for_never {
                continue;
            }
            let (stage, warning) = (
                Stage::new(self.organisation, subject.cast, true),
                self.organisation.compiled.relocate(fault),
            );
            self.report.findings.push(stage.into_finding(
                Check::Consistency,
                &scheme.id,
                warning,
                Vec::new(),
            ));
        }
        let lost =
            || vec![Diagnostic::error(format!("scheme `{}` does not behave the same way twice", scheme.id))];
        self.report
            .findings
            .extend(crate::findings::findings(&mut explorer, &graph, ending, watcher).ok_or_else(lost)?);
        let (states, steps) = graph.size();
        (report.states, report.steps) = (report.states + states, report.steps + steps);
        if !subject.is_for_never || report.ending == Ending::Complete && ending != Ending::Violation {
            report.ending = ending;
            report.obstacle =
                explorer.model.obstacle.take().filter(|_| ending == Ending::Bound(Bound::Values));
        }
        let is_open = |at: &usize| {
            explorer.model.wording.asks_for_more(*at) && !graph.alarms.contains_key(&Alarm::Never(*at))
        };
        let open = (0..subject.never.len()).filter(is_open).map(|at| subject.never[at]).collect();
        Ok((explorer.model, open))
    }

    fn search(
        &mut self,
        subject: &Subject<'_>,
        report: &mut SchemeReport,
        watcher: Watcher<'_>,
    ) -> Result<(), Vec<Diagnostic>> {
        let scheme = subject.scheme;
        let (model, open) = self.explore(subject, report, watcher)?;
        for never in open {
            self.explore(&Subject { never: vec![never], is_for_never: true, ..*subject }, report, watcher)?;
        }
        for (goal, own) in scheme.goals.iter().zip(&model.goals) {
            let is_optional = goal
                .duty
                .as_ref()
                .is_some_and(|duty| matches!(duty.kind, DutyKind::Requesting | DutyKind::Context));
            if own.owed.is_some() && !is_optional && !model.wording.may_fail(&(&goal.id).into()) {
                report.uncovered.push(goal.id.clone());
            }
        }
        let spec = &self.organisation.spec;
        for (at, mission) in
            scheme.missions.iter().enumerate().filter(|(_, mission)| !mission.goals.is_empty())
        {
            let obliges = |norm: &obligo_org_spec::Norm| {
                norm.obligation && norm.mission == at && std::ptr::eq(&spec.schemes[norm.scheme], scheme)
            };
            if mission.bounds.min == 0 || !spec.norms.iter().any(obliges) {
                report.voluntary.push(mission.id.clone());
            }
        }
        Ok(())
    }
}
