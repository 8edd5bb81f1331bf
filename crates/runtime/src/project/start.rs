//! Loads the files of a project, and starts it in a system.

use std::sync::Arc;

use obligo_agents::Program;
use obligo_artifacts::{Failure, Organisation};
use obligo_logic::{Diagnostic, Severity, Source, Sym, Term, atom, literal, sym};
use rustc_hash::{FxHashMap, FxHashSet};

use super::steps::{Entry, Specs, Step, Steps};
use super::{Name, Project, duties, plans};
use crate::System;

/// How often a step that waits for an agent to make something is tried again.
const LATE_TRIES: f64 = 10.0;

/// What keeps an agent focused on the schemes of its groups.
const ROLE_PLANS: &str = "$jacamo/templates/common-moise.asl";

/// The start-up of a project, with the program of each `agent` block unless that has errors.
struct Loaded<'p> {
    steps: Steps<'p>,
    programs: Vec<Option<Arc<Program>>>,
}

impl Project {
    /// Reads and checks all the files that the project names, and starts nothing. An artifact type that
    /// the system does not know is only a warning, since a host program may register it.
    pub fn check(&self, system: &mut System) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        self.load(system, Severity::Warning, &mut findings);
        distinct(findings)
    }

    /// Adds the project's agents, workspaces and organisations to a system; no agent runs meanwhile.
    ///
    /// It gives the warnings, or all findings if one is an error, after which the system is of no use.
    pub fn start(&self, system: &mut System) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        let mut findings = Vec::new();
        let failed = |findings: &[Diagnostic]| findings.iter().any(Diagnostic::is_error);
        let loaded = self.load(system, Severity::Error, &mut findings);
        if !failed(&findings) {
            self.add_agents(system, &loaded, &mut findings);
        }
        if !failed(&findings) {
            carry_out(system, &loaded.steps.making, Severity::Error, &mut findings);
        }
        if failed(&findings) {
            return Err(distinct(findings));
        }
        carry_out(system, &loaded.steps.nesting, Severity::Warning, &mut findings);
        findings.extend(loaded.steps.entries.iter().filter_map(|entry| self.enter(system, entry)));
        carry_out(system, &loaded.steps.closing, Severity::Warning, &mut findings);
        Ok(distinct(findings))
    }

    fn load(
        &self,
        system: &mut System,
        unknown_type: Severity,
        findings: &mut Vec<Diagnostic>,
    ) -> Loaded<'_> {
        let specs = self.load_specs(system, findings);
        let steps = Steps::of(&self.declared, &specs, findings);
        for artifact in self.declared.workspaces.iter().flat_map(|workspace| &workspace.artifacts) {
            findings.extend(check_type(system, &artifact.kind, unknown_type));
        }
        let programs = self.load_programs(system, &steps, findings);
        findings.extend(duties::without_plans(&self.declared, &specs, &steps.castings, &programs));
        findings.extend(self.undefined_beliefs(&programs, system.environment()));
        Loaded { steps, programs }
    }

    /// Reads a file that the project names.
    pub fn file(&self, name: &Name) -> Result<Arc<Source>, Diagnostic> {
        let read = || match self.files.read(name.as_str(), Some(&name.source)) {
            Err(_) if name.as_str() == "test_manager.asl" => {
                Ok(Source::new("$obligo/test_manager.asl", include_str!("test_manager.asl")))
            }
            read => read.map_err(|cause| name.error(cause)),
        };
        obligo_agents::built_in(name.as_str()).map_or_else(read, Ok)
    }

    fn load_specs(&self, system: &mut System, findings: &mut Vec<Diagnostic>) -> Box<Specs> {
        let load = |declared: &super::Organisation| {
            let source = self.file(&declared.source).map_err(|error| findings.push(error)).ok()?;
            let (organisation, found) = Organisation::read(&source, &*self.files);
            findings.extend(found);
            organisation.inspect(|own| system.environment_mut().add_organisation(own.clone()))
        };
        self.declared.organisations.iter().map(load).collect()
    }

    fn load_programs(
        &self,
        system: &mut System,
        steps: &Steps,
        findings: &mut Vec<Diagnostic>,
    ) -> Vec<Option<Arc<Program>>> {
        let late: FxHashSet<_> = steps.late.iter().map(|entry| entry.party.agent).collect();
        // Many blocks may name one program, which is read and reported once.
        let mut known = FxHashMap::default();
        let mut programs = Vec::new();
        for (position, agent) in self.declared.agents.iter().enumerate() {
            let (has_role, is_late) = (steps.has_role[position], late.contains(&position));
            let names: Vec<_> = agent.sources.iter().map(|name| (&name.source.name, &name.text)).collect();
            let program = known.entry((names, has_role, is_late)).or_insert_with(|| {
                let read = |name| self.file(name).map_err(|error| findings.push(error)).ok();
                let read: Vec<_> = agent.sources.iter().map(read).collect();
                let mut sources = read.into_iter().collect::<Option<Vec<_>>>()?;
                sources.extend(obligo_agents::built_in(ROLE_PLANS).filter(|_| has_role));
                sources.extend(is_late.then(|| Source::new("$obligo/late.asl", include_str!("late.asl"))));
                let program = system.program(&sources).map_err(|errors| findings.extend(errors)).ok()?;
                findings.extend(program.warnings.iter().cloned());
                findings.extend(plans::outdated_annotations(&program));
                for kind in plans::artifact_types(&program) {
                    findings.extend(check_type(system, &kind, Severity::Warning));
                }
                Some(program)
            });
            let unplanned =
                agent.goals.iter().filter(|goal| program.as_ref().is_some_and(|own| !own.can_achieve(goal)));
            findings.extend(unplanned.map(|goal| {
                agent.name.warning(format!(
                    "`{}` starts with the goal `{goal}`, and has no plan for that",
                    agent.name
                ))
            }));
            programs.push(program.clone());
        }
        programs
    }

    fn add_agents(&self, system: &mut System, loaded: &Loaded, findings: &mut Vec<Diagnostic>) {
        let settings: Vec<_> = self.settings.iter().map(super::Setting::belief).collect();
        for (position, (agent, program)) in self.declared.agents.iter().zip(&loaded.programs).enumerate() {
            let Some(program) = program else { continue };
            let is_set = |belief: &Term| {
                belief.args().len() == 1 && settings.iter().any(|set| set.name() == belief.name())
            };
            let beliefs: Vec<_> = agent.beliefs.iter().filter(|belief| !is_set(belief)).cloned().collect();
            let late: Vec<_> =
                loaded.steps.late.iter().filter(|entry| entry.party.agent == position).collect();
            let mut goals = agent.goals.clone();
            let added = (0..agent.count()).try_for_each(|index| {
                goals.truncate(agent.goals.len());
                goals.extend(
                    late.iter()
                        .filter(|entry| entry.party.instances.contains(&index))
                        .map(|entry| when_there(entry)),
                );
                system.add_agent(agent.instance(index), program, &beliefs, &goals)
            });
            if let Err(failure) = added {
                findings.extend(explain(&agent.name, "", failure, Severity::Error));
            }
        }
    }

    /// Gives a warning if any of the agents is refused.
    fn enter(&self, system: &mut System, entry: &Entry) -> Option<Diagnostic> {
        let agent = &self.declared.agents[entry.party.agent];
        let mut refusals = entry.party.instances.clone().filter_map(|index| {
            let name = agent.instance(index);
            let perform = |operation| system.perform(&name, operation).map(drop);
            entry.operations.iter().try_for_each(perform).err().map(|failure| (name, failure))
        });
        let (name, failure) = refusals.next()?;
        let who = match refusals.count() {
            0 => format!("`{name}` starts"),
            others => format!("`{name}` and {others} more start"),
        };
        let mut warning = entry.place.warning(format!("{who} without this: {failure}"));
        failure.refused.iter().for_each(|refused| refused.annotate(system.environment(), &mut warning));
        Some(warning)
    }
}

