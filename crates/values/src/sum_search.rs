//! Who wins a sum, without its canonical form, which can be exponentially larger than its parts.

use std::collections::BTreeMap;

use dashu_int::ops::{Abs, BitTest};
use grundy_core::{Int, Meter, Result};
use rustc_hash::FxHashMap;

use crate::dyadic::Dyadic;
use crate::forms::{Form, Forms};
use crate::number_up_star::NumberUpStar;
use crate::side::Side;

/// Copies of a part with at most this many followers are added in pairs first. That is cheap, and often leaves a number.
const LARGEST_DOUBLED: usize = 24;

/// A sum of values, built by [`SumSearch::add`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    /// The numbers, ups and nimbers, and the means of all other parts.
    closed: NumberUpStar,
    /// The other parts, less their means. Of a value and its negative only one occurs, with copies of either sign.
    parts: BTreeMap<Form, Int>,
}

/// A value that is not closed, as its mean plus or minus a part of a [`Sum`].
struct Centred {
    mean: Dyadic,
    part: Form,
    is_negated: bool,
}

/// What is known of a part of a [`Sum`].
struct PartFacts {
    negative: Form,
    temperature: Dyadic,
}

/// A sum in which Left is to move, and the moves that have not been tried, best last.
struct Frame {
    sum: Sum,
    /// Each is from a value to its option.
    moves: Vec<[Form; 2]>,
}

/// Decides sums. It remembers what it has decided, for the one [`Forms`] that it is used with.
#[derive(Default)]
pub struct SumSearch {
    centred: FxHashMap<Form, Centred>,
    facts: FxHashMap<Form, PartFacts>,
    /// Whether Left, starting, wins.
    decided: FxHashMap<Sum, bool>,
}

impl SumSearch {
    /// Adds copies of a value to a sum. Negative copies take them away.
    pub fn add(&mut self, forms: &mut Forms, sum: &mut Sum, form: Form, copies: &Int, meter: &mut Meter) -> Result<()> {
        meter.add(15 + (sum.closed.number.bits() / 64) as u64)?;
        if let Some(closed) = forms.as_closed(form) {
            sum.closed = &sum.closed + &(closed * copies);
            return Ok(());
        }
        if !self.centred.contains_key(&form) {
            let (mean, temperature) = (forms.mean(form, meter)?, forms.temperature(form, meter)?);
            let own = forms.add(form, forms.number(-&mean), meter)?;
            let other = forms.negate(own, meter)?;
            self.facts.insert(own.min(other), PartFacts { negative: own.max(other), temperature });
            self.centred.insert(form, Centred { mean, part: own.min(other), is_negated: other < own });
        }
        let Centred { mean, part, is_negated } = &self.centred[&form];
        sum.closed.number = &sum.closed.number + &(mean * copies);
        let before = sum.parts.remove(part).unwrap_or_default();
        let after = if *is_negated { before - copies } else { before + copies };
        let after = if self.facts[part].negative == *part { after.bit(0).into() } else { after };
        sum.parts.extend((!after.is_zero()).then_some((*part, after)));
        Ok(())
    }

    /// Frees the memory of what has been decided. Sums stay valid.
    pub fn forget_results(&mut self) {
        self.decided = FxHashMap::default();
    }

    /// Whether this side wins the sum when it starts.
    pub fn mover_wins(&mut self, forms: &mut Forms, sum: &Sum, mover: Side, meter: &mut Meter) -> Result<bool> {
        let sum = if mover == Side::Left { sum.clone() } else { self.negative(sum.clone()) };
        if let Some(wins) = self.at_once(forms, &sum, meter)? {
            return Ok(wins);
        }
        let mut next = Some(self.with_pairs_added(forms, sum, meter)?);
        let (mut stack, mut wins) = (Vec::<Frame>::new(), false);
        loop {
            if let Some(sum) = next.take() {
                match self.at_once(forms, &sum, meter)? {
                    Some(known) => wins = known,
                    None => {
                        stack.push(Frame { moves: self.moves(forms, &sum, meter)?, sum });
                        // As if a move had been tried, and had left the opponent a win.
                        wins = true;
                    }
                }
            }
            let Some(frame) = stack.last_mut() else { return Ok(wins) };
            match frame.moves.pop().filter(|_| wins) {
                Some([from, to]) => {
                    let mut after = frame.sum.clone();
                    self.add(forms, &mut after, from, &Int::NEG_ONE, meter)?;
                    self.add(forms, &mut after, to, &Int::ONE, meter)?;
                    next = Some(self.negative(after));
                }
                None => {
                    wins = !wins;
                    self.decided.extend(stack.pop().map(|frame| (frame.sum, wins)));
                    meter.budget().progress("sums", self.decided.len() as u64, None);
                }
            }
        }
    }

    fn negative(&self, mut sum: Sum) -> Sum {
        sum.closed = -&sum.closed;
        for (_, copies) in sum.parts.iter_mut().filter(|(part, _)| self.facts[part].negative != **part) {
            *copies = -std::mem::take(copies);
        }
        sum
    }

