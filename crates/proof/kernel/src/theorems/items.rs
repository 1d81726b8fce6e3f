//! A list or bag whose items move on their own is the sum of those.
//!
//! Let a kind have one list or bag of natural numbers, under normal or misère play, and no condition but one on each item.
//! Let each rule choose any one item, read nothing else, and leave the others and some numbers that it makes.
//!
//! **Theorem.** A part has the game tree of the sum of one heap for each item, where a heap's moves make those numbers.
//!
//! *Proof.* The moves of the part are those of its items, and each leaves the others as they are. No rule reads the
//! order, so it makes no difference.

use grundy_core::with_deep_stack;
use grundy_rules::ir::{ArithOp, Clause, Comprehension, Expr, FoldOp, ListOp, Node, Slot};
use grundy_rules::{FieldType, Kind, Piece, Rule, Rules, Type, renumber};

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
        rules.convention().is_plain().then(|| {
            rules.edited(|kinds, own| {
                (kinds[0].fields, kinds[0].condition) = (vec![("x".to_owned(), FieldType::Int)], condition);
                own.clone_from_slice(&all);
            })
        })
    })
}
