//! Counting the winning moves of jumping pawns without storing the pawns.

use crate::staircase::coins_to_move;

/// Blocks with fewer pawns than this are only counted.
const SHORT: usize = 32;

/// Takes the pawns of a [`Pawns`](crate::Pawns) position from left to right, and counts its winning moves.
///
/// Whether a stair offers a winning move depends on its parity, its coins, the coins below it and the value of the
/// whole. So it is enough to know how often each such triple occurs.
#[derive(Clone, Debug)]
pub struct PawnTally {
    /// The last square, less the number of pawns still to come.
    last_square_less_pawns: u64,
    /// The block that is being read, and the one before it.
    block: Block,
    above: Block,
    value: u64,
    /// By the parity of a stair, its coins and the coins below it.
    short: Vec<[[usize; SHORT]; SHORT]>,
    long: Vec<(bool, u64, u64)>,
}

/// Adjacent pawns, and the number of empty squares to their right.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    gaps: u64,
    pawns: u64,
}

impl PawnTally {
    /// For a board on which exactly `pawns` pawns stand before the last square.
    pub fn new(last_square: u64, pawns: u64) -> PawnTally {
        let (block, above, value, long) = Default::default();
        let short = vec![[[0; SHORT]; SHORT]; 2];
        PawnTally { last_square_less_pawns: last_square - pawns, block, above, value, short, long }
    }

    /// Adds a pawn to the right of all earlier ones.
    #[inline]
    pub fn push(&mut self, square: u64) {
        self.last_square_less_pawns += 1;
        // It wraps only if the pawns to come have no room, and then no count is asked for.
        let gaps = self.last_square_less_pawns.wrapping_sub(square);
        if gaps != self.block.gaps {
            self.start_block(gaps);
        }
        self.block.pawns += 1;
    }

    /// How many moves win, once all the pawns have come.
    pub fn count_winning_moves(mut self) -> usize {
        if self.block.gaps == 1 {
            return self.block.pawns as usize;
        }
        self.start_block(0);
        self.start_block(0);
        let wins =
            |&(is_odd, coins, below): &(bool, u64, u64)| coins_to_move(is_odd, coins, below, self.value).is_some();
        let mut count = self.long.iter().filter(|stair| wins(stair)).count();
        for (is_odd, table) in [false, true].into_iter().zip(&self.short) {
            for (coins, row) in (0..).zip(table) {
                count +=
                    (0..).zip(row).filter(|&(below, _)| wins(&(is_odd, coins, below))).map(|it| it.1).sum::<usize>();
            }
        }
        count
    }

    /// Records the block above the one that has just ended, as the coins below it are now known.
    #[inline]
    fn start_block(&mut self, gaps: u64) {
        let (above, ended) = (self.above, self.block);
        (self.above, self.block) = (ended, Block { gaps, pawns: 0 });
        if above.gaps <= 2 {
            return;
        }
        let (is_odd, below) = (above.gaps % 2 == 1, ended.pawns * u64::from(ended.gaps == above.gaps - 1));
        self.value ^= above.pawns * u64::from(is_odd);
        if above.pawns.max(below) < SHORT as u64 {
            self.short[usize::from(is_odd)][above.pawns as usize][below as usize] += 1;
        } else {
            self.long.push((is_odd, above.pawns, below));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pawns;

    #[test]
    fn counts_match_the_stored_position() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let (last_square, typical_block) = (1 + (random.u64(..400) >> random.u8(..6)), 1 << random.u8(1..7));
            let squares = Vec::from_iter((1..last_square).filter(|_| random.u8(..typical_block) > 0));
            let mut tally = PawnTally::new(last_square, squares.len() as u64);
            squares.iter().for_each(|&square| tally.push(square));
            let pawns = Pawns::new(last_square, squares).unwrap();
            assert_eq!(tally.count_winning_moves(), pawns.count_winning_moves(), "{pawns:?}");
        }
    }
}
