//! Finding the pattern of the clauses and expressions under a range.

use grundy_core::{Error, Int, Result};
use grundy_logic::Need;
use grundy_rules::ir::{ArithOp, Clause, Expr, FoldOp, Node, Query, Slot, UnaryOp};
use grundy_rules::{Type, Value};
use rustc_hash::FxHashMap;

use super::line::Line;
use super::pattern::Pattern;
use super::shape::{Polynomial, Shape};
use super::skipping::{SHORT_RANGE, Skipping, Use};
use crate::LawBody;
use crate::effort::Effort;
use crate::loops::Scope;
use crate::planner::Planner;
use crate::syntax::free_slots;
use crate::walk::items_of;

/// The most expressions that are looked at, those in inner loops counting once a round.
const MAX_NODES: usize = 100_000;

const STEPS_PER_NODE: u64 = 30;

/// About how many moves a table tries in the time of one round of the interpreter.
const MOVES_PER_ROUND: u32 = 32;

/// The slots of one frame: those that vary have a shape, and the rest a value.
struct Names {
    /// None for a law, whose constants have been folded.
    scope: Option<Scope>,
    frame: Vec<Value>,
    shapes: FxHashMap<Slot, Shape>,
}

impl Names {
    /// A frame of the rules for a part with one field.
    fn of_field(slots: usize, field: &Shape) -> Names {
        let shapes = [(0, field.clone())].into_iter().collect();
        Names { scope: Some(Scope::Rules), frame: vec![Value::Bool(false); slots], shapes }
    }

    fn fix(&mut self, slot: Slot, value: Value) {
        self.shapes.remove(&slot);
        self.frame[slot] = value;
    }

    fn varies(&self, expr: &Expr) -> bool {
        free_slots(expr).iter().any(|slot| self.shapes.contains_key(slot))
    }
}

/// The item of some clauses, and what is made of it.
type Item<'i> = (&'i Expr, Use);

struct Analysis<'p, 'a> {
    planner: &'p mut Planner<'a>,
    effort: Effort,
    pattern: Pattern,
    nodes: usize,
    /// Why a law is missing.
    stop: Option<Error>,
}

impl Pattern {
    /// The pattern of the later clauses and the item as `slot` varies, if they have one.
    pub fn find(
        planner: &mut Planner<'_>,
        scope: Scope,
        skipping: &Skipping<'_>,
        slot: Slot,
        later: &[Clause],
        frame: &[Value],
    ) -> Result<Option<Pattern>> {
        let shapes = [(slot, Shape::Lines(vec![Line::X]))].into_iter().collect();
        let mut analysis = Analysis { planner, effort: skipping.effort, pattern: Pattern::new(), nodes: 0, stop: None };
        let item = (skipping.item, skipping.usage);
        let degree = analysis.clauses(later, item, &mut Names { scope: Some(scope), frame: frame.to_vec(), shapes });
        analysis.planner.budget.spend(STEPS_PER_NODE * analysis.nodes as u64)?;
        if let Some(stop) = analysis.stop {
            return Err(stop);
        }
        Ok(degree.map(|degree| {
            analysis.pattern.degree = degree;
            analysis.pattern
        }))
    }
}

impl Analysis<'_, '_> {
    /// The degree of what the ways through the clauses add up to.
    fn clauses(&mut self, clauses: &[Clause], item: Item<'_>, names: &mut Names) -> Option<usize> {
        let Some((clause, later)) = clauses.split_first() else { return self.item(item, names) };
        match (clause, self.constant(clause.expr(), names)) {
            (Clause::If(_), Some(Value::Bool(false))) => return Some(0),
            (Clause::If(condition), _) => drop(self.shape(condition, names)?),
            (Clause::Let(slot, _), Some(value)) => names.fix(*slot, value),
            (Clause::Let(slot, value), None) => {
                let shape = self.shape(value, names)?;
                names.shapes.insert(*slot, shape);
            }
            (Clause::For(slot, _), Some(items))
                if items.as_list().is_some() || items_of(&items).nth(SHORT_RANGE as usize).is_none() =>
            {
                return items_of(&items).try_fold(0, |degree, value| {
                    names.fix(*slot, value);
                    Some(self.clauses(later, item, names)?.max(degree))
                });
            }
            (Clause::For(slot, range), _) => return self.inner_range((*slot, range), later, item, names),
        }
        self.clauses(later, item, names)
    }

