//! The colours and line styles that SVG and DOT share.

use super::geometry::{EdgeKind, NodeKind};

pub(super) const TEXT: &str = "#1f2933";
pub(super) const FAINT_TEXT: &str = "#52606d";
pub(super) const FRAME: &str = "#d5dae0";

/// The fill and the border of a box.
pub(super) fn node_colours(kind: NodeKind) -> (&'static str, &'static str) {
    match kind {
        NodeKind::Role => ("#e6f4ea", "#3d8b55"),
        NodeKind::Group => ("#e8ebef", "#52606d"),
        NodeKind::Goal => ("#e8f1fc", "#3b74b9"),
        NodeKind::Operator | NodeKind::Reference => ("#ffffff", "#7b8794"),
        NodeKind::Exception => ("#fdecea", "#c2493d"),
        NodeKind::Account => ("#fff4dc", "#b7811a"),
        NodeKind::Mission => ("#f1eafa", "#7c56b3"),
    }
}

/// The colour of a line, and whether it is dashed.
pub(super) fn edge_stroke(kind: EdgeKind) -> (&'static str, bool) {
    match kind {
        EdgeKind::Part | EdgeKind::Inheritance => ("#7b8794", false),
        EdgeKind::Policy => ("#7b8794", true),
        EdgeKind::Dependency => ("#7c56b3", true),
        EdgeKind::Link => ("#2f66a8", false),
        EdgeKind::Compatibility => ("#2f7a46", true),
    }
}
