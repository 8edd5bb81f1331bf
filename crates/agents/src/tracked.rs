//! Queues and stacks that know which part of them has not changed since they were last streamed.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};

use obligo_logic::End;
use serde::{Deserialize, Serialize};

use crate::intention::{Frame, Loop};

/// A count that is about the stream and no part of the state. In a clone it starts from nothing.
#[derive(Debug, Default)]
pub(crate) struct Mark(Cell<u32>);

impl Clone for Mark {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Mark {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A queue. After `ahead` new items come the last `kept` of those that were streamed, and then new ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Queue<T> {
    items: VecDeque<T>,
    #[serde(skip)]
    ahead: Mark,
    #[serde(skip)]
    kept: Mark,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { items: VecDeque::new(), ahead: Mark::default(), kept: Mark::default() }
    }
}

impl<T> Deref for Queue<T> {
    type Target = VecDeque<T>;

    #[inline(always)]
    fn deref(&self) -> &VecDeque<T> {
        &self.items
    }
}

/// After a change that is not one of its own methods, all its items count as new.
impl<T> DerefMut for Queue<T> {
    fn deref_mut(&mut self) -> &mut VecDeque<T> {
        (self.ahead, self.kept) = Default::default();
        &mut self.items
    }
}

impl<T> Queue<T> {
    #[inline(always)]
    pub fn push_back(&mut self, item: T) {
        self.items.push_back(item);
    }

    #[inline]
    pub fn push_front(&mut self, item: T) {
        *self.ahead.0.get_mut() += u32::from(self.kept.0.get() > 0);
        self.items.push_front(item);
    }

    pub fn push(&mut self, item: T, end: End) {
        if end == End::Front { self.push_front(item) } else { self.push_back(item) }
    }

    #[inline(always)]
    pub fn pop_front(&mut self) -> Option<T> {
        let (ahead, kept) = (self.ahead.0.get_mut(), self.kept.0.get_mut());
        if *kept > 0 {
            *if *ahead > 0 { ahead } else { kept } -= 1;
        }
        self.items.pop_front()
    }

    /// Takes out the items that pass a test.
    pub fn extract(&mut self, mut test: impl FnMut(&T) -> bool) -> Vec<T> {
        if !self.iter().any(&mut test) {
            return Vec::new();
        }
        let (taken, left): (VecDeque<T>, _) = self.drain(..).partition(test);
        self.items = left;
        taken.into()
    }

    /// How many of the items that were streamed are still there.
    pub fn kept(&self) -> u32 {
        self.kept.0.get()
    }

    /// The items that have not been streamed, each with the end to push it at. They now count as streamed.
    #[inline]
    pub fn take_new(&self) -> impl Iterator<Item = (&T, End)> {
        let (ahead, kept) = (self.ahead.0.take() as usize, self.kept.0.replace(self.len() as u32) as usize);
        let front = self.items.range(..ahead).rev().map(|item| (item, End::Front));
        front.chain(self.items.range(ahead + kept..).map(|item| (item, End::Back)))
    }

    /// Takes out all but so many items at the back.
    pub fn keep_last(&mut self, count: u32) -> impl Iterator<Item = T> {
        // A copy's queues are mostly empty, so they keep no room.
        let all = if count == 0 { std::mem::take(&mut self.items) } else { VecDeque::new() };
        all.into_iter().chain(self.items.drain(..self.items.len().saturating_sub(count as usize)))
    }
}

/// The plans in progress of an intention. The top one always counts as changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stack {
    /// In the stream, how many frames below these are as the copy has them.
    omitted: u32,
    frames: Vec<Frame>,
    #[serde(skip)]
    streamed: Mark,
}

impl Deref for Stack {
    type Target = Vec<Frame>;

    #[inline(always)]
    fn deref(&self) -> &Vec<Frame> {
        &self.frames
    }
}

/// After a change that is not one of its own methods, all its frames count as new.
impl DerefMut for Stack {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<Frame> {
        self.streamed = Mark::default();
        &mut self.frames
    }
}

impl Stack {
    #[inline(always)]
    pub fn last_mut(&mut self) -> Option<&mut Frame> {
        self.frames.last_mut()
    }

    #[inline(always)]
    pub fn push(&mut self, frame: Frame) {
        self.frames.push(frame);
    }

    #[inline(always)]
    pub fn truncate(&mut self, length: usize) {
        let streamed = self.streamed.0.get_mut();
        *streamed = (length as u32).saturating_sub(1).min(*streamed);
        self.frames.truncate(length);
    }

    /// The frames from `floor` up. Only the top one may be changed, or else the one below it just before
    /// the top one goes.
    #[inline(always)]
    pub fn above(&mut self, floor: usize) -> &mut [Frame] {
        &mut self.frames[floor..]
    }

    /// The frames that have not been streamed. They now count as streamed.
    pub fn take_new(&self) -> Self {
        let omitted = self.streamed.0.replace(self.len().saturating_sub(1) as u32);
        let frames = self.frames[omitted as usize..].iter().map(Frame::take_new).collect();
        Self { omitted, frames, streamed: Mark::default() }
    }

    /// Whether it has anything that the stream may leave out of its later self.
    pub fn is_lasting(&self) -> bool {
        self.len() > 1 || self.iter().any(|frame| !frame.loops.is_empty())
    }

    /// Whether it comes from the stream and needs its earlier self.
    pub fn is_partial(&self) -> bool {
        self.omitted > 0 || self.iter().flat_map(|frame| &frame.loops).any(Loop::is_partial)
    }

    pub fn complete(&mut self, mut earlier: Self) {
        for (frame, old) in self.frames.iter_mut().zip(earlier.frames.iter_mut().skip(self.omitted as usize))
        {
            for (state, old) in frame.loops.iter_mut().zip(&mut old.loops).filter(|(own, _)| own.is_partial())
            {
                state.values = std::mem::take(&mut old.values);
                state.values.truncate(state.rounds * state.variables.len());
            }
        }
        earlier.frames.truncate(self.omitted as usize);
        earlier.frames.reserve_exact(self.frames.len());
        earlier.frames.append(&mut self.frames);
        *self = earlier;
    }
}

impl Frame {
    fn take_new(&self) -> Self {
        let loops = self.loops.iter().map(Loop::take_new).collect();
        let (plan, trigger) = (self.plan.clone(), self.trigger.clone());
        Self { plan, trigger, slots: self.slots.clone(), outputs: self.outputs.clone(), loops, ..*self }
    }
}

impl Loop {
    fn take_new(&self) -> Self {
        let values = if self.streamed.0.replace(1) == 0 { self.values.clone() } else { Vec::new() };
        let (free, variables) = (self.free.clone(), self.variables.clone());
        Self { free, variables, values, streamed: Mark::default(), ..*self }
    }

    fn is_partial(&self) -> bool {
        self.values.len() < self.rounds * self.variables.len()
    }
}
