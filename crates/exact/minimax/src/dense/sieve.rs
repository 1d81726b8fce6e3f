//! Who wins, without values: a bit for each position, set where the mover loses.
//!
//! Positions are filled a row at a time. A move to another row shifts that row's bits, and the moves along a ray
//! shift a running union of them, so both cost a word for 64 positions. Within a row, each losing position marks those
//! that have a move to it.

use grundy_core::{Budget, Result, zeroed_on_huge_pages};

use super::offsets::{Amounts, Offsets};
use crate::nest::Program;

/// A row of so many positions makes full use of its words.
const LONG_ROW: usize = 256;

/// How far back a move goes.
struct Shift {
    /// What it takes from each field but the one along the rows, which has 0 here.
    across: Amounts,
    rows: usize,
    along: usize,
}

pub struct Plan {
    empty: Sieve,
    rows: usize,
    offsets: Offsets,
    /// The moves within a row, in ascending order, and the rays as their first amount and their stride.
    steps_along: Vec<usize>,
    rays_along: Vec<(usize, usize)>,
    steps: Vec<Shift>,
    rays: Vec<(Shift, Shift)>,
}

#[derive(Clone)]
pub struct Sieve {
    /// The least value of each field, how many it has, and what one more adds to the index of a bit.
    axes: Vec<(i64, usize, usize)>,
    /// The field along the rows, and the words of a row.
    along: usize,
    words: usize,
    losing: Vec<u64>,
}

impl Plan {
    pub fn new(program: &Program, budget: &Budget) -> Result<Option<Plan>> {
        let sizes = Vec::from_iter(program.terms.fields.iter().map(|&(low, high)| high.abs_diff(low) as usize + 1));
        // Questions mostly run along the last field, so that is preferred unless it is short.
        let along = (0..sizes.len()).max_by_key(|&field| sizes[field].min(LONG_ROW));
        let axes = program.terms.fields.iter().zip(sizes).map(|(&(low, _), size)| (low, size, 1));
        let Some(empty) = along.and_then(|along| Sieve::empty(axes.collect(), along)) else { return Ok(None) };
        Ok(Offsets::of(program, &mut budget.meter())?.and_then(|offsets| Plan::of(empty, offsets)))
    }

    /// Turns the rows along another field, unless that is short or the moves do not allow it.
    pub fn lay_along(&mut self, field: usize) {
        let axes = Vec::from_iter(self.empty.axes.iter().map(|&(low, size, _)| (low, size, 1)));
        if axes.get(field).is_some_and(|axis| axis.1 >= LONG_ROW)
            && let Some(turned) = Sieve::empty(axes, field).and_then(|empty| Plan::of(empty, self.offsets.clone()))
            && turned.steps() <= 2 * self.steps()
        {
            *self = turned;
        }
    }

    fn of((empty, rows): (Sieve, usize), offsets: Offsets) -> Option<Plan> {
        let (steps_along, rays_along, steps, rays) = Default::default();
        let mut plan = Plan { empty, rows, offsets: offsets.clone(), steps_along, rays_along, steps, rays };
        for amounts in offsets.steps {
            let shift = plan.shift(amounts);
            if shift.rows == 0 { plan.steps_along.push(shift.along) } else { plan.steps.push(shift) }
        }
        for (first, more) in offsets.rays {
            match (plan.shift(first), plan.shift(more)) {
                (first, more) if first.rows == 0 && more.rows == 0 => plan.rays_along.push((first.along, more.along)),
                (first, more) if first.rows > 0 && more.rows > 0 => plan.rays.push((first, more)),
                _ => return None,
            }
        }
        plan.steps_along.sort_unstable();
        Some(plan)
    }

    fn shift(&self, mut across: Amounts) -> Shift {
        let Sieve { axes, along, words, .. } = &self.empty;
        let along = std::mem::take(&mut across[*along]) as usize;
        let rows = across
            .iter()
            .zip(axes)
            .map(|(&amount, axis)| (amount as usize).min(axis.1) * (axis.2 / (64 * words)))
            .sum();
        Shift { across, rows, along }
    }

