//! Thermographs: the stops of a value as it is cooled.

use std::cmp::Ordering;

use grundy_core::{Int, Meter, Result};

use crate::dyadic::Dyadic;
use crate::number_up_star::NumberUpStar;
use crate::side::Side;

/// A straight stretch of a wall, from `from` up to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Segment {
    from: Dyadic,
    value: Dyadic,
    slope: i8,
}

impl Segment {
    /// The same line from another temperature.
    fn starting_at(&self, from: &Dyadic) -> Segment {
        let value = &self.value + &(&(from - &self.from) * &Int::from(self.slope));
        Segment { from: from.clone(), value, slope: self.slope }
    }

    /// Where it meets a line that starts at the same temperature, if the two are closing in. Slopes differ by 1 or 2.
    fn meeting(&self, other: &Segment) -> Option<Dyadic> {
        let (gap, closing) = (&self.value - &other.value, other.slope - self.slope);
        let rise = &gap * &Int::from(closing.signum());
        rise.sign().is_gt().then(|| &self.from + &if closing.abs() == 2 { rise.halved() } else { rise })
    }
}

/// A value for each temperature from -1 up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Wall(Vec<Segment>);

impl Wall {
    fn push(&mut self, segment: Segment) {
        if self.0.last().is_none_or(|last| last.slope != segment.slope) {
            self.0.push(segment);
        }
    }

    /// The stretches on which both walls are straight, each with its end, unless it is the last.
    fn beside<'w>(&'w self, other: &'w Wall) -> impl Iterator<Item = ([Segment; 2], Option<&'w Dyadic>)> {
        let (mut rests, mut from) = ([&self.0[..], &other.0[..]], Some(&self.0[0].from));
        std::iter::from_fn(move || {
            let start = from?;
            let segments = rests.map(|rest| rest[0].starting_at(start));
            from = rests.iter().filter_map(|rest| rest.get(1)).map(|next| &next.from).min();
            rests =
                rests.map(|rest| if rest.get(1).is_some_and(|it| Some(&it.from) == from) { &rest[1..] } else { rest });
            Some((segments, from))
        })
    }

    /// At each temperature, the better of the two for this side.
    fn best_with(&self, other: &Wall, side: Side) -> Wall {
        let mut best = Wall::default();
        for ([a, b], end) in self.beside(other) {
            let [ahead, behind] =
                if (&a.value, a.slope) >= (&b.value, b.slope) { side.ordered(a, b) } else { side.ordered(b, a) };
            let overtaken = ahead.meeting(&behind).filter(|at| end.is_none_or(|end| at < end));
            best.push(ahead);
            overtaken.into_iter().for_each(|at| best.push(behind.starting_at(&at)));
        }
        best
    }

    /// The wall once the mover has paid the temperature.
    fn taxed(mut self, side: Side) -> Wall {
        let tax: i8 = if side == Side::Left { -1 } else { 1 };
        for segment in &mut self.0 {
            segment.value = &segment.value + &(&segment.from * &Int::from(tax));
            segment.slope += tax;
        }
        self
    }
}

/// The left and right stops of a value, cooled by each temperature from -1 up. The two walls meet at its temperature
/// and its mean, and go on as one upright mast.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thermograph {
    walls: [Wall; 2],
    temperature: Dyadic,
    mean: Dyadic,
}

impl Thermograph {
    /// Where the walls meet.
    pub fn temperature(&self) -> &Dyadic {
        &self.temperature
    }

    /// Where the mast stands.
    pub fn mean(&self) -> &Dyadic {
        &self.mean
    }

    /// The corners of a wall as (temperature, value), from -1 up to the foot of the mast.
    pub fn corners(&self, side: Side) -> Vec<(Dyadic, Dyadic)> {
        let below = self.walls[side as usize].0.iter().filter(|segment| segment.from < self.temperature);
        let corners = below.map(|segment| (segment.from.clone(), segment.value.clone()));
        corners.chain([(self.temperature.clone(), self.mean.clone())]).collect()
    }

    fn of_integer(value: Int) -> Thermograph {
        let wall = Wall(vec![Segment { from: (-1).into(), value: value.clone().into(), slope: 0 }]);
        Thermograph { walls: [wall.clone(), wall], temperature: (-1).into(), mean: value.into() }
    }

    /// That of a canonical form that is no integer, from those of its options.
    pub(crate) fn of_options(options: [&[&Thermograph]; 2], meter: &mut Meter) -> Result<Thermograph> {
        let mut walls = Side::BOTH.map(|side| {
            let mut replies = options[side as usize].iter().map(|option| &option.walls[side.other() as usize]);
            let first = replies.next().expect("only an integer lacks options").clone();
            replies.fold(first, |best, wall| best.best_with(wall, side)).taxed(side)
        });
        let mast = walls[0].beside(&walls[1]).find_map(|([left, right], end)| {
            let at = match left.value.cmp(&right.value) {
                Ordering::Greater => left.meeting(&right).filter(|at| end.is_none_or(|end| at < end))?,
                _ => left.from.clone(),
            };
            Some(Segment { slope: 0, ..left.starting_at(&at) })
        });
        let mast = mast.expect("taxed walls close in at last");
        for (wall, options) in walls.iter_mut().zip(options) {
            meter.add((wall.0.len() * options.len() * (40 + mast.value.bits() / 16)) as u64)?;
            wall.0.retain(|segment| segment.from < mast.from);
            wall.push(mast.clone());
        }
        Ok(Thermograph { walls, temperature: mast.from, mean: mast.value })
    }

    pub(crate) fn of_closed(value: &NumberUpStar, meter: &mut Meter) -> Result<Thermograph> {
        if value.is_number() {
            return Thermograph::of_number(&value.number, meter);
        }
        // More ups or a larger nimber move no wall, so this recursion is shallow.
        let value = value.with(value.ups.clone().clamp((-2).into(), 2.into()), value.nimber.min(2));
        let mut sides = [Vec::new(), Vec::new()];
        for side in Side::BOTH {
            for option in value.options(side)? {
                sides[side as usize].push(Thermograph::of_closed(&option, meter)?);
            }
        }
        let [left, right] = sides.each_ref().map(Vec::from_iter);
        Thermograph::of_options([&left, &right], meter)
    }

    /// Halves the gap between two integers until it reaches the number, whose options are the last two ends.
    fn of_number(number: &Dyadic, meter: &mut Meter) -> Result<Thermograph> {
        let mut ends = [0u8, 1].map(|more| Thermograph::of_integer(number.scaled(0) + more));
        while ends[0].mean != *number {
            let middle = Thermograph::of_options([&[&ends[0]], &[&ends[1]]], meter)?;
            let replaced = usize::from(middle.mean > *number);
            ends[replaced] = middle;
        }
        let [found, _] = ends;
        Ok(found)
    }
}
