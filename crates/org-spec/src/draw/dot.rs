//! Writes panels in Graphviz's DOT language.

use std::fmt::{self, Display, Formatter, Write};

use super::diagram::{Item, Link, Panel};
use super::geometry::{EdgeKind, NodeKind};
use super::style::{FRAME, edge_stroke, node_colours};

pub(super) fn write(title: &str, panels: &[Panel]) -> String {
    let graph = |f: &mut Formatter| {
        writeln!(f, "digraph \"{}\" {{", escaped(title))?;
        writeln!(f, "  graph [rankdir=LR, ranksep=0.3, nodesep=0.15, fontname=monospace, labeljust=l];")?;
        writeln!(f, "  node [shape=box, fontname=monospace, fontsize=11, height=0.3];")?;
        writeln!(f, "  edge [fontname=monospace, fontsize=10];")?;
        panels.iter().enumerate().try_for_each(|(number, it)| cluster(f, number, it))?;
        writeln!(f, "}}")
    };
    fmt::from_fn(graph).to_string()
}

fn cluster(f: &mut Formatter, number: usize, panel: &Panel) -> fmt::Result {
    writeln!(f, "  subgraph cluster_{number} {{")?;
    writeln!(f, "    graph [label=\"{}\", color=\"{FRAME}\"];", escaped(&panel.title))?;
    for (position, item) in panel.items.iter().enumerate() {
        writeln!(f, "    n{number}_{position} [{}];", node(item))?;
        if let Some(branch) = &item.branch {
            let caption = branch.step.map(|step| step.to_string()).unwrap_or_default();
            let look = edge(branch.kind, false, &caption);
            writeln!(f, "    n{number}_{} -> n{number}_{position} [{look}];", branch.parent)?;
        }
    }
    for Link { kind, from, to, both_ways, caption } in &panel.links {
        let ranks = if *kind == EdgeKind::Inheritance { "" } else { ", constraint=false" };
        writeln!(f, "    n{number}_{from} -> n{number}_{to} [{}{ranks}];", edge(*kind, *both_ways, caption))?;
    }
    writeln!(f, "  }}")
}

fn node(item: &Item) -> impl Display {
    fmt::from_fn(|f| {
        write!(f, "label=\"{}", escaped(&item.title))?;
        item.details.iter().try_for_each(|line| write!(f, "\\n{}", escaped(line)))?;
        let (fill, border) = node_colours(item.kind);
        let style = match item.kind {
            NodeKind::Operator => "rounded",
            NodeKind::Reference => "dashed",
            _ => "filled",
        };
        write!(f, "\", style={style}, fillcolor=\"{fill}\", color=\"{border}\"")
    })
}

fn edge(kind: EdgeKind, both_ways: bool, caption: &str) -> impl Display {
    fmt::from_fn(move |f| {
        let (colour, dashed) = edge_stroke(kind);
        let arrows = match kind {
            EdgeKind::Inheritance => "back, arrowtail=empty",
            EdgeKind::Link if both_ways => "both",
            EdgeKind::Link | EdgeKind::Dependency => "forward",
            EdgeKind::Part | EdgeKind::Policy | EdgeKind::Compatibility => "none",
        };
        write!(f, "dir={arrows}, color=\"{colour}\"{}", if dashed { ", style=dashed" } else { "" })?;
        // Graphviz cannot always route a labelled edge within a rank, so those are labelled afterwards.
        let label = if kind == EdgeKind::Part { "label" } else { "xlabel" };
        if caption.is_empty() { Ok(()) } else { write!(f, ", {label}=\"{}\"", escaped(caption)) }
    })
}

/// Text for a quoted string, in which Graphviz reads both backslash escapes and HTML entities.
fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|character| match character {
            '"' | '\\' => write!(f, "\\{character}"),
            '&' => f.write_str("&amp;"),
            _ if character.is_control() => f.write_char(' '),
            _ => f.write_char(character),
        })
    })
}
