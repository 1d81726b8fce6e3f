//! Constant lists of lists of numbers, such as the steps of a knight or the edges of a graph, and of texts.

use grundy_rules::Value;
use grundy_rules::ir::{Expr, ListOp, Node};

use crate::program::term::{is_number, word};
use crate::program::{Constants, List, Term};

pub(super) struct Rows {
    items: Constants,
    /// Where the first and the last item of each row are.
    firsts: Constants,
    lasts: Constants,
}

/// The code of each letter of a text.
pub(super) fn codes(text: &Value) -> Option<impl ExactSizeIterator<Item = i64>> {
    Some(text.as_text()?.iter().map(|&letter| u32::from(letter).into()))
}

impl Rows {
    pub fn of(expr: &Expr) -> Option<Rows> {
        expr.ty.item()?.item().filter(|&item| is_number(item))?;
        Rows::new(expr, |row, items| row.as_list()?.iter().try_for_each(|item| word(item).map(|item| items.push(item))))
    }

    pub fn of_texts(expr: &Expr) -> Option<Rows> {
        Rows::new(expr, |row, items| codes(row).map(|codes| items.extend(codes)))
    }

    fn new(expr: &Expr, append: impl Fn(&Value, &mut Vec<i64>) -> Option<()>) -> Option<Rows> {
        let Node::Const(rows) = &expr.node else { return None };
        let (mut items, mut firsts, mut lasts) = (Vec::new(), Vec::new(), Vec::new());
        for row in rows.as_list()? {
            firsts.push(items.len() as i64);
            append(row, &mut items)?;
            lasts.push(items.len() as i64 - 1);
        }
        let [items, firsts, lasts] = [items, firsts, lasts].map(Constants::from_iter);
        Some(Rows { items, firsts, lasts })
    }

    pub fn count(&self) -> i64 {
        self.firsts.len() as i64
    }

    pub fn row(self, index: Term) -> List {
        let ends = [self.firsts, self.lasts].map(|ends| Term::item(List::Const(ends), index.clone()));
        List::changed(ListOp::Select, List::Const(self.items), ends.into())
    }
}
