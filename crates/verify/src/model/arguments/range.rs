//! Arithmetic on ranges of numbers. A result takes in every number that the board could compute.

use obligo_logic::{Arith, Op, Term};

use super::value::{Value, apply};

#[derive(Clone, Copy)]
pub(super) struct Range {
    pub low: f64,
    pub high: f64,
    /// Whether it has whole numbers only.
    pub is_whole: bool,
}

/// Any number, or `NaN`, which compares as the greatest.
const ANY: Range = Range { low: f64::NEG_INFINITY, high: f64::INFINITY, is_whole: false };

impl Range {
    pub fn point(value: f64) -> Self {
        Self { low: value, high: value, is_whole: value.fract() == 0.0 }
    }

    fn around(values: &[f64], is_whole: bool) -> Self {
        let [low, high] = [f64::min, f64::max].map(|pick| values.iter().copied().fold(f64::NAN, pick));
        if values.iter().all(|own| own.is_finite()) { Self { low, high, is_whole } } else { ANY }
    }

    pub fn is_point(self) -> bool {
        self.low == self.high || self.low.is_nan()
    }

    pub fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    pub fn has(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value) && (!self.is_whole || value.fract() == 0.0)
    }

    /// The next number above one that a range of this kind could have.
    pub fn above(self, value: f64) -> f64 {
        if self.is_whole { (value.floor() + 1.0).max(value.next_up()) } else { value.next_up() }
    }

    fn size(self) -> Self {
        let least = if self.low < 0.0 && self.high > 0.0 { 0.0 } else { self.low.abs() };
        Self::around(&[least, self.low.abs(), self.high.abs()], self.is_whole)
    }

    /// The range of a value, given those of the unknowns.
    pub fn of(value: &Value, unknowns: &[Self]) -> Self {
        let (term, operands) = match value {
            Value::Unknown(at, _) => return unknowns[*at],
            Value::Applied(term, operands) => (term, operands),
            _ => return value.number().map_or(ANY, Self::point),
        };
        let operands: Vec<Self> = operands.iter().map(|own| Self::of(own, unknowns)).collect();
        let (a, b) = match operands[..] {
            [a] => (a, a),
            [a, b] => (a, b),
            _ => return ANY,
        };
        let at = |x: f64, y: f64| match term.op() {
            Some(Op::Arith(op)) => op.apply(x, y),
            _ => apply(term, [x, y].map(Term::Num)).and_then(|own| own.as_number()).unwrap_or(f64::NAN),
        };
        if a.is_point() && b.is_point() {
            return Self::point(at(a.low, b.low));
        } else if !a.is_finite() || !b.is_finite() {
            return ANY;
        }
        // What only rises or only falls with each operand is least and greatest at their ends.
        let ends = |a: Self, is_whole: bool| {
            Self::around(
                &[at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)],
                is_whole,
            )
        };
        let is_whole = a.is_whole && b.is_whole;
        match (term.op(), term.shape().0) {
            (Some(Op::Arith(op)), _) => match op {
                Arith::Multiply if value.children()[0] == value.children()[1] => {
                    Self::around(&[a.size().low.powi(2), a.size().high.powi(2)], is_whole)
                }
                Arith::Add | Arith::Subtract | Arith::Multiply | Arith::Negate => ends(a, is_whole),
                Arith::Divide if b.size().low > 0.0 => ends(a, false),
                Arith::Div if b.size().low >= 1.0 => ends(a, true),
                Arith::Mod if b.size().low > 0.0 => a.remainder(b),
                Arith::Power if b.is_point() && b.is_whole && b.low > 0.0 => {
                    ends(if b.low % 2.0 == 0.0 { a.size() } else { a }, is_whole)
                }
                Arith::Power if a.low > 0.0 => ends(a, false),
                _ => ANY,
            },
            (_, "math.abs") => a.size(),
            (_, "math.floor" | "math.ceil" | "math.round") => ends(a, true),
            (_, "math.min" | "math.max") => ends(a, is_whole),
            (_, "math.sqrt" | "math.log") if a.high < 0.0 => Self::point(f64::NAN),
            (_, "math.sqrt" | "math.log" | "math.atan") => ends(a, false),
            (_, "math.sin" | "math.cos") => Self::around(&[-1.0, 1.0], false),
            _ => ANY,
        }
    }

    fn remainder(self, divisor: Self) -> Self {
        let (is_whole, period) = (self.is_whole && divisor.is_whole, divisor.size().high);
        let (low, high) = (self.low % period, self.high % period);
        let has_one_sign = self.low >= 0.0 || self.high <= 0.0;
        if divisor.is_point() && has_one_sign && self.high - self.low < period && low <= high {
            return Self { low, high, is_whole };
        }
        let most = if is_whole { period - 1.0 } else { period.next_down() };
        Self { low: self.low.clamp(-most, 0.0), high: self.high.clamp(0.0, most), is_whole }
    }
}
