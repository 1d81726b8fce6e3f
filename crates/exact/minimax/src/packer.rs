//! Which states to pack, so that one packing serves many questions.

use grundy_core::{Budget, Result};
use grundy_rules::{Position, Rules};

use crate::packing::Packing;
use crate::shape::{Bags, Domain, Shape, include};
use crate::specialise::Results;

/// After this many refusals, no other outline is tried.
const MOST_REFUSALS: usize = 16;

#[derive(Default)]
pub struct Packer {
    /// The shapes of the positions that have been asked about, for each way to keep bags.
    seeds: [Vec<Shape>; 2],
    refused: Vec<Shape>,
    results: Results,
}

impl Packer {
    pub fn of_parts() -> Packer {
        Packer { results: Results::Parts, ..Packer::default() }
    }

    pub fn may_pack(&self, rules: &Rules, position: &Position) -> bool {
        let is_new = |shape: Shape| !self.refused.iter().any(|other| other.has_outline_of(&shape));
        self.refused.len() < MOST_REFUSALS && Shape::of(rules, position, Bags::Counted).is_some_and(is_new)
    }

    pub fn refuse(&mut self, rules: &Rules, position: &Position) {
        self.refused.extend(Shape::of(rules, position, Bags::Counted));
    }

    /// A packing of these positions and, if it can be, of the earlier ones. If there is none, the first is refused.
    pub fn pack(&mut self, rules: &Rules, positions: &[&Position], budget: &Budget) -> Result<Option<Packing>> {
        let has_bags = rules.kinds().iter().flat_map(|kind| &kind.fields).any(|(_, field)| field.bags() > 0);
        let mut reason = "a position is too large";
        for (bags, earlier) in
            [Bags::Counted, Bags::Sorted].into_iter().zip(&mut self.seeds).take(1 + usize::from(has_bags))
        {
            let Some(own) = positions.iter().map(|it| Shape::of(rules, it, bags)).collect::<Option<Vec<_>>>() else {
                continue;
            };
            for before in [&earlier[..], &[]]
                .into_iter()
                .take(1 + usize::from(!earlier.is_empty()))
                .map(<[Shape]>::to_vec)
                .collect::<Vec<_>>()
            {
                let mut seeds = before.clone();
                own.iter().for_each(|shape| include(&mut seeds, shape.clone()));
                seeds.iter_mut().zip(&before).for_each(|(seed, old)| seed.zip_leaves(old, leave_room));
                match Packing::new(
                    rules,
                    &seeds,
                    (bags, self.results),
                    positions.len() > 1 || !before.is_empty(),
                    budget,
                )? {
                    Ok(packing) => {
                        budget.note(|| packing.describe());
                        *earlier = seeds;
                        return Ok(Some(packing));
                    }
                    Err(why) => reason = why,
                }
            }
        }
        budget.note(|| format!("positions are not packed: {reason}"));
        self.refuse(rules, positions[0]);
        Ok(None)
    }
}

/// A range that has had to grow is doubled, as the next question is likely to lie beyond it again.
fn leave_room(leaf: &mut Domain, old: &Domain) {
    if let (Domain::Number(low, high), &Domain::Number(old_low, old_high)) = (leaf, old) {
        let size = high.saturating_sub(*low);
        if *high > old_high {
            *high = old_high.saturating_add(old_high - old_low + 1).max(*high);
        }
        if *low < old_low {
            *low = if *low >= 0 { 0 } else { low.saturating_sub(size) };
        }
    }
}
