//! A list or bag whose items move on their own is the sum of those.
//!
//! Let a kind have one list or bag of natural numbers, under normal or misère play, and no condition but one on each item.
//! Let each rule choose any one item, read nothing else, and leave the others and some numbers that it makes.
//!
//! **Theorem.** A part has the game tree of the sum of one heap for each item, where a heap's moves make those numbers.
//!
//! *Proof.* The moves of the part are those of its items, and each leaves the others as they are. No rule reads the
//! order, so it makes no difference.

use grundy_core::{Budget, with_deep_stack};
use grundy_rules::ir::{ArithOp, Clause, Comprehension, Expr, FoldOp, ListOp, Node, Slot};
use grundy_rules::{FieldType, Kind, Piece, Rule, Rules, Type, renumber};

use crate::symbolic::Symbolic;

fn is(expr: &Expr, slot: Slot) -> bool {
    matches!(expr.node, Node::Local(own) if own == slot)
}

/// What a rule calls its item and the others.
enum Choice {
    /// The slots of a pattern.
    Pattern(Slot, Vec<Slot>),
    /// That of an index.
    Index(Slot),
}

/// How a rule chooses its item, and how many clauses that takes.
fn choice(rule: &Rule, is_a_bag: bool) -> Option<(Choice, usize)> {
    use Piece::{Item, Stretch};
    if let [pattern] = &rule.patterns[..] {
        let choice = match (&pattern.pieces[..], is_a_bag) {
            (&[Item(item), Stretch(rest)] | &[Stretch(rest), Item(item)], true) => Choice::Pattern(item, vec![rest]),
            (&[Stretch(before), Item(item), Stretch(after)], false) => Choice::Pattern(item, vec![before, after]),
            _ => return None,
        };
        return Some((choice, pattern.clauses.end));
    }
    let Clause::For(index, Expr { node: Node::Range(first, last), .. }) = rule.clauses.first()? else { return None };
    let Node::Arith(ArithOp::Sub, length, one) = &last.node else { return None };
    let is_the_length = matches!(&length.node, Node::ListOp(ListOp::Len, list) if is(&list[0], 0));
    (first.as_int()?.is_zero() && one.as_int()?.is_one() && is_the_length).then_some((Choice::Index(*index), 1))
}

impl Choice {
    /// The expression with the item in slot 0, unless it reads anything else of the list.
    fn of_the_item(&self, mut expr: Expr) -> Option<Expr> {
        let is_the_item = |expr: &Expr| match (self, &expr.node) {
            (Choice::Pattern(item, _), _) => is(expr, *item),
            (Choice::Index(index), Node::ListOp(ListOp::Index, all)) => is(&all[0], 0) && is(&all[1], *index),
            _ => false,
        };
        let mut pending = vec![&mut expr];
        while let Some(inner) = pending.pop() {
            match (self, &inner.node) {
                _ if is_the_item(inner) => inner.node = Node::Local(0),
                (Choice::Pattern(_, others), Node::Local(slot)) if others.contains(slot) => return None,
                (Choice::Index(index), Node::Local(slot)) if slot == index => return None,
                (_, Node::Local(0)) => return None,
                _ => pending.extend(inner.children_mut()),
            }
        }
        Some(expr)
    }

    /// The heaps that a result makes, if it leaves each of the other items once.
    fn heaps(&self, result: &Expr, slots: &mut Vec<String>) -> Option<Expr> {
        let position = |node: Node| Expr::new(node, Type::POSITION, result.span);
        let Node::Part(_, fields) = &result.node else {
            let Node::If(test, a, b) = &result.node else { return None };
            let test = self.of_the_item((**test).clone())?;
            return Some(position(Node::If(test.into(), self.heaps(a, slots)?.into(), self.heaps(b, slots)?.into())));
        };
        let (mut pending, mut heaps) = (vec![&fields[0]], Vec::new());
        let mut missing = if let Choice::Pattern(_, others) = self { others.clone() } else { vec![0] };
        while let Some(list) = pending.pop() {
            let heap = |size: &Expr| Some(position(Node::Part(0, vec![self.of_the_item(size.clone())?])));
            let kept = match (self, &list.node) {
                (Choice::Pattern(..), Node::Local(slot)) if missing.contains(slot) => Some(*slot),
                (Choice::Index(index), Node::ListOp(op @ (ListOp::Drop | ListOp::Put), all))
                    if is(&all[0], 0) && is(&all[1], *index) =>
                {
                    if *op == ListOp::Put {
                        heaps.push(heap(&all[2])?);
                    }
                    Some(0)
                }
                (_, Node::ListOp(ListOp::Join, sides)) => {
                    pending.extend(sides);
                    None
                }
                (_, Node::List(items)) => {
                    heaps.extend(items.iter().map(heap).collect::<Option<Vec<_>>>()?);
                    None
                }
                _ => {
                    let mut inner = Comprehension::over(self.of_the_item(list.clone())?, slots.len());
                    inner.item = position(Node::Part(0, vec![inner.item]));
                    slots.push("_".to_owned());
                    heaps.push(position(Node::Fold(FoldOp::Gather, inner.into())));
                    None
                }
            };
            if let Some(kept) = kept {
                missing.remove(missing.iter().position(|&slot| slot == kept)?);
            }
        }
        let sum = heaps.into_iter().rev().reduce(|a, b| position(Node::Plus(a.into(), b.into())));
        missing.is_empty().then(|| sum.unwrap_or(position(Node::Nothing)))
    }
}

