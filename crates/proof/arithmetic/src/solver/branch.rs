//! Which sum to branch on, where a solution has fractions.
//!
//! A sum of integers is at most `k` or at least `k + 1`, so any choice is sound. Branching on one variable may never end
//! where only parity is at fault. So the equations are first solved over the integers, by changes of variable that can
//! be undone, and the branch is on a new variable (Griggio, "A practical approach to SMT(LA(Z))", 2012).

use super::ratio::Ratio;
use super::simplex::{LOWER, Simplex, UPPER};
use crate::linear::{Linear, gcd};

type Sum = Linear<usize>;

/// A branch with larger weights would lead to ever larger ones.
const LARGEST_WEIGHT: i128 = 16;

/// The new variables have the numbers of the old.
struct Basis {
    old_in_new: Vec<Sum>,
    new_in_old: Vec<Sum>,
    /// Whether the equations so far give it one value.
    is_fixed: Vec<bool>,
}

fn composed(sum: &[(usize, i128)], meanings: &[Sum]) -> Option<Sum> {
    sum.iter().try_fold(Sum::constant(0), |total, &(variable, weight)| total.plus(weight, &meanings[variable]))
}

impl Basis {
    fn free_part(&self, sum: &[(usize, i128)]) -> Option<Vec<(usize, i128)>> {
        Some(composed(sum, &self.old_in_new)?.terms.into_iter().filter(|term| !self.is_fixed[term.0]).collect())
    }

    /// Changes the variables by Euclid's algorithm until an equation has one that is free, and fixes that.
    fn solve(&mut self, equation: &[(usize, i128)], steps: &mut u64) -> Option<Option<usize>> {
        loop {
            let free = self.free_part(equation)?;
            let Some(&(pivot, least)) = free.iter().min_by_key(|term| term.1.abs()) else { return Some(None) };
            if free.len() == 1 {
                self.is_fixed[pivot] = true;
                return Some(Some(pivot));
            }
            let others = free.iter().filter(|term| term.0 != pivot).map(|term| (term.0, term.1 / least));
            let others = Sum { terms: others.collect(), constant: 0 };
            self.new_in_old[pivot] = self.new_in_old[pivot].plus(1, &composed(&others.terms, &self.new_in_old)?)?;
            *steps += 40 + self.old_in_new.len() as u64 / 2;
            for old in self.old_in_new.iter_mut().filter(|old| old.weight_of(pivot) != 0) {
                *old = old.plus(-old.weight_of(pivot), &others)?;
            }
        }
    }
}

/// A sum of the first variables whose value is a fraction, with that value. `forms` gives every variable as such a sum,
/// and `first` lists those variables by their numbers in the simplex. `None` is an overflow.
///
/// If it `is_thorough`, the bounds that are just met count as equations too, since several may pinch a thin strip that
/// has no end (Dillig, Dillig and Aiken, "Cuts from proofs", 2009).
pub(super) fn fractional_sum(
    simplex: &mut Simplex,
    forms: &[Sum],
    first: &[usize],
    is_thorough: bool,
) -> Option<(Sum, Ratio)> {
    let identity = Vec::from_iter((0..first.len()).map(Sum::of));
    let mut basis = Basis { old_in_new: identity.clone(), new_in_old: identity, is_fixed: vec![false; first.len()] };
    let Simplex { values, bounds, steps, .. } = simplex;
    *steps += 20 * (first.len() + forms.len()) as u64;
    let if_fractional = |sum: &Sum| {
        let add =
            |total: Ratio, &(it, weight): &(usize, i128)| total.plus_product(Ratio::whole(weight), values[first[it]]);
        let value = sum.terms.iter().try_fold(Ratio::ZERO, add)?;
        value.as_whole().is_none().then(|| (sum.clone(), value))
    };
    let is_at =
        |variable: usize, side: usize| bounds[variable][side].is_some_and(|it| values[variable].compare(it.0).is_eq());
    let (equations, others): (Vec<_>, _) = (0..forms.len()).partition(|&it| is_at(it, LOWER) && is_at(it, UPPER));
    for equation in equations {
        let fixed = basis.solve(&forms[equation].terms, steps)?;
        if let Some(found) = fixed.and_then(|fixed| if_fractional(&basis.new_in_old[fixed])) {
            return Some(found);
        }
    }
    // The equations may leave a bound that no multiple of its weights meets.
    let tights = Vec::from_iter(others.into_iter().filter(|&it| is_at(it, LOWER) || is_at(it, UPPER)));
    for &tight in &tights {
        let mut free = basis.free_part(&forms[tight].terms)?;
        let divisor = free.iter().fold(0, |all, term| gcd(all, term.1));
        free.iter_mut().for_each(|term| term.1 /= divisor);
        if let Some(found) = if_fractional(&composed(&free, &basis.new_in_old)?) {
            return Some(found);
        }
    }
    let plainest = basis.new_in_old.iter().filter_map(if_fractional).min_by_key(|(sum, _)| sum.terms.len());
    for tight in tights.into_iter().filter(|_| is_thorough) {
        let Some(fixed) = basis.solve(&forms[tight].terms, steps) else { break };
        if let Some(found) = fixed.and_then(|fixed| if_fractional(&basis.new_in_old[fixed])) {
            let is_modest = found.0.terms.iter().all(|term| term.1.abs() <= LARGEST_WEIGHT);
            return if is_modest { Some(found) } else { plainest };
        }
    }
    plainest
}
