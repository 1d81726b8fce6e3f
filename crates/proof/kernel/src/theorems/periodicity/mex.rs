//! Checks that each of some stated values is the mex of its heap's options.
//!
//! It shares no code with the kernels that compute such values, and whatever it guesses affects only its speed.

use std::collections::BTreeSet;

use grundy_core::{Budget, Meter, Result, Width};
use grundy_rules::HeapGame;

/// With more amounts than this, the values of the splits of each size are stored.
const FEW_AMOUNTS: usize = 32;

/// The most heaps that one pass compares at once.
const BLOCK: usize = 4096;

/// How many splits of each sort are tried between two looks at what is still missing.
const BATCH: usize = 64;

/// The least heap whose value is not the mex of the values of its options.
///
/// Complexity: for each heap, linear in the runs of amounts, the value and the rare heaps; or in the heap, where no
/// heaps are rare.
pub(super) fn first_wrong<T: Width>(game: &HeapGame, values: &[T], budget: &Budget) -> Result<Option<usize>> {
    let (meter, mut unsplit) = (&mut budget.meter(), Unsplit::default());
    let mut splits: Box<dyn Splits> = match game.most_parts() {
        1 => Box::new(()),
        2 if game.takes(2).count() <= FEW_AMOUNTS => Box::new(Sparse::new(game, values, meter)?),
        _ => Box::new(Stored { game, values, of_size: Vec::new() }),
    };
    let mut bound = 1;
    for (heap, value) in values.iter().map(|value| value.wide() as usize).enumerate() {
        // Every option is below the bound, so no mex is above it.
        if value > bound {
            return Ok(Some(heap));
        }
        bound = bound.max((value + 1).next_power_of_two());
        meter.add(1 + game.takes(1).runs().len() as u64 / 2)?;
        unsplit.slide_to(game, values, heap, bound);
        let is_right = unsplit.counts[value] == 0
            && (unsplit.least_missing() == value || splits.reach_all_below(heap, value, &unsplit.counts, meter)?)
            && !splits.reach(heap, value, meter)?;
        if !is_right {
            return Ok(Some(heap));
        }
    }
    Ok(None)
}

/// The options that leave at most one heap.
#[derive(Default)]
struct Unsplit {
    /// How many have each value.
    counts: Vec<usize>,
    /// The values that none has: those below 64 as bits, and the others.
    small_missing: u64,
    missing: BTreeSet<usize>,
}

impl Unsplit {
    fn slide_to<T: Width>(&mut self, game: &HeapGame, values: &[T], heap: usize, bound: usize) {
        while self.counts.len() < bound {
            self.counts.push(0);
            self.toggle(self.counts.len() - 1);
        }
        self.change(
            0,
            usize::from(game.takes(0).contains(heap)),
            usize::from(heap > 0 && game.takes(0).contains(heap - 1)),
        );
        for run in game.takes(1).runs().iter().take_while(|run| run.first < heap) {
            self.change(values[heap - run.first].wide() as usize, 1, 0);
            if run.last < heap - 1 {
                self.change(values[heap - 1 - run.last].wide() as usize, 0, 1);
            }
        }
    }

    fn change(&mut self, value: usize, gained: usize, lost: usize) {
        let before = self.counts[value];
        self.counts[value] = before + gained - lost;
        if (before == 0) != (self.counts[value] == 0) {
            self.toggle(value);
        }
    }

    fn toggle(&mut self, value: usize) {
        if value < 64 {
            self.small_missing ^= 1 << value;
        } else if !self.missing.remove(&value) {
            self.missing.insert(value);
        }
    }

    fn least_missing(&self) -> usize {
        match self.small_missing {
            0 => self.missing.first().copied().unwrap_or(self.counts.len()),
            small => small.trailing_zeros() as usize,
        }
    }
}

