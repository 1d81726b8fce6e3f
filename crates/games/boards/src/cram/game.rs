//! Cram on a bit board.
//!
//! A *marked* cell may be covered alone. Marks stand in for cells that only ever serve as the other half of a domino:
//!
//! - A cell with one neighbour marks that neighbour.
//! - Two unmarked cells with the same two neighbours, on a diagonal of a square, mark both. Whichever is covered first,
//!   a partner is left for the other.
//! - An unmarked cell whose neighbours are all marked is taken off the board, since each may be covered without it.
//!
//! So many shapes with the same moves share one entry, and some fall apart.

use grundy_core::{Bits, Result};
use grundy_search::{Game, Options};

use crate::parts::{Grid, OnGrid, PartSearch, Shape, part_search};

/// The cells, and which of them are marked.
type Board<const N: usize> = Shape<N, 2>;

#[derive(Clone)]
struct CramGame<const N: usize, const STRIDE: u32>;

impl<const N: usize, const STRIDE: u32> CramGame<N, STRIDE> {
    /// The xor of the values of the trivial parts, and the other parts.
    #[inline(always)]
    fn reduce(cells: Bits<N>, marked: Bits<N>) -> (u32, impl Iterator<Item = Board<N>>) {
        let (steps, around) = (Grid::<N, STRIDE>::steps, Grid::<N, STRIDE>::around);
        let [right, left, down, up] = steps(cells);
        let two_neighbours = (right & left) | (down & up) | ((right | left) & (down | up));
        let loose = cells & !marked & !two_neighbours;
        let marked = (marked | around(loose) | Self::beside_twins(cells, marked)) & cells & !loose;
        let plain = cells & !marked & !loose;
        let cells = marked | (plain & around(plain));
        // Room for one move is worth 1. That is two loose cells side by side, or a marked cell on its own.
        let lone = cells & !around(cells);
        let [_, left, _, up] = steps(loose);
        let single_moves = (lone | (loose & (left | up))).count();
        (single_moves % 2, Grid::<N, STRIDE>::parts(Shape([cells ^ lone, marked])))
    }

    /// The cells next to two unmarked ones that have just the same two neighbours.
    #[inline(always)]
    fn beside_twins(cells: Bits<N>, marked: Bits<N>) -> Bits<N> {
        let [has_left, has_right, has_above, has_below] = Grid::<N, STRIDE>::steps(cells);
        let corners = cells & !marked & (has_left ^ has_right) & (has_above ^ has_below);
        let (top, bottom) = (corners & has_below, (corners & has_above) >> STRIDE);
        // Squares are known by their top left cells. One on its own has twins on both diagonals, and only one pair can go.
        let falling = top & has_right & (bottom & has_left) >> 1;
        let rising = (top & has_left) >> 1 & bottom & has_right & !falling;
        (falling << 1 | rising) | (rising << 1 | falling) << STRIDE
    }
}

impl<const N: usize, const STRIDE: u32> Game for CramGame<N, STRIDE> {
    type Position = Board<N>;

    fn options(&mut self, &Shape([cells, marked]): &Board<N>, options: &mut Options<Board<N>>) -> Result<()> {
        let [_, left, _, up] = Grid::<N, STRIDE>::steps(cells);
        let middle = Grid::<N, STRIDE>::middle_rows(cells);
        for band in [cells & middle, cells & !middle] {
            for &(first_cells, step) in &[(band & up, STRIDE), (band & left, 1), (band & marked, 0)] {
                for cell in first_cells.members() {
                    let covered = Bits::single(cell) | Bits::single(cell + step);
                    let (nimber, parts) = Self::reduce(cells ^ covered, marked & !covered);
                    options.push_with_nimber(nimber, parts)?;
                    if options.suffice() {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn effort(&self, &Shape([cells, marked]): &Board<N>) -> u32 {
        Grid::<N, STRIDE>::effort(cells) + 12 * marked.count()
    }
}

impl OnGrid for super::Cram {
    fn search<const N: usize, const STRIDE: u32>(bits: Vec<u32>) -> Box<dyn PartSearch> {
        part_search(CramGame::<N, STRIDE>, move |_, taken| {
            let (nimber, parts) = CramGame::<N, STRIDE>::reduce(Bits::left_of(&bits, taken), Bits::EMPTY);
            (nimber, parts.collect())
        })
    }
}
