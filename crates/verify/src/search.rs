//! The graph of a scheme's states, built depth first, and what can be read from it.

use std::collections::VecDeque;

use indexmap::IndexMap;
use obligo_logic::Sym;
use smallvec::SmallVec;

use crate::explorer::Explorer;
use crate::model::{Alarm, Conduct, Keys, State, Zone};
use crate::options::Watcher;
use crate::{Bound, Ending, Options, Progress};

/// With this many states, a search that has found a violation does not go on to look for others.
const ENOUGH: usize = 8192;

/// How many states are expanded between two reports of progress.
const PACE: usize = 64;

struct Node {
    board: u32,
    zone: Zone,
    is_finished: bool,
    is_expanded: bool,
}

struct Edge {
    from: u32,
    to: u32,
    conduct: Conduct,
    /// Whether it leads to just that node, and not to one whose zone takes in more.
    is_exact: bool,
}

/// The first node is the start.
#[derive(Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The nodes of each state of the board.
    by_board: Vec<SmallVec<[u32; 2]>>,
    /// The nodes in which each alarm is raised.
    pub alarms: IndexMap<Alarm, Vec<u32>, rustc_hash::FxBuildHasher>,
    /// The goals that have not been enabled in any state.
    pub never_enabled: Vec<usize>,
    /// The nodes that are yet to be expanded, each with its state and its twins.
    pending: Vec<(u32, State, Vec<Sym>)>,
    /// What the zones, the alarms and the pending states take.
    bytes: usize,
}

/// Builds the graph as far as the options allow.
pub(crate) fn search(
    explorer: &mut Explorer<'_>,
    options: &Options,
    watcher: Watcher<'_>,
) -> (Graph, Ending) {
    let mut graph = Graph { never_enabled: (0..explorer.model.goals.len()).collect(), ..Graph::default() };
    graph.never_enabled.retain(|_| !explorer.model.subject.is_for_never);
    let start = explorer.model.start();
    graph.enter(explorer, start);
    let (mut review, is_for_never) = (ENOUGH, explorer.model.subject.is_for_never);
    for round in 1.. {
        if std::mem::take(&mut explorer.keys.is_tangled) {
            explorer.keys = Keys::default();
            return search(explorer, options, watcher);
        }
        let Some(next) = graph.pending.pop() else { break };
        let (states, pending, memory) =
            (graph.nodes.len(), graph.pending.len(), graph.memory() + explorer.keys.bytes);
        let progress = Progress { scheme: &explorer.model.subject.scheme.id, states, pending, memory };
        let ending = match () {
            () if is_for_never && graph.alarms.contains_key(&Alarm::Never(0)) => Ending::Violation,
            () if states > options.max_states => Ending::Bound(Bound::States(options.max_states)),
            () if memory > options.max_memory => Ending::Bound(Bound::Memory(options.max_memory)),
            () if round % PACE == 0 && !watcher(progress) => Ending::Bound(Bound::Stopped),
            () if !is_for_never && states >= review && graph.has_violation() => Ending::Violation,
            () => {
                review *= if states >= review { 2 } else { 1 };
                graph.expand(explorer, next);
                continue;
            }
        };
        graph.pending = Vec::new();
        return (graph, ending);
    }
    (graph, explorer.model.gap.get().map_or(Ending::Complete, Ending::Bound))
}

impl Graph {
    pub fn size(&self) -> (usize, usize) {
        (self.nodes.len(), self.edges.len())
    }

    /// Counts each edge once more, for when they are indexed.
    pub fn memory(&self) -> usize {
        self.nodes.capacity() * 2 * size_of::<Node>()
            + self.edges.capacity() * 2 * size_of::<Edge>()
            + self.bytes
    }

    /// The node that stands for a state, and whether it is just that state.
    fn enter(&mut self, explorer: &mut Explorer<'_>, state: State) -> (u32, bool) {
        let key = explorer.key(&state);
        self.by_board.resize_with(self.by_board.len().max(key.board as usize + 1), SmallVec::new);
        let same_board = &mut self.by_board[key.board as usize];
        if let Some(known) =
            same_board.iter().find(|node| self.nodes[**node as usize].zone.includes(&key.zone))
        {
            return (*known, self.nodes[*known as usize].zone == key.zone);
        }
        let (node, model) = (self.nodes.len() as u32, &explorer.model);
        same_board.push(node);
        self.bytes += key.zone.bytes() + state.bytes();
        self.nodes.push(Node {
            board: key.board,
            zone: key.zone,
            is_finished: state.holds(model.finished),
            is_expanded: false,
        });
        self.never_enabled.retain(|goal| !state.holds(model.goals[*goal].enabled));
        self.raise(node, model.alarms(&state));
        self.pending.push((node, state, key.twins));
        (node, true)
    }

