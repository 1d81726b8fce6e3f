//! The functions of lists and texts.

use std::rc::Rc;

use grundy_arithmetic::{Fold, Term};
use grundy_core::Result;
use grundy_rules::ir::{LibraryOp, ListOp};

use super::{Order, Row, Symbol, Symbolic, unsupported};

/// A loop over a list that is known to have no more items is written out.
const SHORT: i128 = 16;

/// The most items that are put into an ascending row.
const MOST_INSERTED: usize = 2;

impl Row {
    pub fn sorted(self) -> Row {
        if self.order == Order::Ascending { self } else { Row { order: Order::Sorted, ..self } }
    }
}

impl Symbolic<'_> {
    fn keeps_all(&self, row: &Row) -> bool {
        self.terms.as_truth(row.keep) == Some(true)
    }

    /// How many indices it has.
    fn width(&mut self, row: &Row) -> Term {
        let (width, zero) = (self.terms.subtract(row.end, row.low), self.terms.int(0));
        if row.is_proper { width } else { self.terms.max(width, zero) }
    }

    pub fn length(&mut self, row: &Row) -> Term {
        if self.keeps_all(row) {
            return self.width(row);
        }
        let each = self.terms.indicator(row.keep);
        self.terms.total(Fold::Sum, row.low, row.end, each)
    }

    /// The same row with indices that start at `first`, or else at 0.
    pub(super) fn starting_at(&mut self, row: Row, first: Option<Term>) -> Row {
        let (low, index, width) = (first.unwrap_or_else(|| self.terms.int(0)), self.terms.index(0), self.width(&row));
        let shift = self.terms.subtract(row.low, low);
        let old = self.terms.add(index, shift);
        let [item, keep] = [row.item, row.keep].map(|body| self.terms.at(body, old));
        Row { low, end: self.terms.add(low, width), is_proper: true, item, keep, source: None, ..row }
    }

    /// The items of a short row that keeps them all, by their indices.
    pub(super) fn few_items(&mut self, row: &Row) -> Option<Vec<Term>> {
        let width = self.terms.subtract(row.end, row.low);
        let width = self.terms.as_int(width).filter(|&width| width <= SHORT && self.keeps_all(row))?;
        let places = Vec::from_iter((0..width).map(|offset| self.terms.shifted(row.low, offset)));
        Some(places.into_iter().map(|place| self.terms.at(row.item, place)).collect())
    }

    /// An item of a row as a value of its own.
    pub(super) fn as_item(&mut self, row: &Row, item: Term) -> Symbol {
        if row.is_text { Symbol::Row(self.written_out(&[item], true)) } else { Symbol::Number(item) }
    }

    /// The number that a value would have as an item of a row, and whether it is a letter.
    pub(super) fn as_scalar(&mut self, value: Symbol) -> Result<(Term, bool)> {
        match value {
            Symbol::Number(term) | Symbol::Condition(term) => Ok((term, false)),
            Symbol::Row(row)
                if row.is_text
                    && let Some(&[only]) = self.few_items(&row).as_deref() =>
            {
                Ok((only, true))
            }
            _ => unsupported("a list of lists or of words"),
        }
    }

    /// The same row with its items in the order of their indices.
    pub(super) fn in_order(&mut self, row: Row) -> Result<Row> {
        match (row.order, &row.nearly_sorted) {
            (Order::Ascending | Order::Given, _) => Ok(row),
            (Order::Sorted, Some(parts)) => {
                Ok(parts.1.iter().fold(parts.0.clone(), |row, &item| self.inserted(row, item)))
            }
            _ => unsupported("the order of a list that was sorted after a move"),
        }
    }

    /// The same, if it keeps every index, and those start at 0.
    pub(super) fn with_places(&mut self, row: Row) -> Result<Row> {
        let row = self.in_order(row)?;
        if self.keeps_all(&row) {
            Ok(self.starting_at(row, None))
        } else {
            unsupported("the places in a filtered list")
        }
    }

    /// An ascending row with one more item, which goes before the first that is greater.
    fn inserted(&mut self, row: Row, new: Term) -> Row {
        let (row, index) = (self.starting_at(row, None), self.terms.index(0));
        let (is_past, is_greater) = (self.terms.at_most(row.end, index), self.terms.less(new, row.item));
        let (test, key, end) =
            (self.terms.any([is_past, is_greater]), self.terms.scaled(-1, index), self.terms.shifted(row.end, 1));
        let (place, previous) = (self.terms.best(row.low, end, test, key), self.terms.shifted(index, -1));
        let (is_before, is_there, moved) =
            (self.terms.less(index, place), self.terms.at_most(index, place), self.terms.at(row.item, previous));
        let later = self.terms.choose(is_there, new, moved);
        Row { end, item: self.terms.choose(is_before, row.item, later), nearly_sorted: None, ..row }
    }

    /// A row as an ascending one and a few more items.
    pub(super) fn nearly_sorted(&mut self, row: &Row) -> Option<(Row, Vec<Term>)> {
        match &row.nearly_sorted {
            _ if row.order == Order::Ascending && self.keeps_all(row) => Some((row.clone(), Vec::new())),
            parts => parts.as_deref().cloned(),
        }
    }

    pub(super) fn joined(&mut self, a: Row, b: Row) -> Row {
        let nearly_sorted = [(&a, &b), (&b, &a)].into_iter().find_map(|(long, short)| {
            let (more, (sorted, own)) = (self.few_items(short)?, self.nearly_sorted(long)?);
            (own.len() + more.len() <= MOST_INSERTED).then(|| Rc::new((sorted, [own, more].concat())))
        });
        let order = if a.order.max(b.order) <= Order::Given { Order::Given } else { Order::Unknown };
        let (a, index) = (self.starting_at(a, None), self.terms.index(0));
        let (b, is_first) = (self.starting_at(b, Some(a.end)), self.terms.less(index, a.end));
        let [item, keep] = [(a.item, b.item), (a.keep, b.keep)].map(|it| self.terms.choose(is_first, it.0, it.1));
        Row { keep, order, nearly_sorted, ..self.row(b.end, item, a.is_text || b.is_text) }
    }

    /// A row with places, without one of them.
    fn without(&mut self, row: &Row, place: Term) -> Row {
        let index = self.terms.index(0);
        let (next, is_before) = (self.terms.shifted(index, 1), self.terms.less(index, place));
        let (moved, end) = (self.terms.at(row.item, next), self.terms.shifted(row.end, -1));
        Row { end, item: self.terms.choose(is_before, row.item, moved), nearly_sorted: None, ..row.clone() }
    }

    /// A row with places, with other items from one of them on.
    pub(super) fn overwritten(&mut self, row: &Row, place: Term, items: &[Term]) -> Row {
        let (index, mut item) = (self.terms.index(0), row.item);
        for (offset, &new) in items.iter().enumerate() {
            let place = self.terms.shifted(place, offset as i128);
            let is_there = self.terms.equal(index, place);
            item = self.terms.choose(is_there, new, item);
        }
        Row { item, order: Order::Given, nearly_sorted: None, ..row.clone() }
    }

    fn require_place(&mut self, row: &Row, place: Term) {
        let is_inside = self.terms.within(row.low, place, row.end);
        self.fail_unless(is_inside);
    }

    /// The item of a list of lists or of a tuple. It records no fault.
    pub(super) fn among(&mut self, items: Vec<Symbol>, place: Term) -> Result<Symbol> {
        if let Some(known) = self.terms.as_int(place).and_then(|place| items.get(usize::try_from(place).ok()?)) {
            return Ok(known.clone());
        }
        let mut items = items.into_iter().zip(0..);
        let Some((first, _)) = items.next() else { return unsupported("an item of an empty list") };
        items.try_fold(first, |earlier, (item, own)| {
            let is_reached = self.terms.reaches(place, own);
            self.merged(is_reached, item, earlier)
        })
    }

    fn item_at(&mut self, row: Row, place: Term) -> Result<Symbol> {
        if row.order == Order::Sorted && row.nearly_sorted.is_none() {
            let (zero, length) = (self.terms.int(0), self.length(&row));
            let is_inside = self.terms.within(zero, place, length);
            self.fail_unless(is_inside);
            let item = self.terms.ranked([row.low, row.end], row.keep, row.item, place);
            return Ok(self.as_item(&row, item));
        }
        let row = self.in_order(row)?;
        if !self.keeps_all(&row) && self.terms.as_int(place) == Some(0) {
            let index = self.terms.index(0);
            let key = self.terms.scaled(-1, index);
            let first = self.terms.best(row.low, row.end, row.keep, key);
            let (exists, item) = (self.terms.passes(row.low, row.end, row.keep, first), self.terms.at(row.item, first));
            self.fail_unless(exists);
            return Ok(self.as_item(&row, item));
        }
        let row = self.with_places(row)?;
        self.require_place(&row, place);
        let item = self.terms.at(row.item, place);
        Ok(self.as_item(&row, item))
    }

    fn stretch(&mut self, row: Row, places: Row) -> Result<Row> {
        if places.item != self.terms.index(0) || places.order != Order::Ascending || !self.keeps_all(&places) {
            return unsupported("a list of indices");
        }
        let (row, low, end) = (self.with_places(row)?, places.low, places.end);
        let ends_fit = [self.terms.reaches(low, 0), self.terms.at_most(end, row.end)];
        let (has_items, ends_fit) = (self.terms.less(low, end), self.terms.all(ends_fit));
        let is_fine = self.terms.implies(has_items, ends_fit);
        self.fail_unless(is_fine);
        Ok(Row { low, end, is_proper: places.is_proper || self.is_matching, nearly_sorted: None, ..row })
    }

    /// A list of one-letter texts that was written out is held as a row too.
    pub(super) fn as_row(&mut self, list: Symbol) -> Result<Row> {
        let Symbol::Items(items) = list else { return list.row() };
        let scalar = |item| match self.as_scalar(item)? {
            (letter, true) => Ok(letter),
            _ => unsupported("a list of conditions"),
        };
        let letters = items.into_iter().map(scalar).collect::<Result<Vec<_>>>()?;
        Ok(self.written_out(&letters, true))
    }

    pub(super) fn list_op(&mut self, op: ListOp, mut operands: Vec<Symbol>) -> Result<Symbol> {
        let row = match (op, operands.remove(0)) {
            (ListOp::Len, Symbol::Items(items)) => return Ok(Symbol::Number(self.terms.int(items.len() as i128))),
            (ListOp::Index, Symbol::Items(items)) => {
                let (zero, length, place) =
                    (self.terms.int(0), self.terms.int(items.len() as i128), operands[0].number()?);
                let places = self.range(zero, length);
                self.require_place(&places, place);
                return self.among(items, place);
            }
            (_, list) => self.as_row(list)?,
        };
        Ok(Symbol::Row(match op {
            ListOp::Len => return Ok(Symbol::Number(self.length(&row))),
            ListOp::Index => return self.item_at(row, operands[0].number()?),
            ListOp::Select => self.stretch(row, operands.remove(0).row()?)?,
            ListOp::Join => {
                let other = self.as_row(operands.remove(0))?;
                let [a, b] = [row, other].map(|it| self.in_order(it.clone()).unwrap_or(it));
                self.joined(a, b)
            }
            ListOp::Sorted => row.sorted(),
            ListOp::Reversed => {
                let (row, index) = (self.in_order(row)?, self.terms.index(0));
                let ends = self.terms.add(row.low, row.end);
                let (last, order) = (self.terms.shifted(ends, -1), Order::Given);
                let mirrored = self.terms.subtract(last, index);
                let [item, keep] = [row.item, row.keep].map(|body| self.terms.at(body, mirrored));
                Row { item, keep, order, nearly_sorted: self.nearly_sorted(&row).map(Rc::new), source: None, ..row }
            }
            ListOp::Drop | ListOp::Put => {
                let (row, place) = (self.with_places(row)?, operands[0].number()?);
                self.require_place(&row, place);
                let rest = self.without(&row, place);
                let Some(new) = operands.pop().filter(|_| op == ListOp::Put) else { return Ok(Symbol::Row(rest)) };
                let (new, _) = self.as_scalar(new)?;
                let nearly_sorted = (row.order == Order::Ascending).then(|| Rc::new((rest, vec![new])));
                Row { nearly_sorted, ..self.overwritten(&row, place, &[new]) }
            }
            ListOp::Distinct => self.distinct(row)?,
        }))
    }

    pub(super) fn same(&mut self, a: Symbol, b: Symbol) -> Result<Term> {
        let (a, b) = match (a, b) {
            (Symbol::Number(a), Symbol::Number(b)) => return Ok(self.terms.equal(a, b)),
            (Symbol::Items(a), Symbol::Items(b)) if a.len() == b.len() => {
                let each = a.into_iter().zip(b).map(|(a, b)| self.same(a, b)).collect::<Result<Vec<_>>>()?;
                return Ok(self.terms.all(each));
            }
            (a, b) => (self.as_row(a)?, self.as_row(b)?),
        };
        let (a, b) = (self.with_places(a)?, self.with_places(b)?);
        let (are_as_long, agree) = (self.terms.equal(a.end, b.end), self.terms.equal(a.item, b.item));
        let (differ, end) = (self.terms.not(agree), if self.terms.as_int(a.end).is_some() { a.end } else { b.end });
        let somewhere = self.terms.exists(a.low, end, differ);
        let nowhere = self.terms.not(somewhere);
        Ok(self.terms.and(are_as_long, nowhere))
    }

    pub(super) fn contains(&mut self, list: Symbol, item: Symbol) -> Result<Term> {
        let (row, (item, _)) = (self.as_row(list)?, self.as_scalar(item)?);
        if let Some(items) = self.few_items(&row) {
            let each = Vec::from_iter(items.into_iter().map(|own| self.terms.equal(own, item)));
            return Ok(self.terms.any(each));
        }
        let is_it = self.terms.equal(row.item, item);
        let test = self.terms.and(row.keep, is_it);
        Ok(self.terms.exists(row.low, row.end, test))
    }

    /// Whether a row with places has these items from index 0 on, and the index past the last at which they fit.
    pub(super) fn matches(&mut self, row: &Row, word: &[Term]) -> (Term, Term) {
        let (index, mut each) = (self.terms.index(0), Vec::new());
        for (offset, &letter) in word.iter().enumerate() {
            let place = self.terms.shifted(index, offset as i128);
            let own = self.terms.at(row.item, place);
            each.push(self.terms.equal(own, letter));
        }
        (self.terms.all(each), self.terms.shifted(row.end, 1 - word.len() as i128))
    }

    pub(super) fn library(&mut self, op: LibraryOp, mut operands: Vec<Symbol>) -> Result<Symbol> {
        let first = operands.remove(0);
        Ok(match op {
            LibraryOp::Letters | LibraryOp::Join => Symbol::Row(Row { is_text: true, ..self.as_row(first)? }),
            LibraryOp::Ord => Symbol::Number(self.as_scalar(first)?.0),
            LibraryOp::Order => {
                let ((a, _), (b, _)) = (self.as_scalar(first)?, self.as_scalar(operands.remove(0))?);
                let [above, below] = [self.terms.less(b, a), self.terms.less(a, b)].map(|it| self.terms.indicator(it));
                Symbol::Number(self.terms.subtract(above, below))
            }
            LibraryOp::Number if self.terms.as_int(operands[0].number()?) == Some(10) => {
                let (letter, _) = self.as_scalar(first)?;
                let (digit, [zero, ten]) =
                    (self.terms.shifted(letter, -i128::from(b'0')), [0, 10].map(|it| self.terms.int(it)));
                let is_a_digit = self.terms.within(zero, digit, ten);
                self.fail_unless(is_a_digit);
                Symbol::Number(digit)
            }
            LibraryOp::Occurs => {
                let (word, text) = (self.with_places(first.row()?)?, operands.remove(0).row()?);
                let Some(word) = self.few_items(&word) else { return unsupported("a search for a word of any length") };
                if let [letter] = word[..] {
                    return self.contains(Symbol::Row(text), Symbol::Number(letter)).map(Symbol::Condition);
                }
                let text = self.with_places(text)?;
                let (test, end) = self.matches(&text, &word);
                Symbol::Condition(self.terms.exists(text.low, end, test))
            }
            _ => return unsupported("one of the functions that it calls"),
        })
    }
}