/// The options that leave two heaps or three. Heaps are asked about in ascending order.
trait Splits {
    /// Whether one of them has this value.
    fn reach(&mut self, _heap: usize, _value: usize, _: &mut Meter) -> Result<bool> {
        Ok(false)
    }

    /// Whether they have every smaller value that no other option has.
    fn reach_all_below(&mut self, heap: usize, value: usize, others: &[usize], meter: &mut Meter) -> Result<bool> {
        for smaller in (0..value).filter(|&smaller| others[smaller] == 0) {
            if !self.reach(heap, smaller, meter)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Splits for () {}

/// For any game: the set of the values of the splits of each size in two.
struct Stored<'a, T> {
    game: &'a HeapGame,
    values: &'a [T],
    of_size: Vec<Vec<u64>>,
}

impl<T: Width> Splits for Stored<'_, T> {
    fn reach(&mut self, heap: usize, value: usize, meter: &mut Meter) -> Result<bool> {
        for size in self.of_size.len()..=heap {
            let mut set = Vec::new();
            for small in 1..=self.game.last_small_part(size) {
                let sum = (self.values[small] ^ self.values[size - small]).wide() as usize;
                set.resize(set.len().max(sum / 64 + 1), 0);
                set[sum / 64] |= 1 << (sum % 64);
            }
            meter.add(size as u64 / 8)?;
            self.of_size.push(set);
        }
        let mut looks = 0;
        let mut has = |size: usize, sum: usize| {
            looks += 1;
            self.of_size[size].get(sum / 64).is_some_and(|word| word >> (sum % 64) & 1 == 1)
        };
        let rests = |parts| self.game.takes(parts).iter().map_while(|take| heap.checked_sub(take));
        let is_reached = rests(2).any(|rest| has(rest, value))
            || rests(3).any(|rest| (1..=rest / 3).any(|a| has(rest - a, value ^ self.values[a].wide() as usize)));
        meter.add(1 + looks / 4).map(|()| is_reached)
    }
}

/// For splits in two. Colour each heap by the parity of some bits of its value and its size, so that few heaps have
/// one of the colours. A split whose value and size are odd under those bits has a part of each colour, so only the
/// splits with a rare part can give it (Berlekamp, Conway and Guy, *Winning Ways*, chapter 4).
struct Sparse<'a, T> {
    game: &'a HeapGame,
    values: &'a [T],
    takes: Vec<usize>,
    mask: usize,
    rare: Vec<usize>,
    /// The heaps below this have been compared with their splits that have a rare part.
    compared: usize,
    /// The least of them that has the value of such a split.
    first_hit: Option<usize>,
    /// Which values the options of the heap in hand have been seen to have.
    is_found: Vec<bool>,
}

fn is_odd(mask: usize, value: usize, size: usize) -> bool {
    ((value << 1 | size & 1) & mask).count_ones() % 2 == 1
}

