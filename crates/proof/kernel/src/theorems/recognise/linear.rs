//! Systems of linear inequalities over the integers.
//!
//! Every operation gives `None` if a number overflows or the effort runs out.
//!
//! Source: Pugh, *The Omega test*, 1991, for when Fourier-Motzkin elimination is exact over the integers.

use dashu_int::ops::Gcd;

use super::effort::Effort;

/// A variable's number, from 1.
pub(super) type Variable = usize;

/// The most pairs of bounds that one elimination combines. Their number can square with each variable, and the regions
/// of a heap game have a handful.
const MOST_PAIRS: usize = 1024;

/// A constant plus multiples of variables. Its numbers are bounded, so that a unit of effort has a bounded cost.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SmallLinear {
    /// By ascending variable, with no factor of 0.
    terms: Vec<(Variable, i128)>,
    constant: i128,
}

impl SmallLinear {
    pub fn constant(constant: i128) -> SmallLinear {
        SmallLinear { terms: Vec::new(), constant }
    }

    pub fn variable(variable: Variable) -> SmallLinear {
        SmallLinear { terms: vec![(variable, 1)], constant: 0 }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: i128, other: &SmallLinear) -> Option<SmallLinear> {
        // Staying far below the limit lets other code negate a number, or add a small one, unchecked.
        let sum = |mine: i128, other: i128| {
            mine.checked_add(factor.checked_mul(other)?).filter(|sum| sum.unsigned_abs() < 1 << 120)
        };
        let mut terms = self.terms.clone();
        for &(variable, added) in &other.terms {
            match terms.binary_search_by_key(&variable, |term| term.0) {
                Ok(at) => terms[at].1 = sum(terms[at].1, added)?,
                Err(at) => terms.insert(at, (variable, sum(0, added)?)),
            }
        }
        terms.retain(|term| term.1 != 0);
        Some(SmallLinear { terms, constant: sum(self.constant, other.constant)? })
    }

    pub fn times(&self, factor: i128) -> Option<SmallLinear> {
        SmallLinear::default().plus(factor, self)
    }

    pub fn offset(&self, constant: i128) -> Option<SmallLinear> {
        self.plus(1, &SmallLinear::constant(constant))
    }

    /// What is at least 0 exactly where this is not.
    pub fn opposite(&self) -> Option<SmallLinear> {
        SmallLinear::constant(-1).plus(-1, self)
    }

    fn factor(&self, variable: Variable) -> i128 {
        self.terms.iter().find(|term| term.0 == variable).map_or(0, |term| term.1)
    }

    /// The same inequality `self >= 0` over the integers, with factors that have no common divisor.
    fn tightened(mut self) -> SmallLinear {
        let divisor = self.terms.iter().map(|term| term.1.unsigned_abs()).reduce(Gcd::gcd).unwrap_or(1) as i128;
        if divisor > 1 {
            self.terms.iter_mut().for_each(|term| term.1 /= divisor);
            self.constant = self.constant.div_euclid(divisor);
        }
        self
    }
}

/// The integer points at which each of some linear forms is at least 0.
#[derive(Clone, Debug, Default)]
pub(super) struct Region {
    /// Sorted, and with only the strongest of those that differ in their constant alone.
    bounds: Vec<SmallLinear>,
    contradictory: bool,
}

impl Region {
    pub fn bounds(&self) -> &[SmallLinear] {
        &self.bounds
    }

    /// Whether a bound was plainly false. A region may be empty without that.
    pub fn is_contradictory(&self) -> bool {
        self.contradictory
    }

    /// Keeps the points where `bound >= 0`.
    pub fn require(&mut self, bound: SmallLinear) {
        let bound = bound.tightened();
        match (bound.as_constant(), self.bounds.binary_search_by(|known| known.terms.cmp(&bound.terms))) {
            (Some(constant), _) => self.contradictory |= constant < 0,
            (None, Ok(at)) => self.bounds[at].constant = self.bounds[at].constant.min(bound.constant),
            (None, Err(at)) => self.bounds.insert(at, bound),
        }
    }

    /// Keeps the points where `low <= middle <= high`.
    pub fn require_between(&mut self, low: &SmallLinear, middle: &SmallLinear, high: &SmallLinear) -> Option<()> {
        self.require(middle.plus(-1, low)?);
        self.require(high.plus(-1, middle)?);
        Some(())
    }

    pub fn require_equal(&mut self, left: &SmallLinear, right: &SmallLinear) -> Option<()> {
        self.require_between(right, left, right)
    }

    /// The same region with variables renamed, no two to the same.
    pub fn renamed(&self, name: impl Fn(Variable) -> Variable) -> Region {
        let mut region = Region { bounds: Vec::new(), ..*self };
        for SmallLinear { terms, constant } in &self.bounds {
            let mut terms: Vec<_> = terms.iter().map(|&(variable, factor)| (name(variable), factor)).collect();
            terms.sort_unstable();
            region.require(SmallLinear { terms, constant: *constant });
        }
        region
    }

