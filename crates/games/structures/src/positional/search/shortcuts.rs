//! Settling a position without trying its moves.

use grundy_core::{Bits, Result};

use super::{Node, Outlook, Search};
use crate::positional::family::{ERDOS_SELFRIDGE_BOUND, first_component};
use crate::positional::proof::Proof;
use crate::positional::proof::Side::{Attacker, Defender};
use crate::positional::zones::Zones;

/// Above this potential, a family with more sets than cells so seldom has a pairing that none is sought.
const PAIRABLE_POTENTIAL: u64 = 3 * ERDOS_SELFRIDGE_BOUND;

impl<const W: usize> Search<W> {
    /// Settles a position by a theorem, or by smaller positions.
    pub(super) fn shortcut(&mut self, node: &Node<W>, attack: &Outlook<W>) -> Result<Option<Proof<W>>> {
        if node.sets[Defender as usize].is_empty()
            && let Some(proof) = self.simplify(node)?
        {
            return Ok(Some(proof));
        }
        if node.mover == Defender {
            return Ok(None);
        }
        let cells = attack.cells & node.free;
        let sets = &self.stack[node.sets[Attacker as usize].clone()];
        let may_pair = attack.potential < PAIRABLE_POTENTIAL || sets.len() <= cells.count() as usize;
        let paired = if may_pair { self.pairer.pair_all(sets, cells, &mut self.meter)? } else { None };
        // A pairing is preferred to the bound, since it relies on fewer cells.
        let needed = paired.or((attack.potential < ERDOS_SELFRIDGE_BOUND).then_some(cells));
        Ok(needed.map(|cells| Proof::exact(Defender, Zones::of(cells))))
    }

    /// The reductions that hold when the defender has no sets, so that a move cannot gain a tempo for them.
    fn simplify(&mut self, node: &Node<W>) -> Result<Option<Proof<W>>> {
        // Two cells that are in the same sets can be paired, which blocks those sets at no cost.
        let twins = self.twins(node);
        if !twins.is_empty() {
            let proof = self.solve_without(node.clone(), Attacker, twins)?;
            return Ok(Some(if proof.winner == Defender { proof.with(twins) } else { proof }));
        }
        // Moving first, the attacker wins exactly if they win in one of the independent parts.
        let part =
            if node.mover == Attacker { first_component(self.sets(node, Attacker), node.free) } else { node.free };
        if part == node.free {
            return Ok(None);
        }
        let mut defence = Proof::exact(Defender, Zones::EMPTY);
        for closed in [node.free - part, part] {
            match self.solve_without(node.clone(), Attacker, closed)? {
                proof if proof.winner == Attacker => return Ok(Some(proof)),
                proof => defence = defence.and(proof),
            }
        }
        Ok(Some(defence))
    }

    /// Disjoint pairs of free cells that are in exactly the same sets of the attacker.
    fn twins(&mut self, node: &Node<W>) -> Bits<W> {
        node.free.members().for_each(|cell| self.companions[cell as usize] = node.free);
        for &set in &self.stack[node.sets[Attacker as usize].clone()] {
            (set & node.free)
                .members()
                .for_each(|cell| self.companions[cell as usize] = self.companions[cell as usize] & set);
        }
        let (mut twins, mut seen) = (Bits::EMPTY, Bits::EMPTY);
        for cell in node.free.members() {
            let partner = (self.companions[cell as usize] & (seen - twins))
                .members()
                .find(|&other| self.companions[other as usize].contains(cell));
            twins |= partner.map_or(Bits::EMPTY, |partner| [cell, partner].into_iter().collect());
            seen |= Bits::single(cell);
        }
        twins
    }
}
