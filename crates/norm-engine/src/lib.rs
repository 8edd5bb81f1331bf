//! The NOPL engine: facts go in, and obligations, permissions, prohibitions and refusals come out.
//!
//! A [`Program`] is compiled once and shared. Each [`Engine`] holds the facts and the instances of one
//! board, and an operation on it costs what it changes.
//!
//! ```
//! use obligo_logic::{Source, Term};
//! use obligo_norm_engine::{Engine, Program, Scope, Work};
//!
//! let text = "scope library { norm back: lent(A,B) -> obligation(A, true, returned(B), `1 day`). }";
//! let scope = Scope::parse(&Source::new("library.npl", text)).unwrap();
//! let program = Program::compile(&[&scope]).unwrap();
//!
//! let mut work = Work::default();
//! let mut engine = Engine::new(&program, &mut work);
//! engine.assert(&mut work, Term::parse("lent(ada,atlas)").unwrap()).unwrap();
//! engine.settle(&mut work, 0).unwrap();
//! engine.commit(&mut work);
//!
//! let owed: Vec<_> = engine.instances().map(|instance| instance.term().to_string()).collect();
//! assert_eq!(owed, ["obligation(ada,true,returned(atlas),86400000)"]);
//! ```

mod check;
mod circuit;
mod definition;
mod derive;
mod engine;
mod explain;
mod frame;
mod ground;
mod inspect;
mod instance;
mod life_cycle;
mod program;
mod query;
mod reads;
mod rows;
mod saved;
mod seeds;
mod sower;
mod store;
mod subject;
mod syntax;
mod tuples;
mod unfold;
mod work;

pub use check::{Author, check, doubts};
pub use engine::{Engine, Refusal};
pub use explain::{Account, Origin};
pub use inspect::Live;
pub use instance::Instance;
pub use program::{Atoms, Program};
pub use reads::{Node, Read};
pub use saved::{Binding, Saved};
pub use syntax::{Consequence, Deontic, Ending, Modality, Norm, SanctionRule, Scope};
pub use work::{Event, Work};
