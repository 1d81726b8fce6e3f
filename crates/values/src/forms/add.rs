//! Sums, negatives and multiples.

use dashu_int::ops::{BitTest, UnsignedAbs};
use grundy_core::{Int, Meter, Result};

use super::store::Forms;
use super::table::Form;

impl Forms {
    /// The value of the sum.
    #[inline]
    pub fn add(&mut self, a: Form, b: Form, meter: &mut Meter) -> Result<Form> {
        match self.known_sum(a, b) {
            Some(sum) => Ok(sum),
            None => self.new_sum([a, b], meter),
        }
    }

    #[inline]
    fn known_sum(&self, a: Form, b: Form) -> Option<Form> {
        let pair = [a.min(b), a.max(b)];
        if pair[0] == Form::ZERO { Some(pair[1]) } else { self.sums.get(&pair).copied() }
    }

    fn new_sum(&mut self, pair: [Form; 2], meter: &mut Meter) -> Result<Form> {
        let (mut stack, mut sides, mut sum) = (vec![pair], [Vec::new(), Vec::new()], Form::ZERO);
        while let Some(&[a, b]) = stack.last() {
            if self.known_sum(a, b).is_some() {
                stack.pop();
                continue;
            }
            if let (Some(first), Some(second)) = (self.as_closed(a), self.as_closed(b)) {
                let total = first + second;
                meter.add(15 + total.number.bits() as u64 / 64)?;
                sum = self.closed(&total);
            } else {
                let open = stack.len();
                sides.iter_mut().for_each(Vec::clear);
                // Nobody moves in a number while there is another part, by the translation theorem.
                for [moving, resting] in [[a, b], [b, a]].into_iter().filter(|it| !self.table.node(it[0]).is_number()) {
                    for (options, found) in self.options(moving)?.into_iter().zip(&mut sides) {
                        meter.add(1 + 2 * options.len() as u64)?;
                        for &option in options {
                            match self.known_sum(option, resting) {
                                Some(sum) => found.push(sum),
                                None => stack.push([option, resting]),
                            }
                        }
                    }
                }
                if stack.len() > open {
                    continue;
                }
                let [left, right] = &mut sides;
                sum = match self.table.node(a).is_number() || self.table.node(b).is_number() {
                    true => self.with_canonical_options([left, right]),
                    false => self.make(left, right, meter)?,
                };
            }
            self.sums.insert([a.min(b), a.max(b)], sum);
            stack.pop();
        }
        Ok(sum)
    }

    /// The value with the sides exchanged.
    #[inline]
    pub fn negate(&mut self, form: Form, meter: &mut Meter) -> Result<Form> {
        match self.negatives.get(&form) {
            Some(&negative) => Ok(negative),
            None => self.new_negative(form, meter),
        }
    }

    fn new_negative(&mut self, form: Form, meter: &mut Meter) -> Result<Form> {
        for follower in self.followers(form, |it| self.negatives.contains_key(&it), meter)? {
            meter.add(20)?;
            let negative = match self.as_closed(follower) {
                Some(closed) => self.closed(&-closed),
                None => {
                    let [mut left, mut right] = self.map_options(follower, |option| self.negatives[&option]);
                    self.with_canonical_options([&mut right, &mut left])
                }
            };
            self.negatives.extend([(follower, negative), (negative, follower)]);
        }
        Ok(self.negatives[&form])
    }

    /// The value of `a - b`.
    pub fn subtract(&mut self, a: Form, b: Form, meter: &mut Meter) -> Result<Form> {
        let negative = self.negate(b, meter)?;
        self.add(a, negative, meter)
    }

    /// The sum of so many copies, or of the negative's. It takes about twice as many additions as `copies` has bits.
    pub fn multiply(&mut self, form: Form, copies: &Int, meter: &mut Meter) -> Result<Form> {
        let mut power = if *copies < Int::ZERO { self.negate(form, meter)? } else { form };
        let (copies, mut total) = (copies.unsigned_abs(), Form::ZERO);
        for bit in 0..copies.bit_len() {
            if bit > 0 {
                power = self.add(power, power, meter)?;
            }
            if let Some(closed) = self.as_closed(power) {
                let rest = self.closed(&(closed * &Int::from(&copies >> bit)));
                return self.add(total, rest, meter);
            }
            if copies.bit(bit) {
                total = self.add(total, power, meter)?;
            }
        }
        Ok(total)
    }
}
