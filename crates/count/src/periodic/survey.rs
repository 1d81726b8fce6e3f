//! Showing that every item of a piece goes the same way through the clauses, and meets no fault.

use grundy_core::{Error, Int, Result};
use grundy_logic::Need;
use grundy_rules::Value;
use grundy_rules::ir::{ArithOp, Clause, CompareOp, Expr, KindId, Node, Query, Slot};
use rustc_hash::FxHashMap;

use super::enclosure::{Enclosure, Piece};
use super::{Skipping, Use};
use crate::LawBody;
use crate::effort::Effort;
use crate::loops::Scope;
use crate::planner::Planner;
use crate::syntax::free_slots;

/// The parts of a position, each once.
type Parts = Vec<(KindId, Vec<Enclosure>)>;

/// The slots of one frame.
struct Names<'n> {
    enclosures: FxHashMap<Slot, Enclosure>,
    /// The values of the other slots. A law or a `position` condition has none.
    around: Option<(Scope, &'n [Value])>,
}

impl Names<'_> {
    fn of_fields(fields: &[Enclosure]) -> Names<'static> {
        Names { enclosures: fields.iter().cloned().enumerate().collect(), around: None }
    }
}

struct Survey<'p, 'a> {
    planner: &'p mut Planner<'a>,
    piece: &'p Piece,
    effort: Effort,
    /// Why a law is missing.
    stop: Option<Error>,
}

impl Piece {
    /// The degree of what the later clauses and the item give as `slot` runs along the piece, if it has a usable one.
    pub fn survey(
        &self,
        planner: &mut Planner<'_>,
        (scope, skipping): (Scope, &Skipping<'_>),
        slot: Slot,
        later: &[Clause],
        frame: &[Value],
    ) -> Result<Option<usize>> {
        let mut survey = Survey { planner, piece: self, effort: skipping.effort, stop: None };
        let mut names =
            Names { enclosures: [(slot, Enclosure::X)].into_iter().collect(), around: Some((scope, frame)) };
        let degree = survey.clauses(later, skipping, &mut names);
        survey.stop.map_or(Ok(degree), Err)
    }
}

impl Survey<'_, '_> {
    fn clauses(&mut self, clauses: &[Clause], skipping: &Skipping<'_>, names: &mut Names<'_>) -> Option<usize> {
        for clause in clauses {
            match clause {
                Clause::If(condition) if self.holds(condition, names)? => {}
                Clause::If(_) => return Some(0),
                Clause::Let(slot, value) => self.bind(*slot, value, names)?,
                Clause::For(..) => return None,
            }
        }
        let most = match skipping.usage {
            Use::Periodic => 0,
            Use::Extreme => 1,
            Use::Sum => usize::MAX,
            Use::Value(_) | Use::Outcome => return self.judge_move(skipping, names).map(|()| 0),
            Use::Moves(_) => return None,
        };
        let item = self.number(skipping.item, names)?;
        item.as_point().map(|_| 0).or(item.degree).filter(|&degree| degree <= most)
    }

    /// Shows that the move wins at every item or at none.
    fn judge_move(&mut self, skipping: &Skipping<'_>, names: &mut Names<'_>) -> Option<()> {
        let parts = self.parts(skipping.item, names)?;
        if self.exist(&parts)? {
            let (query, wanted) = match skipping.usage {
                Use::Value(impartial) => (Query::Value(impartial), skipping.wanted?.clone()),
                _ => (Query::Wins, Int::ZERO),
            };
            let found = self.query(query, &parts)?;
            self.piece.compare(CompareOp::Eq, &found, &Enclosure::point(wanted))?;
        }
        Some(())
    }

    fn bind(&mut self, slot: Slot, value: &Expr, names: &mut Names<'_>) -> Option<()> {
        let number = self.number(value, names)?;
        names.enclosures.insert(slot, number);
        Some(())
    }

    fn holds(&mut self, condition: &Expr, names: &mut Names<'_>) -> Option<bool> {
        self.number(condition, names)?.as_point().map(|truth| !truth.is_zero())
    }

