//! Finds a mission by its name, which is written `mission` or `scheme.mission`.

use rustc_hash::FxHashMap;

use super::findings::{Findings, Mention};
use crate::model::Scheme;

/// The missions of all schemes, by name.
pub(super) struct Missions<'a> {
    schemes: &'a [Scheme],
    by_name: FxHashMap<String, Meaning>,
}

struct Meaning {
    /// The position of the scheme, and of the mission in it.
    position: (usize, usize),
    /// Whether other schemes have a mission of this name too.
    ambiguous: bool,
}

impl<'a> Missions<'a> {
    pub fn new(schemes: &'a [Scheme]) -> Self {
        let mut order: Vec<usize> = (0..schemes.len()).collect();
        order.sort_by_cached_key(|&scheme| java_bucket(schemes[scheme].id.as_str(), schemes.len()));
        let mut by_name = FxHashMap::<String, Meaning>::default();
        for scheme in order {
            for (at, mission) in schemes[scheme].missions.iter().enumerate() {
                for name in [mission.id.to_string(), format!("{}.{}", schemes[scheme].id, mission.id)] {
                    let first = Meaning { position: (scheme, at), ambiguous: false };
                    by_name.entry(name).and_modify(|meaning| meaning.ambiguous = true).or_insert(first);
                }
            }
        }
        Self { schemes, by_name }
    }

    /// The position of the scheme and of the mission that a norm names.
    pub fn find(&self, mention: &Mention, findings: &mut Findings) -> Option<(usize, usize)> {
        let meaning = self.look_up(mention, "norm", findings)?;
        if meaning.ambiguous {
            let (name, scheme) = (&mention.name, &self.schemes[meaning.position.0].id);
            let message =
                format!("several schemes have a mission `{name}`; this norm is for that of `{scheme}` only");
            findings.add(
                mention
                    .warning(message)
                    .help(format!("write `{scheme}.{name}`, and one norm for each scheme")),
            );
        }
        Some(meaning.position)
    }

    /// Warns if a `<preferred>` names no mission.
    pub fn check(&self, mention: &Mention, findings: &mut Findings) {
        self.look_up(mention, "preference", findings);
    }

    fn look_up(&self, mention: &Mention, user: &str, findings: &mut Findings) -> Option<&Meaning> {
        let name = mention.name.as_str();
        let meaning = self.by_name.get(name);
        if meaning.is_none() {
            let warning = mention.warning(format!("unknown mission `{name}`, so this {user} is ignored"));
            let help = "name a mission of a scheme, as `mission` or `scheme.mission`";
            findings.unknown(warning.help(help), name, self.by_name.keys().map(String::as_str));
        }
        meaning
    }
}

/// The place of a key in a Java hash map of `size` entries.
///
/// JaCaMo gives a bare mission name to the first scheme that has it, in the order of such a map.
/// Taking the same scheme keeps the meaning of specifications that were tried out there.
fn java_bucket(key: &str, size: usize) -> usize {
    let hash = key.encode_utf16().fold(0_u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    let buckets = (size * 4).div_ceil(3).next_power_of_two().max(16);
    (hash ^ (hash >> 16)) as usize % buckets
}
