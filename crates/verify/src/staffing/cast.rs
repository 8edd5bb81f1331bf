//! A staffing with names for its boards and its agents.

use obligo_artifacts::Organisation;
use obligo_logic::{Sym, sym};
use obligo_org_spec::Scheme;

use super::kinds::Kinds;
use super::plan::Plan;

/// An agent of a staffing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    /// Its name.
    pub name: Sym,
    /// Each role that it plays, and the group in which it does.
    pub roles: Vec<(Sym, Sym)>,
}

pub(crate) struct Board {
    pub name: Sym,
    pub kind: Sym,
    pub parent: Option<Sym>,
}

pub(crate) struct Cast {
    /// Who makes the boards.
    pub founder: Sym,
    /// The outermost comes first.
    pub groups: Vec<Board>,
    pub players: Vec<Player>,
    /// The name of the scheme's board, and its kind.
    pub scheme: Option<(Sym, Sym)>,
    /// What the names of agents start with. A number follows.
    prefix: String,
}

impl Cast {
    pub(super) fn empty() -> Self {
        Self {
            founder: sym!("ag1"),
            groups: Vec::new(),
            players: Vec::new(),
            scheme: None,
            prefix: "ag".into(),
        }
    }

    pub(super) fn new(
        organisation: &Organisation,
        kinds: &Kinds<'_>,
        plan: &Plan,
        scheme: Option<&Scheme>,
    ) -> Self {
        let mut cast = Self::empty().with_scheme(scheme);
        // No agent has a name that the specification uses, so that its rules treat all alike.
        let text = &organisation.compiled.text;
        let is_used = |prefix: &str| {
            text.match_indices(prefix).any(|(at, _)| {
                text[at + prefix.len()..].starts_with(|c: char| c.is_ascii_digit())
                    && !text[..at].ends_with(char::is_alphanumeric)
            })
        };
        while is_used(&cast.prefix) {
            cast.prefix.push('_');
        }
        cast.founder = cast.agent(0);
        for (kind, parent) in &plan.groups {
            let kind = kinds.0[*kind].group.id.clone();
            let parent = parent.map(|parent| cast.groups[parent].name.clone());
            cast.groups.push(Board { name: cast.free_name(&kind), kind, parent });
        }
        for (at, seats) in plan.agents.iter().enumerate() {
            let held =
                |seat: &_| (plan.role(kinds, *seat).clone(), cast.groups[usize::from(seat.0)].name.clone());
            cast.players.push(Player { name: cast.agent(at), roles: seats.iter().map(held).collect() });
        }
        cast
    }

    pub(super) fn with_scheme(self, scheme: Option<&Scheme>) -> Self {
        Self { scheme: scheme.map(|scheme| (self.free_name(&scheme.id), scheme.id.clone())), ..self }
    }

    /// The name of the agent at a position, which may be beyond the last.
    pub fn agent(&self, position: usize) -> Sym {
        Sym::new(&format!("{}{}", self.prefix, position + 1))
    }

    /// A board is named after its kind, in letters that a trace takes as they are.
    fn free_name(&self, kind: &Sym) -> Sym {
        let mut word = kind.as_str().replace(|c: char| !c.is_alphanumeric(), "_");
        if !word.starts_with(char::is_alphabetic) || word.starts_with("cobj_") {
            word.insert(0, 'b');
        }
        let is_taken = |name: &str| {
            let mut boards =
                self.groups.iter().map(|group| &group.name).chain(self.scheme.iter().map(|own| &own.0));
            ["org", "console", "blackboard"].contains(&name) || boards.any(|board| board.as_str() == name)
        };
        let mut numbered =
            std::iter::once(word.clone()).chain((2..).map(|number| format!("{word}_{number}")));
        Sym::new(&numbered.find(|name| !is_taken(name)).unwrap_or_default())
    }
}
