//! A board that is being questioned, and the places of its names.

use obligo_logic::{Sym, Term};
use obligo_norm_engine::{Account, Engine, Origin};
use obligo_org_spec::{Phrase, Scheme, Sort, Spec};

use super::leads::Item;
use super::{Cited, Explanation, Place};
use crate::environment::{Id, Kind};
use crate::{Environment, Organisation};

/// A board, and the manner in which causes are looked for on it.
#[derive(Clone, Copy)]
pub(super) struct Scene<'e> {
    pub environment: &'e Environment,
    pub id: Id,
    pub account: Account<'e>,
    /// Whether the causes are in the way of something, so that one wants to know how to mend them.
    pub is_mending: bool,
    /// Whether anybody would act on the causes. Nobody would on what a refused operation would have left.
    pub is_real: bool,
    /// Whether the user has asked about them or written them, so that none goes without saying.
    pub is_own: bool,
    /// How many goals have been gone through, each of which waits for the next.
    pub links: usize,
}

impl Environment {
    pub(super) fn scene(&self, id: Id) -> Option<Scene<'_>> {
        Some(self.scene_with(id, &self.board(id)?.engine))
    }

    pub(super) fn scene_with<'e>(&'e self, id: Id, engine: &'e Engine) -> Scene<'e> {
        let account = Account::of(engine, &self.query_steps);
        Scene { environment: self, id, account, is_mending: false, is_real: true, is_own: false, links: 0 }
    }

    /// The boards with an engine, oldest first: those of a name in any workspace, or all.
    pub(super) fn scenes(&self, name: Option<&Sym>) -> Vec<Scene<'_>> {
        let mut ids: Vec<Id> = match name {
            Some(name) => self.workspaces.values().filter_map(|own| own.names.get(name).copied()).collect(),
            None => self.artifacts.keys().copied().collect(),
        };
        ids.sort_unstable();
        ids.into_iter().filter_map(|id| self.scene(id)).collect()
    }
}

/// The names of one sort in a specification, with the goals and missions of some of its schemes.
pub(super) fn names<'s>(
    spec: &'s Spec,
    schemes: &'s [Scheme],
    sort: Sort,
) -> Box<dyn Iterator<Item = &'s Sym> + 's> {
    match sort {
        Sort::Goal => Box::new(schemes.iter().flat_map(|own| &own.goals).map(|own| &own.id)),
        Sort::Mission => Box::new(schemes.iter().flat_map(|own| &own.missions).map(|own| &own.id)),
        Sort::Report => Box::new(
            schemes.iter().flat_map(|own| &own.policies).flat_map(|own| &own.reports).map(|own| &own.id),
        ),
        Sort::Role => Box::new(spec.roles.iter().map(|own| &own.id)),
        _ => Box::new(spec.declarations.iter().filter(move |own| own.sort == sort).map(|own| &own.id)),
    }
}

impl<'e> Scene<'e> {
    pub fn mending(self, is_mending: bool) -> Self {
        Self { is_mending, ..self }
    }

    pub fn owning(self, is_own: bool) -> Self {
        Self { is_own, ..self }
    }

