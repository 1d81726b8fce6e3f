//! Play on the set of moves that are still open.
//!
//! More open moves never harm a player, who need not make them. Every argument here rests on that.

use grundy_core::{Bits, Budget};

use super::placement::Placement;
use super::splitter::Splitter;
use super::structure::{Structure, narrowed};
use crate::search::{Component, Estimate, Game, Lister, Next};

pub struct PlacementGame<const N: usize> {
    splitter: Splitter<N>,
    of_player: [Bits<N>; 2],
    closes: Vec<Bits<N>>,
    /// Whether each move is closed by just those that it closes.
    is_mutual: bool,
}

impl<const N: usize> PlacementGame<N> {
    pub fn new(placement: &Placement, structure: &Structure, splitter: Splitter<N>) -> PlacementGame<N> {
        let (closes, is_mutual) = (placement.closes.iter().copied(), placement.closes == structure.links);
        PlacementGame {
            splitter,
            of_player: placement.of_player.map(narrowed),
            closes: closes.map(narrowed).collect(),
            is_mutual,
        }
    }

    /// A move is no worse than another if it closes no move of the mover that the other leaves, and each move of the
    /// opponent that the other closes. Where closing is mutual, the two moves themselves do not count: each leaves the
    /// other as a move that nothing can close.
    fn list(&self, state: Bits<N>, mover: usize, nexts: &mut Vec<Next<N>>) {
        let (own, theirs) = (state & self.of_player[mover], state - self.of_player[mover]);
        let mut kept = own;
        for at in own.members() {
            let (closed, itself) = (self.closes[at as usize] & state, Bits::single(at));
            let (mut losses, mut rivals) = (closed & own, kept - itself);
            if !kept.meets(itself) {
                continue;
            }
            if self.is_mutual {
                losses = losses - itself;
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

    /// No more of these moves can be made than the number of groups, within each of which all close one another.
    #[inline(always)]
    fn most_made(&self, mut moves: Bits<N>) -> i16 {
        let mut groups = 0;
        while !moves.is_empty() {
            let mut fitting = moves;
            while !fitting.is_empty() {
                let at = fitting.first();
                (moves, fitting) = (moves - Bits::single(at), (fitting & self.closes[at as usize]) - Bits::single(at));
            }
            groups += 1;
        }
        groups
    }

    /// Picks moves of which none closes another, and counts those that the opponent cannot close and those of which the
    /// opponent can close only one at a time.
    #[inline(always)]
    fn reserves(&self, mut own: Bits<N>, theirs: Bits<N>) -> [i16; 2] {
        let mut safe = own - theirs.members().fold(Bits::EMPTY, |all, at| all | self.closes[at as usize]);
        let (mut counts, mut threats) = ([0; 2], Bits::EMPTY);
        while !safe.is_empty() {
            let closed = self.closes[safe.first() as usize];
            (safe, own, counts[0]) = (safe - closed, own - closed, counts[0] + 1);
        }
        while !own.is_empty() {
            let at = own.first();
            let closed = self.closes[at as usize];
            let is_taken = !closed.meets(threats);
            let removed = std::hint::select_unpredictable(is_taken, closed, Bits::single(at));
            (own, threats, counts[1]) = (own - removed, threats | removed & theirs, counts[1] + i16::from(is_taken));
        }
        counts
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

    /// A player who moves second makes all safe moves and half of the others, and the opponent no more than possible.
    fn estimate(&self, state: Bits<N>) -> Option<Estimate> {
        self.is_mutual.then(|| {
            let moves = self.of_player.map(|own| own & state);
            let most = moves.map(|own| self.most_made(own));
            let reserves = [0, 1].map(|player| self.reserves(moves[player], moves[1 - player]));
            let worth = |player: usize| {
                4 * (most[player] + reserves[player][0]) + 2 * reserves[player][1] + moves[player].count() as i16
            };
            let sure = [0, 1].map(|player| reserves[player][0] + reserves[player][1] / 2 - most[1 - player]);
            Estimate { sure, guess: worth(0) - worth(1) }
        })
    }
}
