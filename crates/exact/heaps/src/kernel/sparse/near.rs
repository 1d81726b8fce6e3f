//! The moves that stay within a block, so that each heap must wait for those before it.

use super::moves::{Move, Word};
use grundy_lanes::{Lanes, MAX_WIDTH};

/// One word of options for each heap of a block.
pub(super) type Row = [Word; MAX_WIDTH];

/// What the moves shorter than a block pass on from a common heap to the heaps after it.
pub(super) struct NearMoves {
    moves: Vec<Move>,
    words: usize,
    /// By word of options and by the heap's index: the options of the heap at each distance.
    effects: Vec<Row>,
}

impl NearMoves {
    pub fn new(moves: &[Move]) -> NearMoves {
        let moves = moves.iter().copied().filter(|near| near.distance < MAX_WIDTH).collect();
        NearMoves { moves, words: 0, effects: Vec::new() }
    }

    /// Gets ready for options of this many words.
    pub fn prepare(&mut self, words: usize) {
        if self.words == words {
            return;
        }
        let indices = 64 * words + 1;
        (self.words, self.effects) = (words, vec![[Word::default(); MAX_WIDTH]; words * indices]);
        for (index, near) in (0..indices).flat_map(|index| self.moves.iter().map(move |near| (index, near))) {
            let option = index ^ near.index as usize;
            if let Some(effect) = self.effects.get_mut(option / 64 * indices + index) {
                effect[near.distance][option % 64 / 8] |= 1 << (option % 8);
            }
        }
    }

    /// The least missing common index of each heap of a vector, supposing that every heap before it takes its own.
    /// It is 64 times the number of words where none is missing.
    ///
    /// Heaps go in teams whose words fill a vector. Within a team, options pass from heap to heap; then the whole team's
    /// options are added to each later team at once.
    #[inline(always)]
    pub fn least_missing<L: Lanes>(&self, options: &mut [Row]) -> [u16; MAX_WIDTH] {
        // The usual case is compiled without a loop over the words.
        match options {
            [_] => self.least_missing_in::<L>(&mut options[..1]),
            _ => self.least_missing_in::<L>(options),
        }
    }

    #[inline(always)]
    fn least_missing_in<L: Lanes>(&self, options: &mut [Row]) -> [u16; MAX_WIDTH] {
        let (team, stride) = (L::WIDTH / size_of::<Word>(), 64 * options.len() + 1);
        let effects = &self.effects[..options.len() * stride];
        let mut indices = [0; MAX_WIDTH];
        for first in (0..size_of::<Word>()).map(|number| number * team) {
            let mut members = [0; MAX_WIDTH / size_of::<Word>()];
            for member in 0..team {
                for (word, options) in options.iter().enumerate() {
                    let mut set = u64::from_le_bytes(options[first + member]);
                    for earlier in 0..member {
                        set |= u64::from_le_bytes(effects[word * stride + members[earlier]][member - earlier]);
                    }
                    members[member] += if members[member] == 64 * word { set.trailing_ones() as usize } else { 0 };
                }
                indices[first + member] = members[member] as u16;
            }
            for (word, options) in options.iter_mut().enumerate() {
                for later in (first / team + 1..size_of::<Word>()).map(|number| number * team) {
                    let mut sets = L::load(options[later..].as_flattened());
                    for member in 0..team {
                        sets = sets.or(L::load(
                            effects[word * stride + members[member]][later - first - member..].as_flattened(),
                        ));
                    }
                    sets.store(options[later..].as_flattened_mut());
                }
            }
        }
        indices
    }
}
