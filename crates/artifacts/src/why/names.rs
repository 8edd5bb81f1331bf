//! Tells a misspelt name in a question from one that is merely not there yet.

use obligo_logic::{Diagnostic, Sym, Term, find_word, nearest};
use obligo_org_spec::Sort;
use rustc_hash::FxHashSet;

use super::question::{Asked, FACTS, FORMS, JOINERS, Slot, slots};
use super::scene::{Scene, names};
use crate::Environment;
use crate::environment::{Body, Kind};

impl Environment {
    /// Whether a group, a scheme or a normative board with a program of its own has this name.
    pub fn has_board(&self, name: &Sym) -> bool {
        !self.scenes(Some(name)).is_empty()
    }

    pub(super) fn is_agent(&self, name: &Sym) -> bool {
        self.presences.contains_key(name)
            || !self.roles_of(name).is_empty()
            || self.setbacks(name).next().is_some()
    }

    /// The names of some agents, for hints.
    fn some_agents(&self) -> Vec<Sym> {
        let query = [obligo_logic::literal!("play", Term::Var(0, None), Term::Any, Term::Any)];
        let groups = self.scenes(None).into_iter().filter(|scene| scene.kind() == Kind::Group);
        let players = groups.flat_map(|scene| scene.values(HINTS, query.clone())).take(HINTS);
        players.map(|own| own.to_name()).collect()
    }
}

/// How many names a misspelt one is compared with.
const HINTS: usize = 100_000;

impl Asked<'_> {
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// An error at the first place where the question has a word.
    pub fn error(&self, word: &str, message: String) -> Diagnostic {
        let text = &self.source.text;
        Diagnostic::error(message)
            .at(&self.source, find_word(text, word, 0, JOINERS).unwrap_or(0..text.len()))
    }

    /// The error for a name or a predicate that nothing has.
    pub fn unknown(&self, environment: &Environment) -> Diagnostic {
        let (name, args) = self.fact.shape();
        if let Some((_, usage, _)) = FACTS.iter().find(|(own, _, _)| *own == name) {
            let error = self.error(name, format!("`{name}` has the wrong number of arguments"));
            return error.help(format!("write {name}({usage})"));
        }
        let scenes = environment.scenes(None);
        let mut known: Vec<String> = scenes
            .iter()
            .filter(|scene| scene.kind() == Kind::Norms)
            .flat_map(|scene| scene.account.predicates())
            .map(Sym::to_string)
            .collect();
        let error = if args.is_empty() {
            let agents = environment.some_agents();
            known.extend(
                scenes.iter().map(|scene| scene.name()).chain(self.agents).chain(&agents).map(Sym::to_string),
            );
            self.error(name, format!("there is no scheme, group or agent `{name}`"))
        } else {
            known.extend(FACTS.iter().map(|(own, _, _)| (*own).to_owned()));
            self.error(name, format!("no board has facts like `{name}/{}`", args.len()))
        };
        error.help(FORMS).suggest(name, known.iter().map(String::as_str))
    }

    /// Checks the names in a visible fact against the boards that it may be about.
    pub fn check(&self, environment: &Environment, scenes: &[Scene<'_>]) -> Result<(), Diagnostic> {
        let mut all = slots(&self.fact).unwrap_or_default();
        all.sort_by_key(|(slot, _)| !matches!(slot, Slot::Group | Slot::Scheme | Slot::Board));
        for (slot, arg) in all.into_iter().filter(|(slot, arg)| !arg.is_variable() && *slot != Slot::Free) {
            let name = arg.to_name();
            let (what, known): (&str, Vec<Sym>) = match slot {
                // Before a specification is opened, no name is known to be wrong.
                Slot::Name(_) if environment.organisations.is_empty() => continue,
                Slot::Name(sort) => {
                    let mut kinds = FxHashSet::default();
                    let distinct = scenes.iter().filter(|scene| {
                        kinds.insert((scene.organisation().map(std::ptr::from_ref), scene.type_name()))
                    });
                    let in_specs = || {
                        environment
                            .organisations
                            .values()
                            .flat_map(|own| names(&own.spec, &own.spec.schemes, sort))
                            .cloned()
                            .collect()
                    };
                    let is_named = slots(&self.fact)
                        .into_iter()
                        .flatten()
                        .any(|(own, arg)| own == Slot::Scheme && !arg.is_variable());
                    let known = if is_named && !scenes.is_empty() {
                        distinct.flat_map(|scene| scene.names(sort)).cloned().collect()
                    } else {
                        in_specs()
                    };
                    (noun(sort), known)
                }
                // Anybody may come to take part, so only a name that is nearly another's is taken for a mistake.
                Slot::Agent
                    if self.agents.is_empty()
                        || self.agents.contains(&name)
                        || environment.is_agent(&name) =>
                {
                    continue;
                }
                Slot::Agent if nearest(name.as_str(), self.agents.iter().map(Sym::as_str)).is_none() => {
                    continue;
                }
                Slot::Agent => ("agent", self.agents.iter().cloned().collect()),
                _ if environment.scenes(Some(&name)).is_empty()
                    && (self.boards.contains(&name) || environment.burial(&name).is_some()) =>
                {
                    continue;
                }
                _ => {
                    let fits = |kind: Kind| {
                        matches!(
                            (slot, kind),
                            (Slot::Group | Slot::Board, Kind::Group)
                                | (Slot::Scheme | Slot::Board, Kind::Scheme)
                        )
                    };
                    if environment.scenes(Some(&name)).iter().any(|scene| fits(scene.kind())) {
                        continue;
                    }
                    let boards = environment
                        .artifacts
                        .values()
                        .filter(|own| fits(own.kind) && matches!(own.body, Body::Board(_)));
                    let what = match slot {
                        Slot::Group => "group",
                        Slot::Scheme => "scheme",
                        _ => "group or scheme",
                    };
                    (what, boards.map(|own| own.name.clone()).collect())
                }
            };
            if !known.contains(&name) {
                let mut known: Vec<&str> = known.iter().map(Sym::as_str).collect();
                known.sort_unstable();
                known.dedup();
                let mut error = self.error(name.as_str(), format!("there is no {what} `{name}`"));
                error.help =
                    (1..=8).contains(&known.len()).then(|| format!("there is `{}`", known.join("`, `")));
                return Err(error.suggest(name.as_str(), known));
            }
        }
        Ok(())
    }
}

fn noun(sort: Sort) -> &'static str {
    match sort {
        Sort::Role => "role",
        Sort::Goal => "goal",
        Sort::Mission => "mission",
        _ => "exception or account",
    }
}
