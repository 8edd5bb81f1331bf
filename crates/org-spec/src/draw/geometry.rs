//! A laid-out picture as plain data. Lengths are CSS pixels, from the top left corner.

use serde::Serialize;

/// A whole picture. Boxes are sized for monospaced text.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Layout {
    /// The name of the specification.
    pub title: String,
    /// The width of all of it.
    pub width: u32,
    /// The height of all of it.
    pub height: u32,
    /// The panels, from top to bottom.
    pub frames: Vec<Frame>,
    /// The boxes. No two overlap.
    pub nodes: Vec<Node>,
    /// The lines between boxes. None runs through a box.
    pub edges: Vec<Edge>,
}

impl Layout {
    /// The font size of a [`Node::title`].
    pub const TITLE_SIZE: u32 = 13;
    /// The font size of [`Node::details`] and of captions.
    pub const DETAIL_SIZE: u32 = 11;
    /// The distance from one line of text in a box to the next.
    pub const LINE_HEIGHT: u32 = 15;
    /// The space between the side of a box and its text.
    pub const PADDING: u32 = 9;
}

/// A position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Point {
    /// From the left.
    pub x: u32,
    /// From the top.
    pub y: u32,
}

/// A rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Rect {
    /// Its left side.
    pub x: u32,
    /// Its top.
    pub y: u32,
    /// Its width.
    pub width: u32,
    /// Its height.
    pub height: u32,
}

impl Rect {
    /// Its right side.
    pub fn right(self) -> u32 {
        self.x + self.width
    }

    /// Its lower side.
    pub fn bottom(self) -> u32 {
        self.y + self.height
    }

    /// Its centre.
    pub fn centre(self) -> Point {
        Point { x: self.x + self.width / 2, y: self.y + self.height / 2 }
    }
}

/// A panel.
#[derive(Clone, Debug, Serialize)]
pub struct Frame {
    /// Its heading.
    pub title: String,
    /// The scheme that it shows, if it shows one.
    pub scheme: Option<String>,
    /// Its border.
    pub rect: Rect,
}

/// A box.
#[derive(Clone, Debug, Serialize)]
pub struct Node {
    /// What it stands for.
    pub kind: NodeKind,
    /// The name of that in the specification, by which run-time state can be matched to it.
    pub name: String,
    /// Its first line.
    pub title: String,
    /// Its other lines.
    pub details: Vec<String>,
    /// The position of its panel in [`Layout::frames`].
    pub frame: usize,
    /// Its border.
    pub rect: Rect,
}

/// What a box stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeKind {
    /// A role that can be adopted.
    Role,
    /// A kind of group.
    Group,
    /// A goal.
    Goal,
    /// The operator of a plan.
    Operator,
    /// A notification policy, or one of its exceptions.
    Exception,
    /// An accountability agreement, or one of its accounts.
    Account,
    /// A mission.
    Mission,
    /// A role or a goal that is only referred to at this place.
    Reference,
}

/// A line of horizontal and vertical parts.
#[derive(Clone, Debug, Serialize)]
pub struct Edge {
    /// What it stands for.
    pub kind: EdgeKind,
    /// The position in [`Layout::nodes`] of the box at its start.
    pub from: usize,
    /// That of the box at its end.
    pub to: usize,
    /// Whether it has an arrow at its start too.
    pub both_ways: bool,
    /// Its start, corners and end.
    pub points: Vec<Point>,
    /// The words beside it.
    pub caption: Option<Caption>,
}

/// What a line stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EdgeKind {
    /// From a whole to one of its parts.
    Part,
    /// From a role to one that extends it.
    Inheritance,
    /// From a goal to a policy that targets it.
    Policy,
    /// From a goal to one that it depends on.
    Dependency,
    /// A `<link>` between roles.
    Link,
    /// A `<compatibility>` between roles.
    Compatibility,
}

/// Words beside a line.
#[derive(Clone, Debug, Serialize)]
pub struct Caption {
    /// The words.
    pub text: String,
    /// The left end of their baseline.
    pub at: Point,
}
