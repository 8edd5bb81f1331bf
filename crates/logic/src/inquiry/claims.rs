//! From a path through a formula to claims, which have no negation in them.

use super::search::{Part, Path, Search, State, is_query, share_variables};
use super::{Claim, Inquiry, MOST, Tally, Way, blanked};
use crate::{Compare, Op, Term};

impl Way {
    fn add(&mut self, claim: Claim) {
        let counted = |claim: &Claim| claim.tally.as_ref().map(|tally| blanked(&tally.query));
        // A test of an aggregate says all that the part which computes it does.
        let computes =
            |known: &Claim| known.holds && known.tally.as_ref().is_some_and(|tally| tally.relation.is_none());
        self.claims.retain(|known| !(computes(known) && counted(known) == counted(&claim)));
        let own = blanked(&claim.formula);
        let is_same = |known: &Claim| {
            known.holds == claim.holds && blanked(&known.formula) == own && counted(known) == counted(&claim)
        };
        if !self.claims.iter().any(is_same) {
            self.claims.push(claim);
        }
    }
}

impl Inquiry<'_> {
    pub(super) fn support_of(self, path: &Path) -> Way {
        self.claims(path, State::Met)
    }

    pub(super) fn lack_of(self, path: &Path) -> Way {
        self.claims(path, State::Missing)
    }

    fn claims(self, path: &Path, state: State) -> Way {
        let mut way = Way { values: path.values.clone(), ..Way::default() };
        for (at, part) in path.parts.iter().enumerate().filter(|(_, part)| part.state == state) {
            let inside = match (part.formula.op(), part.formula.args()) {
                (Some(Op::Not), [inner]) if part.fault.is_none() => inner,
                _ if part.formula.shape() == ("true", &[]) => continue,
                _ => {
                    way.add(self.claim(part, &path.parts[..at]));
                    continue;
                }
            };
            // A negation holds by what its formula lacks, and fails by each solution of it.
            let inner = match state {
                State::Met if is_query(inside) => {
                    vec![Way { claims: vec![Claim::new(inside.clone(), false)], ..Way::default() }]
                }
                State::Met => {
                    let misses = inside
                        .disjuncts()
                        .into_iter()
                        .flat_map(|side| Search::near_misses(self, true, side, &Term::Nil).0);
                    misses.map(|path| self.lack_of(&path)).collect()
                }
                _ => self.supports(MOST, inside, &Term::Nil),
            };
            if state == State::Missing && inner.len() == MOST {
                way.more += self.count(inside).saturating_sub(MOST);
            }
            let against = (state == State::Missing).then(|| part.written.clone());
            for claim in inner.into_iter().flat_map(|own| own.claims) {
                way.add(Claim { against: against.clone(), ..claim });
            }
        }
        way
    }

    fn claim(self, part: &Part, earlier: &[Part]) -> Claim {
        let (holds, written, fault) = (part.state == State::Met, part.written.clone(), part.fault.clone());
        let mut claim = Claim { written, fault, ..Claim::new(part.formula.clone().renumbered(), holds) };
        if is_query(&part.written) {
            let solution =
                (holds && !claim.formula.is_ground()).then(|| self.solutions(1, &claim.formula).pop());
            claim.formula = solution.flatten().unwrap_or(claim.formula);
            return claim;
        }
        // A test is about the parts that have bound its variables, directly or through other tests.
        let mut tests = vec![part];
        for source in earlier.iter().rev().filter(|source| source.state == State::Met) {
            let feeds = |test: &&Part| share_variables(&test.written, &source.written);
            if is_query(&source.written) && tests.iter().any(feeds) {
                claim.given.insert(0, self.claim(source, &[]));
            } else if !is_query(&source.written)
                && tests.iter().any(|test| share_variables(&test.written, &source.formula))
            {
                tests.push(source);
            }
        }
        // What `.count` gives may be a side of a comparison, there or by way of a variable.
        let counted = |side: usize| {
            let (written, formula) = (part.written.args().get(side)?, part.formula.args().get(side)?);
            let direct = Some(formula).filter(|own| matches!(own.shape(), (".count", [_])));
            let by_variable = || {
                tests.iter().find_map(|test| match (test.formula.shape(), test.written.args()) {
                    ((".count", [_, _]), [_, result]) if result == written => Some(&test.formula),
                    (("=", [_, value]), [result, _]) if result == written && value.shape().0 == ".count" => {
                        Some(value)
                    }
                    _ => None,
                })
            };
            Some((direct.or_else(by_variable)?.inner_query()?.clone(), self.relation(&claim, side)))
        };
        let mut found =
            (0..2).filter(|_| matches!(part.formula.op(), Some(Op::Compare(_)))).find_map(counted);
        for test in &tests {
            test.formula
                .visit_inner_queries(&mut |inner| found = found.take().or(Some((inner.clone(), None))));
        }
        claim.tally = found.filter(|_| claim.fault.is_none()).map(|(query, relation)| Tally {
            found: self.count(&query),
            query: query.renumbered(),
            relation,
        });
        claim
    }

    /// How one side of a comparison, 0 or 1, does stand to the other.
    fn relation(self, claim: &Claim, side: usize) -> Option<(Compare, Term)> {
        use Compare::{Different, Equal, Greater, GreaterOrEqual, Less, LessOrEqual};
        let Some(Op::Compare(how)) = claim.formula.op() else { return None };
        // Each comparison, its opposite, and itself read from right to left.
        let table = [
            [Less, GreaterOrEqual, Greater],
            [LessOrEqual, Greater, GreaterOrEqual],
            [Greater, LessOrEqual, Less],
            [GreaterOrEqual, Less, LessOrEqual],
            [Equal, Different, Equal],
            [Different, Equal, Different],
        ];
        let turn =
            |how: Compare, column: usize| table.iter().find(|row| row[0] == how).map(|row| row[column]);
        let how = turn(how, usize::from(!claim.holds))?;
        let other = claim.formula.args().get(1 - side)?;
        Some((turn(how, 2 * side)?, self.solve(other.width(), |solver| solver.export(other, 0).ok())?))
    }
}
