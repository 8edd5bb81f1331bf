//! The built-in organisation that mirrors the players of a specification's mirrored roles.

use obligo_logic::{Source, Sym};

use crate::{Embedded, Spec};

/// After the name of a specification's file, this names its mirroring organisation.
pub const MIRRORING: &str = "#mirroring";

/// The built-in role that the role of a clone extends.
pub(crate) const CLONE: &str = "mirror_clone";

impl Spec {
    /// The organisation that mirrors its agents, if it has a mirrored role. Those of its `<npl-norms>`
    /// that read `mirrors` run there too.
    pub fn mirroring(&self) -> Option<Self> {
        self.groups().iter().find(|group| !group.mirrored.is_empty())?;
        let source = Source::new(format!("{}{MIRRORING}", self.source.name), include_str!("mirroring.xml"));
        let mut spec = crate::read(&source, &Vec::new()).0?;
        spec.npl_norms.extend(self.npl_norms.iter().filter(|own| reads_mirrors(own)).cloned());
        Some(spec)
    }

    /// Whether a norm for one role applies to the players of another. Clones run no plans, so they come
    /// under no norm for a role that agents play too, such as `soc`.
    pub(crate) fn is_addressed(&self, role: &Sym, named: &Sym) -> bool {
        let is_of_clones = |role: &Sym| self.ancestors(role).iter().any(|own| own.as_str() == CLONE);
        self.ancestors(role).contains(named) && (is_of_clones(named) || !is_of_clones(role))
    }
}

fn reads_mirrors(norms: &Embedded) -> bool {
    let lines = norms.text.lines().filter_map(|line| line.split("//").next());
    lines
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .any(|word| word == "mirrors")
}
