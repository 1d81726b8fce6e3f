//! Temperature, cooling, atomic weight and birthday.

use std::sync::Arc;

use grundy_core::{Error, Int, Meter, Result};
use rustc_hash::FxHashMap;

use super::store::Forms;
use super::table::Form;
use crate::dyadic::Dyadic;
use crate::number_up_star::NumberUpStar;
use crate::side::Side;
use crate::thermograph::Thermograph;

impl Forms {
    /// The thermograph.
    pub fn thermograph(&mut self, form: Form, meter: &mut Meter) -> Result<Arc<Thermograph>> {
        for follower in self.followers(form, |it| self.thermographs.contains_key(&it), meter)? {
            let thermograph = match self.as_closed(follower) {
                Some(closed) => Thermograph::of_closed(closed, meter)?,
                None => {
                    let [left, right] = self.map_options(follower, |option| &*self.thermographs[&option]);
                    Thermograph::of_options([&left, &right], meter)?
                }
            };
            self.thermographs.insert(follower, Arc::new(thermograph));
        }
        Ok(self.thermographs[&form].clone())
    }

    /// The mean: the worth of one copy among very many.
    pub fn mean(&mut self, form: Form, meter: &mut Meter) -> Result<Dyadic> {
        match self.as_closed(form) {
            Some(closed) => Ok(closed.number.clone()),
            None => Ok(self.thermograph(form, meter)?.mean().clone()),
        }
    }

    /// The temperature. That of a number m / 2^k in lowest terms is -1 / 2^k.
    pub fn temperature(&mut self, form: Form, meter: &mut Meter) -> Result<Dyadic> {
        match self.as_closed(form) {
            Some(closed) if closed.is_number() => Ok(-&closed.number.unit()),
            Some(_) => Ok(Dyadic::ZERO),
            None => Ok(self.thermograph(form, meter)?.temperature().clone()),
        }
    }

    /// The value when each move is taxed by `tax`, which must not be negative. Above its temperature that is its mean.
    pub fn cool(&mut self, form: Form, tax: &Dyadic, meter: &mut Meter) -> Result<Form> {
        if tax.sign().is_lt() {
            return Err(Error::input(format!("a value is cooled by a number from 0 up, and this is {tax}")));
        }
        let (taxes, mut cooled) = ([self.number(-tax), self.number(tax.clone())], FxHashMap::default());
        for follower in self.followers(form, |_| false, meter)? {
            let value = if self.temperature(follower, meter)? < *tax {
                let mean = self.mean(follower, meter)?;
                self.number(mean)
            } else if tax.sign().is_eq() {
                follower
            } else {
                let [left, right] = self.shifted(self.map_options(follower, |option| cooled[&option]), taxes, meter)?;
                self.make(&left, &right, meter)?
            };
            cooled.insert(follower, value);
        }
        Ok(cooled[&form])
    }

    /// Each side's options plus that side's amount.
    fn shifted(&mut self, mut sides: [Vec<Form>; 2], amounts: [Form; 2], meter: &mut Meter) -> Result<[Vec<Form>; 2]> {
        for (options, amount) in sides.iter_mut().zip(amounts) {
            for option in options {
                *option = self.add(*option, amount, meter)?;
            }
        }
        Ok(sides)
    }

    /// How many ups the value is worth, beside a large nimber. `None` unless it is all small: wherever one side can
    /// move, so can the other. See Siegel, *Combinatorial Game Theory*, II.7.
    pub fn atomic_weight(&mut self, form: Form, meter: &mut Meter) -> Result<Option<Form>> {
        if !self.atomic_weights.contains_key(&form) {
            let followers = self.followers(form, |_| false, meter)?;
            let nimbers = followers.iter().filter_map(|&it| self.as_closed(it)).map(|closed| closed.nimber | 1);
            let nimber = nimbers.max().unwrap_or(1).saturating_add(1);
            let remote_star = self.closed(&NumberUpStar { nimber, ..Default::default() });
            for follower in followers {
                if !self.atomic_weights.contains_key(&follower) {
                    let weight = self.weight_from_options(follower, remote_star, meter)?;
                    self.atomic_weights.insert(follower, weight);
                }
            }
        }
        Ok(self.atomic_weights[&form])
    }

    fn weight_from_options(&mut self, form: Form, remote_star: Form, meter: &mut Meter) -> Result<Option<Form>> {
        if let Some(closed) = self.as_closed(form) {
            return Ok(closed.number.sign().is_eq().then(|| self.number(closed.ups.clone())));
        }
        let weights = self.map_options(form, |option| self.atomic_weights[&option]);
        let [Some(left), Some(right)] = weights.map(Option::from_iter) else { return Ok(None) };
        let sides = self.shifted([left, right], [self.number(-2), self.number(2)], meter)?;
        let weight = self.make(&sides[0], &sides[1], meter)?;
        if self.as_number(weight).and_then(Dyadic::as_int).is_none() {
            return Ok(Some(weight));
        }
        // Of the integers that fit between the options, the weight is the best for the side that beats a remote star.
        for side in Side::BOTH {
            let [low, high] = side.ordered(remote_star, form);
            if self.at_most(low, high, meter)? {
                let end = self.table.best_stop(side.other(), &sides[side.other() as usize]).expect("it has options");
                let toward = Int::from(if side == Side::Left { 1 } else { -1 });
                let bound = self.table.number_at(end) * &toward;
                let is_excluded = bound.as_int().is_some() && end.is_above != (side == Side::Left);
                return Ok(Some(self.number((bound.scaled(0) - u8::from(is_excluded)) * toward)));
            }
        }
        Ok(Some(Form::ZERO))
    }

    /// The height of the canonical form's tree.
    pub fn birthday(&self, form: Form, meter: &mut Meter) -> Result<Int> {
        let mut days: FxHashMap<Form, Int> = FxHashMap::default();
        for follower in self.followers(form, |_| false, meter)? {
            let day = match self.as_closed(follower) {
                Some(closed) => closed.birthday(),
                None => self
                    .map_options(follower, |option| &days[&option] + 1u8)
                    .concat()
                    .into_iter()
                    .max()
                    .unwrap_or_default(),
            };
            days.insert(follower, day);
        }
        Ok(days[&form].clone())
    }
}
