//! Whether bounds on weighted sums have a solution in fractions.
//!
//! Source: Dutertre and de Moura, "A fast linear-arithmetic solver for DPLL(T)", 2006.

use std::cmp::Ordering::{Greater, Less};
use std::collections::BTreeSet;

use super::clauses::Literal;
use super::ratio::Ratio;

pub(super) const LOWER: usize = 0;
pub(super) const UPPER: usize = 1;

/// With the literal that asserts it, unless it always holds.
pub(super) type Bound = Option<(i128, Option<Literal>)>;

/// The variables ascend.
type Row = Vec<(usize, Ratio)>;

/// Literals that cannot all hold.
pub(super) type Conflict = Vec<Literal>;

/// Methods give `None` on overflow.
#[derive(Default)]
pub(super) struct Simplex {
    pub values: Vec<Ratio>,
    pub bounds: Vec<[Bound; 2]>,
    /// For a basic variable, the sum of others that it equals.
    rows: Vec<Option<Row>>,
    /// For each other variable, the basic ones whose rows have it, with some that no longer do.
    columns: Vec<Vec<usize>>,
    /// It holds every variable that is outside its bounds.
    suspects: BTreeSet<usize>,
    replaced: Vec<(usize, usize, Bound)>,
    pub steps: u64,
}

fn weight_in(row: &Row, variable: usize) -> Option<Ratio> {
    row.binary_search_by_key(&variable, |entry| entry.0).ok().map(|at| row[at].1)
}

/// `row + factor * more`, without `dropped`. `added` hears of each variable that is new to it.
fn merged(row: &Row, dropped: usize, factor: Ratio, more: &Row, mut added: impl FnMut(usize)) -> Option<Row> {
    let (mut all, mut own) = (Vec::with_capacity(row.len() + more.len()), row.iter().copied().peekable());
    for &(variable, weight) in more {
        all.extend(std::iter::from_fn(|| own.next_if(|entry| entry.0 < variable)));
        let before = own.next_if(|entry| entry.0 == variable).map(|entry| entry.1);
        if before.is_none() {
            added(variable);
        }
        all.push((variable, before.unwrap_or(Ratio::ZERO).plus_product(factor, weight)?));
    }
    all.extend(own);
    all.retain(|&(variable, weight)| variable != dropped && weight != Ratio::ZERO);
    Some(all)
}

impl Simplex {
    /// A new variable, within bounds that always hold.
    pub fn variable(&mut self, bounds: [Option<i128>; 2]) -> usize {
        self.values.push(Ratio::whole(0.max(bounds[LOWER].unwrap_or(0)).min(bounds[UPPER].unwrap_or(i128::MAX))));
        self.bounds.push(bounds.map(|bound| Some((bound?, None))));
        self.rows.push(None);
        self.columns.push(Vec::new());
        self.values.len() - 1
    }

    /// A new variable that equals a sum of others.
    pub fn sum(&mut self, terms: &[(usize, i128)]) -> Option<usize> {
        let (new, mut row) = (self.variable([None; 2]), Row::new());
        for &(variable, weight) in terms {
            let (alone, weight) = (vec![(variable, Ratio::whole(1))], Ratio::whole(weight));
            row = merged(&row, new, weight, self.rows[variable].as_ref().unwrap_or(&alone), drop)?;
            self.values[new] = self.values[new].plus_product(weight, self.values[variable])?;
        }
        row.iter().for_each(|entry| self.columns[entry.0].push(new));
        self.rows[new] = Some(row);
        Some(new)
    }

    /// How many bounds have been asserted.
    pub fn depth(&self) -> usize {
        self.replaced.len()
    }

    pub fn back_to(&mut self, depth: usize) {
        for (variable, side, bound) in self.replaced.drain(depth..).rev() {
            self.bounds[variable][side] = bound;
        }
    }

    /// Asserts a bound, unless it crosses the other.
    pub fn assert(&mut self, variable: usize, side: usize, bound: i128, reason: Literal) -> Result<(), Conflict> {
        let is_tighter = |than: i128| if side == UPPER { bound < than } else { bound > than };
        if let Some((_, other)) = self.bounds[variable][1 - side].filter(|other| is_tighter(other.0)) {
            return Err([reason].into_iter().chain(other).collect());
        }
        if self.bounds[variable][side].is_none_or(|old| is_tighter(old.0)) {
            self.replaced.push((variable, side, self.bounds[variable][side].replace((bound, Some(reason)))));
            self.suspects.extend(self.broken_side(variable).map(|_| variable));
        }
        Ok(())
    }