impl<'a, T: Width> Sparse<'a, T> {
    fn new(game: &'a HeapGame, values: &'a [T], meter: &mut Meter) -> Result<Sparse<'a, T>> {
        let bits = |heap: usize| ((values[heap].wide() as usize) << 1 | heap & 1) % 1024;
        let mut counts = vec![0; (0..values.len()).map(bits).fold(1, |all, it| all | it) + 1];
        (1..values.len()).for_each(|heap| counts[bits(heap)] += 1);
        let takes: Vec<usize> = game.takes(2).iter().collect();
        let odd = |mask: usize, take: usize| -> usize {
            (0..counts.len()).filter(|&bits| is_odd(mask, bits >> 1, bits ^ take)).map(|bits| counts[bits]).sum()
        };
        let odd_takes = takes.iter().filter(|&take| take % 2 == 1).count();
        let spared = |&mask: &usize| odd(mask, 0) * (takes.len() - odd_takes) + odd(mask, 1) * odd_takes;
        let mask = (0..counts.len()).max_by_key(spared).unwrap_or(0);
        let rare_is_odd = 2 * odd(mask, 0) < values.len();
        let rare = (1..values.len()).filter(|&heap| is_odd(mask, values[heap].wide() as usize, heap) == rare_is_odd);
        meter.add((values.len() + counts.len().pow(2)) as u64 / 4)?;
        Ok(Sparse {
            game,
            values,
            takes,
            mask,
            rare: rare.collect(),
            compared: 0,
            first_hit: None,
            is_found: Vec::new(),
        })
    }

    /// The value of the move that takes `take` and leaves a heap of `part` and another, if there is such a move.
    #[inline]
    fn option(&self, heap: usize, take: usize, part: usize) -> Option<usize> {
        let other = heap.checked_sub(take + part)?;
        let is_move = part > 0 && other > 0 && !(other == part && self.game.is_grundys_game());
        is_move.then(|| (self.values[part] ^ self.values[other]).wide() as usize)
    }

    fn compare_block(&mut self, meter: &mut Meter) -> Result<()> {
        let (values, end) = (self.values, self.values.len().min(self.compared + BLOCK));
        for (take, part) in self.takes.iter().flat_map(|&take| self.rare.iter().map(move |&part| (take, part))) {
            let (first, own) = (self.compared.max(take + part + 1).min(end), values[part]);
            let pairs = values[first..end].iter().zip(&values[first.saturating_sub(take + part)..]);
            meter.add((end - first) as u64 / 256)?;
            // The first test has no branch, so that it runs on vectors.
            if pairs.fold(false, |is_hit, (&heap, &other)| is_hit | (heap ^ other == own)) {
                let hit =
                    (first..end).find(|&heap| self.option(heap, take, part) == Some(values[heap].wide() as usize));
                self.first_hit = self.first_hit.into_iter().chain(hit).min();
            }
        }
        self.compared = end;
        Ok(())
    }
}

impl<T: Width> Splits for Sparse<'_, T> {
    /// Only for the heap's own value.
    fn reach(&mut self, heap: usize, value: usize, meter: &mut Meter) -> Result<bool> {
        if heap >= self.compared {
            self.compare_block(meter)?;
        }
        let mut is_reached = self.first_hit == Some(heap);
        for rest in self.takes.iter().filter_map(|&take| heap.checked_sub(take)) {
            if !is_odd(self.mask, value, rest) {
                let pairs =
                    self.values[1..=self.game.last_small_part(rest)].iter().zip(self.values[..rest].iter().rev());
                meter.add(rest as u64 / 64)?;
                is_reached |= pairs.fold(false, |is_hit, (&a, &b)| is_hit | (a ^ b == self.values[heap]));
            }
        }
        Ok(is_reached)
    }

    fn reach_all_below(&mut self, heap: usize, value: usize, others: &[usize], meter: &mut Meter) -> Result<bool> {
        let (values, is_found, mut least) = (self.values, &mut self.is_found, 0);
        is_found.clear();
        is_found.extend(others.iter().map(|&count| count > 0));
        // Some values come only from splits with a rare part, and the rest soon from any, so both sorts take turns.
        for start in (0..self.rare.len().min(heap).max(heap / 2)).step_by(BATCH) {
            for rest in self.takes.iter().filter_map(|&take| heap.checked_sub(take)) {
                let last = self.game.last_small_part(rest);
                let (done, end) = (start.min(last), (start + BATCH).min(last));
                let small = values[done + 1..=end].iter().zip(values[..rest - done].iter().rev());
                small.for_each(|(&a, &b)| is_found[(a ^ b).wide() as usize] = true);
                for &part in self.rare.iter().skip(start).take(BATCH).take_while(|&&part| part < rest) {
                    is_found[(values[part] ^ values[rest - part]).wide() as usize] |= part.min(rest - part) <= last;
                }
                meter.add(BATCH as u64 / 8)?;
            }
            least += is_found[least..value].iter().take_while(|&&it| it).count();
            if least == value {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
