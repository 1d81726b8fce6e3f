//! Trying the moves of a position: in what order, and which to leave out.

use std::cmp::Reverse;

use grundy_core::{Bits, Result};

use super::{Node, Search};
use crate::positional::family::weight;
use crate::positional::proof::Side::{Attacker, Defender};
use crate::positional::proof::{Proof, UNLIMITED};
use crate::positional::zones::Zones;

/// Added to the score of a move that threatens two sets. It outweighs any potential.
const DOUBLE_THREAT_BONUS: u64 = 1 << 56;

impl<const W: usize> Search<W> {
    pub(super) fn try_moves(&mut self, node: &Node<W>) -> Result<Proof<W>> {
        let first = self.moves.len();
        let threatening = self.push_moves(node);
        let proof = self.try_listed_moves(node, first, threatening);
        self.moves.truncate(first);
        proof
    }

    fn try_listed_moves(&mut self, node: &Node<W>, first: usize, threatening: Bits<W>) -> Result<Proof<W>> {
        let mut refutation = Proof::exact(node.mover.other(), Zones::EMPTY);
        let (mut hopeful, mut limit_left) = (node.free, node.quiet_limit);
        for index in first..self.moves.len() {
            let cell = Bits::single(self.moves[index].1.into());
            let is_charged = node.mover == Attacker && node.quiet_limit != UNLIMITED && !threatening.meets(cell);
            if !hopeful.meets(cell) || (is_charged && limit_left == 0) {
                continue;
            }
            limit_left -= u8::from(is_charged);
            let quiet_limit = if is_charged { limit_left } else { node.quiet_limit };
            let proof = self.solve_after(&Node { quiet_limit, ..node.clone() }, cell)?;
            if proof.winner == node.mover {
                return Ok(proof.with(cell));
            }
            refutation = refutation.and(self.rule_out(node, cell, proof, &mut hopeful));
        }
        Ok(if hopeful.is_empty() {
            refutation
        } else {
            Proof { quiet_limit: node.quiet_limit, ..refutation.with(hopeful) }
        })
    }

    /// Strikes from `hopeful` a move that `proof` refutes, every move outside its zone, and every move that it
    /// dominates. Returns the proof that covers them all.
    fn rule_out(&self, node: &Node<W>, cell: Bits<W>, mut proof: Proof<W>, hopeful: &mut Bits<W>) -> Proof<W> {
        *hopeful = *hopeful - cell;
        if !hopeful.is_within(proof.zones.first()) {
            *hopeful = *hopeful & proof.zones.first();
            proof.zones = proof.zones.after_extra_stone();
        }
        let undominated = if hopeful.is_empty() { *hopeful } else { *hopeful & self.cells_apart_from(node, cell) };
        if std::mem::replace(hopeful, undominated) == undominated { proof } else { proof.with(cell) }
    }

    /// The cells of the open sets that lack `cell`. Any other cell is no better a move, for either player.
    fn cells_apart_from(&self, node: &Node<W>, cell: Bits<W>) -> Bits<W> {
        let sets = self.sets(node, Attacker).iter().chain(self.sets(node, Defender));
        sets.fold(Bits::EMPTY, |cells, &set| if set.meets(cell) { cells } else { cells | set })
    }

    /// Lists the free cells, those with the most potential first, and returns those that make a threat.
    ///
    /// The attacker looks only at their own sets. The defender looks at both, and likes to gain a tempo.
    fn push_moves(&mut self, node: &Node<W>) -> Bits<W> {
        node.free.members().for_each(|cell| self.scores[cell as usize] = 0);
        let (mut threatening, mut doubly) = (Bits::EMPTY, Bits::EMPTY);
        for side in [Attacker, Defender].into_iter().filter(|&side| side == Attacker || node.mover == Defender) {
            for &set in &self.stack[node.sets[side as usize].clone()] {
                let needed = set & node.free;
                if side == node.mover && needed.count() == 2 {
                    doubly |= threatening & needed;
                    threatening |= needed;
                }
                let score = weight(needed.count() as usize);
                needed.members().for_each(|cell| self.scores[cell as usize] += score);
            }
        }
        doubly.members().for_each(|cell| self.scores[cell as usize] += DOUBLE_THREAT_BONUS);
        if node.mover == Defender {
            threatening.members().for_each(|cell| self.scores[cell as usize] += weight(2));
        }
        let first = self.moves.len();
        self.moves.extend(node.free.members().map(|cell| (Reverse(self.scores[cell as usize]), cell as u16)));
        self.moves[first..].sort_unstable();
        threatening
    }
}
