//! Bit boards: neighbours, connected parts, and one form for all the ways to place a shape.
//!
//! The functions here are the search's inner loop. They are inlined by force, so that shapes stay in registers.

use std::hint::select_unpredictable;

use grundy_core::Bits;

/// Rows of `STRIDE` cells in the bits of `N` words. The stride is 4, 8 or 16, and a square of that side must fit.
pub(crate) struct Grid<const N: usize, const STRIDE: u32>;

impl<const N: usize, const STRIDE: u32> Grid<N, STRIDE> {
    pub const FIRST_ROW: u64 = (1 << STRIDE) - 1;
    pub const FIRST_COLUMN: u64 = u64::MAX / Self::FIRST_ROW;

    /// For each bit of a column's number, the cells that a transposition swaps with others further on.
    pub const DIAGONAL_SWAPS: [Bits<N>; 4] = {
        let mut swaps = [Bits::EMPTY; 4];
        let mut index = 0;
        while index < 4 * STRIDE * STRIDE {
            let (level, cell) = (index as usize % 4, index / 4);
            if !(cell / STRIDE) & (cell % STRIDE) & (1 << level) != 0 {
                swaps[level] = swaps[level].with(cell);
            }
            index += 1;
        }
        swaps
    };

    /// `cells`, each moved one step right, left, down and up.
    #[inline(always)]
    pub fn steps(cells: Bits<N>) -> [Bits<N>; 4] {
        // A row never crosses a word, so steps along it need no carry.
        let right = cells.map_words(|word| (word << 1) & !Self::FIRST_COLUMN);
        let left = cells.map_words(|word| (word & !Self::FIRST_COLUMN) >> 1);
        [right, left, cells << STRIDE, cells >> STRIDE]
    }

    /// The cells next to any of `cells`.
    #[inline(always)]
    pub fn around(cells: Bits<N>) -> Bits<N> {
        let [right, left, down, up] = Self::steps(cells);
        right | left | down | up
    }

    /// The connected parts of `whole` in canonical form, but for those known to be worth 0.
    #[inline(always)]
    pub fn parts(whole: Bits<N>) -> Parts<N, STRIDE> {
        Parts(whole)
    }

    /// The middle three rows of a canonical shape. The search prefers moves there, so they are the likeliest to lead to
    /// a position that it has solved.
    #[inline(always)]
    pub fn middle_rows(cells: Bits<N>) -> Bits<N> {
        let three_rows = const { Bits::below(3 * STRIDE) };
        three_rows << ((cells.last() / STRIDE).saturating_sub(1) / 2 * STRIDE)
    }

    /// How hard a canonical shape is to search: its size, and how far it is from falling into halves.
    ///
    /// The weights were fitted to the node counts of Cram on boards three to five cells wide.
    #[inline(always)]
    pub fn effort(cells: Bits<N>) -> u32 {
        let (_, height, width) = Self::cornered(cells);
        let links = (cells & cells >> STRIDE).words();
        // The pairs of neighbours across the line below a row.
        let links_below =
            |row: u32| (links[(row * STRIDE / 64) as usize] >> (row * STRIDE % 64) & Self::FIRST_ROW).count_ones();
        let cut = |row: u32| 20 * links_below(row) + 6 * (2 * row + 2).abs_diff(height);
        let best_cut = (0..height - 1).map(cut).min().unwrap_or(0);
        let waist: u32 = (((height - 1) / 2).saturating_sub(1)..=height / 2).map(links_below).sum();
        let middle_columns = Self::FIRST_COLUMN << (width / 2) | Self::FIRST_COLUMN << ((width - 1) / 2);
        let spine = cells.map_words(|word| word & middle_columns).count();
        let [_, left, _, up] = Self::steps(cells);
        let edges = (cells & left).count() + (cells & up).count();
        8 * cells.count() + 5 * edges + best_cut + 8 * waist + 5 * spine
    }

    /// The connected part of `cells` that holds the first of them.
    #[inline(always)]
    fn first_part(cells: Bits<N>) -> Bits<N> {
        let grown = |part: Bits<N>| (part | Self::around(part)) & cells;
        let mut part = grown(grown(grown(Bits::single(cells.first()))));
        loop {
            // Several steps to each test, since the test is hard to predict.
            let near = grown(grown(grown(part)));
            part = grown(near);
            if part == near {
                return part;
            }
        }
    }

