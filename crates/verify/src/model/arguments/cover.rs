//! Finds numbers for every way in which some comparisons can come out together, and shows that there is no other.
//!
//! The ranges of the unknowns are halved until each outcome that a region allows has its witness.

use std::cmp::Ordering;

use obligo_logic::{Arith, Op, Term};
use rustc_hash::FxHashSet;

use super::range::Range;
use super::value::{Test, Value};
use crate::IndexSet;

/// How far from zero the numbers go that are covered.
const REACH: f64 = 1e15;

/// How many regions are looked at, and how many outcomes of one.
const PATIENCE: usize = 40_000;
const MOST_OUTCOMES: usize = 4096;

/// Whether each comparison holds.
type Outcome = Vec<bool>;

/// Comparisons whose outcomes hang together: those of one expression with numbers, or of the same two.
type Family<'t> = Vec<&'t Test>;

pub(super) struct Cover<'t> {
    families: Vec<Family<'t>>,
    unknowns: usize,
    seen: FxHashSet<Outcome>,
    /// For each outcome that has been found, a number for each unknown.
    pub witnesses: Vec<Vec<f64>>,
}

impl<'t> Cover<'t> {
    pub fn new(tests: &[&'t Test], unknowns: usize) -> Self {
        let mut families: Vec<Family<'t>> = Vec::new();
        for test in tests {
            let [a, b] = &test.sides;
            let is_kin = |family: &&mut Family<'_>| {
                let [x, y] = &family[0].sides;
                a == x && (b == y || b.number().and(y.number()).is_some()) || a == y && b == x
            };
            match families.iter_mut().find(is_kin) {
                Some(family) => family.push(test),
                None => families.push(vec![test]),
            }
        }
        Self { families, unknowns, seen: FxHashSet::default(), witnesses: Vec::new() }
    }

    /// Goes through the whole numbers, or through all. The error is a comparison that it could not settle.
    pub fn search(&mut self, is_whole: bool) -> Result<(), &'t Test> {
        let mut regions = vec![vec![Range { low: -REACH, high: REACH, is_whole }; self.unknowns]];
        let mut rounds = 0;
        while let Some(mut region) = regions.pop() {
            self.try_at(region.iter().map(|own| plainest(*own)).collect());
            let each: Vec<_> = self.families.iter().map(|family| outcomes(family, &region)).collect();
            if self.has_all(&each) {
                continue;
            }
            let open = self.families.iter().zip(&each).filter(|(_, all)| all.len() > 1);
            let open: Vec<&Test> = open.map(|(family, _)| family[0]).collect();
            let width = |at: &usize| region[*at].high - region[*at].low;
            let unknowns = open.iter().flat_map(|test| test.unknowns()).filter(|at| width(at) > 0.0);
            rounds += 1;
            let widest = unknowns.min_by(|a, b| width(b).total_cmp(&width(a)));
            let Some(widest) = widest.filter(|_| rounds <= PATIENCE) else {
                self.try_near_zero();
                let tests = open.iter().chain(self.families.iter().flatten());
                return tests.min_by_key(|test| test.is_plain()).map_or(Ok(()), |test| Err(test));
            };
            let sides = open.iter().flat_map(|test| &test.sides);
            for half in halves(one_period(region[widest], period(sides, widest))) {
                region[widest] = half;
                regions.push(region.clone());
            }
        }
        Ok(())
    }

    fn try_at(&mut self, numbers: Vec<f64>) {
        let point: Vec<Range> = numbers.iter().copied().map(Range::point).collect();
        let outcome = self.families.iter().flat_map(|family| outcomes(family, &point)).flatten();
        if self.seen.insert(outcome.collect()) {
            self.witnesses.push(numbers);
        }
    }

    /// A region that cannot be settled may have kept the search from plain witnesses elsewhere.
    fn try_near_zero(&mut self) {
        let varied: IndexSet<usize> =
            self.families.iter().flatten().flat_map(|test| test.unknowns()).collect();
        let side = (PATIENCE as f64).powf(1.0 / varied.len() as f64).ceil() as usize;
        for mut code in 0..PATIENCE {
            let mut numbers = vec![0.0; self.unknowns];
            for at in &varied {
                let (size, sign) =
                    ((code % side).div_ceil(2), if (code % side).is_multiple_of(2) { -1.0 } else { 1.0 });
                (numbers[*at], code) = (size as f64 * sign, code / side);
            }
            self.try_at(numbers);
        }
    }

    /// Whether every combination of the families' outcomes has its witness.
    fn has_all(&self, each: &[Vec<Outcome>]) -> bool {
        let count = each.iter().fold(1_usize, |count, all| count.saturating_mul(all.len()));
        let combination = |mut number: usize| {
            let mut outcome = Outcome::new();
            for all in each {
                outcome.extend(&all[number % all.len()]);
                number /= all.len();
            }
            outcome
        };
        count <= self.seen.len().min(MOST_OUTCOMES)
            && (0..count).all(|at| self.seen.contains(&combination(at)))
    }
}

