//! Automata from data: transition tables, finite sets and periodic sequences.

use grundy_core::{Budget, Error, Int, Result};
use rustc_hash::FxHashMap;

use crate::algebra::first_tracks;
use crate::numeration::Prefix;
use crate::{Algebra, Automaton, Order, Track};

/// Keeps the arithmetic on outputs and periods far from overflow.
const MAX_MAGNITUDE: u64 = 1 << 48;

/// How many letters there are on `arity` tracks, if a table of them could exist.
fn letters(radix: usize, arity: usize) -> Option<usize> {
    radix.checked_pow(u32::try_from(arity).ok()?).filter(|&letters| letters <= u32::MAX as usize)
}

impl Algebra {
    /// The relation on the tracks `0..arity` that a plain transition table accepts.
    ///
    /// State 0 is the start. A letter's number is `d0 + radix * d1 + radix² * d2 + ...`, and the state after it is
    /// `next[state * letters + letter]`. In Fibonacci base, words that are not numerals are dropped.
    ///
    /// # Errors
    /// Bad input if the table is malformed, or if zero padding changes its answer.
    pub fn from_table(&self, arity: usize, next: &[u32], accepting: &[bool]) -> Result<Automaton> {
        let letters = self.check_table(arity, next, accepting.len())?;
        let radix = self.numeration.radix();
        let step = |&(state, letter): &(u32, usize), layer: usize, digit: usize| {
            let letter = letter + digit * radix.pow(self.order.index(layer, arity) as u32);
            if layer + 1 == arity { (next[state as usize * letters + letter], 0) } else { (state, letter) }
        };
        let automaton = self.explore(first_tracks(arity), (0, 0), step, |&(state, _)| accepting[state as usize])?;
        check_padding(self.numerals_only(automaton)?)
    }

    /// The graph of the function whose value is the output of the state where its arguments end.
    ///
    /// The table is as in [`Algebra::from_table`]. The arguments are the tracks `0..arity`, and the value is the next.
    /// The function is undefined where the output is `None`.
    pub fn from_outputs(&self, arity: usize, next: &[u32], outputs: &[Option<u64>]) -> Result<Automaton> {
        self.check_table(arity, next, outputs.len())?;
        let mut values: Vec<u64> = outputs.iter().flatten().copied().collect();
        values.sort_unstable();
        values.dedup();
        let mut graph = self.explore(first_tracks(arity + 1), (), |_, _, _| (), |_| false)?;
        for value in values {
            let accepting: Vec<bool> = outputs.iter().map(|&output| output == Some(value)).collect();
            let (arguments, value) = (self.from_table(arity, next, &accepting)?, [vec![Int::from(value)]]);
            graph = self.or(&graph, &self.and(&arguments, &self.among(&[arity as Track], &value)?)?)?;
        }
        Ok(graph)
    }

    fn check_table(&self, arity: usize, next: &[u32], states: usize) -> Result<usize> {
        let letters = letters(self.numeration.radix(), arity);
        let Some(letters) = letters.filter(|letters| states > 0 && letters.checked_mul(states) == Some(next.len()))
        else {
            return Err(Error::input("the automaton does not have one transition for each state and letter"));
        };
        match next.iter().find(|&&state| state as usize >= states) {
            Some(state) => {
                Err(Error::input(format!("the automaton has {states} states, but one leads to state {state}")))
            }
            None => Ok(letters),
        }
    }

    /// The finite relation with these tuples, each a number for each of `tracks`. Negative numbers match nothing.
    ///
    /// # Panics
    /// If a tuple has the wrong length.
    pub fn among(&self, tracks: &[Track], tuples: &[Vec<Int>]) -> Result<Automaton> {
        let (arity, mut meter) = (tracks.len(), self.budget.meter());
        // A trie of the words, read from the top without leading zero letters.
        let mut children = FxHashMap::<(u32, u8), u32>::default();
        let mut is_end = vec![false];
        for tuple in tuples.iter().filter(|tuple| tuple.iter().all(|number| *number >= Int::ZERO)) {
            assert_eq!(tuple.len(), arity, "one number for each track");
            let words = tuple.iter().map(|number| self.numeration.digits_within(number, &self.budget));
            let words: Vec<Vec<u8>> = words.collect::<Result<_>>()?;
            let length = words.iter().map(Vec::len).max().unwrap_or(0);
            self.check_size(length * arity)?;
            let mut node = 0;
            for (place, word) in (0..length).rev().flat_map(|place| words.iter().map(move |word| (place, word))) {
                node = *children.entry((node, word.get(place).copied().unwrap_or(0))).or_insert_with(|| {
                    is_end.push(false);
                    is_end.len() as u32 - 1
                });
            }
            is_end[node as usize] = true;
            self.check_size(is_end.len())?;
            meter.add(4 * (length * arity) as u64)?;
        }
        let step = |&(node, all_zero): &(Option<u32>, bool), layer: usize, digit: usize| match all_zero && digit == 0 {
            true if layer + 1 == arity => (Some(0), true),
            all_zero => (node.and_then(|node| children.get(&(node, digit as u8)).copied()), all_zero),
        };
        let accepts = |&(node, _): &(Option<u32>, bool)| node.is_some_and(|node| is_end[node as usize]);
        let relation = self.in_order(Order::Msd).explore(first_tracks(arity), (Some(0), true), step, accepts)?;
        self.rename(&self.adopt(&relation)?, tracks)
    }

