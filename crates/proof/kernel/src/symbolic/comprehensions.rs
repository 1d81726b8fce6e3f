//! Comprehensions and folds.

use grundy_arithmetic::{Fold, Term};
use grundy_core::Result;
use grundy_rules::ir::{Clause, Comprehension, Expr, FoldOp};

use super::{Frame, Order, Row, Symbol, Symbolic, unsupported};

/// Some of the items of a comprehension.
enum Stream {
    /// One item, where a condition holds.
    One(Term, Symbol),
    /// Its items may be conditions.
    Many(Row),
}

impl Symbolic<'_> {
    /// Does some work for any index of `low..<end`. Its results are functions of that, and come back as ones of index 0.
    pub(super) fn for_any_index(
        &mut self,
        (low, end): (Term, Term),
        work: impl FnOnce(&mut Self, Term) -> Result<Vec<Term>>,
    ) -> Result<Vec<Term>> {
        self.depth += 1;
        let (depth, own, zero) = (self.depth, self.terms.index(self.depth), self.terms.index(0));
        let done = self.with_faults(|this| work(this, own));
        self.depth -= 1;
        let (results, fault) = done?;
        let fault = self.terms.substituted(fault, depth, zero);
        self.faults.push(self.terms.exists(low, end, fault));
        Ok(results.into_iter().map(|term| self.terms.substituted(term, depth, zero)).collect())
    }

    fn streams(&mut self, clauses: &[Clause], item: &Expr, frame: &mut Frame) -> Result<Vec<Stream>> {
        let Some((clause, later)) = clauses.split_first() else {
            return Ok(vec![Stream::One(self.terms.truth(true), self.value(item, frame)?)]);
        };
        let (slot, list) = match (clause, self.value(clause.expr(), frame)?) {
            (Clause::If(_), test) => {
                let test = test.condition()?;
                let mut all = self.only_if(test, |this| this.streams(later, item, frame))?;
                for Stream::One(keep, _) | Stream::Many(Row { keep, .. }) in &mut all {
                    *keep = self.terms.and(test, *keep);
                }
                return Ok(all);
            }
            (Clause::Let(slot, _), value) => {
                frame[*slot] = Some(value);
                return self.streams(later, item, frame);
            }
            (Clause::For(slot, _), list) => (*slot, list),
        };
        let row = match self.listed(list)? {
            Ok(items) => {
                let mut all = Vec::new();
                for own in items {
                    frame[slot] = Some(own);
                    all.extend(self.streams(later, item, frame)?);
                }
                return Ok(all);
            }
            Err(row) => row,
        };
        let mut is_text = false;
        let results = self.for_any_index((row.low, row.end), |this, index| {
            let [own, is_kept] = [row.item, row.keep].map(|body| this.terms.at(body, index));
            frame[slot] = Some(this.as_item(&row, own));
            let mut results = Vec::new();
            for stream in this.only_if(is_kept, |this| this.streams(later, item, frame))? {
                let Stream::One(keep, value) = stream else { return unsupported("a loop within a loop") };
                let scalar = this.as_scalar(value)?;
                is_text = scalar.1;
                results.extend([this.terms.and(is_kept, keep), scalar.0]);
            }
            Ok(results)
        })?;
        let each = results.chunks(2).map(|pair| {
            let (keep, item) = (pair[0], pair[1]);
            let is_a_shift = !self.terms.is_condition(item) && {
                let shift = self.terms.subtract(item, row.item);
                !self.terms.uses_index(shift, 0)
            };
            let order = match row.order {
                Order::Sorted | Order::Unknown => Order::Unknown,
                _ if results.len() > 2 => Order::Unknown,
                own => own.max(if is_a_shift { Order::Ascending } else { Order::Given }),
            };
            Stream::Many(Row { item, keep, is_text, order, nearly_sorted: None, source: None, ..row.clone() })
        });
        Ok(each.collect())
    }

    /// The items of a list in order, if it is known to be short, or else the list.
    pub(super) fn listed(&mut self, list: Symbol) -> Result<Result<Vec<Symbol>, Row>> {
        let row = match list {
            Symbol::Items(items) => return Ok(Ok(items)),
            list => list.row()?,
        };
        let items = self.few_items(&row).filter(|_| row.order <= Order::Given);
        Ok(items.map(|items| items.into_iter().map(|item| self.as_item(&row, item)).collect()).ok_or(row))
    }

    fn rows(&mut self, inner: &Comprehension, frame: &mut Frame) -> Result<Vec<Row>> {
        let streams = self.streams(&inner.clauses, &inner.item, frame)?;
        let row = |stream| match stream {
            Stream::Many(row) => Ok(row),
            Stream::One(keep, value) => {
                let (item, is_text) = self.as_scalar(value)?;
                Ok(Row { keep, ..self.written_out(&[item], is_text) })
            }
        };
        streams.into_iter().map(row).collect()
    }

    /// Work whose loops may end early, or be out of order, which a question about positions must not be part of.
    fn without_questions<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let answering = self.answering.take();
        let result = work(self);
        self.answering = answering;
        result
    }

    pub(super) fn collect(&mut self, inner: &Comprehension, frame: &mut Frame) -> Result<Symbol> {
        let rows = self.without_questions(|this| this.rows(inner, frame))?;
        if rows.iter().any(|row| self.terms.is_condition(row.item)) {
            return unsupported("a list of conditions");
        }
        let whole = rows.into_iter().reduce(|all, row| self.joined(all, row));
        Ok(Symbol::Row(whole.unwrap_or_else(|| self.written_out(&[], false))))
    }

    pub(super) fn fold(&mut self, op: FoldOp, inner: &Comprehension, frame: &mut Frame) -> Result<Symbol> {
        if op == FoldOp::Gather {
            return self.without_questions(|this| this.gather(inner, frame));
        }
        let (rows, zero) = (self.without_questions(|this| this.rows(inner, frame))?, self.terms.int(0));
        Ok(match op {
            FoldOp::Count | FoldOp::Sum | FoldOp::Xor => Symbol::Number(rows.into_iter().fold(zero, |all, row| {
                let (body, fold) = (
                    self.terms.choose(row.keep, row.item, zero),
                    if op == FoldOp::Xor { Fold::Xor } else { Fold::Sum },
                );
                let total = self.terms.total(fold, row.low, row.end, body);
                self.terms.combined(fold, all, total)
            })),
            FoldOp::Any | FoldOp::All => {
                let each = Vec::from_iter(rows.into_iter().map(|row| {
                    let decides = if op == FoldOp::Any { row.item } else { self.terms.not(row.item) };
                    let test = self.terms.and(row.keep, decides);
                    self.terms.exists(row.low, row.end, test)
                }));
                let is_decided = self.terms.any(each);
                Symbol::Condition(if op == FoldOp::Any { is_decided } else { self.terms.not(is_decided) })
            }
            FoldOp::Min | FoldOp::Max => Symbol::Number(self.extreme(rows, if op == FoldOp::Max { 1 } else { -1 })),
            FoldOp::Mex | FoldOp::Gather => return unsupported("`mex`"),
        })
    }

    /// The item that is greatest when multiplied by `sign`.
    fn extreme(&mut self, rows: Vec<Row>, sign: i128) -> Term {
        let (mut has_any, mut greatest) = (self.terms.truth(false), self.terms.int(0));
        for Row { low, end, item, keep, .. } in rows {
            let key = self.terms.scaled(sign, item);
            let is_constant = !self.terms.uses_index(key, 0) && !self.terms.uses_index(keep, 0);
            let place = if is_constant { low } else { self.terms.best(low, end, keep, key) };
            let exists = match self.terms.uses_index(keep, 0) {
                true => self.terms.passes(low, end, keep, place),
                false => self.terms.exists(low, end, keep),
            };
            let own = self.terms.at(key, place);
            let both = self.terms.max(own, greatest);
            let with_earlier = self.terms.choose(exists, both, greatest);
            (greatest, has_any) = (self.terms.choose(has_any, with_earlier, own), self.terms.any([has_any, exists]));
        }
        self.fail_unless(has_any);
        self.terms.scaled(sign, greatest)
    }

    fn gather(&mut self, inner: &Comprehension, frame: &mut Frame) -> Result<Symbol> {
        let mut parts = Vec::new();
        for stream in self.streams(&inner.clauses, &inner.item, frame)? {
            let Stream::One(keep, position) = stream else { return unsupported("a sum of any number of parts") };
            parts.extend(self.only_where(keep, position.sum()?));
        }
        Ok(Symbol::Sum(self.parts(parts)))
    }
}
