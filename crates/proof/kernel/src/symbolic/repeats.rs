//! Lists without their repeats. Only in an ascending list are those next to each other, and so easy to tell.

use grundy_arithmetic::{Fold, Term};
use grundy_core::Result;

use super::{Order, Row, Symbol, Symbolic, unsupported};

impl Symbolic<'_> {
    /// Whether the item at index 0 of a row with places is the same as the next.
    fn is_repeated(&mut self, row: &Row) -> Term {
        let index = self.terms.index(0);
        let next = self.terms.shifted(index, 1);
        let next = self.terms.at(row.item, next);
        // It ascends, so the next is no less.
        self.terms.at_most(next, row.item)
    }

    /// The last of each run of an ascending row.
    pub(super) fn distinct(&mut self, row: Row) -> Result<Row> {
        let (row, index) = (self.with_places(row)?, self.terms.index(0));
        if row.order != Order::Ascending {
            return unsupported("`distinct` of a list that is not sorted");
        }
        let (next, is_repeated) = (self.terms.shifted(index, 1), self.is_repeated(&row));
        let has_next = self.terms.less(next, row.end);
        let is_dropped = self.terms.and(has_next, is_repeated);
        Ok(Row { keep: self.terms.not(is_dropped), nearly_sorted: None, ..row })
    }

    /// How many different items a list has, if it is an ascending one and a few more in any order.
    pub(super) fn count_distinct(&mut self, list: Symbol) -> Result<Term> {
        let row = self.as_row(list)?;
        let Some((sorted, more)) = self.nearly_sorted(&row) else {
            return unsupported("`distinct` of a list that is not sorted");
        };
        let sorted = self.with_places(sorted)?;
        let (is_repeated, last) = (self.is_repeated(&sorted), self.terms.shifted(sorted.end, -1));
        let each = self.terms.indicator(is_repeated);
        let repeats = self.terms.total(Fold::Sum, sorted.low, last, each);
        let mut count = self.terms.subtract(sorted.end, repeats);
        for (at, &item) in more.iter().enumerate() {
            let mut is_old = Vec::from_iter(more[..at].iter().map(|&earlier| self.terms.equal(earlier, item)));
            is_old.push(self.contains(Symbol::Row(sorted.clone()), Symbol::Number(item))?);
            let is_old = self.terms.any(is_old);
            let is_new = self.terms.not(is_old);
            let own = self.terms.indicator(is_new);
            count = self.terms.add(count, own);
        }
        Ok(count)
    }
}
