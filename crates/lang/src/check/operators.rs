//! Checking infix operators.

use grundy_core::{Result, Span};

use super::Checker;
use crate::Type;
use crate::ir::{ArithOp, Clause, CompareOp, Comprehension, Expr, FormOp, LibraryOp, ListOp, Node, UnaryOp};
use crate::parse::syntax::{Link, Syntax};

/// A longer chain of one associative operator becomes a balanced tree, so that its length is not limited by depth.
const LONGEST_UNBALANCED: usize = 64;

impl Checker<'_> {
    pub(super) fn chain(&mut self, first: &Syntax, links: &[Link]) -> Result<Expr> {
        let symbol = if links[0].0 == "-" { "+" } else { links[0].0 };
        let associates = matches!(symbol, "+" | "*" | "and" | "or" | "|" | "^" | "&")
            && links.iter().all(|&(other, _)| other == symbol || other == "-");
        let first = self.expr(first)?;
        if links.len() < LONGEST_UNBALANCED || !associates {
            return links.iter().try_fold(first, |left, (symbol, right)| {
                let right = self.expr(right)?;
                self.infix(symbol, left, right)
            });
        }
        let mut terms = vec![first];
        for (sign, term) in links {
            terms.push(if *sign == "-" { self.negative(term, term.span)? } else { self.expr(term)? });
        }
        while terms.len() > 1 {
            let mut rest = std::mem::take(&mut terms).into_iter();
            while let Some(left) = rest.next() {
                terms.push(if let Some(right) = rest.next() { self.infix(symbol, left, right)? } else { left });
            }
        }
        Ok(terms.remove(0))
    }

    pub(super) fn negative(&mut self, operand: &Syntax, span: Span) -> Result<Expr> {
        let operand = self.expr(operand)?;
        if operand.ty == Type::FORM {
            return self.of_forms(FormOp::Negate, vec![operand], span);
        }
        let operand = self.convert(operand, Type::INT)?;
        self.make(Node::Unary(UnaryOp::Neg, Box::new(operand)), Type::INT, span)
    }

    fn infix(&mut self, symbol: &str, left: Expr, right: Expr) -> Result<Expr> {
        let span = left.span.to(right.span);
        let op = match symbol {
            "and" | "or" => {
                let (left, right) = (self.convert(left, Type::BOOL)?, self.convert(right, Type::BOOL)?);
                let join = if symbol == "and" { Node::And } else { Node::Or };
                return self.make(join(Box::new(left), Box::new(right)), Type::BOOL, span);
            }
            ".." | "..<" => {
                let (low, mut high) = (self.convert(left, Type::INT)?, self.convert(right, Type::INT)?);
                if symbol == "..<" {
                    let one = Expr::int(1, high.span);
                    high = self.arith(ArithOp::Sub, high, one)?;
                }
                return self.make(Node::Range(Box::new(low), Box::new(high)), Type::INT_LIST, span);
            }
            "+" | "-" | "*" if [left.ty, right.ty].contains(&Type::FORM) => {
                return self.infix_of_forms(symbol, left, right);
            }
            "+" if !(left.ty.is_number() && right.ty.is_number()) => return self.add_others(left, right),
            "*" if !right.ty.is_number() => return self.repeat(left, right),
            "*" if !left.ty.is_number() => return self.repeat(right, left),
            "|" if left.ty == Type::POSITION => {
                let error = self.error(span, "`|` does not separate the results of a move");
                return Err(error.hint("write one rule for each choice"));
            }
            "+" => ArithOp::Add,
            "-" => ArithOp::Sub,
            "*" => ArithOp::Mul,
            "/" => ArithOp::Div,
            "%" => ArithOp::Mod,
            "**" => ArithOp::Pow,
            "&" => ArithOp::BitAnd,
            "|" => ArithOp::BitOr,
            "^" => ArithOp::BitXor,
            "<<" => ArithOp::Shl,
            ">>" => ArithOp::Shr,
            _ => unreachable!("the parser makes no other chain"),
        };
        self.open_arith(op, left, right)
    }

    /// Until a function's types are known, a sum, multiple or extreme of its values might be no number.
    pub(super) fn open_arith(&mut self, op: ArithOp, left: Expr, right: Expr) -> Result<Expr> {
        let is_open = match op {
            ArithOp::Add | ArithOp::Min | ArithOp::Max => left.ty == Type::NEVER && right.ty == Type::NEVER,
            ArithOp::Mul => left.ty == Type::NEVER || right.ty == Type::NEVER,
            _ => false,
        };
        let mut result = self.arith(op, left, right)?;
        if is_open {
            result.ty = Type::NEVER;
        }
        Ok(result)
    }

    pub(super) fn arith(&mut self, op: ArithOp, left: Expr, right: Expr) -> Result<Expr> {
        let span = left.span.to(right.span);
        let (left, right) = (self.convert(left, Type::INT)?, self.convert(right, Type::INT)?);
        self.make(Node::Arith(op, Box::new(left), Box::new(right)), Type::INT, span)
    }

    /// `+` on positions, texts or lists.
    fn add_others(&mut self, left: Expr, right: Expr) -> Result<Expr> {
        let span = left.span.to(right.span);
        let common = self.common_type([&left, &right])?;
        let both = if common == Type::RESULT { Type::POSITION } else { common };
        let (left, right) = (self.convert(left, both)?, self.convert(right, both)?);
        // The rows of two grids may differ in length.
        let ty = if both == Type::GRID { Type::TEXT_LIST } else { both };
        if ty == Type::POSITION {
            return self.make(Node::Plus(Box::new(left), Box::new(right)), ty, span);
        }
        self.item_type(&left)?;
        self.make(Node::ListOp(ListOp::Join, vec![left, right]), ty, span)
    }

    /// `count * position`, `count * list` or `count * text`.
    fn repeat(&mut self, count: Expr, repeated: Expr) -> Result<Expr> {
        let (span, ty) = (count.span.to(repeated.span), repeated.ty);
        let count = Box::new(self.convert(count, Type::INT)?);
        if matches!(ty, Type::POSITION | Type::RESULT) {
            let repeated = self.convert(repeated, Type::POSITION)?;
            return self.make(Node::Copies(count, Box::new(repeated)), ty, span);
        }
        let rounds = Expr::new(Node::Range(Box::new(Expr::int(1, span)), count), Type::INT_LIST, span);
        let mut inner = if ty == Type::TEXT {
            Comprehension { clauses: Vec::new(), item: repeated }
        } else {
            self.items_of(repeated)?
        };
        inner.clauses.insert(0, Clause::For(self.frame.hidden_slot(), rounds));
        let items = self.make(Node::Collect(Box::new(inner)), if ty.is_list() { ty } else { Type::TEXT_LIST }, span)?;
        if ty == Type::TEXT { self.library(LibraryOp::Join, vec![items], span) } else { Ok(items) }
    }

    /// `a < b < c` is `a < b and b < c`, with each operand evaluated once and in order.
    pub(super) fn comparisons(&mut self, first: &Syntax, links: &[Link]) -> Result<Expr> {
        let span = first.span.to(links[links.len() - 1].1.span);
        let mut operands = vec![self.expr(first)?];
        for (_, operand) in links {
            operands.push(self.expr(operand)?);
        }
        let is_plain = |expr: &Expr| matches!(expr.node, Node::Local(_) | Node::Const(_));
        let is_second_named = links.len() > 1 && !is_plain(&operands[1]);
        let mut named = Vec::new();
        for (index, operand) in operands.iter_mut().enumerate() {
            let needs_name = !is_plain(operand) && index < links.len() && (index > 0 || is_second_named);
            named.push(needs_name.then(|| {
                let slot = self.frame.hidden_slot();
                (slot, std::mem::replace(operand, Expr::new(Node::Local(slot), operand.ty, operand.span)))
            }));
        }
        let mut right = operands.pop();
        let mut rest: Option<Expr> = None;
        for (index, (symbol, _)) in links.iter().enumerate().rev() {
            let left = operands.pop().expect("each link has a left operand");
            let next_right = (index > 0).then(|| left.clone());
            let mut test = self.compare(symbol, left, right.expect("each link has a right operand"))?;
            if let Some(rest) = rest {
                test = self.make(Node::And(Box::new(test), Box::new(rest)), Type::BOOL, span)?;
            }
            let first_name = if index == 0 { named[0].take() } else { None };
            for (slot, value) in [named[index + 1].take(), first_name].into_iter().flatten() {
                test = self.make(Node::Let { slot, value: Box::new(value), body: Box::new(test) }, Type::BOOL, span)?;
            }
            (rest, right) = (Some(test), next_right);
        }
        Ok(rest.expect("a chain has at least one link"))
    }

    pub(super) fn compare(&mut self, symbol: &str, left: Expr, right: Expr) -> Result<Expr> {
        let span = left.span.to(right.span);
        let op = match symbol {
            "in" | "not in" => {
                let item = self.item_type(&right)?;
                let node = if matches!(right.ty, Type::TEXT | Type::GRID) {
                    Node::Library(LibraryOp::Occurs, vec![self.convert(left, Type::TEXT)?, right])
                } else {
                    let ty = item.join(left.ty).unwrap_or(item);
                    Node::In(
                        Box::new(self.convert(left, ty)?),
                        Box::new(self.convert(right, self.list_type(ty, span)?)?),
                    )
                };
                let test = self.make(node, Type::BOOL, span)?;
                return if symbol == "in" { Ok(test) } else { self.not(test) };
            }
            "==" | "!=" if !(left.ty.is_number() && right.ty.is_number()) => {
                let (left, right) = self.unify(left, right)?;
                let test = self.make(Node::Same(left, right), Type::BOOL, span)?;
                return if symbol == "==" { Ok(test) } else { self.not(test) };
            }
            "==" => CompareOp::Eq,
            "!=" => CompareOp::Ne,
            "<" => CompareOp::Lt,
            "<=" => CompareOp::Le,
            ">" => CompareOp::Gt,
            ">=" => CompareOp::Ge,
            _ => unreachable!("the parser makes no other comparison"),
        };
        if [left.ty, right.ty].contains(&Type::FORM) {
            return self.of_forms(FormOp::Compare(op), vec![left, right], span);
        }
        let has_order = |Expr { ty, .. }: &Expr| {
            *ty == Type::NEVER || !(ty.is_number() || ty.holds_positions() || ty.holds_forms())
        };
        if has_order(&left) && has_order(&right) && !(left.ty.is_number() && right.ty.is_number()) {
            let (left, right) = self.unify(left, right)?;
            let order = self.make(Node::Library(LibraryOp::Order, vec![*left, *right]), Type::INT, span)?;
            return self.make(Node::Compare(op, Box::new(order), Box::new(Expr::int(0, span))), Type::BOOL, span);
        }
        let (left, right) = (self.convert(left, Type::INT)?, self.convert(right, Type::INT)?);
        self.make(Node::Compare(op, Box::new(left), Box::new(right)), Type::BOOL, span)
    }
}
