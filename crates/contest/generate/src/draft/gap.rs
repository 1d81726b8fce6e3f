//! How far a condition is from holding, and what is to blame.
//!
//! This is the branch distance of search-based testing, with the operands of failed comparisons kept as hints.

use grundy_core::{Error, Int, Result};
use grundy_rules::ir::{Clause, CompareOp, Comprehension, Expr, FoldOp, LibraryOp, ListOp, Node};
use grundy_rules::{Interpreter, Value};
use rustc_hash::FxHashSet;

use super::Draft;
use crate::layout::{Condition, Source};

/// The gap of a condition that has no value, which is more than that of any other.
const FAULT: f64 = 1e30;

/// What would help the conditions that fail.
#[derive(Default)]
pub(super) struct Hints {
    pub culprits: Vec<Culprit>,
    /// Whether some of those are to blame for being repeats.
    pub has_repeats: bool,
    /// The column that repeats, if it is one column of a table and not its rows.
    pub repeated_column: Option<usize>,
    /// By how much a comparison has missed.
    pub differences: Vec<Int>,
    /// Values that a list or word lacks.
    pub missing: Vec<Value>,
}

/// An item of a list or word at which a condition fails.
pub(super) struct Culprit {
    pub name: usize,
    pub index: usize,
    /// By how much, if it is a comparison.
    pub difference: Option<Int>,
}

struct Gauge<'g, 'a> {
    interpreter: &'g mut Interpreter<'a>,
    rules: &'g grundy_rules::Rules,
    meter: &'g mut grundy_core::Meter,
    hints: &'g mut Hints,
    frame: Vec<Value>,
    sources: Vec<Source>,
}

impl Draft<'_> {
    /// Zero if the condition has the wanted truth.
    pub(super) fn gap(&mut self, condition: &Condition, wanted: bool, hints: &mut Hints) -> Result<f64> {
        let (frame, sources, rules) =
            (self.frame_of(condition), condition.sources.clone(), &self.layout.problem.general.rules);
        let (interpreter, meter) = (&mut self.interpreter, &mut self.meter);
        Gauge { interpreter, rules, meter, hints, frame, sources }.gap_or_fault(&condition.expr, wanted)
    }
}

fn magnitude(number: &Int) -> f64 {
    number.to_f64().value().abs().min(FAULT / 2.0)
}

impl Gauge<'_, '_> {
    fn value(&mut self, expr: &Expr) -> Result<Value> {
        self.interpreter.evaluate_in_rules(expr, &mut self.frame)
    }

    fn int(&mut self, expr: &Expr) -> Result<Int> {
        Ok(self.value(expr)?.as_int().cloned().unwrap_or_default())
    }

    /// The name whose value an expression is.
    fn name(&self, expr: &Expr) -> Option<usize> {
        match &expr.node {
            Node::Local(slot) => {
                if let Source::Name(name) = self.sources.get(*slot)? {
                    Some(*name)
                } else {
                    None
                }
            }
            Node::Library(LibraryOp::Letters, word) => self.name(&word[0]),
            _ => None,
        }
    }

    fn blame(&mut self, name: Option<usize>, indices: impl IntoIterator<Item = usize>, difference: Option<&Int>) {
        let Some(name) = name else { return };
        let culprit = |index| Culprit { name, index, difference: difference.cloned() };
        self.hints.culprits.extend(indices.into_iter().map(culprit));
    }

    fn gap_or_fault(&mut self, expr: &Expr, wanted: bool) -> Result<f64> {
        match self.gap(expr, wanted) {
            Err(Error::Input(_)) => Ok(FAULT),
            gap => gap,
        }
    }