    /// About one position in 64 is taken to be lost, unless a ray along the row leaves fewer.
    pub fn steps(&self) -> u64 {
        let along = if self.rays_along.is_empty() { 64 + self.steps_along.len() } else { 1 };
        let per_row = (self.empty.words + 8) * (2 + self.steps.len() + 3 * self.rays.len() + along);
        (self.rows as u64).saturating_mul(per_row as u64) / 16
    }

    pub fn memory(&self) -> usize {
        let rows = self.rows + self.rays.iter().map(Plan::rows_kept).sum::<usize>();
        rows * self.empty.words * size_of::<u64>()
    }

    /// The unions of a ray are kept in a ring of so many rows.
    fn rows_kept((first, more): &(Shift, Shift)) -> usize {
        first.rows.max(more.rows) + 1
    }

    pub fn describe(&self) -> String {
        let (steps, rays) = (self.steps.len() + self.steps_along.len(), self.rays.len() + self.rays_along.len());
        format!("a sieve of {} rows, with {steps} steps and {rays} rays", self.rows)
    }

    pub fn fill(&self, budget: &Budget) -> Result<Sieve> {
        budget.reserve(self.memory())?;
        let Sieve { axes, along, words, .. } = &self.empty;
        let (words, mut losing, mut meter) = (*words, zeroed_on_huge_pages::<u64>(self.rows * words), budget.meter());
        let mut unions = Vec::from_iter(self.rays.iter().map(|ray| vec![0; Plan::rows_kept(ray) * words]));
        let (mut at, mut won, mut union) = (vec![0; axes.len()], vec![0; words], vec![0; words]);
        for row in 0..self.rows {
            let fits = |shift: &&Shift| shift.across.iter().zip(&at).all(|(amount, own)| amount <= own);
            // Only the ring of a ray ever wraps.
            let earlier = |all: &[u64], shift: &Shift, bits: &mut [u64]| {
                or_shifted(bits, &all[(row - shift.rows) % (all.len() / words) * words..][..words], shift.along);
            };
            won.fill(0);
            self.steps.iter().filter(fits).for_each(|step| earlier(&losing, step, &mut won));
            self.rays
                .iter()
                .zip(&unions)
                .filter(|(ray, _)| fits(&&ray.0))
                .for_each(|(ray, all)| earlier(all, &ray.0, &mut won));
            let own = &mut losing[row * words..][..words];
            self.settle_row(&mut won, own, axes[*along].1, &mut meter)?;
            for ((_, more), all) in self.rays.iter().zip(&mut unions) {
                union.copy_from_slice(own);
                Some(more).filter(fits).into_iter().for_each(|more| earlier(all, more, &mut union));
                let start = row % (all.len() / words) * words;
                all[start..][..words].copy_from_slice(&union);
            }
            meter.add(((words + 8) * (2 + self.steps.len() + 3 * self.rays.len())) as u64 / 16)?;
            if row % 4096 == 0 {
                budget.progress("rows", row as u64, Some(self.rows as u64));
            }
            for field in (0..axes.len()).rev().filter(|field| field != along) {
                at[field] = (at[field] + 1) % axes[field].1 as i64;
                if at[field] > 0 {
                    break;
                }
            }
        }
        Ok(Sieve { losing, ..self.empty.clone() })
    }

    /// Finds the losing positions of a row, given those that win by a move to another row.
    fn settle_row(
        &self,
        won: &mut [u64],
        losing: &mut [u64],
        length: usize,
        meter: &mut grundy_core::Meter,
    ) -> Result<()> {
        // A ray with no gaps wins everything from some point on.
        let mut end = length;
        for word in 0..won.len() {
            while let open @ 1.. = !(won[word] | losing[word]) {
                let place = 64 * word + open.trailing_zeros() as usize;
                if place >= end {
                    return Ok(());
                }
                losing[word] |= 1 << (place % 64);
                let mut marked = 0;
                let mut mark =
                    |place: usize| (won[place / 64], marked) = (won[place / 64] | 1 << (place % 64), marked + 1);
                self.steps_along.iter().map(|step| place + step).take_while(|&later| later < end).for_each(&mut mark);
                for &(first, stride) in &self.rays_along {
                    if stride == 1 {
                        end = end.min(place + first)
                    } else {
                        (place + first..end).step_by(stride).for_each(&mut mark)
                    }
                }
                meter.add(1 + marked / 8)?;
            }
        }
        Ok(())
    }
}

