//! Rules and formulas as terms about any position: numbers are variables, and lists are of any length.
//!
//! Where an expression fails, its term is some number of which nothing should be assumed, and a condition in
//! [`Symbolic::faults`] holds. That may also hold in a few places where the interpreter does not fail, such as a
//! negative divisor. What has no term is out of reach.

mod comprehensions;
mod expressions;
mod lists;
mod making;
mod moves;
mod repeats;
mod symbol;

use grundy_arithmetic::{Term, Terms};
use grundy_core::{Meter, Result};
use grundy_rules::ir::Expr;
use grundy_rules::{FieldType, Question, Rules, Type};
pub(crate) use moves::{Choosing, Move, Picked};
pub(crate) use symbol::{Order, Row, Sum, Symbol, unsupported};

/// The value of each slot that has one.
pub(crate) type Frame = Vec<Option<Symbol>>;

/// Gives the term of a question about positions.
pub(crate) type Answering<'r> = &'r dyn Fn(&mut Symbolic<'r>, &Expr, &mut Frame) -> Result<Symbol>;

pub(crate) struct Symbolic<'r> {
    pub rules: &'r Rules,
    pub terms: Terms,
    /// The conditions under which what has been read so far fails.
    pub faults: Vec<Term>,
    /// Those under which it asks about a part that does not exist.
    pub skips: Vec<Term>,
    pub answering: Option<Answering<'r>>,
    /// How many loops are open.
    depth: u32,
    /// Whether the clauses of a pattern are being read, whose indices and stretches are sure to fit.
    is_matching: bool,
    meter: Meter,
}

pub(crate) fn frame(first: &[Symbol], slots: usize) -> Frame {
    first.iter().cloned().map(Some).chain(std::iter::repeat(None)).take(slots.max(first.len())).collect()
}

impl<'r> Symbolic<'r> {
    pub fn new(rules: &'r Rules, meter: Meter) -> Symbolic<'r> {
        let (terms, faults, skips, answering, depth, is_matching) = Default::default();
        Symbolic { rules, terms, faults, skips, answering, depth, is_matching, meter }
    }

    /// Any value of a field.
    pub fn any(&mut self, field: FieldType) -> Result<Symbol> {
        let (ty, terms) = (field.ty(), &mut self.terms);
        if ty == Type::INT {
            return Ok(Symbol::Number(if field.is_signed() { terms.integer() } else { terms.natural() }));
        }
        if ty != Type::INT_LIST && ty != Type::TEXT {
            return unsupported("a grid, or a list of anything but numbers");
        }
        let is_a_bag = field.bags() == 1;
        let (list, index, length) = (terms.list(!field.is_signed(), is_a_bag), terms.index(0), terms.natural());
        let item = terms.item(list, index);
        let order = if is_a_bag { Order::Ascending } else { Order::Given };
        Ok(Symbol::Row(Row { order, source: Some(list), ..self.row(length, item, ty == Type::TEXT) }))
    }

    /// The value of a formula, given those of its free names.
    pub fn formula(&mut self, question: &Question, free: &[Symbol]) -> Result<Symbol> {
        self.value(&question.expr, &mut frame(free, question.slots.len()))
    }

    fn fail_unless(&mut self, is_fine: Term) {
        let fault = self.terms.not(is_fine);
        self.faults.extend((!self.is_matching).then_some(fault));
    }

    /// Does some work, and gives the condition under which it fails in place of recording that.
    pub fn with_faults<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Term)> {
        let outer = std::mem::take(&mut self.faults);
        let result = work(self);
        let inner = std::mem::replace(&mut self.faults, outer);
        Ok((result?, self.terms.any(inner)))
    }

    /// Does work that counts only where a condition holds.
    pub fn only_if<T>(&mut self, test: Term, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let skipped = self.skips.len();
        let (result, fault) = self.with_faults(work)?;
        self.faults.push(self.terms.and(test, fault));
        self.skips[skipped..].iter_mut().for_each(|skip| *skip = self.terms.and(test, *skip));
        Ok(result)
    }
}