    /// The graph, on tracks 0 and 1, of the sequence that starts with `values` and then repeats all but the first
    /// `preperiod` of them, adding `saltus` each time round.
    ///
    /// # Complexity
    /// About as many states as `values` has entries, times their range. The period is squared in Fibonacci base.
    ///
    /// # Panics
    /// If `preperiod` leaves no value to repeat.
    pub fn periodic(&self, values: &[u64], preperiod: usize, saltus: u64) -> Result<Automaton> {
        assert!(preperiod < values.len(), "a period has at least one value");
        let largest = values.iter().fold(saltus, |largest, &value| largest.max(value));
        if largest.saturating_mul(values.len() as u64) > MAX_MAGNITUDE {
            return Err(self.too_large());
        }
        let (numeration, start, period) = (self.numeration, preperiod as i64, (values.len() - preperiod) as i64);
        // The excess `scale * value - saltus * n` repeats exactly, so it is bounded.
        let (scale, saltus) = (if saltus == 0 { 1 } else { period }, saltus as i64);
        let excesses: Vec<i64> = (0..).zip(values).map(|(n, &value)| scale * value as i64 - saltus * n).collect();
        let (low, high) = excesses.iter().fold((0, 0), |(low, high), &excess| (excess.min(low), excess.max(high)));
        let wrap = |n: i64| if n < start { n } else { start + (n - start) % period };
        let step = |state: &Option<(Prefix, Prefix)>, layer: usize, digit: usize| {
            let ((n, excess), digit) = ((*state)?, digit as i64);
            if layer == 0 {
                let n = n.shift(numeration).add(digit, numeration).map(wrap);
                return Some((n, excess.shift(numeration).add(-saltus * digit, numeration)));
            }
            let excess = excess.add(scale * digit, numeration);
            let is_lost = excess.stays_above(high, saltus, numeration) || excess.stays_below(low, scale, numeration);
            (!is_lost).then_some((n, excess))
        };
        let accepts =
            |state: &Option<(Prefix, Prefix)>| state.is_some_and(|(n, e)| excesses[n.value as usize] == e.value);
        let msd = self.in_order(Order::Msd);
        self.adopt(&msd.numerals_only(msd.explore(vec![0, 1], Some(Default::default()), step, accepts)?)?)
    }
}

fn check_padding(automaton: Automaton) -> Result<Automaton> {
    let zeros = vec![0; automaton.tracks.len()];
    let keeps_verdict = |state| automaton.is_accepting(automaton.step(state, &zeros)) == automaton.is_accepting(state);
    let is_invariant = match automaton.order {
        Order::Msd => automaton.step(0, &zeros) == 0,
        Order::Lsd => (0..automaton.states()).all(keeps_verdict),
    };
    match is_invariant {
        true => Ok(automaton),
        false => Err(Error::input("the automaton's answer changes when its numbers are padded with zeros")),
    }
}

impl Automaton {
    /// The plain transition table and the accepting states, as [`Algebra::from_table`] takes them.
    pub fn to_table(&self, budget: &Budget) -> Result<(Vec<u32>, Vec<bool>)> {
        let (radix, arity) = (self.numeration.radix(), self.tracks.len());
        let letters = letters(radix, arity).ok_or_else(|| Error::out_of_reach("the automaton has too many letters"))?;
        budget.reserve(letters.saturating_mul(4 * self.states()))?;
        let (mut next, mut meter) = (Vec::with_capacity(letters * self.states()), budget.meter());
        let mut digits = vec![0; arity];
        for (state, letter) in (0..self.states()).flat_map(|state| (0..letters).map(move |letter| (state, letter))) {
            (0..arity).for_each(|track| digits[track] = (letter / radix.pow(track as u32) % radix) as u8);
            next.push(self.step(state, &digits) as u32);
            meter.tick()?;
        }
        Ok((next, self.diagram.accepting.clone()))
    }
}
