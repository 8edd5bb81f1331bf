//! Pictures of a specification: roles, groups, goal trees with their policies, and missions.
//!
//! Each panel is a forest that grows from left to right, with links across it. [`dot`] leaves the
//! placing to Graphviz. [`layout`] does it here and returns plain data, which [`svg`] writes out.

mod diagram;
mod dot;
mod geometry;
mod place;
mod schemes;
mod structure;
mod style;
mod svg;

pub use geometry::{Caption, Edge, EdgeKind, Frame, Layout, Node, NodeKind, Point, Rect};

use crate::{Scheme, Spec};
use diagram::Panel;

/// The specification as a Graphviz graph.
pub fn dot(spec: &Spec) -> String {
    dot::write(spec.id.as_str(), &panels(spec))
}

/// The specification as an SVG document.
pub fn svg(spec: &Spec) -> String {
    svg::write(&layout(spec))
}

/// Where every box, line and caption of the picture goes.
pub fn layout(spec: &Spec) -> Layout {
    place::place(spec.id.as_str(), panels(spec))
}

/// As [`layout`], for the goal tree and the policies of one scheme.
pub fn goal_layout(scheme: &Scheme) -> Layout {
    place::place(scheme.id.as_str(), vec![schemes::goals(scheme)])
}

fn panels(spec: &Spec) -> Vec<Panel> {
    let mut norms = vec![Vec::new(); spec.schemes.len()];
    for norm in &spec.norms {
        norms[norm.scheme].push(norm);
    }
    let mut panels = vec![structure::roles(spec), structure::groups(spec)];
    for (scheme, norms) in spec.schemes.iter().zip(norms) {
        panels.extend([schemes::goals(scheme), schemes::missions(scheme, &norms)]);
    }
    panels.retain(|panel| !panel.items.is_empty());
    panels
}