fn rule_of_a_heap(own: &Rule, is_a_bag: bool) -> Option<Rule> {
    let ((choice, first), mut rule) = (choice(own, is_a_bag)?, own.clone());
    let clause = |clause: &Clause| {
        let expr = choice.of_the_item(clause.expr().clone())?;
        Some(match *clause {
            Clause::For(slot, _) => Clause::For(slot, expr),
            Clause::Let(slot, _) => Clause::Let(slot, expr),
            Clause::If(_) => Clause::If(expr),
        })
    };
    rule.clauses = own.clauses[first..].iter().map(clause).collect::<Option<_>>()?;
    (rule.result, rule.patterns, rule.slots[0]) =
        (choice.heaps(&own.result, &mut rule.slots)?, Vec::new(), "x".to_owned());
    Some(rule)
}

/// The condition on each item, in slot 0.
fn condition_of_a_heap(condition: &Expr) -> Option<Expr> {
    let Node::Fold(FoldOp::All, inner) = &condition.node else { return None };
    let ([Clause::For(slot, list)], mut each) = (&inner.clauses[..], inner.item.clone()) else { return None };
    (is(list, 0) && !each.uses(0)).then_some(())?;
    renumber(&mut each, &|own| if own == *slot { 0 } else { own });
    Some(each)
}

/// Whether the rules do more with a position than leave it. They could then tell a part from its heaps.
fn reads_a_position(rules: &Rules) -> bool {
    let own = rules.rules().iter().flat_map(|rule| rule.clauses.iter().map(Clause::expr).chain([&rule.result]));
    let own = Vec::from_iter(own.chain(&rules.kinds()[0].condition));
    let called = own.iter().flat_map(|expr| rules.functions_called_by(expr)).map(|id| &rules.function(id).body);
    let mut all = own.iter().copied().chain(called).flat_map(Expr::walk);
    all.any(|it| !matches!(it.node, Node::If(..)) && it.children().iter().any(|inner| inner.ty.holds_positions()))
}

/// Whether the order in which new heaps are tested may matter. The test stops at the first that does not exist, and so
/// may or may not reach one at which the condition fails.
fn may_fail_by_order(game: &Rules) -> bool {
    let is_a_sum = |expr: &Expr| matches!(expr.node, Node::Plus(..) | Node::Fold(FoldOp::Gather, _));
    game.rules().iter().any(|rule| rule.result.walk().any(is_a_sum)) && {
        let budget = Budget::unlimited().with_steps(1_000_000);
        let mut symbolic = Symbolic::new(game, budget.meter());
        let read = symbolic.with_faults(|this| this.any(FieldType::Int).and_then(|it| this.meets_condition(0, &[it])));
        let refuted = read.and_then(|(_, fails)| symbolic.terms.refute(&[fails], &budget));
        !matches!(refuted, Ok(None))
    }
}

/// The game of the heaps, if the theorem applies to the one kind of these rules.
pub(super) fn game_of_items(rules: &Rules) -> Option<Rules> {
    let [Kind { fields, condition, .. }] = rules.kinds() else { return None };
    let [(_, field @ (FieldType::List | FieldType::Bag))] = fields[..] else { return None };
    with_deep_stack(|| {
        let all = rules
            .rules()
            .iter()
            .map(|rule| rule_of_a_heap(rule, field == FieldType::Bag))
            .collect::<Option<Vec<_>>>()?;
        let condition = condition.as_ref().map_or(Some(None), |it| condition_of_a_heap(it).map(Some))?;
        (rules.convention().is_plain() && !reads_a_position(rules)).then_some(())?;
        let game = rules.edited(|kinds, own| {
            (kinds[0].fields, kinds[0].condition) = (vec![("x".to_owned(), FieldType::Int)], condition);
            own.clone_from_slice(&all);
        });
        (!may_fail_by_order(&game)).then_some(game)
    })
}

#[cfg(test)]
mod tests {
    use grundy_core::Budget;
    use grundy_rules::{Interpreter, Oracle, Part, Position, Reference, Value};

    use super::*;
    use crate::Proved;

    /// Every ascending list of up to three items below 5, or every such list in any order.
    fn small_parts(is_a_bag: bool) -> impl Iterator<Item = Part> {
        let list = |length: u32, code: u32| Vec::from_iter((0..length).map(|place| code / 5u32.pow(place) % 5));
        let all = (0..4).flat_map(move |length| (0..5u32.pow(length)).map(move |code| list(length, code)));
        let part = |items: Vec<u32>| Part {
            kind: 0,
            fields: vec![Value::list(items.into_iter().map(|it| Value::Int(it.into())))],
        };
        all.filter(move |items| !is_a_bag || items.is_sorted()).map(part)
    }