    fn raise(&mut self, node: u32, alarms: Vec<Alarm>) {
        self.bytes += alarms.len() * 2 * size_of::<u32>();
        alarms.into_iter().for_each(|alarm| self.alarms.entry(alarm).or_default().push(node));
    }

    fn expand(&mut self, explorer: &mut Explorer<'_>, (from, state, twins): (u32, State, Vec<Sym>)) {
        let model = &explorer.model;
        let unseen = self.never_enabled.iter().filter_map(|goal| model.goals[*goal].enabled);
        // One state is enough to show that a formula can hold.
        let is_open = |alarm: &Alarm| !matches!(alarm, Alarm::Never(_)) || !self.alarms.contains_key(alarm);
        let watched = model.watches.iter().filter(|(alarm, _)| is_open(alarm)).map(|(_, node)| *node);
        let finished = model.finished.filter(|node| !state.engine.signal(*node));
        let sought: Vec<u32> = unseen.chain(watched).chain(finished).collect();
        let expansion = explorer.expand(&state, &twins, Conduct::Mishap, &sought);
        self.raise(from, expansion.refusals);
        for (conduct, next) in expansion.successors {
            let (to, is_exact) = self.enter(explorer, next);
            self.edges.push(Edge { from, to, conduct, is_exact });
        }
        self.nodes[from as usize].is_expanded = true;
        self.bytes -= state.bytes();
    }

    fn has_violation(&self) -> bool {
        self.alarms.keys().any(|alarm| !matches!(alarm, Alarm::Unraised(_) | Alarm::Unhandled(_)))
            || self.doomed(Conduct::Voluntary).contains(&true)
    }

    /// For each node, whether it is certain that no steps as good as `conduct` finish the scheme from it.
    pub fn doomed(&self, conduct: Conduct) -> Vec<bool> {
        let edges = self.edges.iter().filter(|edge| edge.conduct <= conduct).map(|edge| (edge.to, edge.from));
        let hopeful = (0..).zip(&self.nodes).filter(|(_, node)| node.is_finished || !node.is_expanded);
        let mut doomed = vec![true; self.nodes.len()];
        self.walk(edges.collect(), hopeful.map(|(at, _)| at).collect(), |node, _| {
            doomed[node as usize] = false;
            false
        });
        doomed
    }

    /// The states of the board on a shortest way to a wanted node, after the start.
    pub fn way_to(&self, is_wanted: impl Fn(u32) -> bool) -> Option<Vec<u32>> {
        let edges = self.edges.iter().filter(|edge| edge.is_exact).map(|edge| (edge.from, edge.to));
        let mut before = vec![0; self.nodes.len()];
        let end = self.walk(edges.collect(), vec![0], |node, from| {
            before[node as usize] = from;
            is_wanted(node)
        })?;
        let back = std::iter::successors(Some(end), |node| Some(before[*node as usize]))
            .take_while(|node| *node != 0);
        let mut way: Vec<u32> = back.map(|node| self.nodes[node as usize].board).collect();
        way.reverse();
        Some(way)
    }

    /// Visits the nodes breadth first, each with the one before it, until `visit` returns `true` for one.
    fn walk(
        &self,
        mut edges: Vec<(u32, u32)>,
        starts: Vec<u32>,
        mut visit: impl FnMut(u32, u32) -> bool,
    ) -> Option<u32> {
        edges.sort_unstable();
        let mut seen = vec![false; self.nodes.len()];
        starts.iter().for_each(|node| seen[*node as usize] = true);
        let mut queue: VecDeque<(u32, u32)> = starts.into_iter().map(|node| (node, node)).collect();
        while let Some((node, before)) = queue.pop_front() {
            if visit(node, before) {
                return Some(node);
            }
            let own =
                edges[edges.partition_point(|edge| edge.0 < node)..].iter().take_while(|edge| edge.0 == node);
            queue.extend(
                own.filter(|(_, to)| !std::mem::replace(&mut seen[*to as usize], true))
                    .map(|(_, to)| (*to, node)),
            );
        }
        None
    }
}
