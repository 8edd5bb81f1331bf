//! Finds the agents that a name in a project file stands for.

use std::ops::Range;

use obligo_logic::Diagnostic;
use rustc_hash::FxHashMap;

use super::{Agent, Instances, Name};

/// Some instances of one `agent` block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Party {
    /// The position of the block.
    pub agent: usize,
    pub instances: Range<usize>,
}

/// Gives an agent whose name an earlier one has a number after it, as JaCaMo does.
pub(super) fn rename_namesakes(agents: &mut [Agent], findings: &mut Vec<Diagnostic>) {
    let mut namesakes = FxHashMap::default();
    for agent in agents {
        let names = match &mut agent.instances {
            Instances::Counted(1) => std::slice::from_mut(&mut agent.name),
            Instances::Counted(_) => &mut [],
            Instances::Named(names) => names,
        };
        for name in names {
            let earlier = *namesakes.entry(name.text.clone()).and_modify(|count| *count += 1).or_insert(0);
            if earlier > 0 {
                let other = name.standing_for(&format!("{name}_{earlier}"));
                findings.push(
                    name.warning(format!("there is already an agent `{name}`, so this one is `{other}`")),
                );
                *name = other;
            }
        }
    }
}

/// The names of a project's agents. Numbered instances are worked out, not listed.
pub(super) struct Roster<'p> {
    agents: &'p [Agent],
    listed: FxHashMap<&'p str, Party>,
    /// The blocks with numbered or named instances, by their own name.
    blocks: FxHashMap<&'p str, usize>,
}

impl<'p> Roster<'p> {
    /// Also reports the names that two agents have.
    pub fn new(agents: &'p [Agent], findings: &mut Vec<Diagnostic>) -> Self {
        let mut roster = Self { agents, listed: FxHashMap::default(), blocks: FxHashMap::default() };
        let twice = |name: &Name| name.error(format!("there is already an agent `{name}`"));
        for (position, agent) in agents.iter().enumerate() {
            if matches!(agent.instances, Instances::Counted(2..))
                && roster.blocks.insert(agent.name.as_str(), position).is_some()
            {
                findings.push(twice(&agent.name));
            }
        }
        for (position, agent) in agents.iter().enumerate() {
            let names = match &agent.instances {
                Instances::Counted(1) => std::slice::from_ref(&agent.name),
                Instances::Counted(_) => &[],
                Instances::Named(names) => names,
            };
            for (index, name) in names.iter().enumerate() {
                let party = Party { agent: position, instances: index..index + 1 };
                if roster.listed.insert(name.as_str(), party).or(roster.numbered(name.as_str())).is_some() {
                    findings.push(twice(name));
                }
            }
        }
        for (position, agent) in agents.iter().enumerate() {
            roster.blocks.entry(agent.name.as_str()).or_insert(position);
        }
        roster
    }

    /// All the instances of a block.
    pub fn whole(&self, agent: usize) -> Party {
        Party { agent, instances: 0..self.agents[agent].count() }
    }

    /// Those that a name stands for: one agent, all instances of a block, or with `*` everybody.
    pub fn find(&self, name: &Name) -> Result<Vec<Party>, Diagnostic> {
        let text = name.as_str();
        if text == "*" {
            return Ok((0..self.agents.len()).map(|agent| self.whole(agent)).collect());
        }
        let one = self.listed.get(text).cloned().or_else(|| self.numbered(text));
        let found = one.or_else(|| self.blocks.get(text).map(|agent| self.whole(*agent)));
        found.map(|party| vec![party]).ok_or_else(|| {
            let known = self.listed.keys().chain(self.blocks.keys()).copied();
            name.warning(format!("the project has no agent `{name}`")).suggest(text, known)
        })
    }

    fn numbered(&self, name: &str) -> Option<Party> {
        let digits = name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..name.len();
        digits.filter(|at| !name[*at..].starts_with('0')).find_map(|at| {
            let (agent, number) = (*self.blocks.get(&name[..at])?, name[at..].parse::<usize>().ok()?);
            let fits =
                matches!(self.agents[agent].instances, Instances::Counted(count @ 2..) if number <= count);
            fits.then(|| Party { agent, instances: number - 1..number })
        })
    }
}
