//! What a run has said, from when that is on disk until it has been shown.

use std::collections::VecDeque;

use obligo_artifacts::Step;
use obligo_logic::Sym;
use serde::{Deserialize, Serialize};

use super::error::Result;
use super::format::{pack, read};
use super::store::{Draft, Records, Single, Table};
use crate::Output;

/// How many lines a finished run repeats.
const LAST_LINES: usize = 20;

/// A record of [`Table::Said`] is a list of these. Its key is the number of its batch.
#[derive(Serialize, Deserialize)]
enum Said<Text, Steps> {
    Line(Sym, Text),
    Traced(Steps),
}

pub(super) fn store(draft: &mut Draft, batch: u64, output: &[Output]) -> Result {
    let said = output.iter().filter_map(|output| match output {
        Output::Line(speaker, text) => Some(Said::Line(speaker.clone(), text)),
        Output::Traced(steps) => Some(Said::Traced(steps)),
        _ => None,
    });
    let said: Vec<_> = said.collect();
    if !said.is_empty() {
        draft.put(Table::Said, batch, pack(&(), &said)?.0);
    }
    Ok(())
}

/// How far the output has been shown.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Shown {
    /// The number of the last batch.
    pub batch: u64,
    /// How many steps the trace has up to there.
    pub steps: u64,
    last_lines: VecDeque<(Sym, String)>,
}

impl Shown {
    pub fn store(&self, draft: &mut Draft) -> Result {
        draft.remove_below(Table::Said, self.batch + 1);
        draft.set(Single::Shown, self)
    }

    pub fn last_lines(&self) -> impl Iterator<Item = Output> {
        self.last_lines.iter().map(|(speaker, text)| Output::Line(speaker.clone(), text.clone()))
    }
}

/// Output that is on disk, on its way out.
#[derive(Default)]
pub(super) struct Outlet {
    pub waiting: Vec<Output>,
    /// The number of the last batch that is on disk.
    pub batch: u64,
    /// What will have been shown once all that has been taken is.
    pub taken: Shown,
    /// How many lines have been taken since the journal was opened.
    pub lines: usize,
}

impl Outlet {
    pub fn read(records: &Records) -> Result<Self> {
        let taken: Shown = records.single(Single::Shown)?;
        let mut outlet = Self { batch: taken.batch, taken, ..Self::default() };
        records.each(Table::Said, |batch, record| {
            outlet.batch = batch;
            let said = read::<Vec<Said<String, Vec<Step>>>>(record)?;
            outlet.waiting.extend(said.into_iter().map(|said| match said {
                Said::Line(speaker, text) => Output::Line(speaker, text),
                Said::Traced(steps) => Output::Traced(steps),
            }));
            Ok(())
        })?;
        Ok(outlet)
    }

    pub fn take(&mut self) -> Vec<Output> {
        let (output, Shown { batch, steps, last_lines }) =
            (std::mem::take(&mut self.waiting), &mut self.taken);
        *batch = self.batch;
        let mut lines = Vec::new();
        for item in &output {
            match item {
                Output::Line(speaker, text) => lines.push((speaker, text)),
                Output::Traced(own) => *steps += own.len() as u64,
                _ => {}
            }
        }
        self.lines += lines.len();
        let last = &lines[lines.len().saturating_sub(LAST_LINES)..];
        last_lines.extend(last.iter().map(|&(speaker, text)| (speaker.clone(), text.clone())));
        last_lines.drain(..last_lines.len().saturating_sub(LAST_LINES));
        output
    }
}