    fn broken_side(&self, variable: usize) -> Option<usize> {
        let passes =
            |side: usize, way| self.bounds[variable][side].is_some_and(|it| self.values[variable].compare(it.0) == way);
        passes(LOWER, Less).then_some(LOWER).or_else(|| passes(UPPER, Greater).then_some(UPPER))
    }

    /// Brings every variable within its bounds, or says which of those are at odds.
    pub fn check(&mut self) -> Option<Result<(), Conflict>> {
        /// After this many pivots the least variable is taken, which is Bland's rule and so ends.
        const GREEDY_PIVOTS: usize = 30;
        let mut pivots = 0;
        while let Some(variable) = self.suspects.iter().copied().find(|&it| self.rows[it].is_none()) {
            self.suspects.remove(&variable);
            if let Some(side) = self.broken_side(variable) {
                self.set(variable, Ratio::whole(self.bounds[variable][side]?.0))?;
            }
        }
        while let Some(basic) = self.suspects.pop_first() {
            let (Some(side), Some(row)) = (self.broken_side(basic), &self.rows[basic]) else { continue };
            // The side of each variable's bounds that keeps it from helping.
            let blocking = |weight: Ratio| if weight.sign() > 0 { 1 - side } else { side };
            let is_free = |&&(variable, weight): &&(usize, Ratio)| {
                self.bounds[variable][blocking(weight)].is_none_or(|it| self.values[variable].compare(it.0).is_ne())
            };
            let cost = |entry: &&(usize, Ratio)| if pivots < GREEDY_PIVOTS { self.columns[entry.0].len() } else { 0 };
            let Some(&(entering, weight)) = row.iter().filter(is_free).min_by_key(cost) else {
                let bounds = row.iter().map(|&(variable, weight)| self.bounds[variable][blocking(weight)]);
                let conflict = bounds.chain([self.bounds[basic][side]]).flatten().filter_map(|bound| bound.1).collect();
                self.suspects.insert(basic);
                return Some(Err(conflict));
            };
            let gap = Ratio::whole(self.bounds[basic][side]?.0).plus_product(Ratio::whole(-1), self.values[basic])?;
            self.set(entering, self.values[entering].plus_product(gap, Ratio::whole(1).over(weight)?)?)?;
            self.pivot(basic, entering, weight)?;
            pivots += 1;
        }
        Some(Ok(()))
    }

    /// The basic variables whose rows have this one, with its weight in each.
    fn users(&mut self, variable: usize) -> Row {
        let mut column = std::mem::take(&mut self.columns[variable]);
        column.sort_unstable();
        column.dedup();
        self.steps += 1 + 2 * column.len() as u64;
        let weighed = |basic: usize| Some((basic, weight_in(self.rows[basic].as_ref()?, variable)?));
        let users = Row::from_iter(column.into_iter().filter_map(weighed));
        self.columns[variable] = users.iter().map(|user| user.0).collect();
        users
    }

    /// Moves a variable that is not basic.
    fn set(&mut self, variable: usize, value: Ratio) -> Option<()> {
        let change = value.plus_product(Ratio::whole(-1), self.values[variable])?;
        self.values[variable] = value;
        for (basic, weight) in self.users(variable) {
            self.values[basic] = self.values[basic].plus_product(weight, change)?;
            self.suspects.extend(self.broken_side(basic).map(|_| basic));
        }
        Some(())
    }

    fn pivot(&mut self, leaving: usize, entering: usize, weight: Ratio) -> Option<()> {
        let (old, inverse) = (self.rows[leaving].take()?, Ratio::whole(1).over(weight)?);
        let solved = merged(&vec![(leaving, inverse)], entering, inverse.times(Ratio::whole(-1))?, &old, drop)?;
        for (basic, factor) in self.users(entering) {
            let (row, columns) = (self.rows[basic].take()?, &mut self.columns);
            self.steps += 4 + (row.len() + 2 * solved.len()) as u64;
            self.rows[basic] = Some(merged(&row, entering, factor, &solved, |new| columns[new].push(basic))?);
        }
        solved.iter().for_each(|entry| self.columns[entry.0].push(entering));
        (self.rows[entering], self.columns[entering]) = (Some(solved), Vec::new());
        self.suspects.insert(entering);
        Some(())
    }
}
