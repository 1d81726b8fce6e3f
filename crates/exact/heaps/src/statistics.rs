//! What researchers record about a game that has no known period.

use std::fmt;

use grundy_core::{Width, each_width};

use crate::colouring::{Census, Colouring};
use crate::{HeapGame, Values};

/// Values beyond this are too scattered for a colouring to mean anything.
const LARGEST_COLOURED: u64 = 1 << 20;

const STRETCH: usize = 1 << 15;

/// Facts about the values worked out so far. They say nothing of larger heaps.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The largest value.
    pub largest: u64,
    /// The first heap with the largest value.
    pub largest_at: usize,
    /// The last heap of value 0.
    pub last_zero: usize,
    /// The colouring with the fewest rare heaps, for a game that splits a heap in two at most.
    pub sparse_space: Option<SparseSpace>,
}

/// A split of the values into rare and common ones. Two common heaps add up to a rare option.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SparseSpace {
    /// A value is rare if an even number of its bits under this mask are set.
    pub mask: u32,
    /// The colours are swapped on heaps that leave this remainder when halved, if on any.
    pub swapped_on: Option<usize>,
    /// How many heaps are rare. Heap 0 counts like any other.
    pub rare_count: usize,
    /// The last rare heap.
    pub last_rare: Option<usize>,
}

impl Statistics {
    /// `known` spares a census of the values, where a kernel has the sparse space at hand.
    pub(crate) fn of(game: &HeapGame, values: Values<'_>, known: Option<SparseSpace>) -> Statistics {
        // The extremes of whole stretches are found much faster than single values are compared.
        let stretches = (0..values.len()).step_by(STRETCH).map(|first| first..values.len().min(first + STRETCH));
        let stretches: Vec<_> = stretches.map(|heaps| (extremes(values.slice(heaps.clone())), heaps)).collect();
        let largest = stretches.iter().map(|&([_, most], _)| most).fold(0, u64::max);
        let mut with_largest =
            stretches.iter().filter(|([_, most], _)| *most == largest).flat_map(|(_, heaps)| heaps.clone());
        let mut with_zero = stretches.iter().filter(|([least, _], _)| *least == 0).flat_map(|(_, heaps)| heaps.clone());
        let coloured = game.most_parts() == 2 && largest < LARGEST_COLOURED;
        Statistics {
            largest,
            largest_at: with_largest.find(|&heap| values.get(heap) == Some(largest)).unwrap_or(0),
            last_zero: with_zero.rfind(|&heap| values.at(heap) == 0).unwrap_or(0),
            sparse_space: known.or_else(|| coloured.then(|| SparseSpace::of(game, values))?),
        }
    }
}

/// The least and the largest value.
fn extremes(values: Values<'_>) -> [u64; 2] {
    each_width!(Values, values, items => {
        let extremes = [items.iter().copied().reduce(Ord::min), items.iter().copied().reduce(Ord::max)];
        extremes.map(|value| value.unwrap_or_default().wide().into())
    })
}

impl SparseSpace {
    /// From the number of rare heaps and the last of them, both leaving out heap 0.
    pub(crate) fn new(colouring: Colouring, rare_heaps: usize, last_rare: Option<usize>) -> SparseSpace {
        let empty_is_rare = !colouring.is_common(0, 0);
        SparseSpace {
            mask: colouring.mask,
            swapped_on: colouring.flips.iter().position(|&flip| flip),
            rare_count: rare_heaps + usize::from(empty_is_rare),
            last_rare: last_rare.or(empty_is_rare.then_some(0)),
        }
    }

    fn of(game: &HeapGame, values: Values<'_>) -> Option<SparseSpace> {
        let mut census = Census::default();
        census.update(values);
        let (colouring, rare_heaps) = census.best_colouring(game)?;
        let last_rare = (1..values.len()).rfind(|&heap| !colouring.is_common(values.at(heap), heap));
        Some(SparseSpace::new(colouring, rare_heaps, last_rare))
    }

    /// Whether `value` is rare on `heap`.
    pub fn is_rare(&self, heap: usize, value: u64) -> bool {
        (value & u64::from(self.mask)).count_ones().is_multiple_of(2) != (self.swapped_on == Some(heap % 2))
    }
}

impl fmt::Display for Statistics {
    /// One fact a line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The largest value, {}, first occurs at heap {}.", self.largest, self.largest_at)?;
        write!(f, "The last zero is at heap {}.", self.last_zero)?;
        self.sparse_space.iter().try_for_each(|space| write!(f, "\n{space}"))
    }
}

impl fmt::Display for SparseSpace {
    /// The colouring on one line, and the rare heaps on the next.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "A value is rare if it has an even number of bits under the mask {:#b}", self.mask)?;
        if let Some(remainder) = self.swapped_on {
            write!(f, "; on {} heaps, an odd number", ["even", "odd"][remainder])?;
        }
        match self.last_rare {
            Some(heap) => write!(f, ".\nRare heaps: {}, the last being heap {heap}.", self.rare_count),
            None => write!(f, ".\nNo heap is rare."),
        }
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Budget;

    use super::*;
    use crate::NimSequence;
    use crate::definition::{game, random_code};

    fn sequence(game: HeapGame, count: usize) -> NimSequence {
        let mut sequence = NimSequence::new(game);
        sequence.extend_to(count, &Budget::unlimited()).unwrap();
        sequence
    }

    #[test]
    fn officers_has_its_known_records() {
        let found = sequence(game("0.6"), 40_000).statistics(usize::MAX);
        let space = found.sparse_space.unwrap();
        assert_eq!((found.last_zero, space.rare_count, space.last_rare), (408, 1584, Some(20_627)));
    }

    #[test]
    fn every_figure_agrees_with_the_values() {
        let mut random = fastrand::Rng::with_seed(15);
        let random_games = std::iter::repeat_with(|| random_code(&mut random, 8, 3)).take(20).map(|game| (game, 2000));
        for (game, count) in random_games.chain([(game("0.106"), 100_000), (game("0.16"), 100_000)]) {
            let sequence = sequence(game.clone(), count);
            let (found, values) = (sequence.statistics(count), sequence.values());
            assert_eq!(found, Statistics::of(&game, values, None), "{game}");
            assert_eq!(Some(found.largest), values.iter().max());
            assert_eq!(Some(found.largest_at), values.iter().position(|value| value == found.largest));
            assert_eq!(Some(found.last_zero), values.iter().rposition(|value| value == 0));
            let Some(space) = found.sparse_space else { continue };
            let rare = |space: &SparseSpace| {
                (0..count).filter(|&heap| space.is_rare(heap, values.at(heap).into())).collect::<Vec<_>>()
            };
            assert_eq!((space.rare_count, space.last_rare), (rare(&space).len(), rare(&space).pop()));
            assert!(
                (1..16).all(|mask| rare(&SparseSpace { mask, ..space.clone() }).len() >= space.rare_count),
                "{game}"
            );
        }
    }
}
