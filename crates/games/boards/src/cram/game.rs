//! Cram on a bit board, as a game for the search.

use std::slice;

use grundy_core::{Bits, Result};
use grundy_lanes::{Isa, words};
use grundy_search::{Game, Options};

use super::batch::Batch;
use super::effort::Rate;
use super::moves::{Board, Moves};
use crate::parts::{OnGrid, PartSearch, part_search};

/// Most questions are settled by one of this many moves. No size depends on the vectors, so neither do node counts.
const FIRST_BATCH: usize = 8;
const LATER_BATCHES: usize = 48;

#[derive(Clone)]
struct CramGame<const N: usize, const STRIDE: u32> {
    isa: Isa,
    batch: Batch<N, STRIDE>,
}

impl<const N: usize, const STRIDE: u32> Game for CramGame<N, STRIDE> {
    type Position = Board<N>;

    fn options(&mut self, &board: &Board<N>, options: &mut Options<Board<N>>) -> Result<()> {
        let (mut moves, mut limit) = (Moves::new(board), FIRST_BATCH);
        while !moves.is_empty() && !options.suffice() {
            self.batch.play(self.isa, board, &mut moves, limit);
            options.push_all(self.batch.nimbers(), self.batch.parts(), self.batch.owners())?;
            limit = LATER_BATCHES;
        }
        Ok(())
    }

    fn effort(&self, board: &Board<N>) -> u32 {
        let mut efforts = Vec::new();
        self.efforts(slice::from_ref(board), &mut efforts);
        efforts[0]
    }

    fn efforts(&self, boards: &[Board<N>], efforts: &mut Vec<u32>) {
        words::run(self.isa, Rate::<N, STRIDE> { boards, efforts });
    }

    fn least_rare_value(&self) -> u32 {
        4
    }
}

impl OnGrid for super::Cram {
    fn search<const N: usize, const STRIDE: u32>(bits: Vec<u32>) -> Box<dyn PartSearch> {
        // Every kernel gives the same results, so a name that is not understood need not stop the search.
        let isa = Isa::chosen_or_portable();
        part_search(CramGame::<N, STRIDE> { isa, batch: Batch::new() }, move |_, taken| {
            let mut batch = Batch::<N, STRIDE>::new();
            batch.pass(isa, Board { cells: Bits::left_of(&bits, taken), marked: Bits::EMPTY });
            let parts = batch.parts().filter(|part| !part.cells.is_empty());
            (batch.nimbers().sum(), parts.collect())
        })
    }
}
