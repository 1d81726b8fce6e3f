//! The slow twin of the search: minimax by the rules, for up to 32 cells.

use grundy_core::Winner;
use rustc_hash::FxHashMap;

use super::{Convention, Player, Position};

struct Minimax {
    sets: Vec<u32>,
    convention: Convention,
    known: FxHashMap<[u32; 2], bool>,
}

impl Minimax {
    /// Whether `hero` can force a win. Players are 0 for the starter and 1 for the follower.
    fn wins(&mut self, hero: usize, free: u32, owned: [u32; 2], mover: usize) -> bool {
        let has_set = |player: usize| self.sets.iter().any(|set| set & !owned[player] == 0);
        if has_set(0) {
            return hero == 0;
        }
        match self.convention {
            Convention::MakerMaker if has_set(1) => return hero == 1,
            _ if free == 0 => return hero == 1 && self.convention == Convention::MakerBreaker,
            _ => {}
        }
        if let Some(&wins) = self.known.get(&owned) {
            return wins;
        }
        let mut results = (0..32).map(|cell| 1 << cell).filter(|cell| free & cell != 0).map(|cell| {
            let mut next = owned;
            next[mover] |= cell;
            self.wins(hero, free ^ cell, next, 1 - mover)
        });
        let wins = if mover == hero { results.any(|wins| wins) } else { results.all(|wins| wins) };
        self.known.insert(owned, wins);
        wins
    }
}

pub(crate) fn by_the_rules(position: Position<'_>) -> Winner {
    let bits = |cells: &mut dyn Iterator<Item = u32>| cells.fold(0, |bits, cell| bits | 1u32 << cell);
    let [free, starter, follower] =
        [None, Some(Player::Starter), Some(Player::Follower)].map(|owner| bits(&mut position.claims.cells_of(owner)));
    let mover = position.claims.mover() as usize;
    let wins = |hero| {
        let sets = position.sets.iter().map(|set| bits(&mut set.iter().copied())).collect();
        let mut minimax = Minimax { sets, convention: position.convention, known: FxHashMap::default() };
        minimax.wins(hero, free, [starter, follower], mover)
    };
    if wins(mover) {
        Winner::First
    } else if wins(1 - mover) {
        Winner::Second
    } else {
        Winner::Draw
    }
}
