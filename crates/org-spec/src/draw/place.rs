//! Gives every box and line its place.
//!
//! A box shares its row with its first child, and each further child starts a row below all that
//! came before, so sub-trees never meet. A box with links keeps the rest of its row empty. Its links
//! leave to the right, and turn into a lane beyond everything in the rows that they pass.

use super::diagram::{Item, Link, Panel};
use super::geometry::{Caption, Edge, Frame, Layout, Node, NodeKind, Point, Rect};

const MARGIN: u32 = 16;
const HEADING: u32 = 40;
const COLUMN_GAP: u32 = 22;
/// The line from the trunk to a child, which has room for a step's number.
const TWIG: u32 = 16;
const ROW_GAP: u32 = 14;
const LANE_GAP: u32 = 12;
/// The least distance from a box to a lane, which leaves room for an arrow.
const FIRST_LANE: u32 = 10;
/// The distance between two links on the side of a box.
const PORT_GAP: u32 = 10;

pub(super) fn place(title: &str, panels: Vec<Panel>) -> Layout {
    let mut layout = Layout { title: title.to_owned(), height: MARGIN, ..Layout::default() };
    for panel in panels {
        let grid = Grid::new(&panel, Point { x: 2 * MARGIN, y: layout.height + HEADING });
        let first = layout.nodes.len();
        let (links, right) = grid.links(&panel.links);
        let edges = grid.branches(&panel.items).chain(links);
        layout.edges.extend(edges.map(|edge| Edge { from: first + edge.from, to: first + edge.to, ..edge }));
        let frame = layout.frames.len();
        for (Item { kind, name, title, details, .. }, &rect) in panel.items.into_iter().zip(&grid.rects) {
            layout.nodes.push(Node { kind, name, title, details, frame, rect });
        }
        let right = right.max(2 * MARGIN + text_width(&panel.title, Layout::TITLE_SIZE));
        let bottom = grid.row_bottoms.last().copied().unwrap_or(0) + ROW_GAP + MARGIN / 2;
        let rect = Rect { x: MARGIN, y: layout.height, width: right, height: bottom - layout.height };
        layout.frames.push(Frame { title: panel.title, scheme: panel.scheme, rect });
        layout.height = bottom + MARGIN;
    }
    let widest = layout.frames.iter().map(|frame| frame.rect.width).max().unwrap_or(0);
    layout.frames.iter_mut().for_each(|frame| frame.rect.width = widest);
    layout.width = widest + 2 * MARGIN;
    layout
}

/// The boxes of one panel, in rows.
struct Grid {
    rects: Vec<Rect>,
    /// The row of each box.
    rows: Vec<usize>,
    row_bottoms: Vec<u32>,
    /// How many links end at each box.
    ports: Vec<u32>,
}

impl Grid {
    fn new(panel: &Panel, origin: Point) -> Self {
        let count = panel.items.len();
        let mut ports = vec![0; count];
        panel.links.iter().flat_map(|link| [link.from, link.to]).for_each(|end| ports[end] += 1);
        let mut rects: Vec<Rect> =
            panel.items.iter().zip(&ports).map(|(item, &ports)| size(item, ports)).collect();
        // The last entry stands for the panel, whose children are the roots.
        let mut children = vec![Vec::new(); count + 1];
        for (position, item) in panel.items.iter().enumerate() {
            children[item.branch.as_ref().map_or(count, |branch| branch.parent)].push(position);
        }
        let mut rows = vec![0; count];
        let mut heights = vec![0];
        let mut pending = vec![count];
        while let Some(this) = pending.pop() {
            let below = &children[this];
            let mut x = origin.x;
            if this < count {
                rows[this] = heights.len() - 1;
                heights[rows[this]] = rects[this].height.max(heights[rows[this]]);
                if below.is_empty() || ports[this] > 0 {
                    heights.push(0);
                }
                let last_step = below.last().and_then(|&last| panel.items[last].branch.as_ref()?.step);
                let twig =
                    last_step.map_or(TWIG, |step| TWIG + text_width(&step.to_string(), Layout::DETAIL_SIZE));
                x = trunk(rects[this], ports[this]) + twig;
            }
            let stretched = |child: &usize| panel.items[*child].kind != NodeKind::Operator;
            let width =
                below.iter().copied().filter(stretched).map(|child| rects[child].width).max().unwrap_or(0);
            for child in below {
                rects[*child].x = x;
                if stretched(child) {
                    rects[*child].width = width;
                }
            }
            pending.extend(below.iter().rev());
        }
        heights.pop();
        let mut top = origin.y;
        let next_bottom = |height: &u32| {
            top += height + ROW_GAP;
            top - ROW_GAP
        };
        let row_bottoms: Vec<u32> = heights.iter().map(next_bottom).collect();
        for (rect, &row) in rects.iter_mut().zip(&rows) {
            rect.y = row_bottoms[row] - (heights[row] + rect.height) / 2;
        }
        Self { rects, rows, row_bottoms, ports }
    }

