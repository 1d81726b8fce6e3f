//! Finding shapes that hold all that play can reach.
//!
//! The shapes grow until no move is seen to leave them, and are then narrowed to what the moves do reach. That is only
//! an estimate: wherever a move may still leave them, the program has a fault.

use std::collections::BTreeMap;

use grundy_core::{Budget, Result};
use grundy_rules::{Rules, Value};

use crate::nest::Program;
use crate::shape::{Bags, Domain, MOST_FIELDS, Shape, include};
use crate::specialise::{Halt, Results, TOO_LARGE_FOR_A_WORD, Tables, specialise};
use crate::terms::LARGEST;

const MOST_SHAPES: usize = 128;
const MOST_GROWING_PASSES: usize = 40;
const MOST_NARROWING_PASSES: usize = 4;

/// The most items of loops for one state, since a routine cannot be interrupted.
const MOST_ITEMS: u64 = 1 << 26;

/// The shapes and their programs, or the reason why there are none.
pub type Closure = std::result::Result<(Vec<Shape>, Vec<Program>), &'static str>;

/// How far shapes may grow.
struct Limits {
    number: i64,
    /// The copies of each item in all bags of the first states together.
    copies: BTreeMap<Value, i64>,
    /// Whether a bag may get more copies of an item than that, as it does where moves change items.
    is_generous: bool,
}

struct Search<'a> {
    rules: &'a Rules,
    kept: (Bags, Results),
    limits: Limits,
    tables: Tables,
    shapes: Vec<Shape>,
    programs: Vec<Program>,
    budget: &'a Budget,
}

pub fn closure(
    rules: &Rules,
    seeds: &[Shape],
    kept: (Bags, Results),
    is_generous: bool,
    budget: &Budget,
) -> Result<Closure> {
    // A field that no guard is seen to bound takes all the room that it gets, and its square may then fit no word.
    match closure_within(1 << 30, rules, seeds, (kept, is_generous), budget)? {
        Err(TOO_LARGE_FOR_A_WORD) => closure_within(1 << 14, rules, seeds, (kept, is_generous), budget),
        found => Ok(found),
    }
}

fn closure_within(
    number: i64,
    rules: &Rules,
    seeds: &[Shape],
    (kept, is_generous): ((Bags, Results), bool),
    budget: &Budget,
) -> Result<Closure> {
    let mut limits = Limits { number, copies: BTreeMap::new(), is_generous };
    for mut seed in seeds.iter().cloned() {
        seed.each_leaf(|leaf| match leaf {
            Domain::Number(low, high) => {
                limits.number = limits.number.max(high.saturating_mul(4)).max(low.saturating_mul(-4))
            }
            Domain::Counts(most) => {
                most.iter().for_each(|(item, most)| *limits.copies.entry(item.clone()).or_default() += most)
            }
            _ => {}
        });
    }
    limits.number = limits.number.min(LARGEST);
    let mut search =
        Search { rules, kept, limits, tables: Tables::default(), shapes: seeds.to_vec(), programs: Vec::new(), budget };
    match grundy_core::with_deep_stack(|| search.run(seeds)) {
        Ok(()) => Ok(Ok((search.shapes, search.programs))),
        Err(Halt::Unsupported(reason)) => Ok(Err(reason)),
        Err(Halt::Stop(stop)) => Err(stop),
        Err(Halt::Fails) => Ok(Err("the rules always fail")),
    }
}