    /// The least of a connected shape's translations, reflections and rotations.
    ///
    /// `None` if a half turn maps it to itself, and no cell to itself or a neighbour. In a game whose moves take only a
    /// cell and some of its neighbours, the second player can then copy each move, so the value is 0.
    #[inline(always)]
    fn canonical(shape: Bits<N>) -> Option<Bits<N>> {
        let (shape, height, width) = Self::cornered(shape);
        let upright = if width > height { Self::transposed(shape) } else { shape };
        let (height, width) = (height.max(width), height.min(width));
        let mirrored = Self::mirrored(upright, width);
        let (flipped, half_turn) = (Self::flipped(upright, height), Self::flipped(mirrored, height));
        if half_turn == upright {
            let has_centre = height % 2 == 1 || width % 2 == 1;
            if !(has_centre && upright.contains(height / 2 * STRIDE + width / 2)) {
                return None;
            }
        }
        let mut least = lesser(lesser(upright, half_turn), lesser(mirrored, flipped));
        if width == height {
            for image in [upright, half_turn, mirrored, flipped] {
                least = lesser(least, Self::transposed(image));
            }
        }
        Some(least)
    }

    /// The shape moved to the first row and column, with its height and width.
    #[inline(always)]
    fn cornered(cells: Bits<N>) -> (Bits<N>, u32, u32) {
        let (top, bottom) = (cells.first() / STRIDE, cells.last() / STRIDE);
        let mut columns = cells.words().iter().fold(0, |all, word| all | word);
        for level in STRIDE.ilog2()..6 {
            columns |= columns >> (1 << level);
        }
        let (left, right) = (columns.trailing_zeros(), (columns & Self::FIRST_ROW | 1).ilog2());
        (cells >> (top * STRIDE + left), bottom - top + 1, right - left + 1)
    }

    /// Swaps left and right.
    #[inline(always)]
    fn mirrored(shape: Bits<N>, width: u32) -> Bits<N> {
        let reverse_rows = |word| (0..STRIDE.ilog2()).fold(word, |word, level| swap_runs(word, 1 << level));
        shape.map_words(|word| reverse_rows(word) >> (STRIDE - width))
    }

    /// Swaps top and bottom.
    #[inline(always)]
    fn flipped(shape: Bits<N>, height: u32) -> Bits<N> {
        let restore_rows = |word| if STRIDE == 8 { word } else { swap_runs(word, STRIDE.min(8)) };
        shape.swap_bytes().map_words(restore_rows) >> (Bits::<N>::CAPACITY - height * STRIDE)
    }

    /// Swaps the rows and columns of a shape that is no higher than the stride.
    #[inline(always)]
    fn transposed(mut shape: Bits<N>) -> Bits<N> {
        for level in 0..STRIDE.ilog2() {
            let distance = (STRIDE - 1) << level;
            let differences = (shape ^ shape >> distance) & Self::DIAGONAL_SWAPS[level as usize];
            shape = shape ^ differences ^ differences << distance;
        }
        shape
    }
}

/// The first of two shapes in an order that is quick to compute. A tie would only cost a table entry.
#[inline(always)]
fn lesser<const N: usize>(a: Bits<N>, b: Bits<N>) -> Bits<N> {
    let mix = |rank: u64, word: u64| rank.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(word);
    let is_less = a.words().into_iter().fold(0, mix) < b.words().into_iter().fold(0, mix);
    a.zip_words(b, |a, b| select_unpredictable(is_less, a, b))
}

/// Swaps each run of `length` bits with its neighbour.
#[inline(always)]
fn swap_runs(word: u64, length: u32) -> u64 {
    let low = u64::MAX / ((1 << length) + 1);
    (word & low) << length | (word >> length) & low
}

/// See [`Grid::parts`]. It holds the cells that are still to be handed out.
pub(crate) struct Parts<const N: usize, const STRIDE: u32>(Bits<N>);

impl<const N: usize, const STRIDE: u32> Iterator for Parts<N, STRIDE> {
    type Item = Bits<N>;

    #[inline(always)]
    fn next(&mut self) -> Option<Bits<N>> {
        let Parts(rest) = self;
        while !rest.is_empty() {
            let cells = Grid::<N, STRIDE>::first_part(*rest);
            let part = Grid::<N, STRIDE>::canonical(cells);
            *rest = *rest ^ cells;
            if part.is_some() {
                return part;
            }
        }
        None
    }
}