    /// The line to each box from its parent.
    fn branches(&self, items: &[Item]) -> impl Iterator<Item = Edge> {
        items.iter().enumerate().filter_map(|(to, item)| {
            let branch = item.branch.as_ref()?;
            let (parent, child) = (self.rects[branch.parent], self.rects[to]);
            let x = trunk(parent, self.ports[branch.parent]);
            let side = Point { x: parent.right(), y: parent.centre().y };
            let end = Point { x: child.x, y: child.centre().y };
            let points = match self.ports[branch.parent] {
                0 if side.y == end.y => vec![side, end],
                0 => vec![side, Point { x, ..side }, Point { x, ..end }, end],
                _ => vec![Point { x, y: parent.bottom() }, Point { x, ..end }, end],
            };
            let caption = branch
                .step
                .map(|step| Caption { text: step.to_string(), at: Point { x: x + 7, y: end.y - 4 } });
            Some(Edge { kind: branch.kind, from: branch.parent, to, both_ways: false, points, caption })
        })
    }

    /// The lines of the links, and the right end of the panel with them.
    fn links(&self, links: &[Link]) -> (Vec<Edge>, u32) {
        let mut skyline = vec![0; self.row_bottoms.len()];
        for (rect, &row) in self.rects.iter().zip(&self.rows) {
            skyline[row] = skyline[row].max(rect.right() + FIRST_LANE);
        }
        // Short links take the inner lanes and the outer ports, so that nested links do not cross.
        let mut links: Vec<&Link> = links.iter().collect();
        links.sort_by_key(|link| self.rows[link.from].abs_diff(self.rows[link.to]));
        let mut free: Vec<_> = self.ports.iter().map(|&ports| 0..ports).collect();
        let mut port = |at: usize, upwards: bool| {
            let number = if upwards { free[at].next() } else { free[at].next_back() }.unwrap_or(0);
            let rect = self.rects[at];
            Point {
                x: rect.right(),
                y: rect.centre().y + number * PORT_GAP - (self.ports[at] - 1) * PORT_GAP / 2,
            }
        };
        let mut edges = Vec::with_capacity(links.len());
        for &Link { kind, from, to, both_ways, ref caption } in links {
            let (from_row, to_row) = (self.rows[from], self.rows[to]);
            let (start, end) = (port(from, to_row < from_row), port(to, from_row < to_row));
            let top = from_row.min(to_row);
            let passed = &mut skyline[top..=from_row.max(to_row)];
            let x = passed.iter().copied().max().unwrap_or(0) + LANE_GAP;
            passed.fill(x);
            // No link runs across between two rows, so a caption is clear of them there.
            let caption = (!caption.is_empty()).then(|| {
                passed[0] += 4 + text_width(caption, Layout::DETAIL_SIZE);
                let y = if from == to {
                    start.y.midpoint(end.y) + 4
                } else {
                    self.row_bottoms[top] + ROW_GAP - 3
                };
                Caption { text: caption.clone(), at: Point { x: x + 4, y } }
            });
            let points = vec![start, Point { x, ..start }, Point { x, ..end }, end];
            edges.push(Edge { kind, from, to, both_ways, points, caption });
        }
        (edges, skyline.into_iter().max().unwrap_or(0))
    }
}

/// Where the line runs that a box's children hang from: to its right, or below it if links leave there.
fn trunk(parent: Rect, ports: u32) -> u32 {
    if ports == 0 { parent.right() + COLUMN_GAP } else { parent.centre().x }
}

/// The least size of a box. Heights are even, so that the centres in a row are level.
fn size(item: &Item, ports: u32) -> Rect {
    if item.kind == NodeKind::Operator {
        let width = text_width(&item.title, Layout::DETAIL_SIZE) + 2 * Layout::PADDING;
        return Rect { width, height: 20, ..Rect::default() };
    }
    let details = item.details.iter().map(|line| text_width(line, Layout::DETAIL_SIZE));
    let width = details.fold(text_width(&item.title, Layout::TITLE_SIZE), u32::max) + 2 * Layout::PADDING;
    let height = (Layout::LINE_HEIGHT * (1 + item.details.len() as u32) + 11).max(PORT_GAP * ports + 6);
    Rect { width, height: height.next_multiple_of(2), ..Rect::default() }
}

/// The width of monospaced text. East Asian characters and emoji take two cells.
fn text_width(text: &str, size: u32) -> u32 {
    let cells: u32 = text.chars().map(|character| if character < '\u{2e80}' { 1 } else { 2 }).sum();
    (cells * size * 61).div_ceil(100)
}
