//! A specification with its compiled programs, shared by all its boards.

use std::sync::{Arc, OnceLock};

use obligo_logic::{Diagnostic, Files, Predicate, Source, Span, Sym, Term, literal, sym};
use obligo_norm_engine::{Atoms, Author, Program, Scope, doubts};
use obligo_org_spec::{Compiled, MIRRORING, NormCondition, Spec, compile, outline};

use crate::Failure;
use crate::boards::Resets;

/// A specification that is ready to have boards.
pub struct Organisation {
    /// The specification.
    pub spec: Spec,
    /// The NOPL program that its boards run.
    pub compiled: Compiled,
    /// The organisation that mirrors its agents, if it has a mirrored role.
    pub mirroring: Option<Arc<Self>>,
    scope: Scope,
    pub(crate) groups: Vec<Arc<Type>>,
    pub(crate) schemes: Vec<Arc<Type>>,
    percept: OnceLock<Term>,
}

/// A kind of group or of scheme.
pub(crate) struct Type {
    /// The name of its scope: `group(Id)` or `scheme(Id)`.
    pub scope: Term,
    pub rules: Rules,
    /// Of a group, each mirrored role with that of its clones.
    pub mirrored: Vec<(Sym, Sym)>,
    /// Whether it is a scheme of a mirroring organisation.
    pub mirrors: bool,
    pub resets: Resets,
    percept: OnceLock<Term>,
}

/// A program, and the atoms of it that its board shows.
#[derive(Clone)]
pub(crate) struct Rules {
    pub program: Arc<Program>,
    pub goal_states: Atoms,
    pub formed: Atoms,
}

impl Rules {
    pub fn compile(scopes: &[&Scope]) -> Result<Self, Vec<Diagnostic>> {
        let program = Program::compile(scopes)?;
        let is_group = scopes.iter().any(|scope| scope.name.shape().0 == "groups");
        let formed = program.atoms(if is_group { sym!("group_formed") } else { sym!("scheme_formed") }, 0);
        Ok(Self { goal_states: program.atoms(sym!("goal_state"), 2), formed, program })
    }
}

impl Type {
    pub fn id(&self) -> &Term {
        &self.scope.args()[0]
    }
}

fn has_own_norms(spec: &Spec) -> bool {
    !spec.npl_norms.is_empty()
        || spec.norms.iter().any(|norm| matches!(norm.condition, Some(NormCondition::Formula(_))))
}

/// Whether a specification's own NOPL has fixed or tabled predicates, or clauses for those of its
/// program. Only then can it be at fault for some goals and not for others.
fn adds_to_circuit(spec: &Spec, outline: &Compiled) -> bool {
    fn declares(scope: &Scope, predicate: &Predicate) -> bool {
        scope.fixed.iter().chain(&scope.tabled).any(|own| own == predicate)
            || scope.scopes.iter().any(|inner| declares(inner, predicate))
    }
    let parse = |text: &str| Scope::parse(&Source::new("", text)).ok();
    let Some(program) = parse(&outline.text) else { return false };
    let mut texts = spec.npl_norms.iter().map(|own| parse(&format!("scope own {{ {}\n}}", own.text)));
    texts.any(|own| {
        own.is_none_or(|own| {
            !(own.fixed.is_empty() && own.tabled.is_empty())
                || own
                    .clauses
                    .iter()
                    .filter_map(Predicate::of)
                    .any(|predicate| declares(&program, &predicate))
        })
    })
}

impl Organisation {
    /// Reads, checks and compiles a specification. There is none if any diagnostic is an error.
    pub fn read(source: &Arc<Source>, files: &dyn Files) -> (Option<Arc<Self>>, Vec<Diagnostic>) {
        let (spec, mut findings) = obligo_org_spec::read(source, files);
        (spec.and_then(|spec| Self::with_findings(compile(&spec), spec, &mut findings)), findings)
    }

    /// All that [`read`](Self::read) would report. Only the specification's own NOPL can add to what
    /// its reader finds, so one without any is not compiled, and most others without their goals.
    pub fn check(source: &Arc<Source>, files: &dyn Files) -> Vec<Diagnostic> {
        let (spec, mut findings) = obligo_org_spec::read(source, files);
        if let Some(spec) = spec.filter(has_own_norms) {
            let outline = outline(&spec);
            let compiled = if adds_to_circuit(&spec, &outline) { compile(&spec) } else { outline };
            Self::with_findings(compiled, spec, &mut findings);
        }
        findings
    }