/// The outcomes that a family may have in a region. At one point it has just one.
fn outcomes(family: &Family<'_>, region: &[Range]) -> Vec<Outcome> {
    let order = |a: f64, b: f64| Term::Num(a).cmp(&Term::Num(b));
    let first = &family[0].sides;
    let [a, b] = first.each_ref().map(|side| Range::of(side, region));
    let mut all: Vec<Outcome> = if first[1].number().is_some() {
        let marks = || family.iter().filter_map(|test| test.sides[1].number());
        let inside = marks().flat_map(|mark| [mark, a.above(mark)]).filter(|own| a.has(*own));
        let at = |value| {
            family.iter().zip(marks()).map(|(test, mark)| test.how.admits(order(value, mark))).collect()
        };
        inside.chain([a.low, a.high]).map(at).collect()
    } else {
        let is_told = [a, b].iter().all(|own| own.is_point() || own.is_finite());
        let possible = order(a.low, b.high)..=order(a.high, b.low);
        let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
        let at = |order: Ordering| {
            let holds =
                |test: &&Test| test.how.admits(if test.sides == *first { order } else { order.reverse() });
            family.iter().map(holds).collect()
        };
        orders.filter(|own| !is_told || possible.contains(own)).map(at).collect()
    };
    all.sort_unstable();
    all.dedup();
    all
}

/// The number of a range that is nearest to zero, among those with the fewest decimals.
fn plainest(range: Range) -> f64 {
    let nearest = 0.0_f64.clamp(range.low, range.high);
    let rounded =
        |digits| (nearest.abs() * 10_f64.powi(digits)).ceil().copysign(nearest) / 10_f64.powi(digits);
    (0..16).map(rounded).find(|own| range.has(*own)).unwrap_or(nearest)
}

/// A range in two, of which the second is nearer to zero.
fn halves(range: Range) -> Vec<Range> {
    let Range { low, high, .. } = range;
    let mirrored = |own: Range| Range { low: -own.high, high: -own.low, ..own };
    if range.is_point() {
        return vec![range];
    } else if low < 0.0 && high >= 0.0 {
        return vec![Range { high: -range.above(0.0), ..range }, Range { low: 0.0, ..range }];
    } else if low < 0.0 {
        return halves(mirrored(range)).into_iter().map(mirrored).collect();
    }
    let middle = f64::midpoint(low, high).min((low.max(1.0) * high.max(1.0)).sqrt().max(low + 1.0));
    let middle = if range.is_whole { middle.floor() } else { middle.min(high.next_down()) };
    vec![Range { low: range.above(middle), ..range }, Range { high: middle, ..range }]
}

/// After how many whole numbers of one sign some expressions repeat, as one unknown goes.
fn period<'v>(values: impl IntoIterator<Item = &'v Value>, unknown: usize) -> Option<u64> {
    let own = |value: &Value| match (value, value.children()) {
        (Value::Unknown(at, _), _) => (*at != unknown).then_some(1),
        (Value::Applied(term, _), [Value::Unknown(at, _), divisor])
            if *at == unknown && term.op() == Some(Op::Arith(Arith::Mod)) =>
        {
            divisor.number().filter(|own| own.fract() == 0.0 && *own >= 1.0).map(|own| own as u64)
        }
        (_, children) => period(children, unknown),
    };
    values.into_iter().try_fold(1_u64, |all, value| {
        let own = own(value)?;
        let (mut common, mut rest) = (all, own);
        while rest > 0 {
            (common, rest) = (rest, common % rest);
        }
        all.checked_mul(own / common)
    })
}

/// As much of a range as shows all that expressions with a period do in it.
fn one_period(range: Range, period: Option<u64>) -> Range {
    match period.filter(|_| range.is_whole).map(|own| own as f64) {
        Some(period) if range.low >= 0.0 => Range { high: range.high.min(range.low + period - 1.0), ..range },
        Some(period) if range.high <= 0.0 => Range { low: range.low.max(range.high - period + 1.0), ..range },
        _ => range,
    }
}
