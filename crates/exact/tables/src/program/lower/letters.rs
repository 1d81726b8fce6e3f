//! Single letters of constant texts and grids, as their codes.

use grundy_rules::Type;
use grundy_rules::ir::{CompareOp, Expr, LibraryOp, ListOp, Node};

use super::rows::{Rows, codes};
use super::{Binding, Lowering, Scope, within_lets};
use crate::program::{List, Term};

/// The code of the empty text, which `cell` gives outside its grid.
const NO_LETTER: i64 = -1;

/// The longest text for which `in` becomes a chain of comparisons.
const MAX_COMPARED: usize = 26;

impl<'r> Lowering<'r> {
    /// The code of a text that is sure to have at most one letter.
    pub(super) fn letter(&mut self, expr: &'r Expr, scope: &Scope<'r>) -> Option<Term> {
        (expr.ty == Type::TEXT).then(|| self.count_node())??;
        match &expr.node {
            Node::Const(text) => match text.as_text()? {
                [] => Some(Term::Const(NO_LETTER)),
                [letter] => Some(Term::Const(u32::from(*letter).into())),
                _ => None,
            },
            Node::Local(slot) if let Some(Binding::Letter(code)) = scope.get(*slot) => Some(code.clone()),
            Node::ListOp(ListOp::Index, operands) => {
                let text = match &operands[0].node {
                    Node::Const(text) => List::Const(codes(text)?.collect()),
                    Node::ListOp(ListOp::Index, row) => Rows::of_texts(&row[0])?.row(self.term(&row[1], scope)?),
                    _ => return None,
                };
                self.term(&operands[1], scope).map(|index| self.item(text, index))
            }
            Node::Library(LibraryOp::Cell, operands) => self.cell(operands, scope),
            Node::If(condition, then, otherwise) => Some(Term::choose(
                self.term(condition, scope)?,
                self.letter(then, scope)?,
                self.letter(otherwise, scope)?,
            )),
            _ => {
                let mut lets = Vec::new();
                let (body, scope) = self.unfolded(expr, scope, &mut lets)?;
                Some(within_lets(lets, self.letter(body, &scope)?))
            }
        }
    }

    fn cell(&mut self, operands: &'r [Expr], scope: &Scope<'r>) -> Option<Term> {
        let Node::Const(grid) = &operands[0].node else { return None };
        let (rows, mut lets) = (grid.as_list()?, Vec::new());
        let (height, width) = (rows.len() as i64, rows.first()?.as_text()?.len() as i64);
        let [row, column] = [self.term(&operands[1], scope)?, self.term(&operands[2], scope)?];
        let [row, column] = [row, column].map(|index| self.named(index, &mut lets));
        let is_below =
            |index: &Term, end| Term::Const(0).at_most(index.clone()).and(index.clone().at_most(Term::Const(end - 1)));
        let is_inside = is_below(&row, height).and(is_below(&column, width));
        let cells = List::Const(rows.iter().filter_map(codes).flatten().collect());
        let code = Term::item(cells, row * Term::Const(width) + column);
        Some(within_lets(lets, Term::choose(is_inside, code, Term::Const(NO_LETTER))))
    }

    /// `letter in "abc"`.
    pub(super) fn occurs(&mut self, operands: &'r [Expr], scope: &Scope<'r>) -> Option<Term> {
        let Node::Const(text) = &operands[1].node else { return None };
        let (all, mut lets) = (codes(text).filter(|all| all.len() <= MAX_COMPARED)?, Vec::new());
        let code = self.letter(&operands[0], scope)?;
        let code = self.named(code, &mut lets);
        let tests = all.chain([NO_LETTER]).map(|other| Term::compare(CompareOp::Eq, code.clone(), Term::Const(other)));
        Some(within_lets(lets, tests.reduce(Term::or)?))
    }
}
