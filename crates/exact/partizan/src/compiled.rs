//! Values by compiled moves, for parts that pack into a few words.

use std::sync::Arc;

use grundy_core::{Bits, Budget, Result};
use grundy_minimax::{PartMoves, PartPacker};
use grundy_rules::{Interpreter, Part, Rules};
use grundy_values::{Form, Forms};

use crate::search::{Component, Failure, Game, Lister, Next, Search, Values};

pub struct Compiled {
    moves: Arc<PartMoves>,
    search: Box<dyn Values>,
}

/// How a search ends without an error.
pub enum Found {
    Value(Form),
    /// Play leads to these parts, which have no key.
    Outside(Vec<Part>),
}

struct PackedGame(Arc<PartMoves>);

impl<const N: usize> Game<N> for PackedGame {
    fn lister(&self, budget: &Budget) -> Lister<'_, N> {
        let mut lister = self.0.lister(budget);
        Box::new(move |key, mover, nexts| {
            lister.list(&key.words().map(u64::cast_signed), mover, |key, is_last| {
                let state =
                    |key: &[i64]| Bits(std::array::from_fn(|at| key.get(at).map_or(0, |it| it.cast_unsigned())));
                // No key has every bit, so that stands for nothing.
                nexts.push(Next { state: key.map_or(!Bits::EMPTY, state), is_last });
            })
        })
    }

    fn split(&self, key: Bits<N>, components: &mut Vec<Component<N>>) {
        components.extend((key != !Bits::EMPTY).then_some(Component { key, is_negated: false }));
    }
}

impl Compiled {
    /// Compiles the rules for some parts, if they allow that.
    pub fn new(rules: &Rules, packer: &mut PartPacker, parts: &[Part], budget: &Budget) -> Result<Option<Compiled>> {
        let Some(moves) = packer.pack(rules, parts, budget)?.map(Arc::new) else { return Ok(None) };
        let game = Box::new(PackedGame(moves.clone()));
        let search: Box<dyn Values> = match moves.words() {
            1 => Box::new(Search::<1>::new(game)),
            2 => Box::new(Search::<2>::new(game)),
            3..=8 => Box::new(Search::<8>::new(game)),
            _ => return Ok(None),
        };
        Ok(Some(Compiled { moves, search }))
    }

    /// `None` if the part has no key.
    pub fn value(&mut self, rules: &Rules, part: &Part, forms: &mut Forms, budget: &Budget) -> Result<Option<Found>> {
        let Some(key) = self.moves.key(part) else { return Ok(None) };
        let (key, mut values) = (Vec::from_iter(key.into_iter().map(i64::cast_unsigned)), Vec::new());
        let part_of = |key: &Vec<u64>| self.moves.part(&Vec::from_iter(key.iter().map(|word| word.cast_signed())));
        match self.search.components(&key, &mut values, forms, budget) {
            Ok(()) => Ok(Some(Found::Value(values[0]))),
            Err(Failure::Error(error)) => Err(error),
            Err(Failure::Loop(keys)) => Err(rules.loop_error(&Vec::from_iter(keys.iter().map(part_of)))),
            Err(Failure::Untrusted(key)) => {
                // The interpreter gives the error, or else the parts that the packing lacks.
                let (mut interpreter, mut outside) = (Interpreter::new(rules, budget), Vec::new());
                for mover in 0..2 {
                    interpreter.plies(&part_of(&key), mover, true, |ply| {
                        let parts = ply.result.present().map(|(part, _)| part);
                        outside.extend(parts.filter(|part| self.moves.key(part).is_none()).cloned());
                        Ok(false)
                    })?;
                }
                Ok(Some(Found::Outside(outside)))
            }
        }
    }

    pub fn positions(&self) -> u64 {
        self.search.positions()
    }
}
