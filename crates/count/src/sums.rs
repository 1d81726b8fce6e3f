//! Positions that add parts over a long range, and their values.

use dashu_int::ops::BitTest;
use grundy_core::{Int, Result, Span};
use grundy_logic::Need;
use grundy_rules::ir::{Clause, Comprehension, Expr, FoldOp, KindId, Node, Query};
use grundy_rules::{Impartial, Oracle, Part, Position, Type, Value};

use crate::LawBody;
use crate::automata::{Measure, Request};
use crate::loops::{Loop, Runner, Site};
use crate::periodic::{Skipping, Use};
use crate::plan::Plan;
use crate::planner::Planner;
use crate::syntax::{sum_of, summands};
use crate::walk::into_position;

/// Some copies of a `sum(position clauses)` that is not written out.
pub(crate) struct Family<'e> {
    pub inner: &'e Comprehension,
    pub span: Span,
    pub copies: Int,
}

/// A position as the parts that are written out, which exist, and the families that are not.
pub(crate) struct Sum<'e> {
    pub parts: Position,
    pub families: Vec<Family<'e>>,
}

impl From<Position> for Sum<'_> {
    fn from(parts: Position) -> Self {
        Sum { parts, families: Vec::new() }
    }
}

/// The count and the comprehension of `count * sum(...)` or of `sum(...)`.
fn as_family(expr: &Expr) -> Option<(Option<&Expr>, &Comprehension, Span)> {
    let (count, sum) = if let Node::Copies(count, sum) = &expr.node { (Some(&**count), &**sum) } else { (None, expr) };
    if let Node::Fold(FoldOp::Gather, inner) = &sum.node { Some((count, inner, sum.span)) } else { None }
}

/// The sum of one part of each kind, whose fields are the first slots.
pub(crate) fn parts_in_slots(kinds: impl Iterator<Item = (KindId, usize)>) -> Comprehension {
    let (span, mut slots) = (Span::default(), 0..);
    let part = |(kind, fields): (KindId, usize)| {
        let fields = slots.by_ref().take(fields).map(|slot| Expr::new(Node::Local(slot), Type::INT, span)).collect();
        Expr::new(Node::Part(kind, fields), Type::POSITION, span)
    };
    let parts: Vec<Expr> = kinds.map(part).collect();
    Comprehension { clauses: Vec::new(), item: sum_of(&parts, &parts[0]) }
}

