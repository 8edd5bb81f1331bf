//! The ground part of a program, as a circuit of gates that all its engines share.

use std::ops::Range;

use obligo_logic::Term;
use smallvec::SmallVec;

/// A gate with more inputs than this keeps a count of the true ones instead of looking at them.
const NARROW: usize = 4;

/// A node, or its negation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Wire(u32);

impl Wire {
    pub fn new(node: u32, negated: bool) -> Self {
        Self(node << 1 | u32::from(negated))
    }

    pub fn node(self) -> u32 {
        self.0 >> 1
    }

    pub fn negated(self) -> bool {
        self.0 & 1 == 1
    }
}

/// Where a node gets its value from.
pub(crate) enum Source {
    /// It is a fact that operations add and remove.
    Stored,
    /// It is true if one of these queries proves it.
    Solved(SmallVec<[u32; 2]>),
    /// It is true if at least `threshold` of the inputs are.
    Gate { threshold: u32, inputs: SmallVec<[Wire; 4]> },
}

pub(crate) struct Node {
    pub source: Source,
    /// The position of its count among the [`Signals`], if it is a wide gate.
    counter: Option<u32>,
    /// The gates that read it.
    outputs: SmallVec<[Wire; 4]>,
}

/// Ground facts and the tabled predicates that follow from them.
///
/// The first nodes are *atoms*: ground literals, those of one predicate side by side. The rest are the
/// gates in between. An engine holds one bit for each, so a change travels only as far as it changes
/// something, and a goal with thousands of sub-goals costs no more than one with two.
#[derive(Default)]
pub(crate) struct Circuit {
    pub nodes: Vec<Node>,
    /// The literal of each atom, and the position of its predicate in the program.
    pub atoms: Vec<(Term, u32)>,
}

/// The state of one engine's circuit: a bit for each node, and then the counts of the wide gates.
#[derive(Clone, Default)]
pub(crate) struct Signals(Box<[u32]>);

impl Signals {
    #[inline]
    pub fn get(&self, node: u32) -> bool {
        self.0[node as usize / 32] >> (node % 32) & 1 == 1
    }

    /// The true nodes in a range, in order.
    #[inline]
    pub fn among(&self, range: Range<u32>) -> Among<'_> {
        Among(&self.0, range)
    }
}

/// The true nodes in what is left of a range.
pub(crate) struct Among<'s>(&'s [u32], Range<u32>);

impl Iterator for Among<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let Self(words, Range { start: at, end }) = self;
        while at < end {
            let rest = words[*at as usize / 32] >> (*at % 32);
            if rest != 0 {
                *at += rest.trailing_zeros() + 1;
                return (at <= end).then_some(*at - 1);
            }
            *at = (*at / 32 + 1) * 32;
        }
        None
    }
}

impl Circuit {
    /// Connects the nodes, and gives the state in which all are false.
    pub fn new(sources: Vec<Source>, atoms: Vec<(Term, u32)>) -> (Self, Signals) {
        let mut words = vec![0; sources.len().div_ceil(32)];
        let mut outputs = vec![SmallVec::new(); sources.len()];
        let mut counters = vec![None; sources.len()];
        for (gate, source) in sources.iter().enumerate() {
            let Source::Gate { inputs, .. } = source else { continue };
            for input in inputs {
                outputs[input.node() as usize].push(Wire::new(gate as u32, input.negated()));
            }
            if inputs.len() > NARROW {
                counters[gate] = Some(words.len() as u32);
                words.push(inputs.iter().filter(|input| input.negated()).count() as u32);
            }
        }
        let parts = sources.into_iter().zip(counters).zip(outputs);
        let nodes = parts.map(|((source, counter), outputs)| Node { source, counter, outputs }).collect();
        (Self { nodes, atoms }, Signals(words.into()))
    }

    /// Turns a node over, and names the gates that may have to follow.
    #[inline(always)]
    pub fn flip(&self, signals: &mut Signals, node: u32, mut affected: impl FnMut(u32)) {
        signals.0[node as usize / 32] ^= 1 << (node % 32);
        let value = signals.get(node);
        for output in &self.nodes[node as usize].outputs {
            if let Some(counter) = self.nodes[output.node() as usize].counter {
                let count = &mut signals.0[counter as usize];
                *count = if value == output.negated() { *count - 1 } else { *count + 1 };
            }
            // An input that turns true can only turn a gate true, and one that turns false only false.
            if signals.get(output.node()) == (value == output.negated()) {
                affected(output.node());
            }
        }
    }

    /// Whether a gate's bit disagrees with its inputs.
    #[inline]
    pub fn is_stale(&self, signals: &Signals, gate: u32) -> bool {
        let node = &self.nodes[gate as usize];
        let Source::Gate { threshold, inputs } = &node.source else { return false };
        let count = match node.counter {
            Some(counter) => signals.0[counter as usize],
            None => inputs.iter().map(|input| u32::from(signals.get(input.node()) != input.negated())).sum(),
        };
        (count >= *threshold) != signals.get(gate)
    }

    /// The nodes, each after its inputs; or an atom that depends on itself.
    pub fn in_order(&self) -> Result<Vec<u32>, &Term> {
        let fan_in =
            |node: &Node| if let Source::Gate { inputs, .. } = &node.source { inputs.len() } else { 0 };
        let mut waiting: Vec<usize> = self.nodes.iter().map(fan_in).collect();
        let mut order: Vec<u32> =
            (0..waiting.len() as u32).filter(|node| waiting[*node as usize] == 0).collect();
        let mut next = 0;
        while let Some(node) = order.get(next) {
            for output in &self.nodes[*node as usize].outputs {
                waiting[output.node() as usize] -= 1;
                if waiting[output.node() as usize] == 0 {
                    order.push(output.node());
                }
            }
            next += 1;
        }
        match self.atoms.iter().zip(&waiting).find(|(_, inputs)| **inputs > 0) {
            Some(((atom, _), _)) => Err(atom),
            None => Ok(order),
        }
    }
}
