//! Tables of values, scores and outcomes.

mod cells;
mod counted;
mod family;
mod fill;
mod periodic;
mod write;

use cells::Cells;
pub use family::TableMeasure;
use grundy_core::{Int, Status};
use grundy_heaps::Statistics;
use grundy_values::CanonicalForm;
pub use write::TableFormat;

/// Which table to make.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableOptions {
    /// The last number of every axis, or of each in turn.
    pub to: Vec<u64>,
    /// A family other than the first kind, such as `gap(n, 0, 1)`: its free names are the axes. It may also be a number
    /// or a condition, such as `wins(heap(n))`.
    pub of: Option<String>,
    /// Work out every entry from the rules, even where a proved law would be faster.
    pub no_laws: bool,
    /// Keep only the [`Summary`].
    pub summary_only: bool,
    /// Let entries be negative, as scores and outcomes are, for a caller that reads them by [`Table::entries`].
    /// Otherwise a negative entry is an error.
    pub signed: bool,
    /// Let entries be canonical forms, for a caller that reads them by [`Table::canonical_forms`]. Otherwise a game with
    /// `players` has a table of outcomes.
    pub canonical_forms: bool,
}

impl TableOptions {
    /// Every field of the first kind from 0 to `last`.
    pub fn up_to(last: u64) -> TableOptions {
        TableOptions { to: vec![last], ..TableOptions::default() }
    }
}

/// Figures about the entries of a table whose parts exist.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How many there are.
    pub count: Int,
    /// Their sum.
    pub sum: Int,
    /// The least, or 0 if there is none. Only a table of scores or outcomes, or with a negative entry, gives it.
    pub min: Option<Int>,
    /// The greatest, or 0 if there is none.
    pub max: Int,
    /// How many are 0.
    pub zeros: Int,
}

impl From<grundy_core::Summary> for Summary {
    fn from(found: grundy_core::Summary) -> Summary {
        let grundy_core::Summary { count, sum, max, zeros, .. } = found;
        Summary { count: count.into(), sum: sum.into(), min: None, max: max.into(), zeros: zeros.into() }
    }
}

/// The values, scores or outcomes of a family of positions. It is computed or proved, never conjectured.
///
/// ```
/// use grundy::{Budget, Game, TableOptions};
///
/// let budget = Budget::unlimited();
/// let table = Game::new("wythoff", &[], &budget)?.table(&TableOptions::up_to(9), &budget)?;
/// assert_eq!(table.get(&[3, 5]), Some(0));
/// assert_eq!(table.summary.zeros, 7.into());
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table {
    /// How sure it is.
    pub status: Status,
    /// Sentences that say what it rests on.
    pub reasons: Vec<String>,
    /// What is tabulated, such as `heap(n)`.
    pub family: String,
    /// What its entries are.
    pub measure: TableMeasure,
    /// The name and the last number of each axis; each starts at 0.
    pub axes: Vec<(String, u64)>,
    /// Figures about the entries.
    pub summary: Summary,
    /// Further figures, where the entries were computed for a take-and-break game that splits heaps.
    pub statistics: Option<Statistics>,
    cells: Cells,
    forms: Vec<Option<CanonicalForm>>,
}

impl Table {
    /// The entries, with the last axis running fastest; `None` for a part that does not exist. There are none if only
    /// the summary was asked for.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Option<i128>> + '_ {
        (0..self.cells.len()).map(|index| self.cells.get(index))
    }

    /// The canonical forms, in the order of [`Table::entries`]. There are none unless they are its measure.
    pub fn canonical_forms(&self) -> &[Option<CanonicalForm>] {
        &self.forms
    }

    /// The entry at one number for each axis; `None` outside the table, or for a part that does not exist.
    pub fn entry(&self, at: &[u64]) -> Option<i128> {
        if at.len() != self.axes.len() || self.cells.len() == 0 {
            return None;
        }
        let step = |index: u64, (&number, &(_, last)): (&u64, &(String, u64))| {
            (number <= last).then(|| index * (last + 1) + number)
        };
        self.cells.get(at.iter().zip(&self.axes).try_fold(0, step)? as usize)
    }

    /// The [entries](Table::entries) as natural numbers. A negative one needs [`TableOptions::signed`], and is `None`.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Option<u64>> + '_ {
        self.entries().map(|entry| entry?.try_into().ok())
    }

    /// One [entry](Table::entry) as a natural number, likewise.
    pub fn get(&self, at: &[u64]) -> Option<u64> {
        self.entry(at)?.try_into().ok()
    }
}

/// Moves to the next entry, last axis fastest, and says how many axes started over. After the last entry, all do.
fn advance(at: &mut [u64], last: &[u64]) -> usize {
    let wrapped = at.iter().zip(last).rev().take_while(|(at, last)| at == last).count();
    let kept = at.len() - wrapped;
    at[kept..].fill(0);
    if let Some(axis) = kept.checked_sub(1) {
        at[axis] += 1;
    }
    wrapped
}
