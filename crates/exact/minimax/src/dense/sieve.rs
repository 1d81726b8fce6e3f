//! Who wins, without values: a bit for each position, set where the mover loses.
//!
//! Positions are filled a row at a time. A move to another row shifts that row's bits, and the moves along a ray
//! shift a running union of them, so both cost a word for 64 positions. Within a row, each losing position marks those
//! that have a move to it.

use grundy_core::{Budget, Result, zeroed_on_huge_pages};

use super::offsets::{Amounts, Offsets};
use crate::nest::Program;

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
        let Some(mut plan) = Plan::without_moves(&program.terms.fields) else { return Ok(None) };
        let Some(Offsets { steps, rays }) = Offsets::of(program, &mut budget.meter())? else { return Ok(None) };
        for shift in Vec::from_iter(steps.into_iter().map(|amounts| plan.shift(amounts))) {
            if shift.rows == 0 { plan.steps_along.push(shift.along) } else { plan.steps.push(shift) }
        }
        for (first, more) in rays {
            match (plan.shift(first), plan.shift(more)) {
                (first, more) if first.rows == 0 && more.rows == 0 => plan.rays_along.push((first.along, more.along)),
                (first, more) if first.rows > 0 && more.rows > 0 => plan.rays.push((first, more)),
                _ => return Ok(None),
            }
        }
        plan.steps_along.sort_unstable();
        Ok(Some(plan))
    }

    fn without_moves(ranges: &[(i64, i64)]) -> Option<Plan> {
        let mut axes = Vec::from_iter(ranges.iter().map(|&(low, high)| (low, high.abs_diff(low) as usize + 1, 1)));
        // Questions mostly run along the last field, so that is preferred unless it is short.
        let along = (0..axes.len()).max_by_key(|&field| axes[field].1.min(256))?;
        let (words, mut rows) = (axes[along].1.div_ceil(64), 1usize);
        for (_, (_, size, stride)) in axes.iter_mut().enumerate().rev().filter(|(field, _)| *field != along) {
            (*stride, rows) = (rows.checked_mul(64 * words)?, rows.checked_mul(*size)?);
        }
        rows.checked_mul(words).filter(|&all| all < 1 << 36)?;
        let (steps_along, rays_along, steps, rays, losing) = Default::default();
        Some(Plan { empty: Sieve { axes, along, words, losing }, rows, steps_along, rays_along, steps, rays })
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
    /// Whether the mover wins, unless some field lies outside the sieve.
    pub fn wins(&self, fields: impl Iterator<Item = i64>) -> Option<bool> {
        let mut bit = 0;
        for (field, &(low, size, stride)) in fields.zip(&self.axes) {
            bit += Some(field.wrapping_sub(low) as usize).filter(|&place| place < size)? * stride;
        }
        Some(self.losing[bit / 64] >> (bit % 64) & 1 == 0)
    }

    /// The same for many positions, with a column for each field: 1 for a win and 0 for a loss. Those outside are left,
    /// and it says whether there are none.
    pub fn read(&self, fields: &[&[i64]], outcomes: &mut [i64]) -> bool {
        const BATCH: usize = 256;
        let mut are_inside = true;
        for (batch, outcomes) in outcomes.chunks_mut(BATCH).enumerate() {
            let (mut bits, mut outside) = ([0; BATCH], [0; BATCH]);
            for (column, &(low, size, stride)) in fields.iter().zip(&self.axes) {
                for ((bit, outside), field) in bits.iter_mut().zip(&mut outside).zip(&column[batch * BATCH..]) {
                    let place = field.wrapping_sub(low) as usize;
                    // The sign of one of these is set wherever the place is outside.
                    *outside |= place | (size - 1).wrapping_sub(place);
                    *bit = place.wrapping_mul(stride).wrapping_add(*bit);
                }
            }
            for ((outcome, bit), _) in
                outcomes.iter_mut().zip(bits).zip(outside).filter(|(_, outside)| *outside as isize >= 0)
            {
                *outcome = (!self.losing[bit / 64] >> (bit % 64) & 1) as i64;
            }
            are_inside &= outside.iter().fold(0, |all, own| all | own) as isize >= 0;
        }
        are_inside
    }
}
