//! Constant lists of lists of numbers, such as the steps of a knight or the edges of a graph.

use std::sync::Arc;

use grundy_rules::ir::{Expr, ListOp, Node};

use crate::program::term::{is_number, word};
use crate::program::{List, Term};

pub(super) struct Rows {
    items: Arc<[i64]>,
    /// Where the first and the last item of each row are.
    firsts: Arc<[i64]>,
    lasts: Arc<[i64]>,
}

impl Rows {
    pub fn of(expr: &Expr) -> Option<Rows> {
        let Node::Const(rows) = &expr.node else { return None };
        expr.ty.item()?.item().filter(|&item| is_number(item))?;
        let (mut items, mut firsts, mut lasts) = (Vec::new(), Vec::new(), Vec::new());
        for row in rows.as_list()? {
            firsts.push(items.len() as i64);
            row.as_list()?.iter().try_for_each(|item| word(item).map(|item| items.push(item)))?;
            lasts.push(items.len() as i64 - 1);
        }
        Some(Rows { items: items.into(), firsts: firsts.into(), lasts: lasts.into() })
    }

    pub fn count(&self) -> i64 {
        self.firsts.len() as i64
    }

    pub fn row(self, index: Term) -> List {
        let ends = [self.firsts, self.lasts].map(|ends| Term::item(List::Const(ends), index.clone()));
        List::changed(ListOp::Select, List::Const(self.items), ends.into())
    }
}
