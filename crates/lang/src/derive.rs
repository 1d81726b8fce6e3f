//! Games that are derived from others: with other params, with some fields held fixed, or under normal play.

use std::sync::Arc;

use grundy_core::{Budget, Int, Result, with_deep_stack};

use crate::factor::{renumber, renumber_clauses};
use crate::ir::{Clause, Expr, KindId, Node, Slot};
use crate::{Rule, Rules, Value};

impl Rules {
    /// The same text with some params set afresh. Each of `settings` is a name and an expression for it.
    pub fn with_params(&self, mut settings: Vec<(String, String)>, budget: &Budget) -> Result<Rules> {
        let kept = self.params().iter().filter(|param| settings.iter().all(|(name, _)| *name != param.name));
        let kept: Vec<_> = kept.filter_map(|param| Some((param.name.clone(), param.overridden.clone()?))).collect();
        settings.extend(kept);
        Rules::new(self.source().clone(), &settings, budget)
    }

    /// The same rules, in which whoever cannot move loses.
    pub fn under_normal_play(&self, budget: &Budget) -> Result<Rules> {
        let mut twin = self.with_params(Vec::new(), budget)?;
        Arc::get_mut(&mut twin.0).expect("new rules are not shared").misere = false;
        Ok(twin)
    }

    /// The fields of a kind that every move hands on unchanged, ascending. There are none if a move may leave a part
    /// of another kind.
    pub fn constant_fields(&self, kind: KindId) -> Vec<usize> {
        let roots = self.rules_of(kind).flat_map(|rule| rule.clauses.iter().map(Clause::expr).chain([&rule.result]));
        let mut constant = Vec::from_iter(0..self.kinds()[kind].fields.len());
        for expr in roots.chain(&self.kinds()[kind].condition).flat_map(Expr::walk) {
            match &expr.node {
                Node::Part(own, fields) if *own == kind => {
                    constant.retain(|&field| matches!(fields[field].node, Node::Local(slot) if slot == field));
                }
                Node::Part(..) | Node::Call(..) if expr.ty.holds_positions() => constant.clear(),
                _ => {}
            }
        }
        constant
    }

    /// The game of a numeric kind's parts that have these values in some of their [constant
    /// fields](Rules::constant_fields), under normal play. Its only kind has the other fields.
    ///
    /// ```
    /// let rules = grundy_rules::Rules::from_text("heap(n, k) -> heap(n - t, k) for t in 1..k")?;
    /// assert_eq!(rules.constant_fields(0), [1]);
    /// let take_up_to_five = rules.with_fixed_fields(0, &[(1, 5.into())]).unwrap();
    /// assert_eq!(take_up_to_five.kinds()[0].fields.len(), 1);
    /// # Ok::<(), grundy_core::Error>(())
    /// ```
    pub fn with_fixed_fields(&self, kind: KindId, fixed: &[(usize, Int)]) -> Option<Rules> {
        let (whole, constant) = (&self.kinds()[kind], self.constant_fields(kind));
        if !whole.is_numeric() || fixed.iter().any(|(field, _)| !constant.contains(field)) {
            return None;
        }
        let count = whole.fields.len();
        let fields: Vec<usize> = (0..count).filter(|field| fixed.iter().all(|(own, _)| own != field)).collect();
        let new_slot = |slot: Slot| fields.binary_search(&slot).unwrap_or_else(|_| slot + fields.len() - count);
        let narrow = |rule: &Rule| {
            let mut rule = Rule { kind: 0, ..rule.clone() };
            rule.slots =
                fields.iter().copied().chain(count..rule.slots.len()).map(|slot| rule.slots[slot].clone()).collect();
            rule.clauses.iter_mut().for_each(|clause| fix(clause.expr_mut(), fixed, &fields));
            fix(&mut rule.result, fixed, &fields);
            renumber(&mut rule.result, &new_slot);
            renumber_clauses(&mut rule.clauses, &new_slot);
            rule
        };
        with_deep_stack(|| {
            let mut condition = whole.condition.clone();
            if let Some(condition) = &mut condition {
                fix(condition, fixed, &fields);
                renumber(condition, &new_slot);
            }
            self.of_one_kind(whole, &fields, condition, self.rules_of(kind).map(narrow).collect())
        })
    }
}

/// Writes in the values of the `fixed` fields, and leaves each part with just the `kept` ones.
fn fix(expr: &mut Expr, fixed: &[(usize, Int)], kept: &[usize]) {
    match &expr.node {
        Node::Local(slot) => {
            if let Some((_, value)) = fixed.iter().find(|(field, _)| field == slot) {
                expr.node = Node::Const(Value::Int(value.clone()));
            }
        }
        Node::Part(_, fields) => expr.node = Node::Part(0, kept.iter().map(|&field| fields[field].clone()).collect()),
        _ => {}
    }
    expr.children_mut().into_iter().for_each(|operand| fix(operand, fixed, kept));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Interpreter, Part, Reference};

    fn value(rules: &Rules, kind: KindId, fields: &[u32]) -> Option<u64> {
        let (part, budget) = (Part::of_ints(kind, fields.iter().copied()), Budget::unlimited());
        let exists = Interpreter::new(rules, &budget).exists(&part).unwrap();
        exists.then(|| Reference::new(rules, &budget).part_value(&part).unwrap())
    }

    #[test]
    fn fixing_constant_fields_keeps_the_values() {
        let rules = Rules::from_text(
            "position other(n); position h(l, n, k) if l > 0 and n != k + 7
             h(l, n, k) -> h(l, n - t, k) for t in l..k if any(t == i * i for i in 0..k)
             h(l, n, k) -> sum(h(l, n / 2 - i, k) for i in 0..<l) if n > k
             h(a, b, c) -> if b % 3 == c then nothing else 2 * h(a, b - 1, c)",
        );
        let rules = rules.unwrap();
        assert_eq!(rules.constant_fields(1), [0, 2]);
        for (l, k) in (0..15).map(|index| (index / 5, index % 5)) {
            let fixed = rules.with_fixed_fields(1, &[(0, l.into()), (2, k.into())]).unwrap();
            (0..20).for_each(|n| assert_eq!(value(&fixed, 0, &[n]), value(&rules, 1, &[l, n, k]), "{l} {n} {k}"));
        }
    }

    #[test]
    fn a_field_that_may_change_is_not_constant() {
        for changing in [
            "h(n, k) -> h(n - 2, k) + h(0, 1)",
            "h(n, k) -> h(n - j, j) for j in 1..2",
            "h(n, k) -> other(k); other(k) -> h(0, k)",
            "fn again(n) = h(n, 3); h(n, k) -> again(n - 1)",
        ] {
            let rules = Rules::from_text(&format!("h(n, k) -> h(n - 1, k); {changing}")).unwrap();
            assert!(rules.constant_fields(0).is_empty(), "{changing}");
        }
    }
}
