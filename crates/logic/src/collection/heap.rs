//! A binary heap whose layout is that of Java's priority queue, since programs can print it.

use std::collections::VecDeque;

use crate::Term;

pub(super) fn push(heap: &mut VecDeque<Term>, term: Term) {
    let mut at = heap.len();
    heap.push_back(term);
    while at > 0 && heap[at] < heap[(at - 1) / 2] {
        heap.swap(at, (at - 1) / 2);
        at = (at - 1) / 2;
    }
}

pub(super) fn pop(heap: &mut VecDeque<Term>) -> Option<Term> {
    let least = heap.swap_remove_back(0)?;
    let mut at = 0;
    while let Some(child) = (2 * at + 1..heap.len()).take(2).min_by_key(|child| &heap[*child])
        && heap[child] < heap[at]
    {
        heap.swap(at, child);
        at = child;
    }
    Some(least)
}
