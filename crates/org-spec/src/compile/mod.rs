//! Writes a specification as the NOPL program that its boards run.
//!
//! What holds for every organisation is in the `.npl` files beside this one, and in [`refusals`]. A
//! specification adds facts, its own formulas, and the norms that tie roles to missions.

mod phrases;
mod refusals;
mod scheme;
mod text;
mod words;

use obligo_logic::{Diagnostic, Sym, Term};

use crate::{Bounds, Duration, Embedded, Group, Link, Management, NormCondition, Spec};
pub use phrases::{Phrase, Voice};
use refusals::Rule;
use text::Text;

/// The NOPL program of a specification.
#[derive(Clone, Debug, Default)]
pub struct Compiled {
    /// The program. A board runs the scope `group(Type)` or `scheme(Type)` and those around it.
    pub text: String,
    /// The offset in `text` of each piece of logic that the specification has.
    embedded: Vec<(usize, Embedded)>,
}

impl Compiled {
    /// The user's own text that an offset of the program is in, and where that text starts. An error at
    /// its end is found at the next token, so a few bytes more count.
    pub fn embedded_at(&self, offset: usize) -> Option<(usize, &Embedded)> {
        let (start, embedded) =
            &self.embedded[self.embedded.partition_point(|(start, _)| *start <= offset).checked_sub(1)?];
        let between = self.text.get(start + embedded.text.len()..offset).unwrap_or_default();
        between.trim_start_matches([' ', '\n', ')']).is_empty().then_some((*start, embedded))
    }

    /// A finding about the program, moved to the XML if it is about the user's own text.
    pub fn relocate(&self, finding: Diagnostic) -> Diagnostic {
        let Some((_, span)) = finding.place.clone() else { return finding };
        let Some((start, embedded)) = self.embedded_at(span.start) else { return finding };
        let inside = |offset: usize| (offset - start).min(embedded.text.len());
        finding.at(&embedded.source, embedded.span_of(&embedded.source, inside(span.start)..inside(span.end)))
    }
}

/// The value that a goal's argument gets: a string that reads as a ground term stands for that term.
pub fn argument_value(given: &Term) -> Term {
    let Term::Str(text) = given else { return given.clone() };
    Term::parse(text).ok().filter(Term::is_constant).unwrap_or_else(|| given.clone())
}

/// Compiles a specification.
pub fn compile(spec: &Spec) -> Compiled {
    write(spec, true)
}

/// The program without the fixed facts about each goal, which are most of a large one.
pub fn outline(spec: &Spec) -> Compiled {
    write(spec, false)
}

fn write(spec: &Spec, with_goals: bool) -> Compiled {
    let mut out = Text::default();
    out.scope(format_args!("organisation({})", name(&spec.id)), |out| {
        roles(out, spec);
        if let Some(root) = &spec.root_group {
            out.gap();
            out.scope("groups", |out| {
                out.block(include_str!("groups.npl"));
                refusals(out, spec, refusals::GROUP);
                group(out, root, &[]);
            });
        }
        if !spec.schemes.is_empty() {
            out.gap();
            out.scope("schemes", |out| {
                out.block(include_str!("schemes.npl"));
                refusals(out, spec, refusals::SCHEME);
                for text in &spec.npl_norms {
                    out.heading("The specification's own norms");
                    out.embed("", text, "");
                }
                (0..spec.schemes.len()).for_each(|position| scheme::write(out, spec, position, with_goals));
            });
        }
    });
    out.compiled
}

/// A name as a term, which is quoted if it has to be.
fn name(id: &Sym) -> Term {
    id.into()
}

/// Numbers come before names in the order of terms, so every count is below `unbounded`.
fn bounds(bounds: Bounds) -> String {
    format!("{},{}", bounds.min, bounds.max.map_or("unbounded".to_owned(), |max| max.to_string()))
}

fn duration(duration: Option<&Duration>) -> String {
    format!("`{}`", duration.map_or("never", |duration| duration.text.trim()))
}

fn roles(out: &mut Text, spec: &Spec) {
    out.line("// role_is(R,S): the role R is S, or extends it.");
    out.line("fixed role_is/2.");
    out.gap();
    for role in &spec.roles {
        let facts = spec
            .ancestors(&role.id)
            .into_iter()
            .map(|above| format!("role_is({},{}).", name(&role.id), name(&above)));
        out.line(facts.collect::<Vec<_>>().join(" "));
    }
    out.gap();
    out.line("fplay(A,R,G) :- play(A,Own,G) & role_is(Own,R).");
}

fn refusals(out: &mut Text, spec: &Spec, rules: &[Rule]) {
    out.heading("Operations that are refused. `attempt` is the operation at hand, with its agent first.");
    let mut prohibited = Vec::new();
    for rule @ Rule { operation, condition, reason } in rules {
        let id = rule.name();
        let is_asked_for = |norm: &crate::Norm| matches!(&norm.condition, Some(NormCondition::Violated(own)) if own.as_str() == id);
        let management = spec.management(id);
        let consequence = match management {
            Management::Fail => format!("fail({reason})"),
            Management::Ignore if !spec.norms.iter().any(is_asked_for) => continue,
            _ => format!("assert(violated(A,{id},{}))", if id.ends_with("not_ground") { id } else { reason }),
        };
        out.line(format_args!("norm {id}: attempt({operation}) &"));
        out.line(format_args!("    {condition}"));
        out.line(format_args!("    -> {consequence}."));
        if management == Management::Prohibition && !prohibited.contains(&id) {
            prohibited.push(id);
            let violated = format!("violated(A,{id},Reason)");
            out.line(format_args!("norm {id}: {violated} -> prohibition(A, true, {violated}, `never`)."));
        }
    }
}

fn group(out: &mut Text, kind: &Group, inherited: &[&Link]) {
    let compatibilities: Vec<&Link> = inherited.iter().copied().chain(&kind.compatibilities).collect();
    out.gap();
    out.scope(format_args!("group({})", name(&kind.id)), |out| {
        let subgroups: Vec<_> = kind.subgroups.iter().map(|sub| (sub.id.clone(), sub.bounds)).collect();
        for (predicate, all) in
            [("role", &kind.roles), ("subgroup", &subgroups), ("subgroup_role", &kind.subgroup_roles)]
        {
            for (id, own) in all {
                out.line(format_args!("{predicate}_cardinality({},{}).", name(id), bounds(*own)));
            }
        }
        for link in &compatibilities {
            out.line(format_args!("role_compatible({},{}).", name(&link.from), name(&link.to)));
        }
    });
    let passed_on: Vec<&Link> = compatibilities.into_iter().filter(|link| link.extends_subgroups).collect();
    kind.subgroups.iter().for_each(|sub| group(out, sub, &passed_on));
}
