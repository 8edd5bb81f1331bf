//! Questions to traces that are held in memory.

use std::sync::Arc;

use obligo::artifacts::{Answer, Question};
use obligo::runtime::{replay, why_trace};
use obligo::{Diagnostic, Files, Source};

pub const THEATRE: &str = include_str!("theatre.xml");
pub const EVENING: &str = include_str!("evening.trace");

pub struct Trace {
    pub source: Arc<Source>,
    pub files: Arc<dyn Files>,
}

impl Trace {
    pub fn new(text: &str, files: &[(&str, &str)]) -> Self {
        let files = Vec::from_iter(files.iter().map(|(name, text)| Source::new(*name, *text)));
        Self { source: Source::new("a.trace", text), files: Arc::new(files) }
    }

    pub fn evening() -> Self {
        Self::new(EVENING, &[("theatre.xml", THEATRE)])
    }

    pub fn answer(&self, at: Option<u64>, question: &str) -> Result<Answer, Vec<Diagnostic>> {
        why_trace(&self.source, self.files.clone(), Question::new(question), at)
    }

    /// Each question after its step, with its answer or its error.
    pub fn ask(&self, questions: &[(u64, &str)]) -> String {
        let each = |(at, question): &(u64, &str)| match self.answer(Some(*at), question) {
            Ok(answer) => format!("? {question}, after {}\n{}\n\n", answer.after, answer.explanation),
            Err(errors) => format!("? {question}\n{}\n\n", errors[0]),
        };
        questions.iter().map(each).collect()
    }

    pub fn refusals(&self) -> String {
        replay(&self.source, self.files.clone())
            .unwrap()
            .refusals
            .iter()
            .map(|own| format!("{own}\n\n"))
            .collect()
    }
}
