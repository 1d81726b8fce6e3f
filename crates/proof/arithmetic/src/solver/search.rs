//! The search for truths of the propositions that integers can meet.

use std::collections::BTreeMap;

use grundy_core::{Error, Meter, Result};
use rustc_hash::FxHashMap;

use super::branch::fractional_sum;
use super::clauses::{Clauses, Literal};
use super::simplex::{Conflict, LOWER, Simplex, UPPER};
use crate::linear::Linear;

/// Branching need not end where the numbers have no bounds.
const MOST_BRANCHES: usize = 300;

#[derive(Default)]
pub(super) struct Search {
    pub clauses: Clauses,
    simplex: Simplex,
    /// The variable of the simplex for each integer.
    integers: Vec<usize>,
    /// Each variable of the simplex as a sum of integers, and the reverse.
    forms: Vec<Linear<usize>>,
    variables: FxHashMap<Vec<(usize, i128)>, usize>,
    /// For each variable, the propositions that say that it is at most some number.
    ceilings: Vec<BTreeMap<i128, usize>>,
    /// The reverse, by the number of the proposition.
    meanings: FxHashMap<usize, (usize, i128)>,
    /// For each literal of the trail that the simplex has heard of, its depth before that.
    depths: Vec<usize>,
    /// How many there have been in the search for this solution.
    branches: usize,
    /// One branch in so many is thorough, and with 0 none is.
    pub period: usize,
}

pub(super) fn overflow() -> Error {
    Error::out_of_reach("a number has more than 120 bits")
}

impl Search {
    pub fn integer(&mut self, bounds: [Option<i128>; 2]) -> usize {
        let (integer, variable) = (self.integers.len(), self.simplex.variable(bounds));
        self.integers.push(variable);
        self.name(variable, vec![(integer, 1)]);
        integer
    }

    fn name(&mut self, variable: usize, terms: Vec<(usize, i128)>) {
        self.forms.push(Linear { terms: terms.clone(), constant: 0 });
        self.variables.insert(terms, variable);
        self.ceilings.push(BTreeMap::new());
    }

    /// The literal for `sum <= 0`, where the sum is not constant.
    pub fn at_most_zero(&mut self, sum: Linear<usize>) -> Result<Literal> {
        let (Linear { terms, constant }, is_same) = sum.into_bound();
        if !self.variables.contains_key(&terms) {
            let own = Vec::from_iter(terms.iter().map(|&(integer, weight)| (self.integers[integer], weight)));
            let variable = self.simplex.sum(&own).ok_or_else(overflow)?;
            self.name(variable, terms.clone());
        }
        let (variable, ceiling) = (self.variables[&terms], -constant);
        if !self.ceilings[variable].contains_key(&ceiling) {
            let (new, known) = (self.clauses.proposition(), &mut self.ceilings[variable]);
            let lower = known.range(..ceiling).next_back().map(|(_, &lower)| (lower, new));
            let higher = known.range(ceiling..).next().map(|(_, &higher)| (new, higher));
            known.insert(ceiling, new);
            self.meanings.insert(new, (variable, ceiling));
            // These only save work, so a branch does without them.
            for (given, follows) in lower.into_iter().chain(higher) {
                if self.clauses.level() == 0 {
                    self.clauses.add(vec![Literal::new(given, false), Literal::new(follows, true)]);
                }
            }
        }
        Ok(Literal::new(self.ceilings[variable][&ceiling], is_same))
    }

    /// Takes back every decision, so that clauses can be added.
    pub fn restart(&mut self) {
        self.clauses.back_to(0);
        self.forget_beyond(self.clauses.trail.len());
    }

    fn forget_beyond(&mut self, length: usize) {
        if let Some(&depth) = self.depths.get(length) {
            self.simplex.back_to(depth);
            self.depths.truncate(length);
        }
    }

    fn check_bounds(&mut self) -> Result<Result<(), Conflict>> {
        while let Some(&literal) = self.clauses.trail.get(self.depths.len()) {
            let depth = self.simplex.depth();
            if let Some(&(variable, ceiling)) = self.meanings.get(&literal.proposition()) {
                let (side, bound) = if literal.is_positive() { (UPPER, ceiling) } else { (LOWER, ceiling + 1) };
                if let Err(conflict) = self.simplex.assert(variable, side, bound, literal) {
                    return Ok(Err(conflict));
                }
            }
            self.depths.push(depth);
        }
        self.simplex.check().ok_or_else(overflow)
    }

    /// The value of each integer in some solution, or `None` if there is no solution.
    pub fn solve(&mut self, meter: &mut Meter) -> Result<Option<Vec<i128>>> {
        self.branches = 0;
        while !self.clauses.is_refuted {
            meter.add(8 + std::mem::take(&mut self.clauses.steps) + std::mem::take(&mut self.simplex.steps))?;
            let broken = match self.clauses.propagate() {
                None => self.check_bounds()?.err().map(|conflict| conflict.into_iter().map(|it| !it).collect()),
                broken => broken,
            };
            if let Some(broken) = broken {
                self.clauses.learn(broken);
                self.forget_beyond(self.clauses.trail.len().saturating_sub(1));
                continue;
            }
            if let Some(open) = self.clauses.next_open() {
                // What is true of the present solution costs nothing to assert.
                let meaning = self.meanings.get(&open.proposition());
                let holds = meaning.map(|&(variable, ceiling)| self.simplex.values[variable].compare(ceiling).is_le());
                self.clauses.decide(holds.map_or(open, |holds| Literal::new(open.proposition(), holds)));
                continue;
            }
            let values: Option<Vec<_>> = self.integers.iter().map(|&it| self.simplex.values[it].as_whole()).collect();
            if values.is_some() {
                return Ok(values);
            }
            self.branch()?;
        }
        Ok(None)
    }

    pub fn has_strayed(&self) -> bool {
        self.branches > MOST_BRANCHES
    }

    fn branch(&mut self) -> Result<()> {
        self.branches += 1;
        if self.has_strayed() {
            return Err(Error::out_of_reach("a formula has too many cases"));
        }
        let is_thorough = self.branches.is_multiple_of(self.period);
        let (mut sum, value) =
            fractional_sum(&mut self.simplex, &self.forms, &self.integers, is_thorough).ok_or_else(overflow)?;
        sum.constant = -value.floor();
        let is_below = self.at_most_zero(sum)?;
        // Small solutions are sooner found.
        if self.clauses.truth(is_below).is_none() {
            self.clauses.decide(if value.sign() > 0 { is_below } else { !is_below });
        }
        Ok(())
    }
}
