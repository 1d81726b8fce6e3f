//! A game that a move may win or lose outright is a normal game, once the moves that hand over a win are removed.
//!
//! Let both sides have the same moves, with no misère, score, `again`, `loopy` or `draw`. Call a part *hot* if it has a
//! `win` move. The *safe game* has the parts that are not hot, and the moves that are not `lose` and leave no hot part.
//!
//! **Theorem.** A position with a hot part is won. Any other has the winner that it has in the safe game under normal
//! play.
//!
//! *Proof.* The mover wins a hot part at once. Take a position with none, and use induction on the length of play. A
//! move that the safe game lacks is `lose` or leaves a hot part, and so loses. Any other leads to a position with no hot
//! part. So the mover wins exactly if some safe move leads to a lost position, which defines normal play.
//!
//! The theorem says nothing of loops and faults. The safe game misses those that lie beyond a removed move, and its
//! conditions may fail where the rules do not.

use grundy_core::with_deep_stack;
use grundy_rules::ir::{Clause, Expr, FoldOp, Node};
use grundy_rules::limits::MAX_DEPTH;
use grundy_rules::{Convention, Ending, Kind, Rule, Rules, Type, Value, renumber};
use rustc_hash::FxHashSet;

use super::conditions::{both, either, negated, on_some_way, truth, truth_of};
use crate::Proved;

/// The statement that a position is won if it has a part that `safe` lacks, and otherwise has its winner in `safe`.
#[derive(Clone, Debug)]
pub struct SafePlay {
    /// The safe game, with the same kinds and the same indices of rules.
    pub safe: Rules,
    /// The normal game in which each ending leaves nothing. Its parts reach just the loops and faults that they do in
    /// the rules.
    pub unended: Rules,
    /// Whether a move may leave several parts.
    pub splits: bool,
}

impl Proved<SafePlay> {
    /// The safe game of some rules, if the theorem applies to them.
    pub fn safe_play(rules: &Rules) -> Option<Self> {
        let rest = Convention { has_players: false, has_endings: false, first_mover: 0, ..rules.convention() };
        rest.impartial()?;
        with_deep_stack(|| {
            rules.rules().iter().all(|rule| is_in_sight(rules, &rule.result)).then_some(())?;
            // This fails if a rule depends on who moves.
            let unended = rules.edited_to_normal_play(|_, all| all.iter_mut().for_each(|it| unend(&mut it.result)))?;
            let all = every_expr(&unended);
            all.iter().all(|expr| hides_nothing(expr)).then_some(())?;
            let splits = all
                .iter()
                .any(|it| matches!(it.node, Node::Plus(..) | Node::Copies(..) | Node::Fold(FoldOp::Gather, _)));
            let safe_kinds = rules.kinds().iter().map(|kind| without_hot_parts(rules, kind));
            let safe_kinds = safe_kinds.collect::<Option<Vec<_>>>()?;
            let safe = rules.edited_to_normal_play(|kinds, all| {
                kinds.clone_from_slice(&safe_kinds);
                all.iter_mut().for_each(drop_endings);
            })?;
            let method = "the theorem of safe play".to_owned();
            Some(Proved::new(rules, SafePlay { safe, unended, splits }, method, Vec::new()))
        })
    }
}

/// Whether each branch of a result is plainly `win`, `lose` or a position.
fn is_in_sight(rules: &Rules, result: &Expr) -> bool {
    match &result.node {
        Node::If(_, then, otherwise) => is_in_sight(rules, then) && is_in_sight(rules, otherwise),
        Node::Const(Value::Ending(ending)) => *ending != Ending::Draw,
        Node::Nothing | Node::Part(..) | Node::Plus(..) | Node::Copies(..) | Node::Fold(FoldOp::Gather, _) => true,
        Node::Call(function, _) => rules.function(*function).body.ty == Type::POSITION,
        _ => result.ty == Type::POSITION,
    }
}

/// A hot part with no copies hands over no win, yet would bar its move from the safe game.
fn hides_nothing(expr: &Expr) -> bool {
    match &expr.node {
        Node::Copies(count, _) => count.as_int().is_some_and(|count| *count > 0.into()),
        node => !matches!(node, Node::Const(Value::Ending(_))),
    }
}

