//! A bar, and what a bite leaves of it.

/// A chocolate bar whose top left cell is poisoned. A move eats any other cell, with all that lie below it and to its
/// right. Whoever cannot move loses.
///
/// Its values are large and it never splits, so pruning does not pay. The smaller bars are numbered instead, and all
/// their values are worked out in a dense table, on all threads.
///
/// # Constraints
///
/// At most [`Chomp::MAX_CELLS`] cells.
///
/// # Complexity
///
/// An r by c bar contains (r + c)! / (r! c!) bars. Each takes at most a step for each of its cells, and one byte, or two if
/// the whole bar has more than 256 cells.
///
/// ```
/// use grundy_boards::Chomp;
/// use grundy_core::Budget;
///
/// assert_eq!(Chomp::rectangle(3, 3)?.value(&Budget::unlimited())?, 5);
/// assert_eq!(Chomp::parse("5,5,3")?.value(&Budget::unlimited())?, 0);
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chomp {
    /// Positive, and never increasing.
    pub(super) rows: Vec<u32>,
}

impl Chomp {
    pub(super) fn bites(&self) -> impl Iterator<Item = (u32, u32)> {
        self.cells().skip(1)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(&self.rows).flat_map(|(row, &length)| (0..length).map(move |column| (row, column)))
    }

    pub(super) fn bitten(&self, (row, column): (u32, u32)) -> Chomp {
        let rows = (0..).zip(&self.rows).map(|(other, &length)| if other < row { length } else { length.min(column) });
        Chomp { rows: rows.filter(|&length| length > 0).collect() }
    }

    pub(super) fn transposed(&self) -> Chomp {
        Chomp {
            rows: (0..self.rows[0]).map(|column| self.rows.partition_point(|&length| length > column) as u32).collect(),
        }
    }
}
