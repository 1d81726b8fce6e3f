//! The two sorts of region as games for a search, on no more words than they need.

use grundy_core::{Bits, Budget};

use super::placement::Placement;
use super::placement_game::PlacementGame;
use super::rewriting::Rewriting;
use super::splitter::Splitter;
use super::structure::Structure;
use crate::search::{Component, Game, Lister, Next};

pub enum Moves {
    Placement(Placement),
    Rewriting(Rewriting<8>),
}

impl Moves {
    pub fn game<const N: usize>(&self, structure: &Structure) -> Box<dyn Game<N>> {
        let splitter = Splitter::new(structure);
        match self {
            Moves::Placement(placement) => Box::new(PlacementGame::new(placement, structure, splitter)),
            Moves::Rewriting(moves) => Box::new(RewritingGame { splitter, moves: moves.narrowed() }),
        }
    }
}

struct RewritingGame<const N: usize> {
    splitter: Splitter<N>,
    moves: Rewriting<N>,
}

impl<const N: usize> Game<N> for RewritingGame<N> {
    fn lister(&self, _: &Budget) -> Lister<'_, N> {
        Box::new(|state, mover, nexts| {
            self.moves.legal(state, mover).for_each(|it| nexts.push(Next { state: it.made(state), is_last: true }));
            Ok(true)
        })
    }

    fn split(&self, state: Bits<N>, components: &mut Vec<Component<N>>) {
        self.splitter.split(state, components);
    }
}