    fn gap(&mut self, expr: &Expr, wanted: bool) -> Result<f64> {
        self.meter.add(3)?;
        Ok(match &expr.node {
            Node::Not(inner) => self.gap(inner, !wanted)?,
            Node::And(left, right) | Node::Or(left, right) if matches!(expr.node, Node::And(..)) == wanted => {
                let first = self.gap(left, wanted)?;
                // The left side may be what guards the right from a fault.
                let second = self.gap_or_fault(right, wanted)?;
                first + if first > 0.0 && second == FAULT { 1.0 } else { second }
            }
            Node::And(left, right) | Node::Or(left, right) => {
                let (culprits, differences) = (self.hints.culprits.len(), self.hints.differences.len());
                let first = self.gap(left, wanted)?;
                let gap = if first == 0.0 { first } else { first.min(self.gap(right, wanted)?) };
                if gap == 0.0 {
                    self.hints.culprits.truncate(culprits);
                    self.hints.differences.truncate(differences);
                }
                gap
            }
            Node::Let { slot, value, body } => {
                self.frame[*slot] = self.value(value)?;
                self.gap(body, wanted)?
            }
            Node::If(condition, then, otherwise) => {
                let branch = if self.value(condition)? == Value::Bool(true) { then } else { otherwise };
                self.gap(branch, wanted)?
            }
            Node::Compare(op, left, right) => self.comparison(expr, *op, (left, right), wanted)?,
            Node::Fold(op @ (FoldOp::All | FoldOp::Any), inner) if (*op == FoldOp::All) == wanted => {
                self.every(inner, 0, wanted)?
            }
            Node::Call(id, arguments) if self.rules.function(*id).inlined_size.is_some() => {
                let function = self.rules.function(*id);
                let sources = arguments.iter().map(|it| self.name(it).map_or(Source::Nothing, Source::Name)).collect();
                let mut frame = arguments.iter().map(|it| self.value(it)).collect::<Result<Vec<_>>>()?;
                frame.resize(function.slots, Value::Bool(false));
                let outer = (std::mem::replace(&mut self.frame, frame), std::mem::replace(&mut self.sources, sources));
                let gap = self.gap(&function.body, wanted);
                (self.frame, self.sources) = outer;
                gap?
            }
            _ if self.value(expr)? == Value::Bool(wanted) => 0.0,
            _ => self.blame_reads(expr, None).and_then(|()| self.miss(expr, wanted))?.max(1.0),
        })
    }

    fn comparison(&mut self, expr: &Expr, op: CompareOp, (left, right): (&Expr, &Expr), wanted: bool) -> Result<f64> {
        let difference = self.int(left)? - self.int(right)?;
        if op.holds(&difference, &Int::ZERO) == wanted {
            return Ok(0.0);
        }
        let allowed = [0, 1, -1].map(Int::from).into_iter().find(|it| op.holds(it, &Int::ZERO) == wanted);
        let difference = difference - allowed.unwrap_or_default();
        self.blame_reads(expr, Some(&difference))?;
        self.hints.differences.push(difference.clone());
        Ok(magnitude(&difference))
    }

    /// The gap of some other condition that is known to fail.
    fn miss(&mut self, expr: &Expr, wanted: bool) -> Result<f64> {
        let (part, whole) = match &expr.node {
            Node::In(part, whole) | Node::Same(part, whole) => (&**part, &**whole),
            Node::Library(LibraryOp::Occurs, both) => (&both[0], &both[1]),
            _ => return Ok(1.0),
        };
        let (name, part, whole) = (self.name(whole), self.value(part)?, self.value(whole)?);
        let places: Vec<usize> = match (&expr.node, &part, &whole) {
            (Node::Same(..), Value::List(a), Value::List(b)) if wanted => {
                return Ok((a.iter().zip(b.iter()).filter(|(a, b)| a != b).count() + a.len().abs_diff(b.len())) as f64);
            }
            (Node::Same(..), ..) => return Ok(1.0),
            (_, Value::Int(number), Value::Range(ends)) if wanted => {
                let difference = number - number.min(&ends.1).max(&ends.0);
                self.hints.differences.push(difference.clone());
                return Ok(magnitude(&difference));
            }
            _ if wanted => {
                self.hints.missing.push(part);
                return Ok(1.0);
            }
            (_, Value::Text(stretch), Value::Text(word)) if !stretch.is_empty() => {
                let starts = word.windows(stretch.len()).enumerate().filter(|(_, it)| **it == **stretch);
                starts.map(|(start, _)| start + stretch.len() / 2).collect()
            }
            (_, _, Value::List(items)) => (0..items.len()).filter(|&index| items[index] == part).collect(),
            _ => Vec::new(),
        };
        let count = places.len();
        self.blame(name, places, None);
        Ok(count as f64)
    }

