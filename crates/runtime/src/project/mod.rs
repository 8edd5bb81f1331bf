//! Projects: `.jcm` files, their checks, and how they become a running system.

mod blocks;
mod model;
mod setting;
mod syntax;

use std::sync::Arc;

pub use model::*;
use obligo_logic::{Diagnostic, Files, Source};
pub use setting::Setting;

impl Declarations {
    /// Reads a project file and those that it uses. After an error, they hold all that could be read.
    pub fn read(source: &Arc<Source>, files: &dyn Files, settings: &[Setting]) -> (Self, Vec<Diagnostic>) {
        syntax::read(source, files, settings)
    }
}