    #[test]
    fn a_list_plays_like_the_sum_of_its_items() {
        let budget = Budget::unlimited();
        for text in [
            "position p(xs: bag); p([x] + rest) -> p(rest + [m]) for m in 0..<x",
            "position p(xs: bag); p(rest + [x]) -> p([a, x - 1 - a] + rest) for a in 0..x",
            "position p(xs: bag); p([x] + rest) -> p(rest + [x - 2, 1]); p([x] + rest) -> p(rest) if x == 1",
            "position p(xs: bag) if all(x != 2 for x in xs); p([x] + rest) -> p(rest + [t, t]) for t in 0..<x",
            "position p(xs: bag) if all(x == 0 or 3 / x > 0 for x in xs); p([x] + rest) -> p(rest + [x - 1, x - 2])",
            "position p(xs: bag) if all(x % 3 > 0 for x in xs); p([x] + rest) -> p(rest + [x - 3])",
            "position p(xs: list); p(a + [x] + b) -> if x % 2 == 0 then p(b + a) else p(a + [i for i in 1..<x] + b)",
            "position p(xs: list); p(xs) -> p(put(xs, i, xs[i] - t)) for i in 0..<len(xs) for t in 1..2",
            "position p(xs: list); p(xs) -> p(drop(xs, i) + [xs[i] / 2]) for i in 0..<len(xs) if xs[i] > 0",
            "misere; position p(xs: bag); p([x] + rest) -> p(rest + [m]) for m in 0..<x",
        ] {
            let rules = Rules::from_text(text).unwrap();
            let pieces = Proved::pieces(&rules, 0).expect(text);
            assert!(pieces.are_items(), "{text}");
            let [mut whole, mut heaps] = [&rules, &pieces.game].map(|it| Reference::new(it, &budget));
            let mut interpreter = Interpreter::new(&rules, &budget);
            for part in small_parts(text.contains("bag")).filter(|part| interpreter.exists(part).unwrap()) {
                let position = Position::from(part);
                let sum = pieces.of(&position, &budget).unwrap();
                let facts = |reference: &mut Reference<'_>, position: &Position| {
                    let value = rules.impartial().map(|impartial| reference.value(impartial, position).unwrap());
                    (value, reference.wins(position).unwrap(), reference.winning_moves(position).unwrap())
                };
                assert_eq!(facts(&mut whole, &position), facts(&mut heaps, &sum), "{text} at {position:?}");
            }
        }
    }

    #[test]
    fn items_that_do_not_move_on_their_own_are_refused() {
        for text in [
            "position p(xs: bag); p([x, y] + rest) -> p(rest + [x + y])",
            "position p(xs: bag); p([x] + rest) -> p(rest + [x - 1]) if len(rest) < 5000",
            "position p(xs: bag); p([x] + rest) -> p([x - 1])",
            "position p(xs: bag); p([x] + rest) -> p(rest + rest)",
            "position p(xs: bag); p([x] + rest) -> p(rest) + p([x - 1])",
            "position p(xs: bag); p([x] + rest) -> if x == 9 then nothing else p(rest)",
            "position p(xs: bag); p([x] + rest) -> p([y - 1 for y in rest])",
            "position p(xs: bag); p([x] + rest) -> p(rest) gain x",
            "position p(xs: bag); p([x] + rest) -> p(rest) again x > 1",
            "position p(xs: bag) if len(xs) != 2; p([x] + rest) -> p(rest)",
            "position p(xs: bag) if all(x <= len(xs) for x in xs); p([x] + rest) -> p(rest)",
            "position p(xs: bag[int]); p([x] + rest) -> p(rest)",
            "position p(xs: list); p([x] + rest) -> p(rest)",
            "position p(xs: list); p(a + [x] + b) -> p(a + [x - 1])",
            "position p(xs: list); p(xs) -> p(put(xs, i, xs[i] - i - 1)) for i in 0..<len(xs)",
            "position p(xs: list); p(xs) -> p(put(xs, i, xs[0] - 1)) for i in 0..<len(xs)",
            "position p(xs: list); p(xs) -> p(drop(xs, i)) for i in 1..<len(xs)",
            "position p(xs: list); p(xs) -> p(drop(xs, i)) for i in 0..<len(xs) - 1",
            // Only as bags are the two parts equal.
            "position p(xs: bag); p([x] + rest) -> p(rest) if p([x, 1]) == p([1, x])",
            "position p(xs: bag); fn f(x) = p([x, 1]) == p([1, x]); p([x] + rest) -> p(rest) if f(x)",
            // Whether the condition fails depends on which of the new items it reads first.
            "position p(xs: bag) if all(9 / x > 1 for x in xs); p([x] + rest) -> p(rest + [0, 9])",
        ] {
            assert!(Proved::pieces(&Rules::from_text(text).expect(text), 0).is_none(), "{text}");
        }
    }
}