impl Search<'_> {
    fn run(&mut self, seeds: &[Shape]) -> std::result::Result<(), Halt> {
        let mut reached = Vec::new();
        for pass in 0.. {
            if pass == MOST_GROWING_PASSES {
                return Err(Halt::Unsupported("the positions keep growing"));
            }
            let before = self.shapes.clone();
            reached = self.pass()?;
            self.each_pair(&reached, |limits, shape, other| limits.grow(shape, other, pass));
            if self.shapes == before {
                break;
            }
        }
        for _ in 0..MOST_NARROWING_PASSES {
            let before = self.shapes.clone();
            seeds.iter().for_each(|seed| include(&mut reached, seed.clone()));
            self.each_pair(&reached, |_, shape, other| shape.zip_leaves(other, narrow));
            if self.shapes == before {
                break;
            }
            reached = self.pass()?;
        }
        let is_brief = self.programs.iter().all(|program| program.most_items() <= MOST_ITEMS);
        if is_brief { Ok(()) } else { Err(Halt::Unsupported("a position may have too many moves")) }
    }

    fn each_pair(&mut self, others: &[Shape], visit: impl Fn(&Limits, &mut Shape, &Shape)) {
        for shape in &mut self.shapes {
            if let Some(other) = others.iter().find(|other| other.has_outline_of(shape)) {
                visit(&self.limits, shape, other);
            }
        }
    }

    /// Makes the program of each shape, those of new outlines included, and gives all that they reach.
    fn pass(&mut self) -> std::result::Result<Vec<Shape>, Halt> {
        let mut reached = Vec::new();
        self.programs.clear();
        while let Some(shape) = self.shapes.get(self.programs.len()) {
            if self.shapes.len() > MOST_SHAPES || shape.ranges().len() > MOST_FIELDS {
                return Err(Halt::Unsupported("the positions have too many shapes"));
            }
            let own = (&self.shapes[..], self.programs.len());
            self.programs.push(specialise(self.rules, own, self.kept, (&mut self.tables, &mut reached), self.budget)?);
            for other in &reached {
                if !self.shapes.iter().any(|shape| shape.has_outline_of(other)) {
                    let mut shape = other.clone();
                    shape.each_leaf(|leaf| self.limits.confine(leaf));
                    self.shapes.push(shape);
                }
            }
        }
        Ok(reached)
    }
}

impl Limits {
    fn most_copies(&self, item: &Value) -> i64 {
        self.copies
            .get(item)
            .copied()
            .filter(|_| !self.is_generous)
            .unwrap_or_else(|| self.copies.values().sum::<i64>().max(1))
    }

    fn confine(&self, leaf: &mut Domain) {
        match leaf {
            Domain::Number(low, high) => {
                *low = (*low).clamp(-self.number, self.number);
                *high = (*high).clamp(*low, self.number);
            }
            Domain::Counts(most) => {
                most.iter_mut().for_each(|(item, most)| *most = (*most).clamp(0, self.most_copies(item)))
            }
            _ => {}
        }
    }

    /// What is still growing after the first passes grows by leaps.
    fn grow(&self, shape: &mut Shape, reached: &Shape, pass: usize) {
        shape.zip_leaves(reached, |leaf, reached| {
            let old = leaf.clone();
            leaf.join(reached);
            match (&mut *leaf, &old) {
                (Domain::Number(low, high), &Domain::Number(old_low, old_high)) if pass > 0 => {
                    let leap = high.saturating_sub(*low).saturating_mul(16);
                    *low = if *low == old_low {
                        *low
                    } else if *low >= 0 {
                        0
                    } else {
                        low.saturating_sub(leap)
                    };
                    *high = if *high == old_high { *high } else { high.saturating_add(leap) };
                }
                (Domain::Text(places), Domain::Text(old)) if pass > 2 && places != old => {
                    let mut letters = places.concat();
                    letters.sort_unstable();
                    letters.dedup();
                    places.fill(letters);
                }
                (Domain::Counts(most), Domain::Counts(old)) if pass > 1 => {
                    most.iter_mut()
                        .filter(|(item, most)| old.get(item).is_some_and(|old| old < most))
                        .for_each(|(_, most)| *most = i64::MAX);
                }
                _ => {}
            }
            self.confine(leaf);
        });
    }
}

fn narrow(leaf: &mut Domain, reached: &Domain) {
    if let (Domain::Number(low, high), &Domain::Number(least, most)) = (leaf, reached)
        && least.max(*low) <= most.min(*high)
    {
        (*low, *high) = (least.max(*low), most.min(*high));
    }
}