/// Sets each bit that lies `shift` places after one that is set in `source`.
fn or_shifted(bits: &mut [u64], source: &[u64], shift: usize) {
    let (bits, within) = (bits.get_mut(shift / 64..).unwrap_or_default(), shift % 64);
    bits.iter_mut().zip(source).for_each(|(word, own)| *word |= own << within);
    if within > 0 {
        bits.iter_mut().skip(1).zip(source).for_each(|(word, before)| *word |= before >> (64 - within));
    }
}

impl Sieve {
    /// It comes with its number of rows.
    fn empty(mut axes: Vec<(i64, usize, usize)>, along: usize) -> Option<(Sieve, usize)> {
        let (words, mut rows) = (axes[along].1.div_ceil(64), 1usize);
        for (_, (_, size, stride)) in axes.iter_mut().enumerate().rev().filter(|(field, _)| *field != along) {
            (*stride, rows) = (rows.checked_mul(64 * words)?, rows.checked_mul(*size)?);
        }
        rows.checked_mul(words).filter(|&all| all < 1 << 36)?;
        Some((Sieve { axes, along, words, losing: Vec::new() }, rows))
    }

    fn bit_of(&self, fields: impl Iterator<Item = i64>) -> Option<usize> {
        let mut bit = 0;
        for (field, &(low, size, stride)) in fields.zip(&self.axes) {
            bit += Some(field.wrapping_sub(low) as usize).filter(|&place| place < size)? * stride;
        }
        Some(bit)
    }

    fn wins_at(&self, bit: usize) -> bool {
        self.losing[bit / 64] >> (bit % 64) & 1 == 0
    }

    /// Whether the mover wins, unless some field lies outside the sieve.
    pub fn wins(&self, fields: impl Iterator<Item = i64>) -> Option<bool> {
        self.bit_of(fields).map(|bit| self.wins_at(bit))
    }

    /// The same for many positions, with a column for each field: 1 for a win and 0 for a loss. Those outside are left,
    /// and it says whether there are none.
    pub fn read(&self, fields: &[&[i64]], outcomes: &mut [i64]) -> bool {
        let bit_at = |index: usize| self.bit_of(fields.iter().map(|column| column[index]));
        // Columns mostly hold part of a row, which is then read a word at a time.
        let is_in_a_row = |(field, column): (usize, &&[i64])| {
            let step = i64::from(field == self.along);
            column.iter().zip(&column[1..]).fold(0, |uneven, (own, next)| uneven | (next.wrapping_sub(*own) ^ step))
                == 0
        };
        if let Some(last) = outcomes.len().checked_sub(1)
            && let (Some(first), Some(_)) = (bit_at(0), bit_at(last))
            && fields.iter().enumerate().all(is_in_a_row)
        {
            outcomes.fill(1);
            for word in first / 64..=(first + last) / 64 {
                let mut losing = self.losing[word];
                while losing != 0 {
                    let index = (64 * word + losing.trailing_zeros() as usize).wrapping_sub(first);
                    outcomes.get_mut(index).into_iter().for_each(|outcome| *outcome = 0);
                    losing &= losing - 1;
                }
            }
            return true;
        }
        let mut are_inside = true;
        for (index, outcome) in outcomes.iter_mut().enumerate() {
            match bit_at(index) {
                Some(bit) => *outcome = self.wins_at(bit).into(),
                None => are_inside = false,
            }
        }
        are_inside
    }
}
