//! States as a few machine words, with the programs of their moves.

mod closure;
mod conserved;
mod layout;
mod symmetry;

use conserved::Conserved;
use grundy_core::{Budget, Result};
use grundy_rules::{Rules, State};
pub use layout::Layout;
use symmetry::Images;

use crate::nest::{Effect, Nest, Program};
use crate::shape::{Bags, Shape, copies_of};
use crate::specialise::Results;

/// The most words of a key.
const MOST_WORDS: usize = 16;

pub struct Packing {
    pub shapes: Vec<Shape>,
    pub programs: Vec<Program>,
    pub layout: Layout,
    pub images: Images,
    conserved: Option<Conserved>,
    has_draws: bool,
}

/// A state that has one of the shapes.
pub struct Packed {
    pub shape: usize,
    pub mover: usize,
    pub fields: Vec<i64>,
}

impl Packing {
    /// A packing of the states of `seeds` and of what play reaches from them, or the reason why there is none.
    pub fn new(
        rules: &Rules,
        seeds: &[Shape],
        (bags, results): (Bags, Results),
        is_generous: bool,
        budget: &Budget,
    ) -> Result<Result<Packing, &'static str>> {
        let (shapes, programs) = match closure::closure(rules, seeds, (bags, results), is_generous, budget)? {
            Ok(found) => found,
            Err(reason) => return Ok(Err(reason)),
        };
        let is_again = |nest: &Nest| nest.as_move().is_some_and(|made| made.again);
        let (symmetries, conserved) = match (&shapes[..], &programs[..]) {
            // Symmetries are shown nest by nest, which says nothing of a move that takes several.
            ([shape], [program]) if results == Results::Whole || !program.all_nests().any(is_again) => {
                let symmetries =
                    grundy_core::with_deep_stack(|| symmetry::symmetries(shape, program, &mut budget.meter()))?;
                let conserved = symmetries.is_empty().then(|| Conserved::find(program)).flatten();
                (symmetries, conserved)
            }
            _ => Default::default(),
        };
        let ranges = Vec::from_iter(shapes.iter().map(Shape::ranges));
        let layout = Layout::new(&ranges, rules.convention().has_players, conserved.as_ref().map(|it| it.field));
        let Some(layout) = layout.filter(|layout| layout.words <= MOST_WORDS) else {
            return Ok(Err("a position takes too many words"));
        };
        let has_draws = programs.iter().flat_map(Program::all_nests).any(|nest| nest.effect == Effect::End(0));
        Ok(Ok(Packing { images: Images::new(&layout, &symmetries), shapes, programs, layout, conserved, has_draws }))
    }

    pub fn pack(&self, state: &State) -> Option<Packed> {
        let parts = copies_of(&state.position)?;
        let fitting =
            |(shape, own): (usize, &Shape)| Some(Packed { shape, mover: state.mover, fields: own.fields_of(&parts)? });
        self.shapes.iter().enumerate().find_map(fitting)
    }

    /// The key that a state shares with its images.
    pub fn key(&self, state: &Packed) -> Vec<i64> {
        let mut key = self.layout.key(state.shape, state.mover, &state.fields);
        self.images.make_least(&mut key);
        key
    }

    pub fn state(&self, key: &[i64]) -> State {
        let (shape, mover) = self.layout.shape_and_mover(key);
        State {
            position: self.shapes[shape].position_of(self.layout.places[shape].iter().map(|place| place.read(key))),
            mover,
        }
    }

    /// How many low bits of a one-word key tell apart the states that play reaches from this one, and a number that is
    /// the same for all of those. It is `None` for a game with draws.
    pub fn telling_bits(&self, state: &Packed) -> Option<(u32, i64)> {
        match &self.conserved {
            _ if self.layout.words > 1 || self.has_draws => None,
            Some(conserved) => Some((self.layout.places[0][conserved.field].shift, conserved.value(&state.fields)?)),
            None => Some((self.layout.bits(), 0)),
        }
    }

    pub fn describe(&self) -> String {
        let nests = self.programs.iter().flat_map(Program::all_nests).count();
        let (words, shapes, images) = (self.layout.words, self.shapes.len(), self.images.count());
        format!("positions are packed: words {words}, shapes {shapes}, moves written out {nests}, symmetries {images}")
    }
}
