//! What holds of every result, whatever the input.

use std::collections::BTreeSet;

use obligo_logic::Diagnostic;
use obligo_org_spec::draw::{Layout, Rect};
use obligo_org_spec::{Scheme, Spec};

pub fn check_reading(spec: Option<&Spec>, diagnostics: &[Diagnostic]) {
    assert_eq!(spec.is_none(), diagnostics.iter().any(Diagnostic::is_error));
    for diagnostic in diagnostics {
        assert!(diagnostic.place.is_some() && diagnostic.help.is_some(), "{diagnostic}");
    }
    let Some(spec) = spec else { return };
    spec.schemes.iter().for_each(check_scheme);
    for norm in &spec.norms {
        assert!(norm.mission < spec.schemes[norm.scheme].missions.len());
    }
}

fn check_scheme(scheme: &Scheme) {
    assert!(distinct(scheme.goals.iter().map(|goal| &goal.id)));
    assert!(scheme.missions.iter().all(|mission| distinct(&mission.goals)));
    assert!(scheme.needs().iter().all(distinct));
    let mut listed = BTreeSet::new();
    for (id, goal) in scheme.goals.iter().enumerate() {
        if let Some(plan) = &goal.plan {
            assert!(!plan.goals.is_empty());
            assert!(plan.goals.iter().all(|&sub| sub > id && listed.insert((id, sub))));
        }
        assert!(goal.parent.is_none_or(|parent| listed.contains(&(parent, id))));
        if let Some(duty) = &goal.duty {
            let reports = scheme.policies[duty.policy].reports.len();
            assert!(duty.report.is_none_or(|report| report < reports));
        }
    }
}

fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    items.into_iter().all(|item| seen.insert(item))
}

/// Boxes lie in their frames and apart, and no line runs through one.
pub fn check_layout(layout: &Layout) {
    let overlap =
        |a: Rect, b: Rect| a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom();
    for (position, node) in layout.nodes.iter().enumerate() {
        let (rect, frame) = (node.rect, layout.frames[node.frame].rect);
        assert!(frame.x < rect.x && rect.right() < frame.right(), "{node:?}");
        assert!(frame.y < rect.y && rect.bottom() < frame.bottom(), "{node:?}");
        assert!(layout.nodes[..position].iter().all(|other| !overlap(other.rect, rect)), "{node:?}");
    }
    for pair in layout.edges.iter().flat_map(|edge| edge.points.windows(2)) {
        let (a, b) = (pair[0], pair[1]);
        assert!(a.x == b.x || a.y == b.y, "{pair:?}");
        let line =
            Rect { x: a.x.min(b.x), y: a.y.min(b.y), width: a.x.abs_diff(b.x), height: a.y.abs_diff(b.y) };
        assert!(layout.nodes.iter().all(|node| !overlap(node.rect, line)), "{pair:?}");
    }
}