/// Every node of the rules, the conditions and the functions that they reach.
fn every_expr(rules: &Rules) -> Vec<&Expr> {
    let of_rules = rules.rules().iter().flat_map(|rule| rule.clauses.iter().map(Clause::expr).chain([&rule.result]));
    let mut pending = Vec::from_iter(of_rules.chain(rules.kinds().iter().flat_map(|kind| &kind.condition)));
    let (mut all, mut called) = (Vec::new(), FxHashSet::default());
    while let Some(expr) = pending.pop() {
        pending.extend(expr.children());
        if let Node::Call(function, _) = expr.node
            && called.insert(function)
        {
            pending.push(&rules.function(function).body);
        }
        all.push(expr);
    }
    all
}

fn unend(result: &mut Expr) {
    result.ty = Type::POSITION;
    match &mut result.node {
        Node::If(_, then, otherwise) => [then, otherwise].into_iter().for_each(|branch| unend(branch)),
        node @ Node::Const(_) => *node = Node::Nothing,
        _ => {}
    }
}

/// Where a result is this ending.
fn ends_in(result: &Expr, wanted: Ending) -> Expr {
    let Node::If(test, then, otherwise) = &result.node else {
        return truth(matches!(result.node, Node::Const(Value::Ending(own)) if own == wanted), result.span);
    };
    let (test, then, otherwise) = ((**test).clone(), ends_in(then, wanted), ends_in(otherwise, wanted));
    match (truth_of(&then), truth_of(&otherwise)) {
        (Some(true), _) => either(test, otherwise),
        (Some(false), _) => both(negated(test), otherwise),
        (_, Some(true)) => either(negated(test), then),
        (_, Some(false)) => both(test, then),
        _ => Expr::new(Node::If(Box::new(test), Box::new(then), Box::new(otherwise)), Type::BOOL, result.span),
    }
}

/// What a result leaves where it is no ending, if it ever is none.
fn left_by(result: &Expr) -> Option<Expr> {
    let node = match &result.node {
        Node::Const(_) => return None,
        Node::If(test, then, otherwise) => match (left_by(then), left_by(otherwise)) {
            (Some(then), Some(otherwise)) => Node::If(test.clone(), Box::new(then), Box::new(otherwise)),
            (then, otherwise) => return then.or(otherwise),
        },
        node => node.clone(),
    };
    Some(Expr::new(node, Type::POSITION, result.span))
}

/// No part of the safe game comes to a `win`, so only `lose` needs a guard.
fn drop_endings(rule: &mut Rule) {
    let (span, left) = (rule.result.span, left_by(&rule.result));
    let guard = if left.is_some() { negated(ends_in(&rule.result, Ending::Lose)) } else { truth(false, span) };
    rule.clauses.extend((truth_of(&guard) != Some(true)).then_some(Clause::If(guard)));
    rule.result = left.unwrap_or_else(|| Expr::new(Node::Nothing, Type::POSITION, span));
}

/// The kind with a condition that hot parts fail, unless that is too deep.
fn without_hot_parts(rules: &Rules, whole: &Kind) -> Option<Kind> {
    let (mut kind, fields) = (whole.clone(), whole.fields.len());
    kind.rules.retain(|&index| left_by(&rules.rules()[index].result).is_some());
    for rule in whole.rules.iter().map(|&index| &rules.rules()[index]) {
        let mut is_hot = on_some_way(&rule.clauses, ends_in(&rule.result, Ending::Win))?;
        if truth_of(&is_hot) == Some(false) {
            continue;
        }
        let first = kind.condition_slots.max(fields);
        renumber(&mut is_hot, &|slot| if slot < fields { slot } else { slot - fields + first });
        kind.condition_slots = first + rule.slots.len() - fields;
        let condition = both(kind.condition.unwrap_or_else(|| truth(true, rule.span)), negated(is_hot));
        kind.condition = Some(Some(condition).filter(|condition| condition.depth() <= MAX_DEPTH)?);
    }
    Some(kind)
}
