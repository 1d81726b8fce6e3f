//! Automata that count: they read some numbers, and then how many tuples go with them.
//!
//! It is the subset construction with a count in place of each member. That is finite when the counts are capped or
//! reduced, or have a bound.

use grundy_automata::{Algebra, Automaton, Order, Reduction, Track, Trellis};
use grundy_core::{Error, Result};
use grundy_logic::{Decider, Ways};
use rustc_hash::FxHashMap;

use super::sweep::{Front, Sweep};

/// A count that is neither capped nor reduced is taken to have no bound once it passes this.
const MAX_WHOLE: u64 = 128;

/// The most letters of the given numbers.
const MAX_LETTERS: usize = 1 << 12;

/// The automaton that reads the given variables of some ways, and then their number.
pub(super) fn count_of(ways: &Ways, reduction: Option<Reduction>, algebra: Algebra) -> Result<Automaton> {
    let (given, budget, radix) = (ways.given(), algebra.budget(), algebra.numeration().radix());
    let unbounded = || Error::out_of_reach("a count inside it has no bound, and is not compared with a small number");
    let letters = radix.checked_pow(given.len() as u32).filter(|&letters| letters <= MAX_LETTERS);
    let letters = letters.ok_or_else(|| Error::out_of_reach("a count inside it depends on too many numbers"))?;
    let relation = Decider::new(algebra.clone()).relation(&ways.guard, &[&given[..], &ways.vars].concat())?;
    let (trellis, tracks): (_, &[Track]) = (Trellis::new(&relation), relation.tracks());
    let (given_tracks, counted_tracks) = tracks.split_at(given.len());
    let extra = trellis.overhang(given_tracks, counted_tracks, budget)?.ok_or_else(unbounded)?;
    let kept = reduction.unwrap_or(Reduction::CappedAt(MAX_WHOLE as u32 + 1));
    let (mut sweep, mut meter) = (Sweep::new(&trellis, budget), budget.meter());
    let start = sweep.start(&kept.apply(1));
    let mut after = |front: &Front<u64>, letter: usize| {
        let mut front = front.clone();
        for track in 0..tracks.len() {
            let digit = (track < given.len()).then(|| (letter / radix.pow(track as u32) % radix) as u8);
            front = sweep.step(&front, digit, |&count, _| count, |total, more| *total = kept.apply(*total + more))?;
        }
        front.retain(|&(_, count)| count > 0);
        front.sort_unstable();
        Ok::<_, Error>(front)
    };
    // The counted numbers may start above the given ones. Past `extra` places, more zeros change nothing.
    let start = (0..=extra).try_fold(start, |front, _| after(&front, 0))?;
    let (mut indices, mut fronts) = (FxHashMap::from_iter([(start.clone(), 0)]), vec![start]);
    let (mut next, mut outputs) = (Vec::new(), Vec::new());
    while let Some(front) = fronts.get_mut(outputs.len()).map(std::mem::take) {
        let ends = front.iter().filter(|(node, _)| trellis.is_end(*node));
        let count = kept.apply(ends.map(|(_, count)| count).sum());
        if reduction.is_none() && front.iter().map(|&(_, count)| count).fold(count, u64::max) > MAX_WHOLE {
            return Err(unbounded());
        }
        outputs.push(Some(count));
        for letter in 0..letters {
            let front = after(&front, letter)?;
            meter.add(20 + 8 * front.len() as u64)?;
            next.push(*indices.entry(front).or_insert_with_key(|front| {
                fronts.push(front.clone());
                fronts.len() as u32 - 1
            }));
        }
    }
    algebra.in_order(Order::Msd).from_outputs(given.len(), &next, &outputs)
}
