//! The moves that stay within a block, so that each heap must wait for those before it.
//!
//! The *close* moves, over fewer than [`CLOSE`] heaps, are looked up heap by heap. The others are applied for a team
//! of heaps at a time, to a vector of later heaps at a time. By then the team is some way behind, so little waits.

use grundy_lanes::{Lanes, MAX_WIDTH};

use super::history::GROUP;
use super::moves::{Move, Sets};

/// The groups in a word.
pub(super) const GROUPS_PER_WORD: usize = 64 / GROUP;

const CLOSE: usize = 8;

/// A set of 64 indices that are not known to be options; little-endian.
type Word = [u8; 8];

/// One word for each heap of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Gaps([Word; MAX_WIDTH]);

impl Gaps {
    pub const ALL: Gaps = Gaps([[u8::MAX; 8]; MAX_WIDTH]);

    /// Takes the gaps of a vector of heaps from their options in the word's groups.
    ///
    /// Three perfect shuffles turn eight vectors of bytes into eight bytes for each lane.
    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, [[a, b], [c, d], [e, f], [g, h]]: [Sets<L>; GROUPS_PER_WORD]) {
        for (piece, lanes) in shuffle(shuffle(shuffle([a, b, c, d, e, f, g, h]))).into_iter().enumerate() {
            lanes.xor(L::splat(u8::MAX)).store(&mut self.0.as_flattened_mut()[piece * L::WIDTH..]);
        }
    }

    pub fn remove(&mut self, lane: usize, index: usize) {
        self.0[lane][index % 64 / 8] &= !(1 << (index % 8));
    }

    #[inline(always)]
    fn of(&self, lane: usize) -> u64 {
        u64::from_le_bytes(self.0[lane])
    }
}

#[inline(always)]
fn shuffle<L: Lanes>(planes: [L; 8]) -> [L; 8] {
    let ([a, b], [c, d]) = (planes[0].zip(planes[4]), planes[1].zip(planes[5]));
    let ([e, f], [g, h]) = (planes[2].zip(planes[6]), planes[3].zip(planes[7]));
    [a, b, c, d, e, f, g, h]
}

/// Repeats the body for each number below [`CLOSE`]. The compiler would keep a loop, and the latest indices in memory.
macro_rules! for_each_member {
    ($member:ident => $body:block) => {
        for_each_member!($member => $body 0 1 2 3 4 5 6 7)
    };
    ($member:ident => $body:block $($number:literal)+) => {{$(
        let $member: usize = $number;
        $body
    )+}};
}

/// What the moves shorter than a block pass on from a common heap to the heaps after it.
pub(super) struct NearMoves {
    moves: Vec<Move>,
    words: usize,
    /// By the heap's index and then by word: the gaps that it leaves at each close distance. The last index, which
    /// stands for a heap with no gap, has no effect.
    close: Vec<[u64; CLOSE]>,
    /// Likewise for the other distances.
    far: Vec<Gaps>,
    /// For one word, if the only move of distance 1 is a shrink or there is none.
    simple: Option<Box<Simple>>,
}

/// The close moves, laid out so that a heap waits as little as it can for the one before.
struct Simple {
    /// All bits if a heap can shrink by 1, and otherwise none.
    shrinks: u64,
    /// By distance and index.
    close: [[u64; 65]; CLOSE],
}

impl NearMoves {
    pub fn new(moves: &[Move]) -> NearMoves {
        let moves = moves.iter().copied().filter(|near| near.distance < MAX_WIDTH).collect();
        NearMoves { moves, words: 0, close: Vec::new(), far: Vec::new(), simple: None }
    }

    /// Gets ready for gaps of this many words.
    pub fn prepare(&mut self, words: usize) {
        if self.words == words {
            return;
        }
        let rows = (64 * words + 1) * words;
        (self.words, self.close, self.far) = (words, vec![[u64::MAX; CLOSE]; rows], vec![Gaps::ALL; rows]);
        for (index, near) in (0..64 * words).flat_map(|index| self.moves.iter().map(move |near| (index, near))) {
            let option = index ^ near.index as usize;
            let row = index * words + option / 64;
            match near.distance {
                _ if option >= 64 * words => {}
                ..CLOSE => self.close[row][near.distance] &= !(1 << (option % 64)),
                _ => self.far[row].remove(near.distance, option),
            }
        }
        let mut shortest = self.moves.iter().filter(|near| near.distance == 1);
        self.simple = (words == 1 && shortest.clone().all(|near| near.index == 0)).then(|| {
            let close = std::array::from_fn(|distance| std::array::from_fn(|index| self.close[index][distance]));
            Box::new(Simple { shrinks: shortest.next().map_or(0, |_| u64::MAX), close })
        });
    }