    fn inner_range(
        &mut self,
        (slot, range): (Slot, &Expr),
        later: &[Clause],
        (item, usage): Item<'_>,
        names: &mut Names,
    ) -> Option<usize> {
        let Node::Range(low, high) = &range.node else { return None };
        let (low, high) = (self.shape(low, names)?, self.shape(high, names)?);
        self.pattern.enter(low.lines()?.iter().chain(high.lines()?))?;
        names.shapes.insert(slot, Shape::Lines(vec![Line::Y]));
        // An item that grows along two ranges need not be extreme at the ends of a residue class.
        let degree = self.clauses(later, (item, if usage == Use::Extreme { Use::Periodic } else { usage }), names)?;
        self.pattern.leave().map(|()| degree + 1)
    }

    fn item(&mut self, (item, usage): Item<'_>, names: &mut Names) -> Option<usize> {
        self.pattern.rounds += 1;
        let shape = self.shape(item, names)?;
        match usage {
            Use::Periodic => shape.is_periodic().then_some(0),
            Use::Sum => Some(shape.polynomial()?.degree),
            Use::Extreme => (shape.polynomial()?.degree <= 1).then_some(0),
            Use::Value(impartial) => self.query(Query::Value(impartial), &shape).map(|()| 0),
            Use::Outcome => self.query(Query::Wins, &shape).map(|()| 0),
            Use::Moves(impartial) => self.moves(&shape, Use::Value(impartial)),
        }
    }

    /// The value of an expression that does not vary, unless it fails.
    fn constant(&mut self, expr: &Expr, names: &mut Names) -> Option<Value> {
        self.nodes += 1;
        if self.nodes > MAX_NODES || names.varies(expr) {
            return None;
        }
        match &expr.node {
            Node::Const(value) => Some(value.clone()),
            _ => self.planner.evaluate_in(names.scope?, expr, &mut names.frame).ok(),
        }
    }