    /// Blames the items that a failed condition reads by index, and the repeats that it counts.
    fn blame_reads(&mut self, expr: &Expr, difference: Option<&Int>) -> Result<()> {
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            match &expr.node {
                Node::ListOp(ListOp::Index, both) if self.name(&both[0]).is_some() => {
                    let index = self.int(&both[1]).ok().and_then(|index| usize::try_from(index).ok());
                    self.blame(self.name(&both[0]), index, difference);
                }
                Node::ListOp(ListOp::Distinct, list) => {
                    let source = match &list[0].node {
                        Node::Collect(inner) => inner.clauses.first().map_or(&list[0], Clause::expr),
                        _ => &list[0],
                    };
                    let (items, mut seen) = (self.value(&list[0])?, FxHashSet::default());
                    let items = items.as_list().unwrap_or_default();
                    self.meter.add(20 * items.len() as u64)?;
                    self.hints.has_repeats = true;
                    let table = if self.name(source).is_some() { self.value(source)? } else { Value::list([]) };
                    let rows = Vec::from_iter(table.as_list().unwrap_or_default().iter().map_while(Value::as_list));
                    let is_it =
                        |&column: &usize| rows.iter().zip(items).all(|(row, item)| row.get(column) == Some(item));
                    let column = (0..rows.first().map_or(0, |row| row.len())).find(is_it);
                    self.hints.repeated_column = column.or(self.hints.repeated_column);
                    self.blame(self.name(source), (0..items.len()).filter(|&index| !seen.insert(&items[index])), None);
                }
                // The names in these may have no value here.
                Node::Collect(_) | Node::Fold(..) | Node::Let { .. } | Node::If(..) | Node::And(..) | Node::Or(..) => {}
                _ => pending.extend(expr.children()),
            }
        }
        Ok(())
    }

    /// A little over 1 for each way through the clauses from `from` on at which the item fails.
    fn every(&mut self, inner: &Comprehension, from: usize, wanted: bool) -> Result<f64> {
        let (slot, list) = match inner.clauses.get(from) {
            None => return self.gap(&inner.item, wanted).map(|gap| gap.min(1.0) + gap.ln_1p() / 100.0),
            Some(Clause::If(condition)) if self.value(condition)? != Value::Bool(true) => return Ok(0.0),
            Some(Clause::If(_)) => return self.every(inner, from + 1, wanted),
            Some(Clause::Let(slot, value)) => {
                self.frame[*slot] = self.value(value)?;
                return self.every(inner, from + 1, wanted);
            }
            Some(Clause::For(slot, list)) => (*slot, list),
        };
        let (name, list, mut total) = (self.name(list), self.value(list)?, 0.0);
        for index in 0.. {
            let item = match &list {
                Value::Range(ends) => Some(&ends.0 + index).filter(|number| *number <= ends.1).map(Value::Int),
                Value::Text(letters) => letters.get(index).map(|&letter| Value::text([letter])),
                _ => list.as_list().and_then(|items| items.get(index)).cloned(),
            };
            let Some(item) = item else { break };
            self.meter.add(3)?;
            self.frame[slot] = item;
            let gap = self.every(inner, from + 1, wanted)?;
            if gap > 0.0 {
                let difference = self.hints.differences.last().cloned();
                self.blame(name, [index], difference.as_ref());
            }
            total += gap;
        }
        Ok(total)
    }
}
