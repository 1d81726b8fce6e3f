//! Loops over constant records, such as labelled edges, as loops over numbers that index a list for each column.

use grundy_core::Span;
use rustc_hash::FxHashSet;

use super::{Rewriter, compare, item, long_list};
use crate::ir::{ArithOp, Clause, CompareOp, Expr, LibraryOp, ListOp, Node, Slot};
use crate::{Rule, Type, Value};

/// The records of a loop.
struct Records {
    /// What names them, and each part of them, with its value for every record.
    names: Vec<(Slot, Vec<Value>)>,
    /// The slot that holds the index of the record.
    index: Slot,
}

fn is_scalar(expr: &Expr) -> bool {
    matches!(expr.ty, Type::INT | Type::BOOL)
}

fn constant(items: Vec<Value>, item_type: Type, span: Span) -> Option<Expr> {
    Some(Expr::new(Node::Const(Value::list(items)), item_type.list()?, span))
}

impl Rewriter<'_> {
    /// Rewrites each such loop of a rule that follows its patterns.
    pub(super) fn columns_of_rule(&mut self, rule: &mut Rule) {
        let first = rule.patterns.iter().map(|pattern| pattern.clauses.end).max().unwrap_or(0);
        for at in (first..rule.clauses.len()).rev() {
            let Some((start, mut records)) = self.numbered(&rule.clauses[at]) else { continue };
            rule.slots.push("_".to_owned());
            self.slots += 1;
            for clause in &mut rule.clauses[at + 1..] {
                match clause {
                    Clause::Let(slot, part) if let Some(column) = self.part_of_records(part, &records) => {
                        records.names.push((*slot, column));
                        *part = Expr::int(0, part.span);
                    }
                    _ => self.read_columns(clause.expr_mut(), &records),
                }
            }
            self.read_columns(&mut rule.result, &records);
            rule.clauses.splice(at..=at, start);
            self.is_changed = true;
        }
    }

    /// Clauses that go through the indices of the records of a loop. They put each in a new slot.
    fn numbered(&mut self, clause: &Clause) -> Option<(Vec<Clause>, Records)> {
        let Clause::For(slot, whole) = clause else { return None };
        let (ty, span) = (whole.ty.item().filter(|ty| ty.list().is_some() && !ty.is_number())?, whole.span);
        let (mut list, is_distinct) = match &whole.node {
            Node::ListOp(ListOp::Distinct, list) => (&list[0], true),
            _ => (whole, false),
        };
        let mut clauses = Vec::new();
        if let Node::Let { slot, value, body } = &list.node {
            clauses.push(Clause::Let(*slot, (**value).clone()));
            list = body;
        }
        let (groups, key) = match &list.node {
            // The engines read a list of rows of numbers as it is.
            Node::Const(all) if ty != Type::INT_LIST => long_list(list).map(|_| (std::slice::from_ref(all), None))?,
            Node::ListOp(ListOp::Index, operands) => (long_list(&operands[0])?, Some(&operands[1])),
            _ => return None,
        };
        let (mut all, mut firsts, mut lasts) = (Vec::new(), Vec::new(), Vec::new());
        for group in groups {
            let (group, first, mut seen) = (group.as_list()?, all.len(), FxHashSet::default());
            self.interpreter.spend(4 * (1 + group.len() as u64)).ok()?;
            all.extend(group.iter().filter(|record| !is_distinct || group.len() == 1 || seen.insert(*record)).cloned());
            firsts.push(Value::Int(first.into()));
            lasts.push(Value::Int(((all.len() - first) as i64 - 1).into()));
        }
        let of_group = |mut numbers: Vec<Value>| match key {
            Some(key) => Some(item(constant(numbers, Type::INT, span)?, key.clone(), list.span)),
            None => Some(Expr::new(Node::Const(numbers.pop()?), Type::INT, span)),
        };
        // A count within the group lets the engines see how short the loop is.
        let range = Node::Range(Box::new(Expr::int(0, span)), Box::new(of_group(lasts)?));
        let sum = Node::Arith(ArithOp::Add, Box::new(of_group(firsts)?), Box::new(Expr::local(*slot, Type::INT, span)));
        clauses.push(Clause::For(*slot, Expr::new(range, Type::INT_LIST, span)));
        clauses.push(Clause::Let(self.slots, Expr::new(sum, Type::INT, span)));
        (!all.is_empty()).then(|| (clauses, Records { names: vec![(*slot, all)], index: self.slots }))
    }

    /// The column of a list or text that a pattern takes out of each record.
    fn part_of_records(&mut self, part: &Expr, records: &Records) -> Option<Vec<Value>> {
        let is_taken_out = matches!(part.node, Node::ListOp(ListOp::Index, _) | Node::Library(LibraryOp::OfLength, _));
        (is_taken_out && !is_scalar(part) && part.ty.list().is_some()).then(|| self.column(part, records))?
    }

    /// The value for each record, if the expression reads nothing else and never fails.
    fn column(&mut self, expr: &Expr, records: &Records) -> Option<Vec<Value>> {
        let name = |slot: Slot| records.names.iter().find(|name| name.0 == slot);
        let read = expr.free_slots().into_iter().map(name).collect::<Option<Vec<_>>>()?;
        let mut frame = vec![Value::Bool(false); self.slots];
        let evaluate = |index: usize| {
            read.iter().for_each(|(slot, column)| frame[*slot] = column[index].clone());
            self.interpreter.spend(1).and_then(|()| self.interpreter.evaluate_in_rules(expr, &mut frame)).ok()
        };
        (0..read.first()?.1.len()).map(evaluate).collect()
    }

    /// Puts a column in place of each number, condition or name that depends on the record alone.
    fn read_columns(&mut self, expr: &mut Expr, records: &Records) {
        let (ty, span) = (expr.ty, expr.span);
        let column = match expr.node {
            Node::Local(slot) => records.names.iter().find(|name| name.0 == slot).map(|name| name.1.clone()),
            _ => is_scalar(expr).then(|| self.column(expr, records)).flatten(),
        };
        let Some(column) = column else {
            return expr.children_mut().into_iter().for_each(|child| self.read_columns(child, records));
        };
        let read = |column, ty| {
            let column = constant(column, ty, span).expect("a name is kept only if its type has lists");
            item(column, Expr::local(records.index, Type::INT, span), span)
        };
        *expr = match ty {
            Type::BOOL => {
                let numbers = column.iter().map(|truth| Value::Int(u8::from(*truth == Value::Bool(true)).into()));
                compare(CompareOp::Ne, read(numbers.collect(), Type::INT), Expr::int(0, span))
            }
            _ => read(column, ty),
        };
    }
}
