//! Reads a question.

use std::sync::Arc;

use obligo_logic::{Diagnostic, Op, Reader, Source, Sym, Term};
use obligo_org_spec::Sort;
use rustc_hash::FxHashSet;

use super::scene::names;
use crate::Environment;

pub(super) const FORMS: &str = "ask about a fact such as `obligation(bob,done(s1,pack,bob))` or `enabled(s1,G)`, \
    or give the name of a scheme, a group or an agent";

/// What an argument of a visible fact is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slot {
    Agent,
    Group,
    Scheme,
    /// A group or a scheme.
    Board,
    Name(Sort),
    Aim,
    Free,
}

const GOAL: &[Slot] = &[Slot::Scheme, Slot::Name(Sort::Goal)];
const REPORT: &[Slot] = &[Slot::Scheme, Slot::Name(Sort::Report), Slot::Agent, Slot::Free];
const DEONTIC: &[Slot] = &[Slot::Agent, Slot::Aim];

/// The visible facts, and `done`, which is an aim. Each has how it is written.
pub(super) const FACTS: &[(&str, &str, &[Slot])] = &[
    ("play", "Agent,Role,Group", &[Slot::Agent, Slot::Name(Sort::Role), Slot::Group]),
    ("well_formed", "GroupOrScheme", &[Slot::Board]),
    ("responsible", "Group,Scheme", &[Slot::Group, Slot::Scheme]),
    ("committed", "Agent,Mission,Scheme", &[Slot::Agent, Slot::Name(Sort::Mission), Slot::Scheme]),
    ("enabled", "Scheme,Goal", GOAL),
    ("satisfied", "Scheme,Goal", GOAL),
    ("failed", "Scheme,Goal", GOAL),
    ("released", "Scheme,Goal", GOAL),
    ("done", "Scheme,Goal,Agent", &[Slot::Scheme, Slot::Name(Sort::Goal), Slot::Agent]),
    ("raised", "Scheme,Exception,Agent,Arguments", REPORT),
    ("account", "Scheme,Report,Agent,Arguments", REPORT),
    ("obligation", "Agent,Aim", DEONTIC),
    ("permission", "Agent,Aim", DEONTIC),
    ("prohibition", "Agent,Aim", DEONTIC),
    ("sanction", "Agent,What", &[Slot::Agent, Slot::Free]),
];

/// The arguments of a visible fact, and of its aim, each with what it is.
pub(super) fn slots(fact: &Term) -> Option<Vec<(Slot, &Term)>> {
    let (name, args) = fact.shape();
    let (_, _, own) = FACTS.iter().find(|(own, _, slots)| *own == name && slots.len() == args.len())?;
    let inner = |(slot, arg): (Slot, _)| {
        if slot == Slot::Aim { slots(arg).unwrap_or_default() } else { vec![(slot, arg)] }
    };
    Some(own.iter().copied().zip(args).flat_map(inner).collect())
}

/// A question as the user has typed it.
#[derive(Clone, Debug)]
pub struct Question {
    text: String,
    /// Names that are no mistake, though no board may know them yet.
    agents: FxHashSet<Sym>,
    boards: FxHashSet<Sym>,
}

/// A question that has been read.
pub(super) struct Asked<'q> {
    pub fact: Term,
    pub source: Arc<Source>,
    pub agents: &'q FxHashSet<Sym>,
    pub boards: &'q FxHashSet<Sym>,
}

/// What a name in a trace may have beside letters and digits.
pub(super) const JOINERS: &str = "_-.";

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || JOINERS.contains(c)
}

impl Question {
    /// A visible fact, which may have variables, or the name of a scheme, a group or an agent.
    pub fn new(text: &str) -> Self {
        Self { text: text.trim().to_owned(), agents: FxHashSet::default(), boards: FxHashSet::default() }
    }

    /// Names all the agents that there are, though they may have done nothing so far, and boards that are
    /// yet to come.
    #[must_use]
    pub fn among(
        mut self,
        agents: impl IntoIterator<Item = Sym>,
        boards: impl IntoIterator<Item = Sym>,
    ) -> Self {
        self.agents.extend(agents);
        self.boards.extend(boards);
        self
    }

    /// The name that it asks about, if it is a name. Otherwise its text, which names nobody.
    pub fn subject(&self) -> Sym {
        let quoted = Term::parse(&self.text).ok().filter(|term| matches!(term, Term::Atom(_)));
        quoted.map_or_else(|| Sym::new(&self.text), |term| term.to_name())
    }

    /// Reports what is wrong with it whatever it is asked of.
    pub fn check(&self) -> Result<(), Diagnostic> {
        self.parse(|word| !word.starts_with(|c: char| c.is_ascii_digit()) || word.parse::<f64>().is_err())
            .map(drop)
            .map_err(|error| self.parse(|_| false).err().unwrap_or(error))
    }

    /// Traces write names such as `G1` and `wash-up` without quotes, so the words that are names get them.
    fn parse(&self, is_name: impl Fn(&str) -> bool) -> Result<(Term, Arc<Source>), Diagnostic> {
        let (mut text, mut quote) = (String::new(), None);
        for piece in self.text.split_inclusive(|c| !is_letter(c)) {
            let word = piece.trim_end_matches(|c| !is_letter(c));
            let rest = &piece[word.len()..];
            let quoted = Term::from(Sym::new(word)).to_string();
            let needs_quotes =
                quote.is_none() && rest != "(" && quoted != word && !word.is_empty() && is_name(word);
            text.extend([if needs_quotes { &quoted } else { word }, rest]);
            quote = match (quote, rest) {
                (None, "\"" | "'") => Some(rest),
                (open, _) => open.filter(|open| *open != rest),
            };
        }
        let source = Source::new("question", text);
        let mut reader = Reader::transient(&source);
        let fact = reader
            .formula()
            .and_then(|fact| reader.finish().map(|()| fact))
            .map_err(|error| Diagnostic { help: error.help.clone().or(Some(FORMS.to_owned())), ..error })?;
        // `GROUP.SCHEME` reads as an internal action.
        let is_dotted = fact.op() == Some(Op::Action) && self.text.chars().all(is_letter);
        let fact = if is_dotted { Sym::new(&self.text).into() } else { fact };
        if !fact.is_literal() {
            return Err(Diagnostic::error("this is not a question")
                .at(&source, 0..source.text.len())
                .help(FORMS));
        }
        Ok((fact, source))
    }

    pub(super) fn read(&self, environment: &Environment) -> Result<Asked<'_>, Diagnostic> {
        let is_name = |word: &str| {
            let name = Sym::new(word);
            let sorts = [Sort::Goal, Sort::Mission, Sort::Role, Sort::Report];
            let in_spec = |own: &Arc<crate::Organisation>| {
                sorts.iter().any(|sort| names(&own.spec, &own.spec.schemes, *sort).any(|own| *own == name))
            };
            self.agents.contains(&name)
                || self.boards.contains(&name)
                || environment.has_board(&name)
                || environment.is_agent(&name)
                || environment.normative_parts(word, &self.boards).is_some()
                || environment.organisations.values().any(in_spec)
        };
        let (fact, source) = self.parse(is_name)?;
        Ok(Asked { fact, source, agents: &self.agents, boards: &self.boards })
    }
}
