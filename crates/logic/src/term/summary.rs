//! What a term contains, known without looking inside.

use crate::Term;

const HAS_WILDCARD: u8 = 1;
pub(super) const HAS_EXPRESSION: u8 = 2;
const HAS_COLLECTION: u8 = 4;

// The upper bits of `Summary::contains` describe the compound itself, and are not inherited.
pub(super) const NEGATED: u8 = 16;
pub(super) const HAS_NAMESPACE: u8 = 32;
pub(super) const HAS_TAIL: u8 = 64;
pub(super) const BRACED: u8 = 128;
pub(super) const OWN: u8 = NEGATED | HAS_NAMESPACE | HAS_TAIL | BRACED;

/// What a term contains, kept at its root so that nobody has to look inside.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    width: u32,
    depth: u16,
    pub contains: u8,
}

impl Summary {
    #[inline]
    pub fn around<'a>(items: impl IntoIterator<Item = &'a Term>) -> Self {
        let mut whole = Self::default();
        for item in items {
            if matches!(item, Term::Atom(_) | Term::Num(_)) {
                continue;
            }
            let part = item.summary();
            whole.width = whole.width.max(part.width);
            whole.depth = whole.depth.max(part.depth);
            whole.contains |= part.contains;
        }
        whole.depth = whole.depth.saturating_add(1);
        whole
    }

    /// That of a list with the items of both.
    pub fn with(self, other: Self) -> Self {
        Self {
            width: self.width.max(other.width),
            depth: self.depth.max(other.depth),
            contains: self.contains | other.contains,
        }
    }

    pub fn depth(self) -> usize {
        self.depth.into()
    }
}

impl Term {
    #[inline]
    fn summary(&self) -> Summary {
        match self {
            Self::Any => Summary { contains: HAS_WILDCARD, ..Summary::default() },
            Self::Var(slot, _) => Summary { width: slot + 1, ..Summary::default() },
            Self::List(items) => items.summary(),
            Self::Compound(compound) => {
                let summary = compound.summary();
                Summary { contains: summary.contains & !OWN, ..summary }
            }
            Self::Collection(_) => Summary { contains: HAS_COLLECTION, ..Summary::default() },
            _ => Summary::default(),
        }
    }

    /// How many slots its variables need.
    #[inline]
    pub fn width(&self) -> usize {
        self.summary().width as usize
    }

    /// How deeply it nests.
    #[inline]
    pub fn depth(&self) -> usize {
        self.summary().depth()
    }

    /// Whether it has no variable in it.
    #[inline]
    pub fn is_ground(&self) -> bool {
        let summary = self.summary();
        summary.width == 0 && summary.contains & HAS_WILDCARD == 0
    }

    /// Whether it is its own value: it has no variable, and nothing to evaluate.
    #[inline]
    pub fn is_constant(&self) -> bool {
        let summary = self.summary();
        summary.width == 0 && summary.contains & (HAS_WILDCARD | HAS_EXPRESSION) == 0
    }

    /// Whether it has arithmetic or a function in it.
    #[inline]
    pub fn has_expression(&self) -> bool {
        self.summary().contains & HAS_EXPRESSION != 0
    }

    /// Whether it has a set, a map or a queue in it.
    #[inline]
    pub fn has_collection(&self) -> bool {
        self.summary().contains & HAS_COLLECTION != 0
    }
}