    fn with_findings(compiled: Compiled, spec: Spec, findings: &mut Vec<Diagnostic>) -> Option<Arc<Self>> {
        let organisation = Self::new(compiled, spec, false).map_err(|errors| findings.extend(errors)).ok()?;
        let doubted = std::iter::once(&organisation).chain(organisation.mirroring.as_deref());
        for doubt in doubted.filter(|_| has_own_norms(&organisation.spec)).flat_map(Self::doubts) {
            // The reader has looked at the conditions of policies, and all schemes share the norms.
            if findings.iter().all(|known| known.place != doubt.place) {
                findings.push(doubt);
            }
        }
        Some(Arc::new(organisation))
    }

    fn new(compiled: Compiled, spec: Spec, mirrors: bool) -> Result<Self, Vec<Diagnostic>> {
        let program = Source::new(format!("{} (compiled)", spec.source.name), &compiled.text);
        let in_xml =
            |errors: Vec<Diagnostic>| Vec::from_iter(errors.into_iter().map(|own| compiled.relocate(own)));
        let scope = Scope::parse(&program).map_err(in_xml)?;
        let kind = |name: Term, mirrored: &[(Sym, Sym)], mirrors| {
            let rules = Rules::compile(&scope.path_to(&name).unwrap_or_default()).map_err(in_xml)?;
            Ok(Arc::new(Type {
                scope: name,
                rules,
                mirrored: mirrored.to_vec(),
                mirrors,
                resets: Resets::default(),
                percept: OnceLock::new(),
            }))
        };
        let groups =
            spec.groups().into_iter().map(|group| kind(literal!("group", &group.id), &group.mirrored, false));
        let groups = groups.collect::<Result<_, Vec<_>>>()?;
        let schemes = spec.schemes.iter().map(|scheme| kind(literal!("scheme", &scheme.id), &[], mirrors));
        let schemes = schemes.collect::<Result<_, Vec<_>>>()?;
        let mirroring =
            spec.mirroring().map(|own| Self::new(compile(&own), own, true).map(Arc::new)).transpose()?;
        Ok(Self { spec, compiled, mirroring, scope, groups, schemes, percept: OnceLock::new() })
    }

    /// Warnings about the specification's own norms and conditions.
    fn doubts(&self) -> Vec<Diagnostic> {
        let author = |span: &Span| match self.compiled.embedded_at(span.start) {
            None => Author::Compiler,
            Some((_, text)) if text.source.name.ends_with(MIRRORING) => Author::Compiler,
            Some((_, text)) if self.spec.npl_norms.iter().any(|own| own.span == text.span) => Author::Owner,
            Some(_) => Author::Reader,
        };
        let all = self.schemes.iter().flat_map(|kind| doubts(&self.scopes(kind), &author));
        all.map(|doubt| self.compiled.relocate(doubt)).collect()
    }

    /// The kind of group or scheme with this name.
    pub(crate) fn kind(&self, is_group: bool, name: &Term) -> Result<&Arc<Type>, Failure> {
        let (kinds, what) = if is_group { (&self.groups, "group") } else { (&self.schemes, "scheme") };
        kinds.iter().find(|kind| kind.id() == name).ok_or_else(|| {
            let failure =
                Failure::new(format!("`{}` has no {what} `{}`", self.spec.source.name, name.text()));
            let known = kinds.iter().filter_map(|kind| kind.id().as_str());
            failure.because(literal!("unknown_type", name)).suggest(&name.text(), known)
        })
    }

    /// Whether a text is its compiled program.
    pub(crate) fn is_compiled(&self, source: &Arc<Source>) -> bool {
        Arc::ptr_eq(source, &self.scope.source)
    }

    /// The scopes that a board of this kind runs.
    pub(crate) fn scopes(&self, kind: &Type) -> Vec<&Scope> {
        self.scope.path_to(&kind.scope).unwrap_or_default()
    }

    /// `specification(...)`, of the whole or of one kind of board. It is built when first read.
    pub(crate) fn percept<'o>(&'o self, kind: Option<&'o Type>) -> &'o Term {
        kind.map_or(&self.percept, |kind| &kind.percept).get_or_init(|| {
            let part = kind.and_then(|kind| match kind.scope.shape() {
                ("group", [id]) => self.spec.group(&id.text()).map(|group| self.spec.group_percept(group)),
                (_, id) => self.spec.scheme(&id.first()?.text()).map(obligo_org_spec::Scheme::percept),
            });
            literal!("specification", part.unwrap_or_else(|| self.spec.percept()))
        })
    }
}
