//! Writes a [`Layout`] as SVG.

use std::fmt::{self, Display, Formatter, Write};

use super::geometry::{Edge, EdgeKind, Frame, Layout, Node, NodeKind, Point, Rect};
use super::style::{FAINT_TEXT, FRAME, TEXT, edge_stroke, node_colours};

pub(super) fn write(layout: &Layout) -> String {
    fmt::from_fn(|f| document(f, layout)).to_string()
}

fn document(f: &mut Formatter, layout: &Layout) -> fmt::Result {
    let Layout { width, height, .. } = layout;
    writeln!(
        f,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="{}" fill="{FAINT_TEXT}">"#,
        Layout::DETAIL_SIZE
    )?;
    writeln!(f, "<title>{}</title>", escaped(&layout.title))?;
    writeln!(f, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    layout.frames.iter().try_for_each(|it| frame(f, it))?;
    // Siblings share a trunk, which would darken with each of them if it were anti-aliased.
    writeln!(f, r#"<g shape-rendering="crispEdges">"#)?;
    layout.edges.iter().try_for_each(|it| edge(f, it))?;
    writeln!(f, "</g>")?;
    layout.edges.iter().try_for_each(|it| arrows(f, it))?;
    layout.nodes.iter().try_for_each(|it| node(f, it))?;
    writeln!(f, "</svg>")
}

fn frame(f: &mut Formatter, Frame { title, rect, .. }: &Frame) -> fmt::Result {
    writeln!(f, r#"<rect {} rx="8" fill="none" stroke="{FRAME}"/>"#, sides(*rect))?;
    heading(f, Point { x: rect.x + 16, y: rect.y + 24 }, title)?;
    writeln!(f)
}

fn node(f: &mut Formatter, Node { kind, title, details, rect, .. }: &Node) -> fmt::Result {
    let (fill, stroke) = node_colours(*kind);
    let radius = if *kind == NodeKind::Operator { rect.height / 2 } else { 4 };
    let dashes = dashes(*kind == NodeKind::Reference);
    write!(f, r#"<g><rect {} rx="{radius}" fill="{fill}" stroke="{stroke}"{dashes}/>"#, sides(*rect))?;
    let x = rect.x + Layout::PADDING;
    let mut y = rect.centre().y + 4 - details.len() as u32 * Layout::LINE_HEIGHT / 2;
    match kind {
        NodeKind::Operator => write!(f, r#"<text x="{x}" y="{y}">{}</text>"#, escaped(title))?,
        _ => heading(f, Point { x, y }, title)?,
    }
    for line in details {
        y += Layout::LINE_HEIGHT;
        write!(f, r#"<text x="{x}" y="{y}">{}</text>"#, escaped(line))?;
    }
    writeln!(f, "</g>")
}

fn heading(f: &mut Formatter, Point { x, y }: Point, text: &str) -> fmt::Result {
    let (size, text) = (Layout::TITLE_SIZE, escaped(text));
    write!(f, r#"<text x="{x}" y="{y}" font-size="{size}" font-weight="bold" fill="{TEXT}">{text}</text>"#)
}

fn edge(f: &mut Formatter, edge: &Edge) -> fmt::Result {
    let (colour, dashed) = edge_stroke(edge.kind);
    write!(f, r#"<polyline fill="none" stroke="{colour}"{} points=""#, dashes(dashed))?;
    edge.points.iter().try_for_each(|Point { x, y }| write!(f, "{x},{y} "))?;
    writeln!(f, r#""/>"#)?;
    let Some(caption) = &edge.caption else { return Ok(()) };
    let (Point { x, y }, text) = (caption.at, escaped(&caption.text));
    let fill = if edge.kind == EdgeKind::Part { FAINT_TEXT } else { colour };
    writeln!(f, r#"<text x="{x}" y="{y}" fill="{fill}">{text}</text>"#)
}

/// A hollow arrow points at the role that is extended, and a solid one along a link or a dependency.
fn arrows(f: &mut Formatter, edge: &Edge) -> fmt::Result {
    let ([first, second, ..], [.., before, last]) = (&edge.points[..], &edge.points[..]) else {
        return Ok(());
    };
    let (colour, _) = edge_stroke(edge.kind);
    let mut arrow = |tip: &Point, from: &Point, fill: &str| {
        let shape = if from.y == tip.y { "l9,-4v8z" } else { "l-4,9h8z" };
        writeln!(f, r#"<path d="M{},{}{shape}" fill="{fill}" stroke="{colour}"/>"#, tip.x, tip.y)
    };
    match edge.kind {
        EdgeKind::Inheritance => arrow(first, second, "white"),
        EdgeKind::Link if edge.both_ways => arrow(first, second, colour).and(arrow(last, before, colour)),
        EdgeKind::Link | EdgeKind::Dependency => arrow(last, before, colour),
        EdgeKind::Part | EdgeKind::Policy | EdgeKind::Compatibility => Ok(()),
    }
}

fn sides(Rect { x, y, width, height }: Rect) -> impl Display {
    fmt::from_fn(move |f| write!(f, r#"x="{x}" y="{y}" width="{width}" height="{height}""#))
}

fn dashes(dashed: bool) -> &'static str {
    if dashed { r#" stroke-dasharray="4 3""# } else { "" }
}

fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            _ if character.is_control() => f.write_char(' '),
            _ => f.write_char(character),
        })
    })
}