    /// The variables that occur, in ascending order.
    pub fn variables(&self) -> Vec<Variable> {
        let mut variables: Vec<_> = self.bounds.iter().flat_map(|bound| &bound.terms).map(|term| term.0).collect();
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// Whether this certainly has no point.
    pub fn is_empty(&self, effort: &Effort) -> Option<bool> {
        Some(self.shadow(None, effort)?.contradictory)
    }

    /// Bounds, which need not be the tightest, on the values of one variable. They cross if there is certainly no point.
    pub fn span(&self, variable: Variable, effort: &Effort) -> Option<(i128, i128)> {
        let shadow = self.shadow(Some(variable), effort)?;
        let constant =
            |factor| shadow.bounds.iter().find(|bound| bound.factor(variable) == factor).map(|bound| bound.constant);
        let span = (constant(1).map_or(i128::MIN, |constant| -constant), constant(-1).unwrap_or(i128::MAX));
        Some(if shadow.contradictory { (1, 0) } else { span })
    }

    /// A region over `kept` alone that holds at least the projection of this one.
    fn shadow(&self, kept: Option<Variable>, effort: &Effort) -> Option<Region> {
        let mut region = self.clone();
        for variable in self.variables().into_iter().rev().filter(|&variable| Some(variable) != kept) {
            region = region.eliminate(variable, effort)?.0;
        }
        Some(region)
    }

    /// A region without `variable` that holds the projection of this one, and whether it holds no other point.
    pub fn eliminate(&self, variable: Variable, effort: &Effort) -> Option<(Region, bool)> {
        let with_sign = |sign: i128| self.bounds.iter().filter(move |bound| bound.factor(variable).signum() == sign);
        let mut region = Region { bounds: with_sign(0).cloned().collect(), ..*self };
        let pairs = with_sign(1).count() * with_sign(-1).count();
        let longest = self.bounds.iter().map(|bound| bound.terms.len()).max().unwrap_or(0);
        effort.spend((self.bounds.len() + pairs) * (1 + longest / 8))?;
        let is_equation =
            |bound: &&SmallLinear| bound.times(-1).is_some_and(|negated| self.bounds.binary_search(&negated).is_ok());
        if let Some(equation) = with_sign(1).filter(|bound| bound.factor(variable) == 1).find(is_equation) {
            for bound in with_sign(1).chain(with_sign(-1)) {
                region.require(bound.plus(-bound.factor(variable), equation)?);
            }
            return Some((region, true));
        }
        (pairs <= MOST_PAIRS).then_some(())?;
        let mut exact = true;
        for (lower, upper) in with_sign(1).flat_map(|lower| with_sign(-1).map(move |upper| (lower, upper))) {
            let (a, b) = (lower.factor(variable), -upper.factor(variable));
            let real = lower.times(b)?.plus(a, upper)?;
            // With this much room between the two bounds, an integer certainly lies between them.
            let roomy = real.offset(-(a - 1).checked_mul(b - 1)?)?.tightened();
            let real = real.tightened();
            exact &= roomy == real || roomy.as_constant().is_some_and(|room| room >= 0);
            region.require(real);
        }
        Some((region, exact))
    }

    /// Whether every point of this region is certainly in one of `pieces`.
    pub fn is_covered_by(&self, pieces: &[Region], effort: &Effort) -> Option<bool> {
        let mut uncovered = vec![(self.clone(), 0)];
        while let Some((mut region, next)) = uncovered.pop() {
            if region.is_empty(effort)? {
                continue;
            }
            let Some(piece) = pieces.get(next) else { return Some(false) };
            let mut overlap = region.clone();
            piece.bounds.iter().for_each(|bound| overlap.require(bound.clone()));
            if piece.contradictory || overlap.is_empty(effort)? {
                uncovered.push((region, next + 1));
                continue;
            }
            for bound in &piece.bounds {
                let mut outside = region.clone();
                outside.require(bound.opposite()?);
                uncovered.push((outside, next + 1));
                region.require(bound.clone());
            }
        }
        Some(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(region: &Region, point: [i128; 2]) -> bool {
        let value = |bound: &SmallLinear| {
            bound.constant + bound.terms.iter().map(|term| term.1 * point[term.0 - 1]).sum::<i128>()
        };
        !region.contradictory && region.bounds.iter().all(|bound| value(bound) >= 0)
    }

    #[test]
    fn projections_hold_every_point_and_exact_ones_no_other() {
        let (mut random, effort) =
            (fastrand::Rng::with_seed(8), Effort::new(usize::MAX, &grundy_core::Budget::unlimited()));
        let mut exact_seen = [false; 2];
        for _ in 0..3000 {
            let mut region = Region::default();
            for _ in 0..random.usize(1..5) {
                let form =
                    SmallLinear::constant(random.i128(-6..7)).plus(random.i128(-3..4), &SmallLinear::variable(1));
                region.require(form.unwrap().plus(random.i128(-3..4), &SmallLinear::variable(2)).unwrap());
            }
            let (projection, exact) = region.eliminate(2, &effort).unwrap();
            let (low, high) = region.span(1, &effort).unwrap();
            exact_seen[usize::from(exact)] = true;
            for x in -8..9 {
                let real = (-40..41).any(|y| holds(&region, [x, y]));
                assert!(!real || (low..=high).contains(&x) && !region.is_empty(&effort).unwrap());
                assert!(real == holds(&projection, [x, 0]) || !exact && !real, "{region:?} at {x}");
            }
        }
        assert_eq!(exact_seen, [true; 2]);
    }
}
