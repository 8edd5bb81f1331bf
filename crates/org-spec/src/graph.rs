//! Depth-first search without recursion, for the orders and cycles of roles and goals.

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    /// On the current path, at this position.
    Open(usize),
    Done,
}

/// Searches from each of `starts` and returns the nodes reached, each after all that it points to.
///
/// `on_cycle` gets every path whose last node points back to its first. Without those closing
/// edges the graph has no cycle.
pub(crate) fn post_order(
    edges: &[Vec<usize>],
    starts: impl IntoIterator<Item = usize>,
    mut on_cycle: impl FnMut(&[usize]),
) -> Vec<usize> {
    let mut visits = vec![Visit::New; edges.len()];
    let mut edges_taken = vec![0; edges.len()];
    let mut order = Vec::with_capacity(edges.len());
    let mut path = Vec::new();
    for start in starts {
        if visits[start] == Visit::New {
            visits[start] = Visit::Open(0);
            path.push(start);
        }
        while let Some(&node) = path.last() {
            let Some(&next) = edges[node].get(edges_taken[node]) else {
                visits[node] = Visit::Done;
                order.push(node);
                path.pop();
                continue;
            };
            edges_taken[node] += 1;
            match visits[next] {
                Visit::New => {
                    visits[next] = Visit::Open(path.len());
                    path.push(next);
                }
                Visit::Open(position) => on_cycle(&path[position..]),
                Visit::Done => {}
            }
        }
    }
    order
}

/// Writes a cycle as `a -> b -> a`, leaving out the middle of a long one.
pub(crate) fn describe_cycle<'a>(cycle: &[usize], name: impl Fn(usize) -> &'a str) -> String {
    const SHOWN: usize = 8;
    let mut names: Vec<&str> = cycle.iter().take(SHOWN).map(|&node| name(node)).collect();
    if cycle.len() > SHOWN {
        names.push("...");
    }
    names.extend(cycle.first().map(|&node| name(node)));
    names.join(" -> ")
}