impl Planner<'_> {
    pub fn sum<'e>(&mut self, position: &'e Expr, frame: &[Value]) -> Result<Sum<'e>> {
        let mut sum = Sum::from(Position::default());
        for summand in summands(position) {
            if let Some((count, inner, span)) = as_family(summand).filter(|_| self.rules.impartial().is_some())
                && self.is_long(Loop::in_question(Site::Fold(span), inner, frame))?
                && let Value::Int(copies) = count.map_or(Ok(Int::ONE.into()), |count| self.evaluate(count, frame))?
                && copies >= Int::ZERO
            {
                sum.families.push(Family { inner, span, copies });
            } else {
                self.add_summand(summand, frame, &mut sum.parts)?;
            }
        }
        self.require_parts(&sum.parts, position.span)?;
        Ok(sum)
    }

    /// The value of a position expression of the question, whose parts have to exist.
    pub fn existing(&mut self, position: &Expr, frame: &[Value]) -> Result<Position> {
        let mut parts = Position::default();
        summands(position).into_iter().try_for_each(|summand| self.add_summand(summand, frame, &mut parts))?;
        self.require_parts(&parts, position.span).map(|()| parts)
    }

    fn add_summand(&mut self, summand: &Expr, frame: &[Value], sum: &mut Position) -> Result<()> {
        match &summand.node {
            // The usual case needs no interpreter.
            Node::Part(kind, fields) if self.rules.kinds()[*kind].is_numeric() => {
                let fields = fields.iter().map(|field| self.evaluate(field, frame)).collect::<Result<_>>()?;
                sum.terms.push((Part { kind: *kind, fields }, Int::ONE));
            }
            _ => sum.terms.append(&mut into_position(self.evaluate(summand, frame)?).terms),
        }
        Ok(())
    }

    fn require_parts(&mut self, position: &Position, span: Span) -> Result<()> {
        match self.first_missing(position)? {
            Some(part) => Err(self.rules.missing_part_error(part).at(self.question.source.place(span))),
            None => Ok(()),
        }
    }

    /// As in the interpreter, a negative field is noticed before any condition is evaluated.
    pub fn first_missing<'p>(&mut self, position: &'p Position) -> Result<Option<&'p Part>> {
        let parts = || position.terms.iter().map(|(part, _)| part);
        if let Some(part) = parts().find(|part| self.rules.kinds()[part.kind].has_negative(&part.fields)) {
            return Ok(Some(part));
        }
        for part in parts().filter(|part| self.rules.kinds()[part.kind].condition.is_some()) {
            if !self.with_interpreter(|interpreter, _| interpreter.exists(part))? {
                return Ok(Some(part));
            }
        }
        Ok(None)
    }

    /// `value` or `wins` of a position that has a sum over a range in it.
    pub fn query_of_families(&mut self, query: Query, position: &Expr, frame: &[Value]) -> Result<Option<Value>> {
        if matches!(position.node, Node::Part(..))
            || !summands(position).into_iter().any(|expr| as_family(expr).is_some())
        {
            return Ok(None);
        }
        let sum = self.sum(position, frame)?;
        let Some(impartial) = self.rules.impartial().filter(|_| query != Query::Wins || !sum.families.is_empty())
        else {
            return Ok(Some(Value::Bool(self.wins(&sum.parts)?)));
        };
        let value = self.value_of_sum(impartial, &sum, frame)?;
        Ok(Some(if query == Query::Wins { Value::Bool(!value.is_zero()) } else { Value::Int(value) }))
    }

    pub fn value_of_sum(&mut self, impartial: Impartial, sum: &Sum<'_>, frame: &[Value]) -> Result<Int> {
        let mut total = Int::ZERO;
        for family in &sum.families {
            total ^= self.value_of_family(impartial, family, frame)? * (&family.copies % 2u8);
        }
        Ok(total ^ self.value(impartial, &sum.parts)?)
    }

    fn value_of_family(&mut self, impartial: Impartial, family: &Family<'_>, frame: &[Value]) -> Result<Int> {
        let (site, inner, budget) = (Site::Fold(family.span), family.inner, self.budget);
        if let Some((kind, heaps)) = self.listed_heaps(inner, frame) {
            return self.backend.value_of_heaps(impartial, kind, &heaps);
        }
        let walk = |this: &mut Self, skipping: Option<Skipping<'_>>| {
            let mut total = Int::ZERO;
            this.walk_question(&inner.clauses, frame, skipping, &mut |this, frame, weight| {
                let member = this.existing(&inner.item, frame)?;
                total ^= this.value(impartial, &member)? * u8::from(weight.bit(0));
                Ok(false)
            })?;
            Ok(total)
        };
        let target = Loop { runner: Runner::Columns(Some(FoldOp::Gather)), ..Loop::in_question(site, inner, frame) };
        let planned = self.by_plans(target, &[Plan::Period, Plan::Automaton], |this, plan, effort| {
            let request = Request { site, measure: Measure::Values(impartial), frame, target: None, effort };
            match plan {
                Plan::Period => {
                    walk(this, Some(Skipping::new(&inner.item, Use::Value(impartial), effort, this.thresholds)))
                        .map(Some)
                }
                Plan::Columns => this.fold_by_columns(FoldOp::Gather, target),
                _ => this.by_automaton(request, || inner.clone(), |found| found.xor(budget)).map(Some),
            }
        })?;
        planned.map_or_else(|| walk(self, None), Ok)
    }

    /// The kind and the sizes of `heap(x) for x in list`, if the list is written out and they all exist and fit in words.
    fn listed_heaps(&mut self, inner: &Comprehension, frame: &[Value]) -> Option<(KindId, Vec<u64>)> {
        let ([Clause::For(slot, list)], Node::Part(kind, fields)) = (&inner.clauses[..], &inner.item.node) else {
            return None;
        };
        let list = match (&list.node, &fields[..]) {
            (_, [field]) if !matches!(field.node, Node::Local(own) if own == *slot) => return None,
            // A fault in the list is left for the loop to meet.
            (Node::Const(_) | Node::Local(_) | Node::ListOp(..), [_]) => self.evaluate(list, frame).ok()?,
            _ => return None,
        };
        let declared = &self.rules.kinds()[*kind];
        let items = list.as_list().filter(|_| declared.is_numeric() && declared.condition.is_none())?;
        Some((*kind, items.iter().map(|item| item.as_int()?.try_into().ok()).collect::<Option<_>>()?))
    }

    /// The value of a position, if laws that the plans already use cover all of it. That spares the backend's choice
    /// of method, which would dominate a prepared answer.
    pub fn value_by_own_laws(&mut self, impartial: Impartial, position: &Position) -> Result<Option<Int>> {
        let mut total = Int::ZERO;
        for (part, copies) in position.present() {
            let Some(value) = self.own_value(impartial, part)? else { return Ok(None) };
            total ^= value * (copies % 2u8);
        }
        Ok(Some(total))
    }

    pub fn value_of_part(&mut self, impartial: Impartial, part: &Part) -> Result<Int> {
        match self.own_value(impartial, part)? {
            Some(value) => Ok(value),
            None => self.backend.value(impartial, &part.clone().into()),
        }
    }

    fn own_value(&mut self, impartial: Impartial, part: &Part) -> Result<Option<Int>> {
        if let Some(value) = self.periodic_entry(part, &Need::Value(part.kind)) {
            return Ok(Some(value));
        }
        let Some(law) = self.backend.law_at_hand(part.kind).cloned() else { return Ok(None) };
        self.rely_on(&law);
        if !matches!(&law.body, LawBody::Automaton(own) if law.is_slow_to_read && own.numeration().is_binary()) {
            return Ok(part.fields.first().and_then(Value::as_int).and_then(|n| law.body.periodic_entry(n)));
        }
        let request = Request {
            site: Site::Kind(part.kind),
            measure: Measure::Values(impartial),
            frame: &part.fields,
            target: None,
            effort: self.least_effort(),
        };
        let (lone, budget) = (|| parts_in_slots([(part.kind, part.fields.len())].into_iter()), self.budget);
        match self.by_automaton(request, lone, |found| found.xor(budget)) {
            Ok(value) => Ok(Some(value)),
            Err(error) => self.given_up(error).map(|_| None),
        }
    }
}
