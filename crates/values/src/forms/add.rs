//! Sums, negatives and multiples.

use dashu_int::ops::{BitTest, UnsignedAbs};
use grundy_core::{Int, Meter, Result};
use smallvec::SmallVec;

use super::make::List;
use super::store::Forms;
use super::table::Form;

impl Forms {
    /// The value of the sum.
    #[inline(always)]
    pub fn add(&mut self, a: Form, b: Form, meter: &mut Meter) -> Result<Form> {
        match self.known_sum(a, b) {
            Some(sum) => Ok(sum),
            None => self.new_sum([a, b], meter),
        }
    }

    #[inline(always)]
    fn known_sum(&self, a: Form, b: Form) -> Option<Form> {
        let pair = [a.0.min(b.0), a.0.max(b.0)];
        if pair[0] == 0 { Some(Form(pair[1])) } else { self.sums.get(pair).map(Form) }
    }

    fn new_sum(&mut self, pair: [Form; 2], meter: &mut Meter) -> Result<Form> {
        let (mut stack, mut sides, mut sum) =
            (SmallVec::<[_; 16]>::from_slice(&[pair]), [List::new(), List::new()], Form::ZERO);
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
                sides.iter_mut().for_each(List::clear);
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
            *self.sums.entry([a.0.min(b.0), a.0.max(b.0)], meter)? = sum.0;
            stack.pop();
        }
        Ok(sum)
    }

    /// The value with the sides exchanged.
    #[inline]
    pub fn negate(&mut self, form: Form, meter: &mut Meter) -> Result<Form> {
        self.known_negative(form).map_or_else(|| self.new_negative(form, meter), Ok)
    }

    #[inline]
    fn known_negative(&self, form: Form) -> Option<Form> {
        let negative = self.negatives.get(form.0 as usize).copied().unwrap_or(Form::ZERO);
        ((negative == Form::ZERO) == (form == Form::ZERO)).then_some(negative)
    }

    fn new_negative(&mut self, form: Form, meter: &mut Meter) -> Result<Form> {
        let (mut stack, mut sides, mut negative) = (List::from_slice(&[form]), [List::new(), List::new()], form);
        while let Some(&form) = stack.last() {
            if self.known_negative(form).is_some() {
                stack.pop();
                continue;
            }
            meter.add(15)?;
            negative = match self.as_closed(form) {
                Some(closed) => self.closed(&-closed),
                None => {
                    let open = stack.len();
                    for (options, found) in self.options(form)?.into_iter().zip(&mut sides) {
                        found.clear();
                        for &option in options {
                            self.known_negative(option).map_or_else(|| stack.push(option), |it| found.push(it));
                        }
                    }
                    if stack.len() > open {
                        continue;
                    }
                    let [left, right] = &mut sides;
                    self.with_canonical_options([right, left])
                }
            };
            self.negatives.resize(self.negatives.len().max(form.max(negative).0 as usize + 1), Form::ZERO);
            (self.negatives[form.0 as usize], self.negatives[negative.0 as usize]) = (negative, form);
        }
        Ok(self.known_negative(form).unwrap_or(negative))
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