    fn shape(&mut self, expr: &Expr, names: &mut Names) -> Option<Shape> {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            return None;
        }
        if !names.varies(expr) {
            return self.constant(expr, names).map(|value| Shape::of_constant(&value));
        }
        let tallied = |degree| Shape::Polynomial(Polynomial { degree, over: None });
        match &expr.node {
            Node::Local(slot) => return names.shapes.get(slot).cloned(),
            Node::Let { slot, value, body } => {
                let shape = self.shape(value, names)?;
                names.shapes.insert(*slot, shape);
                return self.shape(body, names);
            }
            Node::Fold(FoldOp::Count | FoldOp::Sum, inner) => {
                return self.clauses(&inner.clauses, (&inner.item, Use::Sum), names).map(tallied);
            }
            Node::Collect(_) | Node::Fold(..) | Node::Choices(..) | Node::Measure(..) | Node::Class(..) => return None,
            _ => {}
        }
        let operands = expr.children().into_iter().map(|child| self.shape(child, names)).collect::<Option<Vec<_>>>()?;
        let is_periodic = operands.iter().all(Shape::is_periodic) && expr.ty != Type::POSITION;
        let shape = match (&expr.node, &operands[..]) {
            (Node::Part(kind, _), _) => Some(Shape::Parts(vec![(*kind, operands)])),
            (Node::Plus(..), [Shape::Parts(left), Shape::Parts(right)])
            | (Node::If(..), [_, Shape::Parts(left), Shape::Parts(right)]) => {
                Some(Shape::Parts([&left[..], right].concat()))
            }
            // Listed twice, so that several copies are not taken for a lone part.
            (Node::Copies(..), [count, Shape::Parts(parts)]) => {
                count.is_periodic().then(|| Shape::Parts([&parts[..], parts].concat()))
            }
            (Node::Query(Query::WinningMoves, _), [position]) => {
                let is_lone = matches!(position, Shape::Parts(parts) if parts.len() == 1);
                Some(tallied(self.moves(
                    position,
                    if is_lone { Use::Outcome } else { Use::Value(self.planner.rules.impartial()?) },
                )?))
            }
            (Node::Query(query, _), [position]) => self.query(*query, position).map(|()| Shape::Periodic),
            (Node::If(..), [_, then, otherwise]) if expr.ty == Type::INT => then.either(otherwise),
            (Node::Unary(UnaryOp::Neg, _), [own]) => {
                self.pattern.arithmetic(ArithOp::Sub, &Shape::number(Int::ZERO), own)
            }
            (Node::Unary(UnaryOp::Abs, _), [own]) => {
                let negated = self.pattern.arithmetic(ArithOp::Sub, &Shape::number(Int::ZERO), own)?;
                self.pattern.arithmetic(ArithOp::Max, own, &negated)
            }
            (Node::Arith(op, ..), [left, right]) => self.pattern.arithmetic(*op, left, right),
            (Node::Compare(..), [left, right]) => self.pattern.compare(left, right).map(|()| Shape::Periodic),
            _ => None,
        };
        shape.or(is_periodic.then_some(Shape::Periodic))
    }

    /// The degree of the number of winning moves in a position, which are judged by the values or by the outcomes that
    /// they leave.
    fn moves(&mut self, position: &Shape, usage: Use) -> Option<usize> {
        self.query(if let Use::Value(impartial) = usage { Query::Value(impartial) } else { Query::Wins }, position)?;
        let (Shape::Parts(parts), rules, mut degree) = (position, self.planner.rules, 0) else { return None };
        let rounds = std::mem::take(&mut self.pattern.rounds);
        for (kind, fields) in parts.iter().filter(|(_, fields)| !fields.iter().all(Shape::is_periodic)) {
            for rule in rules.kinds()[*kind].rules.iter().map(|&rule| &rules.rules()[rule]) {
                let mut names = Names::of_field(rule.slots.len(), &fields[0]);
                degree = degree.max(self.clauses(&rule.clauses, (&rule.result, usage), &mut names)?);
            }
        }
        self.pattern.rounds = rounds + &self.pattern.rounds / MOVES_PER_ROUND + 1;
        Some(degree)
    }

    /// Makes periodic whether the parts exist, and the position's value or outcome.
    fn query(&mut self, query: Query, position: &Shape) -> Option<()> {
        let Shape::Parts(parts) = position else { return None };
        let is_lone = query == Query::Wins && parts.len() == 1;
        for (kind, fields) in parts.iter().filter(|(_, fields)| !fields.iter().all(Shape::is_periodic)) {
            let [Shape::Lines(lines)] = &fields[..] else { return None };
            if self.planner.rules.impartial().is_none() && !is_lone {
                return None;
            }
            let declared = &self.planner.rules.kinds()[*kind];
            if let Some(condition) = &declared.condition {
                self.shape(condition, &mut Names::of_field(declared.condition_slots, &fields[0]))?;
            }
            let need = if is_lone { Need::Outcome(vec![*kind]) } else { Need::Value(*kind) };
            let law = self.planner.law(&need, self.effort).map_err(|stop| self.stop = Some(stop)).ok()?;
            let preperiod = match &law.body {
                LawBody::Period(period) if period.saltus() == 0 => {
                    lines.iter().for_each(|line| self.pattern.repeat(line, &period.length().into()));
                    period.preperiod()
                }
                LawBody::Expression(formula) => {
                    let mut names = Names { scope: None, ..Names::of_field(formula.slots.len(), &fields[0]) };
                    self.shape(&formula.expr, &mut names).filter(Shape::is_periodic).map(|_| 0)?
                }
                _ => return None,
            };
            // No period carries on below zero, where there are no parts.
            lines.iter().for_each(|line| self.pattern.break_at(line, &preperiod.into()));
            self.planner.rest_walk_on(&law);
        }
        Some(())
    }
}
