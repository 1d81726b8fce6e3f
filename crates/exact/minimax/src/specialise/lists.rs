//! The functions of lists, which texts share.

use grundy_rules::Value;
use grundy_rules::ir::{ArithOp, CompareOp, Expr, ListOp, Node};

use super::evaluator::Evaluator;
use super::expressions::Frame;
use super::symbolic::{Halt, LONGEST, Run, Symbolic, TOO_LONG, UNEVEN};
use super::tables::type_of_row;
use crate::terms::{Id, ONE, ZERO};

/// The most items that are compared in pairs.
const MOST_COMPARED: usize = 64;

impl Evaluator<'_> {
    /// A node whose operands are all evaluated, and at least one of which is a list or a text.
    pub fn of_lists(&mut self, expr: &Expr, frame: &mut Frame) -> Run<Symbolic> {
        let children = expr.children();
        let mut operands = Vec::with_capacity(children.len());
        for operand in &children {
            operands.push(self.value(operand, frame)?);
        }
        let values = operands.iter().zip(&children).map(|(value, own)| value.to_value(own.ty, &self.terms));
        if operands.iter().all(|operand| operand.may_be_constant(&self.terms))
            && let Some(mut values) = values.collect::<Option<Vec<_>>>()
        {
            if let (Node::ListOp(ListOp::Index, _), [Value::List(items), Value::Int(at)]) = (&expr.node, &values[..])
                && let Some(item) = usize::try_from(at).ok().and_then(|at| items.get(at))
            {
                return Ok(Symbolic::of(item.clone(), &mut self.terms));
            }
            let locals =
                Vec::from_iter(children.iter().enumerate().map(|(slot, own)| Expr::local(slot, own.ty, own.span)));
            let pair = || (Box::new(locals[0].clone()), Box::new(locals[1].clone()));
            let node = match expr.node {
                Node::ListOp(op, _) => Node::ListOp(op, locals),
                Node::Library(op, _) => Node::Library(op, locals),
                Node::Same(..) => Node::Same(pair().0, pair().1),
                _ => Node::In(pair().0, pair().1),
            };
            return self.interpreted(&Expr::new(node, expr.ty, expr.span), &mut values);
        }
        match expr.node {
            Node::ListOp(op, _) => self.list_op(op, &operands),
            Node::Library(op, _) => self.library(op, &operands),
            Node::Same(..) => operands[0].equals(&operands[1], &mut self.terms).map(Symbolic::Word),
            _ => self.contains(&operands[1], &operands[0]).map(Symbolic::Word),
        }
    }

    fn contains(&mut self, list: &Symbolic, wanted: &Symbolic) -> Run<Id> {
        if let Symbolic::Range(low, high) = *list {
            return Ok(self.terms.is_between(low, wanted.word()?, high));
        }
        let items = list.items(&mut self.terms)?;
        // A look-up is quicker than many tests.
        if items.len() > MOST_COMPARED && matches!((list, wanted), (Symbolic::Known(_), Symbolic::Word(_))) {
            return Err(TOO_LONG);
        }
        let mut matches = Vec::new();
        for (copies, item) in items.iter() {
            let tests = [self.is_present(*copies), item.equals(wanted, &mut self.terms)?];
            matches.push(self.terms.all(tests));
        }
        Ok(self.terms.any(matches))
    }

    pub fn length(&mut self, list: &Symbolic) -> Run<Id> {
        Ok(match list {
            Symbolic::Known(Value::List(items)) => self.terms.int(items.len() as i64),
            Symbolic::Known(Value::Text(letters)) => self.terms.int(letters.len() as i64),
            Symbolic::Letter(code) => self.terms.is_natural(*code),
            &(Symbolic::Range(first, last) | Symbolic::Slice(_, first, last, _)) => {
                let span = self.terms.sub(last, first);
                let length = self.terms.offset(span, 1);
                self.terms.binary(ArithOp::Max, length, ZERO)
            }
            Symbolic::Text(codes) => self.terms.int(codes.len() as i64),
            Symbolic::List(items) if items.iter().all(|item| item.0 == ONE) => self.terms.int(items.len() as i64),
            _ => list.items(&mut self.terms)?.iter().fold(ZERO, |total, (copies, _)| self.terms.add(total, *copies)),
        })
    }

    /// An item, where the index is known to be in range.
    pub fn item_of_constant(&mut self, list: &Value, index: Id) -> Run<Symbolic> {
        if let Some(at) = self.terms.as_const(index).and_then(|at| list.as_list()?.get(usize::try_from(at).ok()?)) {
            return Ok(Symbolic::of(at.clone(), &mut self.terms));
        }
        let rows =
            self.tables.rows(list).ok_or(Halt::Unsupported("the state picks among constants that no table holds"))?;
        let Some(((starts, lengths), all)) = rows.places.zip(list.as_list()) else {
            return Ok(Symbolic::Slice(rows.items, ZERO, ZERO, type_of_row(list)).at_place(index, &mut self.terms));
        };
        let (width, widest) = lengths.range;
        let (first, end) = if width == widest {
            let first = self.terms.add_times(ZERO, width, index);
            (first, self.terms.offset(first, width))
        } else {
            // With its length as a term of its own, a row is seen to be short.
            let (first, length) = (self.terms.item(&starts, index), self.terms.item(&lengths, index));
            (first, self.terms.add(first, length))
        };
        Ok(Symbolic::Slice(rows.items, first, self.terms.offset(end, -1), type_of_row(&all[0])))
    }

    /// The same for any list.
    pub fn item_at(&mut self, list: &Symbolic, index: Id) -> Run<Symbolic> {
        match (list, self.terms.as_const(index)) {
            (Symbolic::Known(constant), _) if let Ok(item) = self.item_of_constant(constant, index) => Ok(item),
            (&(Symbolic::Range(first, _) | Symbolic::Slice(_, first, ..)), _) => {
                let at = self.terms.add(first, index);
                Ok(list.at_place(at, &mut self.terms))
            }
            (Symbolic::Text(codes), Some(at)) => Ok(Symbolic::Text([*codes.get(at as usize).ok_or(UNEVEN)?].into())),
            (_, Some(at)) => list.fixed_items(&mut self.terms)?.into_iter().nth(at as usize).ok_or(UNEVEN),
            (_, None) => {
                let mut items = list.fixed_items(&mut self.terms)?;
                let last = items.pop().ok_or(UNEVEN)?;
                items.iter().enumerate().try_fold(last, |other, (at, item)| {
                    let is_here = self.is_place(index, at);
                    item.or_else(is_here, &other, &mut self.terms)
                })
            }
        }
    }

    fn is_place(&mut self, index: Id, at: usize) -> Id {
        let at = self.terms.int(at as i64);
        self.terms.compare(CompareOp::Eq, index, at)
    }

    fn checked_index(&mut self, list: &Symbolic, index: &Symbolic) -> Run<Id> {
        let (index, length) = (index.word()?, self.length(list)?);
        self.require_index(index, length).map(|()| index)
    }

    fn list_op(&mut self, op: ListOp, operands: &[Symbolic]) -> Run<Symbolic> {
        let list = &operands[0];
        let items: Vec<Symbolic> = match op {
            ListOp::Len => return self.length(list).map(Symbolic::Word),
            ListOp::Index => return self.checked_index(list, &operands[1]).and_then(|index| self.item_at(list, index)),
            ListOp::Join if list.is_text() => return Symbolic::joined(operands, &mut self.terms),
            ListOp::Join => {
                let all = [list.items(&mut self.terms)?, operands[1].items(&mut self.terms)?].concat();
                return if all.len() > LONGEST { Err(TOO_LONG) } else { Ok(Symbolic::List(all.into())) };
            }
            ListOp::Distinct => return self.distinct(list),
            ListOp::Select => return self.selected(list, &operands[1]),
            ListOp::Sorted => return self.sorted(list),
            ListOp::Reversed => list.fixed_items(&mut self.terms)?.into_iter().rev().collect(),
            ListOp::Put
                if let (Symbolic::Text(codes), Some(at)) = (list, self.terms.as_const(operands[1].word()?))
                    && (at as usize) < codes.len()
                    && let Ok(&[code]) = operands[2].letters(&mut self.terms).as_deref() =>
            {
                self.charge(codes.len() as u64)?;
                let put = |(place, &own): (usize, &Id)| if place == at as usize { code } else { own };
                return Ok(Symbolic::Text(codes.iter().enumerate().map(put).collect()));
            }
            ListOp::Put => {
                let (index, items) = (self.checked_index(list, &operands[1])?, list.fixed_items(&mut self.terms)?);
                let put = |(at, item): (usize, &Symbolic)| {
                    let is_here = self.is_place(index, at);
                    operands[2].or_else(is_here, item, &mut self.terms)
                };
                items.iter().enumerate().map(put).collect::<Run<_>>()?
            }
            ListOp::Drop => {
                let (index, items) = (self.checked_index(list, &operands[1])?, list.fixed_items(&mut self.terms)?);
                let kept = |(at, pair): (usize, &[Symbolic])| {
                    let at = self.terms.int(at as i64);
                    let is_before = self.terms.compare(CompareOp::Lt, at, index);
                    pair[0].or_else(is_before, &pair[1], &mut self.terms)
                };
                items.windows(2).enumerate().map(kept).collect::<Run<_>>()?
            }
        };
        self.charge(items.len() as u64)?;
        list.like(items, &mut self.terms)
    }

    fn selected(&mut self, list: &Symbolic, places: &Symbolic) -> Run<Symbolic> {
        if let (Symbolic::Known(constant @ Value::List(_)), &Symbolic::Range(first, last)) = (list, places)
            && let Some(rows) = self.tables.rows(constant).filter(|rows| rows.places.is_none())
        {
            let (length, is_some) = (self.length(list)?, self.terms.compare(CompareOp::Le, first, last));
            self.inside(crate::nest::Step::If(is_some), |this| {
                [first, last].iter().try_for_each(|&end| this.require_index(end, length))
            })?;
            return Ok(Symbolic::Slice(rows.items, first, last, type_of_row(constant)));
        }
        let places = places.fixed_items(&mut self.terms)?;
        let own = if matches!(list, Symbolic::Known(_)) { Vec::new() } else { list.fixed_items(&mut self.terms)? };
        let mut items = Vec::new();
        for place in &places {
            let known = self.terms.as_const(place.word()?).and_then(|at| own.get(usize::try_from(at).ok()?));
            items.push(match known {
                Some(item) => item.clone(),
                None => self.checked_index(list, place).and_then(|index| self.item_at(list, index))?,
            });
        }
        self.charge(items.len() as u64)?;
        list.like(items, &mut self.terms)
    }

    fn distinct(&mut self, list: &Symbolic) -> Run<Symbolic> {
        let (items, mut firsts) = (list.items(&mut self.terms)?, Vec::new());
        if items.len() > MOST_COMPARED || list.is_text() {
            return Err(UNEVEN);
        }
        for (index, (copies, item)) in items.iter().enumerate() {
            let is_repeat = self.contains(&Symbolic::List(items[..index].into()), item)?;
            let tests = [self.is_present(*copies), self.terms.not(is_repeat)];
            firsts.push((self.terms.all(tests), item.clone()));
        }
        Ok(Symbolic::List(firsts.into()))
    }

    /// By insertion, with a `min` and a `max` for each comparison.
    pub fn sorted(&mut self, list: &Symbolic) -> Run<Symbolic> {
        let mut words = list.fixed_items(&mut self.terms)?.iter().map(Symbolic::word).collect::<Run<Vec<_>>>()?;
        if words.len() > MOST_COMPARED {
            return Err(TOO_LONG);
        }
        for at in (1..words.len()).flat_map(|end| (0..end).rev()) {
            let (a, b) = (words[at], words[at + 1]);
            (words[at], words[at + 1]) = (self.terms.binary(ArithOp::Min, a, b), self.terms.binary(ArithOp::Max, a, b));
        }
        Ok(Symbolic::List(words.into_iter().map(|word| (ONE, Symbolic::Word(word))).collect()))
    }
}
