//! The two sorts of region as games for a search, on no more words than they need.

use grundy_core::{Bits, Budget};

use super::placement::Placement;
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
            Moves::Placement(Placement { of_player, closes }) => {
                let is_mutual = *closes == structure.links;
                let closes = closes.iter().copied().map(narrowed).collect();
                Box::new(PlacementGame { splitter, of_player: of_player.map(narrowed), closes, is_mutual })
            }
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

struct PlacementGame<const N: usize> {
    splitter: Splitter<N>,
    of_player: [Bits<N>; 2],
    closes: Vec<Bits<N>>,
    /// Whether each move is closed by just those that it closes.
    is_mutual: bool,
}

impl<const N: usize> PlacementGame<N> {
    /// A move is no worse than another if it closes no move of the mover that the other leaves, and each move of the
    /// opponent that the other closes. Where closing is mutual, the two moves themselves do not count: each leaves the
    /// other as a move that nothing can close.
    fn list(&self, state: Bits<N>, mover: usize, nexts: &mut Vec<Next<N>>) {
        let (own, theirs) = (state & self.of_player[mover], state - self.of_player[mover]);
        let mut kept = own;
        for at in own.members() {
            let closed = self.closes[at as usize] & state;
            let itself = Bits::single(at);
            // Any move that this one beats closes all its other losses.
            let mut rivals = kept - itself;
            if !kept.meets(itself) {
                continue;
            }
            let losses = if self.is_mutual { (closed & own) - itself } else { closed & own };
            if self.is_mutual {
                rivals = losses.members().fold(rivals, |rivals, lost| rivals & self.closes[lost as usize]);
            }
            for other in rivals.members() {
                let other_closed = self.closes[other as usize];
                if losses.is_within(other_closed) && (other_closed & theirs).is_within(closed) {
                    kept = kept - Bits::single(other);
                }
            }
        }
        nexts.extend(kept.members().map(|at| Next { state: state - self.closes[at as usize], is_last: true }));
    }
}

impl<const N: usize> Game<N> for PlacementGame<N> {
    fn lister(&self, _: &Budget) -> Lister<'_, N> {
        Box::new(|state, mover, nexts| {
            self.list(state, mover, nexts);
            Ok(true)
        })
    }

    fn split(&self, state: Bits<N>, components: &mut Vec<Component<N>>) {
        self.splitter.split(state, components);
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