    /// The least missing common index of each heap of a vector, supposing that every heap before it takes its own.
    /// It is 64 times the number of words where none is missing.
    #[inline(always)]
    pub fn least_missing<L: Lanes>(&self, gaps: &mut [Gaps], indices: &mut [u16; MAX_WIDTH]) {
        match &self.simple {
            Some(simple) => self.least_in_one_word::<L>(simple, &mut gaps[0], indices),
            None => self.least_in_any_word::<L>(gaps, indices),
        }
    }

    #[inline(always)]
    fn least_in_one_word<L: Lanes>(&self, simple: &Simple, gaps: &mut Gaps, indices: &mut [u16; MAX_WIDTH]) {
        let (team, far) = (L::WIDTH / size_of::<Word>(), &self.far[..65]);
        // The latest indices by their lane modulo `CLOSE`, and what a shrink by 1 reaches.
        let (mut latest, mut taken) = ([64; CLOSE], 0);
        for first in (0..L::WIDTH / CLOSE).map(|number| number * CLOSE) {
            for_each_member!(member => {
                let mut set = gaps.of(first + member);
                for distance in (2..CLOSE).rev() {
                    set &= simple.close[distance][latest[(member + CLOSE - distance) % CLOSE]];
                }
                set &= !taken;
                taken = set & set.wrapping_neg() & simple.shrinks;
                latest[member] = set.trailing_zeros() as usize;
                indices[first + member] = latest[member] as u16;
                if (member + 1).is_multiple_of(team) {
                    let members = member + 1 - team;
                    pass_on::<L>(gaps, first + members, |member| &far[latest[members + member]]);
                }
            });
        }
    }

    #[inline(always)]
    fn least_in_any_word<L: Lanes>(&self, gaps: &mut [Gaps], indices: &mut [u16; MAX_WIDTH]) {
        let (team, words) = (L::WIDTH / size_of::<Word>(), gaps.len());
        // The close effects of the latest heaps, by their lane modulo `CLOSE`.
        let mut latest = [&self.close[64 * words * words..][..words]; CLOSE];
        for first in (0..L::WIDTH / CLOSE).map(|number| number * CLOSE) {
            for_each_member!(member => {
                // Close moves seldom fill the first word that has a gap, so it is found without waiting for them.
                let (mut word, mut is_full) = (0, true);
                for gaps in &gaps[..words - 1] {
                    is_full &= gaps.of(first + member) == 0;
                    word += usize::from(is_full);
                }
                let index = loop {
                    let Some(gaps) = gaps.get(word) else { break 64 * words };
                    let mut set = gaps.of(first + member);
                    for distance in (1..CLOSE).rev() {
                        set &= latest[(member + CLOSE - distance) % CLOSE][word][distance];
                    }
                    if set != 0 {
                        break 64 * word + set.trailing_zeros() as usize;
                    }
                    word += 1;
                };
                (latest[member], indices[first + member]) = (&self.close[index * words..][..words], index as u16);
                if (member + 1).is_multiple_of(team) {
                    let first = first + member + 1 - team;
                    for (word, gaps) in gaps.iter_mut().enumerate() {
                        pass_on::<L>(gaps, first, |member| &self.far[usize::from(indices[first + member]) * words + word]);
                    }
                }
            });
        }
    }
}

/// Applies the far moves of the team that starts in the lane `first`.
#[inline(always)]
fn pass_on<'a, L: Lanes>(gaps: &mut Gaps, first: usize, effect_of: impl Fn(usize) -> &'a Gaps) {
    let team = L::WIDTH / size_of::<Word>();
    let mut effects = [&Gaps::ALL; CLOSE];
    for (member, effect) in effects.iter_mut().enumerate().take(team) {
        *effect = effect_of(member);
    }
    let mut distance = CLOSE;
    while distance <= L::WIDTH - team && first + distance <= L::WIDTH - team {
        let later = gaps.0[first + distance..].as_flattened_mut();
        let mut sets = L::load(later);
        for (member, effect) in effects.iter().enumerate().take(team) {
            sets = sets.and(L::load(effect.0[distance - member..].as_flattened()));
        }
        sets.store(later);
        distance += team;
    }
}
