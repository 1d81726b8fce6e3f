//! Cells with marks, in each lane of a vector: their reduction, and one form for all the ways to place them.
//!
//! A *marked* cell may be covered alone. Marks stand in for cells that only ever serve as the other half of a domino:
//!
//! - A cell with one neighbour marks that neighbour.
//! - Two unmarked cells with the same two neighbours, on a diagonal of a square, mark both. Whichever is covered first,
//!   a partner is left for the other.
//! - An unmarked cell whose neighbours are all marked is taken off the board, since each may be covered without it.
//!
//! So many shapes with the same moves share one entry, and some fall apart.

use grundy_core::Bits;
use grundy_lanes::words::Words;

use super::boards::Boards;

#[derive(Clone, Copy)]
pub(super) struct Shapes<W, const N: usize, const STRIDE: u32> {
    pub cells: Boards<W, N, STRIDE>,
    pub marked: Boards<W, N, STRIDE>,
}

/// Applies a method of [`Boards`] to both layers.
macro_rules! both_layers {
    ($shapes:ident $(.$method:ident($($argument:expr)?))+) => {
        Shapes { cells: $shapes.cells$(.$method($($argument)?))+, marked: $shapes.marked$(.$method($($argument)?))+ }
    };
}

impl<W: Words, const N: usize, const STRIDE: u32> Shapes<W, N, STRIDE> {
    /// The xor of the values of the trivial parts, and what is left.
    #[inline(always)]
    pub fn reduced(self) -> (W, Self) {
        let Shapes { cells, marked } = self;
        let [right, left, down, up] = cells.steps();
        let two_neighbours = (right & left) | (down & up) | ((right | left) & (down | up));
        let loose = cells - marked - two_neighbours;
        let marked = ((marked | loose.around() | self.beside_twins()) & cells) - loose;
        let plain = cells - marked - loose;
        let cells = marked | (plain & plain.around());
        // Room for one move is worth 1. That is two loose cells side by side, or a marked cell on its own.
        let lone = cells - cells.around();
        let single_moves = lone | (loose & (loose.left() | loose.back(STRIDE)));
        (single_moves.parity(), Shapes { cells: cells ^ lone, marked: marked - lone })
    }

    /// The cells next to two unmarked ones that have just the same two neighbours.
    #[inline(always)]
    fn beside_twins(self) -> Boards<W, N, STRIDE> {
        let [has_left, has_right, has_above, has_below] = self.cells.steps();
        let corners = (self.cells - self.marked) & (has_left ^ has_right) & (has_above ^ has_below);
        let (top, bottom) = (corners & has_below, (corners & has_above).back(STRIDE));
        // Squares are known by their top left cells. One on its own has twins on both diagonals, and only one pair can go.
        let falling = top & has_right & (bottom & has_left).left();
        let rising = ((top & has_left).left() & bottom & has_right) - falling;
        (falling.right() | rising) | (rising.right() | falling).forward(STRIDE)
    }

    /// The least of a connected shape's translations, reflections and rotations that are no wider than high.
    ///
    /// It is empty if a half turn maps the shape to itself, and no cell to itself or a neighbour. The second player can
    /// then copy each move, so the value is 0.
    #[inline(always)]
    pub fn canonical(self) -> Self {
        let (zero, one, row_bits) = (W::splat(0), W::splat(1), STRIDE.ilog2());
        let (rows, stride) = (W::splat((Bits::<N>::CAPACITY / STRIDE).into()), W::splat(STRIDE.into()));
        let (top, left) = (self.cells.first_bit().shr_by(row_bits), self.cells.columns().trailing_zeros());
        let (height, width) = (self.cells.bottom().sub(top), self.cells.right_end().sub(left));
        let corner = top.shl_by(row_bits).add(left);
        let shape = both_layers!(self.back_by(corner));

        let (mut least, is_symmetric) = shape.least_reflection(rows.sub(height), stride.sub(width));
        // Of several lanes, nearly always one needs this.
        if W::LANES > 1 || height.exceeds(width).nonzero() == 0 {
            let (other, _) = both_layers!(shape.transposed()).least_reflection(rows.sub(width), stride.sub(height));
            let transposes = width.exceeds(height).or(width.equals(height).and(least.exceeds(other)));
            least = Self::select(transposes, other, least);
        }

        let centre = height.shr_by(1).shl_by(row_bits).add(width.shr_by(1));
        let lacks_centre = shape.cells.back_by(centre).0[0].and(height.or(width)).and(one).equals(zero);
        let empty = Boards::splat(Bits::EMPTY);
        Self::select(is_symmetric.and(lacks_centre), Shapes { cells: empty, marked: empty }, least)
    }

    /// For a shape in the top left corner: the least of its four reflections, and whether it is its own half turn.
    #[inline(always)]
    fn least_reflection(self, spare_rows: W, spare_columns: W) -> (Self, W) {
        let below = spare_rows.shl_by(STRIDE.ilog2());
        let turned = both_layers!(self.turned().back_by(below.add(spare_columns)));
        let flipped = both_layers!(self.flipped().back_by(below));
        let mirrored = both_layers!(turned.flipped().back_by(below));
        let differences = (self.cells ^ turned.cells) | (self.marked ^ turned.marked);
        (self.lesser(turned).lesser(flipped.lesser(mirrored)), differences.overlay().equals(W::splat(0)))
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::select(self.exceeds(other), other, self)
    }

    /// A mask, from comparing the cells and then the marks.
    #[inline(always)]
    fn exceeds(self, other: Self) -> W {
        let mut exceeds = W::splat(0);
        for (own, other) in [(self.marked, other.marked), (self.cells, other.cells)] {
            for index in 0..N {
                let (own, other) = (own.0[index], other.0[index]);
                exceeds = own.exceeds(other).or(own.equals(other).and(exceeds));
            }
        }
        exceeds
    }

    #[inline(always)]
    fn select(mask: W, if_set: Self, if_clear: Self) -> Self {
        let cells = Boards::select(mask, if_set.cells, if_clear.cells);
        Shapes { cells, marked: Boards::select(mask, if_set.marked, if_clear.marked) }
    }
}