/// What is wrong with the script of an artifact type, or else that there is no such type.
fn check_type(system: &mut System, kind: &Name, unknown: Severity) -> Vec<Diagnostic> {
    match system.environment_mut().factory(kind.as_str()) {
        Err(failure) if !kind.as_str().starts_with("ora4mas.nopl.") => explain(kind, "", failure, unknown),
        _ => Vec::new(),
    }
}

/// The goal that `late.asl` has plans for.
fn when_there(entry: &Entry) -> Term {
    literal!("when_there", Term::list(entry.operations.clone()), LATE_TRIES)
        .edit(|parts| parts.namespace = Some(atom!("jcm")))
}

fn carry_out(system: &mut System, steps: &[Step], severity: Severity, findings: &mut Vec<Diagnostic>) {
    let launcher: Sym = sym!("project");
    for Step { place, operation } in steps {
        if let Err(failure) = system.perform(&launcher, operation) {
            let refused = failure.refused.clone();
            findings.extend(explain(place, &format!("cannot set up `{place}`: "), failure, severity));
            refused
                .zip(findings.last_mut())
                .into_iter()
                .for_each(|(own, found)| own.annotate(system.environment(), found));
        }
    }
}

/// What is wrong with the files that a step has read, or else its failure at its place.
fn explain(place: &Name, lead: &str, failure: Failure, severity: Severity) -> Vec<Diagnostic> {
    let placed = |found: Diagnostic| match found.place {
        Some(_) => found,
        None => Diagnostic { severity, ..found.at(&place.source, place.span.clone()) },
    };
    if failure.diagnostics.is_empty() {
        return vec![placed(Diagnostic::error(format!("{lead}{failure}")))];
    }
    failure.diagnostics.into_iter().map(placed).collect()
}

/// Each finding once, though several agents or projects may lead to it.
pub fn distinct(mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    findings.retain(|found| {
        let place = found.place.as_ref().map(|(source, span)| (source.name.clone(), span.start));
        seen.insert((found.message.clone(), place))
    });
    findings
}
