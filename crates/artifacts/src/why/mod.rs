//! Explanations: why a fact holds, why it does not, and what somebody can do about that.
//!
//! The engine gives the causes of a literal one rule at a time, as claims that it has evaluated. Here they
//! get the words of the specification, a missing fact leads on to those who owe it and to the operation that
//! adds it, and the tree is kept short. Nothing here says when a goal is enabled or an operation is refused.

mod attempt;
mod explanation;
mod facts;
mod goals;
mod instances;
mod leads;
mod memory;
mod names;
mod question;
mod refusal;
mod remedies;
mod scene;
mod staffing;
mod standing;
mod visible;

use obligo_logic::inquiry::Claim;
use obligo_logic::{Diagnostic, Op, Term};

pub use explanation::{Action, Answer, Cited, Explanation, Place, Stamp, describe_length};
use leads::{Item, ROOM};
pub(crate) use memory::Memory;
pub use question::Question;
pub(crate) use refusal::Ground;
pub use refusal::Refused;

use crate::{Environment, Unfinished};

/// How many characters of a term are shown.
const MAX_CHARACTERS: usize = 200;

/// A term without the brackets around an outermost operator, cut short if it is long.
fn shown(term: &Term) -> String {
    if let (Some(Op::Not), [inner]) = (term.op(), term.args()) {
        let is_bare = matches!(inner.op(), Some(Op::Literal | Op::Builtin(_)));
        return if is_bare { format!("not {}", shown(inner)) } else { format!("not ({})", shown(inner)) };
    }
    let is_nameless = |variable: &Term| matches!(variable, Term::Var(_, None));
    let text =
        term.map_variables(&mut |_, own| if is_nameless(own) { Term::Any } else { own.clone() }).to_string();
    let is_infix = matches!(term.op(), Some(Op::Compare(_) | Op::And | Op::Or));
    brief(
        text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|_| is_infix).unwrap_or(&text),
    )
}

/// A text for a message, cut short if it is long.
pub fn brief(shown: impl ToString) -> String {
    let text = shown.to_string();
    text.char_indices()
        .nth(MAX_CHARACTERS)
        .map_or_else(|| text.clone(), |(end, _)| format!("{}...", &text[..end]))
}

/// Such as `no agents`, `1 agent` and `2 agents`.
fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}

/// A claim in plain words, for a formula that has no others.
fn describe(claim: &Claim) -> String {
    let Claim { formula, written, holds, fault, tally, .. } = claim;
    if let Some(fault) = fault {
        return format!("`{}` cannot be evaluated: {fault}", shown(formula));
    }
    if formula.is_literal() {
        return format!("`{}` {}", shown(formula), if *holds { "holds" } else { "does not hold" });
    }
    let (written, verdict) = (shown(written), if *holds { "true" } else { "false" });
    let values = Some(shown(formula)).filter(|own| *own != written).map(|own| format!(", being `{own}`"));
    let count =
        tally.as_ref().map(|own| format!(": `{}` has {}", shown(&own.query), count(own.found, "solution")));
    format!("`{written}` is {verdict}{}{}", values.unwrap_or_default(), count.unwrap_or_default())
}

impl From<&Claim> for Explanation {
    fn from(claim: &Claim) -> Self {
        Item::new(describe(claim)).of(&claim.formula, claim.holds).line
    }
}

impl Environment {
    /// Explains a visible fact, which may have variables, or its absence; or says how things stand with a
    /// scheme, a group or an agent that is named. A board's other literals can be asked about too.
    ///
    /// It changes nothing. Who caused a fact and when is told after [`start_memory`](Self::start_memory).
    pub fn why(&self, question: &str) -> Result<Explanation, Diagnostic> {
        self.answer(&Question::new(question))
    }

    /// As [`why`](Self::why), for a question that knows further names.
    pub fn answer(&self, question: &Question) -> Result<Explanation, Diagnostic> {
        let asked = question.read(self)?;
        if let Term::Atom(name) = &asked.fact {
            if let Some(scene) = self.scenes(Some(name)).first() {
                return Ok(scene.standing(ROOM));
            }
            if let Some(answer) = self.about_normative_board(name, &asked) {
                return answer;
            }
            if let Some(item) = self.about_name(name, &asked) {
                return Ok(item.tell(ROOM));
            }
        }
        Ok(self.about_fact(&asked)?.tell(ROOM))
    }

    /// What keeps a scheme from its end, and the obligations that are open on it or on another board.
    pub fn why_unfinished(&self, board: &Unfinished) -> Explanation {
        self.scene(board.id).map(|scene| scene.standing(ROOM / 2)).unwrap_or_default()
    }
}
