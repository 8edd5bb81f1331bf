//! Moise XML specifications and their NOPL programs.
//!
//! [`read`] turns every published spelling of the XML into one typed [`Spec`], and reports all that
//! is wrong with it in one go.
//!
//! ```
//! use obligo_logic::Source;
//!
//! let xml = r#"
//!     <organisational-specification id="shop">
//!       <functional-specification>
//!         <scheme id="sale"><goal id="sell"/></scheme>
//!       </functional-specification>
//!     </organisational-specification>"#;
//! let (spec, diagnostics) = obligo_org_spec::read(&Source::new("shop.xml", xml), &Vec::new());
//! assert!(spec.is_some_and(|spec| spec.scheme("sale").is_some()));
//! assert_eq!(diagnostics[0].message, "goal `sell` is in no mission, so nobody can be obliged to it");
//! ```

mod compile;
pub mod draw;
mod graph;
mod mirroring;
mod model;
mod percept;
mod query;
mod read;
mod xml;

pub use compile::{Compiled, Phrase, Voice, argument_value, compile, outline};
pub use mirroring::MIRRORING;
pub use model::*;
pub use read::read;
