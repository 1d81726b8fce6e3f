//! Compiled moves of single parts under normal play, where a move leaves a sum of parts.

use grundy_core::{Budget, Result};
use grundy_rules::{Part, Position, Rules, State};

use crate::moves::{AGAIN, ENDS, Failure, KEY, Lister, Moves, PackedMoves, STUCK, sort_of};
use crate::packer::Packer;

/// Compiles the rules of a game that has `players` and normal play. It leaves room for later parts like the earlier ones.
pub struct PartPacker(Packer);

/// The moves of some parts, each of which has a key of a few words. The top bit of a word is never set.
pub struct PartMoves(PackedMoves);

/// Lists moves on one thread.
pub struct PartLister<'a> {
    lister: Lister<'a>,
    key: Vec<i64>,
    records: Vec<i64>,
}

impl Default for PartPacker {
    fn default() -> PartPacker {
        PartPacker(Packer::of_parts())
    }
}

impl PartPacker {
    /// The moves of these parts and of what play is seen to reach from them, if the rules allow that.
    pub fn pack(&mut self, rules: &Rules, parts: &[Part], budget: &Budget) -> Result<Option<PartMoves>> {
        let positions = Vec::from_iter(parts.iter().cloned().map(Position::from));
        if !self.0.may_pack(rules, &positions[0]) {
            return Ok(None);
        }
        let packing = self.0.pack(rules, &Vec::from_iter(&positions), budget)?;
        Ok(packing.map(|packing| PartMoves(PackedMoves::new(rules, packing))))
    }
}

impl PartMoves {
    /// The length of a key.
    pub fn words(&self) -> usize {
        self.0.words()
    }

    /// The key of a part, if it has one. Reflections that the rules are shown to respect have the same key.
    pub fn key(&self, part: &Part) -> Option<Vec<i64>> {
        let packing = &self.0.packing;
        Some(packing.key(&packing.pack(&State { position: part.clone().into(), mover: 0 })?))
    }

    /// A part that has this key.
    pub fn part(&self, key: &[i64]) -> Part {
        self.0.state(key).position.terms.swap_remove(0).0
    }

    /// A lister that charges its work to `budget`.
    pub fn lister(&self, budget: &Budget) -> PartLister<'_> {
        PartLister { lister: self.0.lister(budget), key: vec![0; self.words()], records: Vec::new() }
    }
}

impl PartLister<'_> {
    /// Visits each part that each move leaves, with whether it is the move's last; a move that leaves nothing gives `None`.
    ///
    /// It is false if the moves cannot be trusted: the rules have an error there, or lead to a part without a key.
    #[inline]
    pub fn list(&mut self, key: &[i64], mover: usize, mut visit: impl FnMut(Option<&[i64]>, bool)) -> Result<bool> {
        self.key.iter_mut().zip(key).for_each(|(own, word)| *own = *word);
        self.key[0] |= mover as i64;
        self.records.clear();
        match (self.lister)(&self.key, &mut self.records) {
            Ok(()) => {}
            Err(Failure::Error(error)) => return Err(error),
            Err(Failure::Fault(_) | Failure::TooLarge) => return Ok(false),
        }
        for record in self.records.chunks_exact_mut(KEY + self.key.len()) {
            record[KEY] &= !1;
            match sort_of(record) {
                STUCK => {}
                ENDS => visit(None, true),
                sort => visit(Some(&record[KEY..]), sort != AGAIN),
            }
        }
        Ok(true)
    }
}