    fn number(&mut self, expr: &Expr, names: &mut Names<'_>) -> Option<Enclosure> {
        let piece = self.piece;
        match &expr.node {
            Node::Const(value) => as_enclosure(value),
            Node::Local(slot) => names.enclosures.get(slot).cloned().or_else(|| as_enclosure(&names.around?.1[*slot])),
            Node::Let { slot, value, body } => self.bind(*slot, value, names).and_then(|()| self.number(body, names)),
            Node::AsInt(truth) => self.number(truth, names),
            Node::Not(truth) => piece.arithmetic(ArithOp::Sub, &Enclosure::point(1), &self.number(truth, names)?),
            Node::And(left, right) | Node::Or(left, right) => {
                let (decisive, left) = (matches!(expr.node, Node::Or(..)), self.number(left, names)?);
                if piece.sign(CompareOp::Ne, &left) == Some(decisive) {
                    return Some(left);
                }
                piece.arithmetic(if decisive { ArithOp::Max } else { ArithOp::Min }, &left, &self.number(right, names)?)
            }
            Node::If(condition, then, otherwise) => {
                let branch = if self.holds(condition, names)? { then } else { otherwise };
                self.number(branch, names)
            }
            Node::Arith(op, left, right) => {
                piece.arithmetic(*op, &self.number(left, names)?, &self.number(right, names)?)
            }
            Node::Compare(op, left, right) => {
                Some(Enclosure::truth(piece.compare(*op, &self.number(left, names)?, &self.number(right, names)?)))
            }
            _ if !free_slots(expr).iter().any(|slot| names.enclosures.contains_key(slot)) => {
                let (scope, frame) = names.around?;
                as_enclosure(&self.planner.evaluate_in(scope, expr, &mut frame.to_vec()).ok()?)
            }
            Node::Unary(op, number) => piece.unary(*op, &self.number(number, names)?),
            Node::Query(query @ (Query::Value(_) | Query::Wins), position) => {
                let parts = self.parts(position, names)?;
                self.exist(&parts)?.then(|| self.query(*query, &parts))?
            }
            _ => None,
        }
    }

    fn parts(&mut self, position: &Expr, names: &mut Names<'_>) -> Option<Parts> {
        match &position.node {
            Node::Nothing => Some(Vec::new()),
            Node::Part(kind, fields) => {
                Some(vec![(*kind, fields.iter().map(|field| self.number(field, names)).collect::<Option<_>>()?)])
            }
            Node::Plus(left, right) => Some([self.parts(left, names)?, self.parts(right, names)?].concat()),
            Node::If(condition, then, otherwise) => {
                let branch = if self.holds(condition, names)? { then } else { otherwise };
                self.parts(branch, names)
            }
            _ => None,
        }
    }

    /// Whether all the parts exist, if that is the same all along.
    fn exist(&mut self, parts: &Parts) -> Option<bool> {
        let fields = || parts.iter().flat_map(|(_, fields)| fields).map(|field| self.piece.sign(CompareOp::Ge, field));
        if fields().any(|is_natural| is_natural == Some(false)) {
            return Some(false);
        }
        fields().try_for_each(|is_natural| is_natural.map(drop))?;
        let (rules, mut all) = (self.planner.rules, true);
        for (kind, fields) in parts {
            if let Some(condition) = &rules.kinds()[*kind].condition {
                all &= self.holds(condition, &mut Names::of_fields(fields))?;
            }
        }
        Some(all)
    }

    /// The value of parts that exist, or whether the mover wins them, by laws that are formulas.
    fn query(&mut self, query: Query, parts: &Parts) -> Option<Enclosure> {
        let is_lone = query == Query::Wins && parts.len() == 1;
        if self.planner.rules.impartial().is_none() && !is_lone {
            return None;
        }
        let mut total = Enclosure::point(0);
        for (kind, fields) in parts {
            let need = if is_lone { Need::Outcome(vec![*kind]) } else { Need::Value(*kind) };
            let law = self.planner.law(&need, self.effort).map_err(|stop| self.stop = Some(stop)).ok()?;
            let LawBody::Expression(formula) = &law.body else {
                self.stop = Some(Error::out_of_reach("the law is not a formula"));
                return None;
            };
            self.planner.rest_walk_on(&law);
            let own = self.number(&formula.expr, &mut Names::of_fields(fields))?;
            if matches!(law.about, Need::Outcome(_)) {
                return Some(Enclosure::truth(self.piece.sign(CompareOp::Eq, &own)));
            }
            total = self.piece.arithmetic(ArithOp::BitXor, &total, &own)?;
        }
        Some(if query == Query::Wins { Enclosure::truth(self.piece.sign(CompareOp::Ne, &total)) } else { total })
    }
}

fn as_enclosure(value: &Value) -> Option<Enclosure> {
    match value {
        Value::Int(number) => Some(Enclosure::point(number.clone())),
        Value::Bool(truth) => Some(Enclosure::truth(Some(*truth))),
        _ => None,
    }
}
