//! Making symbols: of rows, of constants, and by a choice between two.

use grundy_arithmetic::Term;
use grundy_core::Result;
use grundy_rules::Value;

use super::symbol::Summand;
use super::{Order, Row, Sum, Symbol, Symbolic, unsupported};

/// No constant list is longer, since reading it takes a case for each item.
const LONGEST_CONSTANT: usize = 400;

impl Symbolic<'_> {
    /// The items from index 0 to just before `length`, which is not negative.
    pub(super) fn row(&mut self, length: Term, item: Term, is_text: bool) -> Row {
        let (low, keep, order) = (self.terms.int(0), self.terms.truth(true), Order::Given);
        Row { low, end: length, is_proper: true, item, keep, is_text, order, nearly_sorted: None, source: None }
    }

    /// The row of just these items.
    pub(super) fn written_out(&mut self, items: &[Term], is_text: bool) -> Row {
        let (index, length) = (self.terms.index(0), self.terms.int(items.len() as i128));
        let mut item = items.first().copied().unwrap_or(length);
        for (place, &own) in items.iter().enumerate().skip(1) {
            let is_reached = self.terms.reaches(index, place as i128);
            item = self.terms.choose(is_reached, own, item);
        }
        Row { order: if items.len() < 2 { Order::Ascending } else { Order::Given }, ..self.row(length, item, is_text) }
    }

    /// A list of these.
    pub(super) fn list(&mut self, items: Vec<Symbol>) -> Symbol {
        let numbers: Option<Vec<Term>> = items.iter().map(|item| item.number().ok()).collect();
        numbers.map_or(Symbol::Items(items), |numbers| Symbol::Row(self.written_out(&numbers, false)))
    }

    pub(super) fn parts(&mut self, parts: Vec<Summand>) -> Sum {
        Sum { parts, ends: self.terms.truth(false), ending: self.terms.int(0) }
    }

    pub(super) fn constant(&mut self, value: &Value) -> Result<Symbol> {
        Ok(match value {
            _ if value.length().is_some_and(|length| length > LONGEST_CONSTANT) => {
                return unsupported("a long constant");
            }
            Value::Int(number) => match i128::try_from(number) {
                Ok(number) => Symbol::Number(self.terms.int(number)),
                Err(_) => return unsupported("a number of more than 120 bits"),
            },
            Value::Bool(truth) => Symbol::Condition(self.terms.truth(*truth)),
            Value::Text(letters) => {
                let letters = Vec::from_iter(letters.iter().map(|&letter| self.terms.int(u32::from(letter).into())));
                Symbol::Row(self.written_out(&letters, true))
            }
            Value::List(items) => {
                let items = items.iter().map(|item| self.constant(item)).collect::<Result<_>>()?;
                self.list(items)
            }
            Value::Ending(ending) => {
                let (ends, ending) = (self.terms.truth(true), self.terms.int(*ending as i128));
                Symbol::Sum(Sum { parts: Vec::new(), ends, ending })
            }
            Value::Range(_) | Value::Position(_) | Value::Form(_) => return unsupported("this constant"),
        })
    }

    /// `if test then a else b`.
    pub(super) fn merged(&mut self, test: Term, a: Symbol, b: Symbol) -> Result<Symbol> {
        Ok(match (a, b) {
            (Symbol::Number(a), Symbol::Number(b)) => Symbol::Number(self.terms.choose(test, a, b)),
            (Symbol::Condition(a), Symbol::Condition(b)) => Symbol::Condition(self.terms.choose(test, a, b)),
            (Symbol::Row(a), Symbol::Row(b)) => {
                let (a, b) = (self.starting_at(a, None), self.starting_at(b, None));
                let order = if a.order.max(b.order) == Order::Sorted && a.order != b.order {
                    Order::Unknown
                } else {
                    a.order.max(b.order)
                };
                let [end, item, keep] =
                    [(a.end, b.end), (a.item, b.item), (a.keep, b.keep)].map(|it| self.terms.choose(test, it.0, it.1));
                Symbol::Row(Row { keep, order, ..self.row(end, item, a.is_text || b.is_text) })
            }
            (Symbol::Items(a), Symbol::Items(b)) if a.len() == b.len() => {
                Symbol::Items(a.into_iter().zip(b).map(|(a, b)| self.merged(test, a, b)).collect::<Result<_>>()?)
            }
            (Symbol::Sum(a), Symbol::Sum(b)) => {
                let (ends, ending) =
                    (self.terms.choose(test, a.ends, b.ends), self.terms.choose(test, a.ending, b.ending));
                let denial = self.terms.not(test);
                Symbol::Sum(Sum {
                    parts: [self.only_where(test, a), self.only_where(denial, b)].concat(),
                    ends,
                    ending,
                })
            }
            _ => return unsupported("a choice between lists of lists"),
        })
    }

    pub(super) fn only_where(&mut self, test: Term, mut sum: Sum) -> Vec<Summand> {
        sum.parts.iter_mut().for_each(|part| part.is_present = self.terms.and(test, part.is_present));
        sum.parts
    }
}