    pub fn name(self) -> &'e Sym {
        &self.environment.artifacts[&self.id].name
    }

    pub fn kind(self) -> Kind {
        self.environment.artifacts[&self.id].kind
    }

    pub fn holds(self, formula: &Term) -> bool {
        self.account.ask().holds(formula)
    }

    /// The first few values of variable 0 in the solutions of a formula.
    pub fn values(
        self,
        most: usize,
        formula: impl IntoIterator<Item = Term, IntoIter: DoubleEndedIterator>,
    ) -> Vec<Term> {
        self.account.ask().first(most, &Term::Var(0, None), &Term::conjunction(formula))
    }

    /// The board of this name in the same workspace, in the same manner.
    pub fn beside(self, name: &Term) -> Option<Self> {
        let Scene { id, account, .. } =
            self.environment.scene(self.environment.beside(self.id, name.name()?)?)?;
        Some(Self { id, account, ..self })
    }

    pub fn organisation(self) -> Option<&'e Organisation> {
        Some(&self.environment.board(self.id)?.of.as_ref()?.0)
    }

    /// The name of its kind of group or scheme.
    pub fn type_name(self) -> Option<&'e Sym> {
        self.environment.board(self.id)?.of.as_ref()?.1.id().name()
    }

    pub fn scheme(self) -> Option<&'e Scheme> {
        self.organisation().filter(|_| self.kind() == Kind::Scheme)?.spec.scheme(self.type_name()?.as_str())
    }

    /// The names of one sort that it knows.
    pub fn names(self, sort: Sort) -> impl Iterator<Item = &'e Sym> {
        let schemes = self.scheme().map_or(&[][..], std::slice::from_ref);
        self.organisation().into_iter().flat_map(move |own| names(&own.spec, schemes, sort))
    }

    /// Where the specification has a name. A role is looked for in this kind of group first.
    pub fn declaration(self, sort: Sort, name: &Term) -> Option<Place> {
        let (all, name) = (&self.organisation()?.spec.declarations, name.name()?);
        let (source, span) = match (sort, self.scheme()) {
            (Sort::Goal, Some(scheme)) => {
                (&scheme.source, &scheme.goals.iter().find(|own| own.id == *name)?.span)
            }
            (Sort::Mission, Some(scheme)) => {
                (&scheme.source, &scheme.missions.iter().find(|own| own.id == *name)?.span)
            }
            _ => {
                let group =
                    all.iter().position(|own| own.sort == Sort::Group && Some(&own.id) == self.type_name());
                let found = all[group.unwrap_or(0)..]
                    .iter()
                    .chain(all)
                    .find(|own| own.sort == sort && own.id == *name)?;
                (&found.source, &found.span)
            }
        };
        Some(Place { source: source.clone(), offset: span.start })
    }

    /// Where the user has written what is at an offset of a program's text, unless the compiler has.
    pub fn written(self, origin: &Origin, offset: Option<usize>) -> Option<Place> {
        let offset = offset.or(origin.offset)?;
        let Some(organisation) = self.organisation().filter(|own| own.is_compiled(&origin.source)) else {
            return Some(Place { source: origin.source.clone(), offset });
        };
        let (start, embedded) = organisation.compiled.embedded_at(offset)?;
        let inside = (offset - start).min(embedded.text.len());
        Some(Place {
            source: embedded.source.clone(),
            offset: embedded.span_of(&embedded.source, inside..inside).start,
        })
    }

    /// A statement about this board.
    pub fn item(self, text: impl Into<String>) -> Item<'e> {
        Item { board: Some(self.id), ..Item::new(text) }
    }

    /// A statement about a name of the specification.
    pub fn about(self, text: impl Into<String>, subject: Option<(Sort, &Term)>) -> Item<'e> {
        let mut item = self.item(text);
        item.line.place = subject.and_then(|(sort, name)| self.declaration(sort, name));
        Item { subject: subject.map(|(_, name)| name.text().into_owned()), ..item }
    }

    pub fn phrased(self, phrase: &Phrase) -> Item<'e> {
        self.about(phrase.text(self.name().as_str()), phrase.subject())
    }

    /// A statement that names a norm, with the values in a list of `[Name, Value]`.
    pub fn cite(self, text: &str, origin: &Origin, values: &Term) -> Item<'e> {
        let Some(norm) = &origin.norm else { return self.item(text) };
        let bound = values.items().iter().filter_map(|pair| match pair.items() {
            [name, value] if !value.is_variable() => Some((name.text().into_owned(), value.to_string())),
            _ => None,
        });
        let cited = Cited { id: norm.id.to_string(), bindings: bound.collect() };
        let shown: Vec<_> = cited.bindings.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let with = if shown.is_empty() { String::new() } else { format!(", with {}", shown.join(", ")) };
        let mission = norm.deontic().and_then(|deontic| deontic.aim.args().get(1)?.name());
        let in_spec = self.organisation().zip(self.scheme()).and_then(|(organisation, scheme)| {
            let is_it = |own: &&obligo_org_spec::Norm| {
                let of = &organisation.spec.schemes[own.scheme];
                own.id == norm.id && of.id == scheme.id && Some(&of.missions[own.mission].id) == mission
            };
            let (source, span) = &organisation.spec.norms.iter().find(is_it)?.place;
            Some(Place { source: source.clone(), offset: span.start })
        });
        let text = text.replace("{}", &format!("norm `{}`", norm.id)) + with.as_str();
        let place = self.written(origin, None).or(in_spec);
        Item { line: Explanation { place, norm: Some(cited), ..Explanation::new(text) }, ..self.item("") }
    }
}

impl Item<'_> {
    /// Says which fact the statement is about.
    pub fn of(mut self, fact: &Term, holds: bool) -> Self {
        (self.line.fact, self.line.holds) = (Some(fact.to_string()), Some(holds));
        self
    }
}
