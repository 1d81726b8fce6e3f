//! Patterns on the left of a rule, written out as clauses that try each way to match.

use grundy_core::{Result, Span};

use super::Checker;
use super::constants::constant;
use crate::ir::{ArithOp, Clause, Expr, ListOp, Node, Slot};
use crate::limits::MAX_PATTERN;
use crate::parse::syntax::PieceSyntax;
use crate::{FieldType, Pattern, Piece, Type, Value};

impl Checker<'_> {
    /// Declares the names of a pattern, and appends its clauses.
    pub(super) fn pattern(
        &mut self,
        (field, declared): (usize, FieldType),
        written: &[PieceSyntax],
        span: Span,
        clauses: &mut Vec<Clause>,
    ) -> Result<Pattern> {
        let ty = declared.ty();
        let Some(item) = ty.item().filter(|_| ty != Type::GRID) else {
            let error = self.error(span, format!("a pattern needs a list, a bag or a text, but this field is {ty}"));
            return Err(error.hint(match ty {
                Type::GRID => "use `rewrites(g, from, to)` in a clause",
                _ => "declare the field, as in `position k(xs: list)` or `position k(s: text)`",
            }));
        };
        let mut pieces = Vec::new();
        for piece in written {
            match piece {
                PieceSyntax::Stretch(name) | PieceSyntax::Item(name) => {
                    let is_stretch = matches!(piece, PieceSyntax::Stretch(_));
                    if self.frame.find(&name.text).is_some() {
                        let error = self.error(name.span, format!("`{}` occurs twice on the left side", name.text));
                        return Err(error.hint("give each its own name, and compare them after `if`"));
                    }
                    let slot = self.frame.declare(&name.text, if is_stretch { ty } else { item });
                    pieces.push(if is_stretch { Piece::Stretch(slot) } else { Piece::Item(slot) });
                }
                PieceSyntax::Text(text, _) if ty == Type::TEXT => pieces.extend(letters(text.chars())),
                PieceSyntax::Text(_, span) => {
                    return Err(self
                        .error(*span, format!("this is a text, but the field is {ty}"))
                        .hint("put items in brackets"));
                }
                PieceSyntax::Literal(literal) => match self.typed(literal, item)?.node {
                    Node::Const(Value::Text(text)) if ty == Type::TEXT => pieces.extend(letters(text.iter().copied())),
                    Node::Const(value) => pieces.push(Piece::Literal(value)),
                    _ => {
                        return Err(self
                            .error(literal.span, "an item of a pattern is a name or a constant")
                            .hint("compare it after `if`"));
                    }
                },
            }
            if pieces.len() > MAX_PATTERN {
                let error = self.error(span, format!("this pattern is too long: the limit is {MAX_PATTERN} pieces"));
                return Err(error.hint("give the stretch a name, and compare it after `if`"));
            }
        }
        let (start, whole) = (clauses.len(), Expr::local(field, ty, span));
        let stretches = pieces.iter().filter(|piece| matches!(piece, Piece::Stretch(_))).count();
        let (length, fixed) =
            (self.list_op(ListOp::Len, vec![whole.clone()])?, Expr::int(pieces.len() - stretches, span));
        clauses.push(Clause::If(self.compare(if stretches == 0 { "==" } else { ">=" }, length.clone(), fixed)?));
        let mut names = Vec::new();
        match declared.bags() & 1 {
            0 => self.match_in_order(&pieces, (whole, length), clauses, &mut names)?,
            _ if stretches > 1 => {
                return Err(self
                    .error(span, "a bag has no order, so its pattern has only one stretch")
                    .hint("write `[x, y] + rest`"));
            }
            _ => self.match_in_any_order(&pieces, (whole, length), clauses, &mut names)?,
        }
        // The stretches are cut out only once the literals have matched.
        clauses.extend(names.into_iter().map(|(slot, value)| Clause::Let(slot, value)));
        self.limit_clauses(clauses)?;
        Ok(Pattern { field, pieces, clauses: start..clauses.len() })
    }

    fn match_in_order(
        &mut self,
        pieces: &[Piece],
        (whole, length): (Expr, Expr),
        clauses: &mut Vec<Clause>,
        names: &mut Vec<(Slot, Expr)>,
    ) -> Result<()> {
        let span = whole.span;
        // The next piece starts `offset` items after `base`.
        let (mut base, mut offset) = (Expr::int(0, span), 0);
        for (index, piece) in pieces.iter().enumerate() {
            let at = if offset == 0 {
                base.clone()
            } else {
                self.arith(ArithOp::Add, base.clone(), Expr::int(offset, span))?
            };
            let Piece::Stretch(slot) = piece else {
                self.match_item(piece, whole.clone(), at, clauses, names)?;
                offset += 1;
                continue;
            };
            let later = &pieces[index + 1..];
            let fixed = later.iter().filter(|piece| !matches!(piece, Piece::Stretch(_))).count();
            let latest = self.arith(ArithOp::Sub, length.clone(), Expr::int(fixed, span))?;
            (base, offset) =
                (if fixed == later.len() { latest } else { self.each_place(at.clone(), latest, clauses)? }, 0);
            names.push((*slot, self.slice(whole.clone(), at, base.clone(), span)?));
        }
        Ok(())
    }

    fn match_in_any_order(
        &mut self,
        pieces: &[Piece],
        (whole, length): (Expr, Expr),
        clauses: &mut Vec<Clause>,
        names: &mut Vec<(Slot, Expr)>,
    ) -> Result<()> {
        let (span, ty, mut rest) = (whole.span, whole.ty, whole);
        let singles = Vec::from_iter(pieces.iter().filter(|piece| !matches!(piece, Piece::Stretch(_))));
        for (index, piece) in singles.iter().enumerate() {
            let last = self.arith(ArithOp::Sub, length.clone(), Expr::int(index + 1, span))?;
            let at = self.each_place(Expr::int(0, span), last, clauses)?;
            self.match_item(piece, rest.clone(), at.clone(), clauses, names)?;
            rest = self.list_op(ListOp::Drop, vec![rest, at])?;
            if index + 1 < singles.len() {
                let slot = self.frame.hidden_slot();
                clauses.push(Clause::Let(slot, std::mem::replace(&mut rest, Expr::local(slot, ty, span))));
            }
        }
        let stretch = pieces.iter().find_map(|piece| if let Piece::Stretch(slot) = piece { Some(*slot) } else { None });
        names.extend(stretch.map(|slot| (slot, rest)));
        Ok(())
    }

    fn match_item(
        &mut self,
        piece: &Piece,
        list: Expr,
        at: Expr,
        clauses: &mut Vec<Clause>,
        names: &mut Vec<(Slot, Expr)>,
    ) -> Result<()> {
        let item = self.list_op(ListOp::Index, vec![list, at])?;
        match piece {
            Piece::Literal(value) => {
                let literal = constant(value.clone(), item.ty, item.span);
                clauses.push(Clause::If(self.compare("==", item, literal)?));
            }
            Piece::Item(slot) | Piece::Stretch(slot) => names.push((*slot, item)),
        }
        self.limit_clauses(clauses)
    }

    /// Appends a loop over some places, and gives its name.
    fn each_place(&mut self, first: Expr, last: Expr, clauses: &mut Vec<Clause>) -> Result<Expr> {
        let (slot, span) = (self.frame.hidden_slot(), first.span);
        clauses.push(Clause::For(slot, self.make(Node::Range(Box::new(first), Box::new(last)), Type::INT_LIST, span)?));
        self.limit_clauses(clauses).map(|()| Expr::local(slot, Type::INT, span))
    }
}

fn letters(text: impl Iterator<Item = char>) -> impl Iterator<Item = Piece> {
    text.map(|letter| Piece::Literal(Value::text([letter])))
}