    /// The values in the sum that are not closed, with their positive copies and their temperatures.
    fn values<'s>(&'s self, sum: &'s Sum) -> impl Iterator<Item = (Form, Int, &'s Dyadic)> {
        sum.parts.iter().map(|(part, copies)| {
            let facts = &self.facts[part];
            (if *copies > Int::ZERO { *part } else { facts.negative }, copies.abs(), &facts.temperature)
        })
    }

    fn with_pairs_added(&mut self, forms: &mut Forms, mut sum: Sum, meter: &mut Meter) -> Result<Sum> {
        let mut waiting = Vec::from_iter(sum.parts.keys().copied());
        while let Some(part) = waiting.pop() {
            let pairs = sum.parts.get(&part).map_or(Int::ZERO, |copies| copies / 2);
            if !pairs.is_zero() && forms.followers(part, |_| false, meter)?.len() <= LARGEST_DOUBLED {
                let double = forms.add(part, part, meter)?;
                self.add(forms, &mut sum, part, &(&pairs * -2), meter)?;
                self.add(forms, &mut sum, double, &pairs, meter)?;
                waiting.extend(self.centred.get(&double).map(|centred| centred.part));
            }
        }
        Ok(sum)
    }

    /// Left's moves, the hottest last. A move in a number is never needed while there is another part.
    fn moves(&self, forms: &mut Forms, sum: &Sum, meter: &mut Meter) -> Result<Vec<[Form; 2]>> {
        let rest = forms.closed(&NumberUpStar { number: Dyadic::ZERO, ..sum.closed.clone() });
        let (mut moves, zero) = (Vec::new(), Dyadic::ZERO);
        for (value, _, temperature) in self.values(sum).chain([(rest, Int::ONE, &zero)]) {
            for option in forms.options(value)?[0].to_vec() {
                meter.add(20)?;
                // The order is one of values alone, so that it does not depend on when the forms were made.
                moves.push(((temperature, value != rest, forms.mean(option, meter)?), [value, option]));
            }
        }
        moves.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(moves.into_iter().map(|(_, step)| step).collect())
    }

    /// Whether Left, starting, wins, if that is known without a move.
    fn at_once(&self, forms: &mut Forms, sum: &Sum, meter: &mut Meter) -> Result<Option<bool>> {
        meter.add(20 + 30 * sum.parts.len() as u64)?;
        let mean = &sum.closed.number;
        let Some(hottest) = self.values(sum).map(|(_, _, temperature)| temperature).max() else {
            return Ok(Some(Side::Left.wins_starting(sum.closed.outcome())));
        };
        // The left stop of a sum lies from its mean to its mean plus the highest temperature of a part.
        if mean.sign().is_gt() || (mean + hottest).sign().is_lt() {
            return Ok(Some(mean.sign().is_gt()));
        }
        if let (1, Some((only, copies, _))) = (sum.parts.len(), self.values(sum).next())
            && copies.is_one()
        {
            return forms.at_most(only, forms.closed(&-&sum.closed), meter).map(|loses| Some(!loses));
        }
        let known = self.decided.get(sum).copied();
        match known.or_else(|| self.by_stops(forms, sum)).or_else(|| self.by_switches(forms, sum)) {
            None if hottest.sign().is_eq() => self.by_atomic_weight(forms, sum, meter),
            known => Ok(known),
        }
    }

    /// A side that does badly in every part even when it starts there loses.
    fn by_stops(&self, forms: &Forms, sum: &Sum) -> Option<bool> {
        let closed = forms.closed(&sum.closed);
        let values = || self.values(sum).map(|(value, copies, _)| (value, copies)).chain([(closed, Int::ONE)]);
        let loser = Side::BOTH.into_iter().find(|&side| {
            let total = values().fold(Dyadic::ZERO, |total, (it, copies)| &total + &(forms.stop(it, side) * &copies));
            let [own, other] = side.ordered(total, Dyadic::ZERO);
            own < other || (own == other && values().all(|(value, _)| !forms.beats_its_stop(value, side)))
        });
        // A part that is not closed differs from its stop, so the sum is not 0 and the other side wins.
        loser.map(|loser| loser == Side::Right)
    }

    /// In a sum of switches `+-t` and closed values, the players take the switches in turn, the largest first.
    fn by_switches(&self, forms: &Forms, sum: &Sum) -> Option<bool> {
        let size = |(value, _, temperature)| match forms.options(value) {
            Ok([&[left], &[right]]) => forms.as_number(left).and(forms.as_number(right)).and(Some(temperature)),
            _ => None,
        };
        let mut sizes: Vec<&Dyadic> = self.values(sum).map(size).collect::<Option<_>>()?;
        sizes.sort_unstable();
        let lead = sizes.iter().fold(Dyadic::ZERO, |lead, &size| size - &lead);
        let (outcome, mover) = ((&sum.closed + &lead.into()).outcome(), Side::BOTH[sizes.len() % 2]);
        Some(mover.wins_starting(outcome) == (mover == Side::Left))
    }

    /// Left, starting, wins an all-small game of positive atomic weight, and loses one of weight -2 or less.
    fn by_atomic_weight(&self, forms: &mut Forms, sum: &Sum, meter: &mut Meter) -> Result<Option<bool>> {
        let (mut bounds, mut is_exact) = ([(); 2].map(|()| Dyadic::from(sum.closed.ups.clone())), true);
        for (value, copies, _) in self.values(sum) {
            let Some(weight) = forms.atomic_weight(value, meter)? else { return Ok(None) };
            bounds = Side::BOTH.map(|side| &bounds[side as usize] + &(forms.stop(weight, side) * &copies));
            is_exact &= forms.as_number(weight).is_some();
        }
        let [most, least] = bounds;
        let is_two_behind = most < Dyadic::from(-2) || (is_exact && most == Dyadic::from(-2));
        Ok((least.sign().is_gt() || is_two_behind).then_some(!is_two_behind))
    }
}
