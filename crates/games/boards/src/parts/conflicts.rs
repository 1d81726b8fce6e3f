//! Node Kayles on the subsets of any small graph.
//!
//! Any game whose moves only rule out other moves is this game on the graph of conflicts between its moves.

use std::sync::Arc;

use grundy_core::{Bits, Result};
use grundy_search::{Game, Options};

use super::search::IsOpen;
use super::symmetries::Symmetries;
use super::thin::{is_thin, thin_search};
use super::{PartSearch, part_search};

/// A search of at most 512 moves. `conflicts` lists, for each, the moves that it rules out, itself among them.
pub(crate) fn conflict_search(conflicts: &[Vec<u32>], open: IsOpen) -> Box<dyn PartSearch> {
    if is_thin(conflicts) { thin_search(conflicts, open) } else { subset_search(conflicts, open) }
}

/// The search that suits any graph.
pub(super) fn subset_search(conflicts: &[Vec<u32>], open: IsOpen) -> Box<dyn PartSearch> {
    match conflicts.len() {
        ..=64 => Conflicts::<1>::search(conflicts, open),
        65..=128 => Conflicts::<2>::search(conflicts, open),
        129..=256 => Conflicts::<4>::search(conflicts, open),
        _ => Conflicts::<8>::search(conflicts, open),
    }
}

/// A position is a connected set of moves.
#[derive(Clone)]
struct Conflicts<const N: usize> {
    conflicts: Arc<[Bits<N>]>,
    symmetries: Arc<Symmetries>,
    scratch: Vec<Bits<N>>,
}

impl<const N: usize> Conflicts<N> {
    fn search(lists: &[Vec<u32>], open: IsOpen) -> Box<dyn PartSearch> {
        assert!(lists.len() <= Bits::<N>::CAPACITY as usize, "the moves must fit the set");
        let conflicts = lists.iter().map(|list| list.iter().copied().collect()).collect();
        let game = Conflicts::<N> { conflicts, symmetries: Symmetries::new(lists).into(), scratch: Vec::new() };
        part_search(game, move |game, taken| {
            let (moves, mut parts) = (0..game.conflicts.len() as u32, Vec::new());
            (game.split(moves.filter(|&played| open(taken, played)).collect(), &mut parts), parts)
        })
    }

    /// Adds the parts of `moves` that need search to `parts`, and returns the xor of the values of the others.
    #[inline]
    fn split(&self, mut moves: Bits<N>, parts: &mut Vec<Bits<N>>) -> u32 {
        let mut nimber = 0;
        while !moves.is_empty() {
            let part = self.first_part(moves);
            moves = moves ^ part;
            // One or two moves in conflict leave room for just one.
            if part.count() <= 2 { nimber ^= 1 } else { parts.extend(self.symmetries.canonical(part)) }
        }
        nimber
    }

    #[inline]
    fn first_part(&self, moves: Bits<N>) -> Bits<N> {
        let (mut part, mut spread) = (Bits::single(moves.first()), Bits::EMPTY);
        while part != spread && part != moves {
            let next = (part ^ spread).first();
            spread |= Bits::single(next);
            part |= self.conflicts[next as usize] & moves;
        }
        part
    }
}

impl<const N: usize> Game for Conflicts<N> {
    type Position = Bits<N>;

    fn options(&mut self, &moves: &Bits<N>, options: &mut Options<Bits<N>>) -> Result<()> {
        let mut parts = std::mem::take(&mut self.scratch);
        for played in moves.members() {
            let nimber = self.split(moves & !self.conflicts[played as usize], &mut parts);
            options.push_with_nimber(nimber, parts.drain(..))?;
            if options.suffice() {
                break;
            }
        }
        self.scratch = parts;
        Ok(())
    }

    fn effort(&self, moves: &Bits<N>) -> u32 {
        moves.count()
    }
}
