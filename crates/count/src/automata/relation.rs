//! Sweeps along the paths of one automaton, with numbers on its first tracks.

use std::collections::BTreeMap;

use grundy_automata::{Automaton, Numeration, Paths, Track, Trellis};
use grundy_core::{Budget, Error, Int, Result};
use grundy_logic::{Linear, Var};
use rustc_hash::FxHashMap;

use super::chunks::Chunks;
use super::draft::{Branch, Layout};
use super::sweep::{Front, Sweep};
use crate::ring::{Ring, in_ring};

/// The most different vectors in one level of a spectrum.
const MAX_VECTORS: usize = 1 << 17;

/// A number that is read with each tuple.
pub(super) struct Output {
    /// One for each track.
    pub weights: Vec<Int>,
    pub constant: Int,
}

impl Output {
    pub fn as_constant(&self) -> Option<&Int> {
        self.weights.iter().all(Int::is_zero).then_some(&self.constant)
    }

    pub fn at<'n>(&self, tuple: impl Iterator<Item = &'n Int>) -> Int {
        self.weights.iter().zip(tuple).map(|(weight, number)| weight * number).sum::<Int>() + &self.constant
    }
}

/// Tuples of numbers, finitely many for each choice of those on the first tracks.
pub(crate) struct Relation {
    pub(super) trellis: Trellis,
    /// By how many places the other tracks can be longer than the given ones.
    pub(super) extra: usize,
    pub(super) outputs: Vec<Output>,
    pub(super) layout: Layout,
    pub(super) chunks: Chunks,
}

impl Relation {
    pub(super) fn new(
        automaton: &Automaton,
        given: usize,
        vars: &[Var],
        branch: &Branch,
        budget: &Budget,
    ) -> Result<Relation> {
        let trellis = Trellis::new(automaton);
        let (given_tracks, other_tracks) = automaton.tracks().split_at(given);
        let extra = trellis.overhang(given_tracks, other_tracks, budget)?;
        let extra = extra.ok_or_else(|| Error::out_of_reach("nothing bounds its names"))?;
        let output = |sum: &Linear| {
            let weight = |var: &Var| {
                sum.terms().iter().find(|(own, _)| own == var).map_or(Int::ZERO, |(_, weight)| weight.clone())
            };
            Output { weights: vars.iter().map(weight).collect(), constant: sum.constant().clone() }
        };
        let (outputs, layout) = (branch.outputs.iter().map(output).collect(), branch.layout.clone());
        Ok(Relation { chunks: Chunks::new(&trellis, given), trellis, extra, outputs, layout })
    }

    pub(super) fn last_track(&self) -> Track {
        self.trellis.tracks().len() as Track - 1
    }

    pub(super) fn paths(&self, numbers: &[Int], budget: &Budget) -> Result<Paths> {
        Paths::new(&self.trellis, &(0..).zip(numbers.iter().cloned()).collect::<Vec<_>>(), self.extra, budget)
    }

    /// Each level of the paths from the top: its place, its track, and its digit if the track is given.
    fn levels(&self, numbers: &[Int], last: Option<&Int>, budget: &Budget) -> Result<Vec<(usize, usize, Option<u8>)>> {
        let arity = self.trellis.tracks().len();
        let word = |number| self.trellis.numeration().digits_within(number, budget).map(Some);
        let mut words: Vec<Option<Vec<u8>>> = numbers.iter().map(word).collect::<Result<_>>()?;
        let places = words.iter().flatten().map(Vec::len).max().unwrap_or(0) + self.extra;
        words.resize(arity, None);
        if let Some(last) = last {
            words[arity - 1] = word(last)?;
        }
        budget.reserve(places * arity * size_of::<(usize, usize, Option<u8>)>())?;
        let level = |place: usize, track: usize| {
            (place, track, words[track].as_ref().map(|word| word.get(place).copied().unwrap_or(0)))
        };
        Ok((0..places)
            .rev()
            .flat_map(|place| (0..arity).map(move |track| (place, track)))
            .map(|(place, track)| level(place, track))
            .collect())
    }

    /// The number of tuples; with `last`, of those that have it on their last track.
    pub(super) fn count(
        &self,
        numbers: &[Int],
        last: Option<&Int>,
        modulus: Option<&Int>,
        budget: &Budget,
    ) -> Result<Int> {
        in_ring!(modulus, |ring| {
            let mut sweep = Sweep::new(&self.trellis, budget);
            let mut front = sweep.start(&ring.of(&Int::ONE));
            for (_, _, wanted) in self.levels(numbers, last, budget)? {
                front = sweep.step(
                    &front,
                    wanted,
                    |count, _| ToOwned::to_owned(count),
                    |total, more| ring.add(total, &more),
                )?;
                sweep.meter.add(front.first().map_or(0, |(_, count)| ring.cost(count)) * front.len() as u64)?;
            }
            Ok(sweep.ends(front).map(|count| ring.lift(count)).sum())
        })
    }

