//! The xor over all paths of an automaton with very few states, at three look-ups a chunk.
//!
//! Only the parity of a number of paths matters, so all that is known above a chunk is a set of states, and so is all
//! that is known below it. Those two sets settle the chunk's digits of the xor.

use super::matrices::Entry;

pub(super) const MAX_STATES: usize = 4;

const SETS: usize = 1 << MAX_STATES;

/// The most chunks of one answer.
const MAX_CHUNKS: usize = u128::BITS as usize;

/// What one chunk makes of each set of states, which is a mask.
#[derive(Clone, Default)]
pub(super) struct Parities {
    /// Where an odd number of paths lead from a set.
    below: [u8; SETS],
    /// From where an odd number of paths lead into a set.
    above: [u8; SETS],
    /// The xor of the last track over the paths from one set into another.
    digits: [[u8; SETS]; SETS],
}

impl Parities {
    /// For a chunk of at most eight bits a track.
    pub fn of(matrix: &[Entry]) -> Parities {
        let (mut own, holding) = (Parities::default(), |state: u16| (0..SETS).filter(move |set| set >> state & 1 == 1));
        for &Entry { from, to, paths, xor } in matrix {
            let is_odd = (paths % 2) as u8;
            holding(to).for_each(|set| own.above[set] ^= is_odd << from);
            for set in holding(from) {
                own.below[set] ^= is_odd << to;
                holding(to).for_each(|other| own.digits[set][other] ^= xor as u8);
            }
        }
        own
    }
}

/// Whether an odd number of paths run from `starts` to `ends`, and the xor of their last tracks. The chunks have `width`
/// bits each and come from the top down; the table has each of their codes.
pub(super) fn xor(table: &[Parities], starts: &[usize], codes: &[u16], ends: &[usize], width: usize) -> (bool, u128) {
    let (mut below, mut set) = ([0; MAX_CHUNKS], set_of(ends));
    for (below, &code) in below.iter_mut().zip(codes).rev() {
        *below = set;
        set = table[usize::from(code)].above[usize::from(set) % SETS];
    }
    let (mut set, mut xor) = (set_of(starts), 0);
    for (&below, &code) in below.iter().zip(codes) {
        let (chunk, from) = (&table[usize::from(code)], usize::from(set) % SETS);
        xor = xor << (width % 64) | u128::from(chunk.digits[from][usize::from(below) % SETS]);
        set = chunk.below[from];
    }
    ((set & set_of(ends)).count_ones() % 2 == 1, xor)
}

/// The same xor for many rows, where it fits in a word. The rows step in turns, so that none waits for its last look-up.
pub(super) fn xor_of_rows<const ROWS: usize>(
    table: &[Parities],
    starts: &[usize],
    codes: &[[u16; ROWS]],
    ends: &[usize],
    width: usize,
) -> [u64; ROWS] {
    let mut below = vec![[set_of(ends); ROWS]; codes.len()];
    for chunk in (1..codes.len()).rev() {
        let (codes, sets) = (&codes[chunk], below[chunk]);
        for (row, set) in below[chunk - 1].iter_mut().enumerate() {
            *set = table[usize::from(codes[row])].above[usize::from(sets[row]) % SETS];
        }
    }
    let (mut sets, mut xors) = ([set_of(starts); ROWS], [0; ROWS]);
    for (below, codes) in below.iter().zip(codes) {
        for row in 0..ROWS {
            let (chunk, from) = (&table[usize::from(codes[row])], usize::from(sets[row]) % SETS);
            xors[row] = xors[row] << width | u64::from(chunk.digits[from][usize::from(below[row]) % SETS]);
            sets[row] = chunk.below[from];
        }
    }
    xors
}

fn set_of(states: &[usize]) -> u8 {
    states.iter().fold(0, |set, state| set | 1 << state)
}
