//! Questions about winners, restated in the safe game so that its laws can count them.
//!
//! By the theorem of safe play, `wins(p)` is `p has a hot part or wins(p)` there. A part that exists is hot where it
//! fails the safe game's condition. One that does not exist is missing from both games.

use grundy_core::{Source, Span, with_deep_stack};
use grundy_rules::ir::{CompareOp, Expr, Measure, Node, Query};
use grundy_rules::limits::MAX_DEPTH;
use grundy_rules::{Question, Rules, Type, renumber};

use super::conditions::{both, named, negated, truth};
use super::safe_play::SafePlay;
use crate::Proved;

/// The most parts that are written out in one sum.
const MOST_PARTS: usize = 16;

impl Proved<SafePlay> {
    /// The question of the safe game that has the same answer wherever it has one, if this asks only `wins` and `loses`
    /// of numeric parts that are written out. The question must have been checked before this was proved.
    pub fn restate(&self, question: &Question) -> Option<Question> {
        let (mut expr, text) = (question.expr.clone(), question.source.text().to_owned());
        let (room, slots) = (MAX_DEPTH.checked_sub(expr.depth())?, question.slots.clone());
        let mut restating = Restating { whole: self.rules(), safe: &self.safe, room, slots, text };
        with_deep_stack(|| restating.restate(&mut expr))?;
        let source = Source::new("question", restating.text);
        (expr.ty != Type::POSITION).then_some(Question { source, slots: restating.slots, free: question.free, expr })
    }
}

struct Restating<'r> {
    whole: &'r Rules,
    safe: &'r Rules,
    /// How much deeper the question may become.
    room: usize,
    slots: Vec<String>,
    text: String,
}

impl Restating<'_> {
    fn restate(&mut self, expr: &mut Expr) -> Option<()> {
        if !expr.is_query() {
            return expr.children_mut().into_iter().try_for_each(|operand| self.restate(operand));
        }
        let Node::Measure(measure @ (Measure::Wins | Measure::Loses), position, mover) = &expr.node else {
            return None;
        };
        let is_player = mover.as_int().is_some_and(|mover| mover.is_zero() || mover.is_one());
        (is_player && !position.walk().any(Expr::is_query)).then_some(())?;
        let (mut all_exist, mut all_are_safe) = (truth(true, expr.span), truth(true, expr.span));
        for part in parts_of(position)? {
            all_exist = both(all_exist, self.exists(self.whole, part)?);
            all_are_safe = both(all_are_safe, self.exists(self.safe, part)?);
        }
        let is_hot = Box::new(both(all_exist, negated(all_are_safe)));
        let wins_safely = Box::new(Expr::new(Node::Query(Query::Wins, position.clone()), Type::BOOL, expr.span));
        let wins = Expr::new(Node::Or(is_hot, wins_safely), Type::BOOL, expr.span);
        *expr = if *measure == Measure::Wins { wins } else { negated(wins) };
        (expr.depth() <= self.room).then_some(())
    }

    /// Whether a part exists in one of the two games.
    fn exists(&mut self, game: &Rules, part: &Expr) -> Option<Expr> {
        let Node::Part(kind, fields) = &part.node else { return None };
        let (kind, first, span) =
            (Some(&game.kinds()[*kind]).filter(|it| it.is_numeric())?, self.slots.len(), part.span);
        self.slots.resize(first + kind.condition_slots.max(fields.len()), "_".to_owned());
        let mut test = kind.condition.clone().unwrap_or_else(|| truth(true, span));
        renumber(&mut test, &|slot| first + slot);
        self.adopt(&mut test, span);
        for (slot, field) in (first..).zip(fields) {
            let [zero, name] = [Expr::int(0, span), Expr::local(slot, Type::INT, span)].map(Box::new);
            let is_natural = Expr::new(Node::Compare(CompareOp::Le, zero, name), Type::BOOL, span);
            test = named(slot, field.clone(), both(is_natural, test));
        }
        Some(test)
    }

    /// Gives text of the rules a place in the question. Loops are told apart by their places, so each gets a new blank.
    fn adopt(&mut self, expr: &mut Expr, span: Span) {
        expr.span = span;
        if matches!(expr.node, Node::Fold(..) | Node::Collect(_)) {
            expr.span = Span { start: self.text.len() as u32, end: self.text.len() as u32 + 1 };
            self.text.push(' ');
        }
        expr.children_mut().into_iter().for_each(|operand| self.adopt(operand, span));
    }
}

/// The operands of a short sum.
fn parts_of(position: &Expr) -> Option<Vec<&Expr>> {
    let (mut pending, mut parts) = (vec![position], Vec::new());
    while let Some(expr) = pending.pop() {
        match &expr.node {
            Node::Plus(left, right) => pending.extend([&**right, &**left]),
            _ => parts.push(expr),
        }
    }
    (parts.len() <= MOST_PARTS).then_some(parts)
}