    /// The sum over all tuples of the product of some outputs. A path carries that sum for every subset of them.
    pub(super) fn moment<R: Ring>(
        &self,
        ring: &R,
        factors: &[&Output],
        numbers: &[Int],
        budget: &Budget,
    ) -> Result<Int> {
        let (levels, mut sweep) = (self.levels(numbers, None, budget)?, Sweep::new(&self.trellis, budget));
        let worths =
            place_values(ring, self.trellis.numeration(), levels.first().map_or(0, |level| level.0 + 1), budget)?;
        let grow = |moments: &mut Vec<R::Item>, factor: usize, amount: &R::Item| {
            for subset in (0..moments.len()).filter(|subset| subset >> factor & 1 == 1) {
                let more = ring.mul(&moments[subset ^ 1 << factor], amount);
                ring.add(&mut moments[subset], &more);
            }
        };
        let mut initial = vec![ring.of(&Int::ZERO); 1 << factors.len()];
        initial[0] = ring.of(&Int::ONE);
        factors.iter().enumerate().for_each(|(index, factor)| grow(&mut initial, index, &ring.of(&factor.constant)));
        let mut front = sweep.start(&initial);
        for (place, track, wanted) in levels {
            let reading = factors.iter().enumerate().filter(|(_, factor)| !factor.weights[track].is_zero());
            let units: Vec<_> = reading
                .map(|(index, factor)| (index, ring.mul(&ring.of(&factor.weights[track]), &worths[place])))
                .collect();
            let carry = |moments: &Vec<R::Item>, digit: u8| {
                let mut moments = moments.clone();
                for (index, unit) in units.iter().filter(|_| digit != 0) {
                    grow(&mut moments, *index, &ring.mul(unit, &ring.of(&digit.into())));
                }
                moments
            };
            front = sweep
                .step(&front, wanted, carry, |all, more| all.iter_mut().zip(&more).for_each(|(a, b)| ring.add(a, b)))?;
            let cost = front.first().map_or(0, |(_, moments)| ring.cost(&moments[moments.len() - 1]).pow(2));
            sweep.meter.add((4 + cost) * (front.len() * initial.len()) as u64)?;
        }
        Ok(sweep.ends(front).filter_map(|mut moments| moments.pop()).map(|moment| ring.lift(moment)).sum())
    }

    /// Whether the number of tuples is odd, and the xor of their last tracks, in a binary base.
    pub(super) fn xor(&self, numbers: &[Int], budget: &Budget) -> Result<(bool, Int)> {
        let (width, last) = (self.trellis.numeration().radix().ilog2() as usize, self.last_track() as usize);
        let mut sweep = Sweep::new(&self.trellis, budget);
        let merge = |total: &mut (bool, Int), more: (bool, Int)| *total = (total.0 ^ more.0, &total.1 ^ more.1);
        let mut front = sweep.start(&(true, Int::ZERO));
        for (place, track, wanted) in self.levels(numbers, None, budget)? {
            let carry = |(is_odd, xor): &(bool, Int), digit: u8| match *is_odd && track == last {
                true => (true, xor ^ (Int::from(digit) << (width * place))),
                false => (*is_odd, xor.clone()),
            };
            front = sweep.step(&front, wanted, carry, merge)?;
            sweep.meter.add((front.len() * (1 + place / 256)) as u64)?;
        }
        let mut total = (false, Int::ZERO);
        sweep.ends(front).for_each(|end| merge(&mut total, end));
        Ok(total)
    }

    /// The Walsh–Hadamard spectrum of the last track, in a binary base. The mask is chosen digit by digit, and masks
    /// that leave the same signed counts are merged, so values may be as large as the numbers themselves.
    pub(super) fn spectrum(&self, numbers: &[Int], budget: &Budget) -> Result<BTreeMap<Int, Int>> {
        let mut sweep = Sweep::new(&self.trellis, budget);
        let mut vectors = FxHashMap::from_iter([(sweep.start(&Int::ONE), Int::ONE)]);
        for (_, track, wanted) in self.levels(numbers, None, budget)? {
            let digits = if track == self.last_track() as usize { self.trellis.numeration().radix() } else { 1 };
            let mut next = FxHashMap::<Front<Int>, Int>::default();
            for ((front, masks), mask) in
                vectors.iter().flat_map(|entry| (0..digits).map(move |mask| (entry, mask as u8)))
            {
                let signed = |count: &Int, digit: u8| {
                    if (mask & digit).count_ones().is_multiple_of(2) { count.clone() } else { -count }
                };
                let mut front = sweep.step(front, wanted, signed, |total, more| *total += more)?;
                front.retain(|(_, count)| !count.is_zero());
                front.sort_unstable_by_key(|&(node, _)| node);
                sweep.meter.add(10 * front.len() as u64)?;
                *next.entry(front).or_default() += masks;
            }
            if next.len() > MAX_VECTORS {
                return Err(Error::out_of_reach("the parts have too many different values for a transform"));
            }
            vectors = next;
        }
        let mut spectrum = BTreeMap::<Int, Int>::new();
        vectors.into_iter().for_each(|(front, masks)| *spectrum.entry(sweep.ends(front).sum()).or_default() += masks);
        Ok(spectrum)
    }
}

/// What a digit 1 is worth in each place.
fn place_values<R: Ring>(ring: &R, numeration: Numeration, places: usize, budget: &Budget) -> Result<Vec<R::Item>> {
    let (radix, mut meter) = (ring.of(&numeration.radix().into()), budget.meter());
    let mut worths = vec![ring.of(&Int::ONE), radix.clone()];
    for place in 2..places {
        let mut worth = worths[place - 1].clone();
        match numeration {
            Numeration::Base(_) => worth = ring.mul(&worth, &radix),
            Numeration::Fibonacci => ring.add(&mut worth, &worths[place - 2]),
        }
        meter.add(ring.cost(&worth))?;
        worths.push(worth);
    }
    Ok(worths)
}
