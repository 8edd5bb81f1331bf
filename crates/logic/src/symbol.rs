//! Names of atoms and functors.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;
use std::sync::{LazyLock, Mutex, PoisonError};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;
use triomphe::Arc;

/// A name, with its hash beside it.
///
/// Names in program text are interned and copied for free. Names that arrive at run time are counted
/// and go with their last user. Equality, order and hash depend on the text alone, so nothing that a
/// program can see depends on addresses or on the order in which names were met.
#[derive(Clone)]
pub struct Sym(Repr);

#[derive(Clone)]
enum Repr {
    Fixed(u32, &'static &'static str),
    Counted(u32, Arc<SmolStr>),
}

/// A [`Sym`] for a string literal, made at compile time.
#[macro_export]
macro_rules! sym {
    ($text:expr) => {
        const { $crate::Sym::fixed(&$text) }
    };
}

/// An atom for a string literal, made at compile time.
#[macro_export]
macro_rules! atom {
    ($text:expr) => {
        const { $crate::Term::Atom($crate::Sym::fixed(&$text)) }
    };
}

/// FNV-1a.
pub(crate) const fn hash_text(text: &str) -> u32 {
    let bytes = text.as_bytes();
    let (mut hash, mut at) = (0x811c_9dc5_u32, 0);
    while at < bytes.len() {
        hash = (hash ^ bytes[at] as u32).wrapping_mul(0x0100_0193);
        at += 1;
    }
    hash
}

/// The texts that live as long as the process, each once.
static INTERNED: LazyLock<Mutex<IndexMap<&'static str, &'static &'static str, FxBuildHasher>>> =
    LazyLock::new(|| Mutex::new(COMMON.into_iter().map(|text| (*text, text)).collect()));

/// Names that code looks for all the time. The linker merges equal constants, so these mostly have the
/// address that [`sym!`] gives them, and compare without a look at their text.
const COMMON: [&&str; 8] =
    [&"source", &"self", &"true", &"tell", &"achieve", &"scheme", &"artifact_id", &"obligation"];

/// The position and the one copy of `text` in [`INTERNED`].
fn intern(text: &str) -> (usize, &'static &'static str) {
    let mut table = INTERNED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((position, _, known)) = table.get_full(text) {
        return (position, known);
    }
    let text: &'static &'static str = Box::leak(Box::new(&*Box::leak(Box::<str>::from(text))));
    (table.insert_full(text, text).0, text)
}

/// The name of a variable in program text. It is only ever shown.
#[derive(Clone, Copy)]
pub struct VarName(NonZeroU32);

impl VarName {
    /// Interns a name.
    pub fn new(text: &str) -> Self {
        Self(NonZeroU32::MIN.saturating_add(intern(text).0 as u32))
    }

    /// The text.
    pub fn as_str(self) -> &'static str {
        let table = INTERNED.lock().unwrap_or_else(PoisonError::into_inner);
        table.get_index(self.0.get() as usize - 1).map_or("_", |(text, _)| text)
    }
}

impl Sym {
    /// A name that arrives at run time, and is freed with its last user.
    pub fn new(text: &str) -> Self {
        Self::from_shared(Arc::new(text.into()))
    }

    /// A name from program text, which is kept for good.
    pub fn intern(text: &str) -> Self {
        Self::fixed(intern(text).1)
    }

    /// As [`new`](Self::new), but with the copy of program text if there is one, which is quicker to compare.
    pub fn known(text: &str) -> Self {
        let interned = INTERNED.lock().unwrap_or_else(PoisonError::into_inner).get(text).copied();
        interned.map_or_else(|| Self::new(text), Self::fixed)
    }

    /// A name for a string literal; see [`sym!`].
    pub const fn fixed(text: &'static &'static str) -> Self {
        Self(Repr::Fixed(hash_text(text), text))
    }

    pub(crate) fn from_shared(text: Arc<SmolStr>) -> Self {
        Self(Repr::Counted(hash_text(&text), text))
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Repr::Fixed(_, text) => text,
            Repr::Counted(_, text) => text,
        }
    }

    #[inline(always)]
    fn address(&self) -> usize {
        match &self.0 {
            Repr::Fixed(_, text) => std::ptr::from_ref(*text).addr(),
            Repr::Counted(_, text) => text.heap_ptr().addr(),
        }
    }

    #[inline(never)]
    fn same_text(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }

    /// Whether it is kept for good, so that dropping it does nothing.
    #[inline(always)]
    pub(crate) fn is_fixed(&self) -> bool {
        matches!(self.0, Repr::Fixed(..))
    }

    #[inline(always)]
    pub(crate) fn code(&self) -> u32 {
        let (Repr::Fixed(hash, _) | Repr::Counted(hash, _)) = self.0;
        hash
    }
}

impl PartialEq for Sym {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.code() == other.code() && (self.address() == other.address() || self.same_text(other))
    }
}

impl Eq for Sym {}

impl Hash for Sym {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.code());
    }
}

impl Ord for Sym {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b) = (self.as_str().as_bytes(), other.as_str().as_bytes());
        a.first().cmp(&b.first()).then_with(|| a.cmp(b))
    }
}

impl PartialOrd for Sym {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Sym {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Sym {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl serde::Serialize for Sym {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> serde::Deserialize<'de> for Sym {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::new(&text))
    }
}
