//! The two sorts of region as games for a search, on no more words than they need.

use grundy_core::{Bits, Budget};

use super::placement::Placement;
use super::placement_game::PlacementGame;
use super::rewriting::{Rewrite, Rewriting};
use super::splitter::Splitter;
use super::structure::{Structure, narrowed};
use crate::search::{Component, Game, Lister, Next};

pub enum Moves {
    Placement(Placement),
    Rewriting(Rewriting),
}

impl Moves {
    pub fn game<const N: usize>(&self, structure: &Structure) -> Box<dyn Game<N>> {
        let splitter = Splitter::new(structure);
        match self {
            Moves::Placement(placement) => Box::new(PlacementGame::new(placement, structure, splitter)),
            Moves::Rewriting(Rewriting { by_trigger }) => {
                let narrow = |&Rewrite { mask, wanted, cleared, set }| {
                    let [mask, wanted, cleared, set] = [mask, wanted, cleared, set].map(narrowed);
                    Rewrite { mask, wanted, cleared, set }
                };
                let by_trigger: [Vec<Vec<_>>; 2] =
                    by_trigger.each_ref().map(|all| all.iter().map(|own| own.iter().map(narrow).collect()).collect());
                let triggers =
                    |all: &Vec<Vec<_>>| (0..).zip(all).filter(|it| !it.1.is_empty()).map(|it| it.0).collect();
                Box::new(RewritingGame { splitter, triggers: by_trigger.each_ref().map(triggers), by_trigger })
            }
        }
    }
}

struct RewritingGame<const N: usize> {
    splitter: Splitter<N>,
    triggers: [Bits<N>; 2],
    by_trigger: [Vec<Vec<Rewrite<Bits<N>>>>; 2],
}

impl<const N: usize> Game<N> for RewritingGame<N> {
    fn lister(&self, _: &Budget) -> Lister<'_, N> {
        Box::new(|state, mover, nexts| {
            for trigger in (state & self.triggers[mover]).members() {
                let legal = self.by_trigger[mover][trigger as usize].iter().filter(|it| state & it.mask == it.wanted);
                nexts.extend(legal.map(|it| Next { state: (state - it.cleared) | it.set, is_last: true }));
            }
            Ok(true)
        })
    }

    fn split(&self, state: Bits<N>, components: &mut Vec<Component<N>>) {
        self.splitter.split(state, components);
    }
}
