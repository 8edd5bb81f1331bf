//! Searches all behaviours of a specification for ways to get stuck.
//!
//! [`verify`] finds a smallest staffing for each scheme, and drives the real boards through all that its
//! agents may do. What it finds comes with a short trace and an explanation.
//!
//! ```
//! use obligo_artifacts::Organisation;
//! use obligo_logic::Source;
//! use obligo_verify::{Check, Options, Verdict, verify};
//!
//! let xml = r#"
//!     <organisational-specification id="shop">
//!       <structural-specification>
//!         <group-specification id="staff"><roles><role id="clerk" max="1"/></roles></group-specification>
//!       </structural-specification>
//!       <functional-specification>
//!         <scheme id="sale"><goal id="sell"/><mission id="selling" min="2"><goal id="sell"/></mission></scheme>
//!       </functional-specification>
//!       <normative-specification>
//!         <norm id="n" type="obligation" role="clerk" mission="selling"/>
//!       </normative-specification>
//!     </organisational-specification>"#;
//! let organisation = Organisation::read(&Source::new("shop.xml", xml), &Vec::new()).0.unwrap();
//! let report = verify(&organisation, &Options::default(), &mut |_| true).unwrap();
//! assert_eq!(report.verdict(), Verdict::Violated);
//! assert_eq!(report.findings[0].check, Check::Staffing);
//! ```

mod checks;
mod counterexample;
mod explorer;
mod findings;
mod independence;
mod model;
mod never;
mod options;
mod report;
mod search;
mod staffing;
mod stage;

pub use checks::verify;
pub use options::{Options, Progress};
pub use report::{Bound, Check, Ending, Finding, GroupReport, Report, SchemeReport, Verdict};
pub use staffing::{Headcount, Player};

type IndexSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
