//! Games that are derived from others: with other params, with some fields held fixed, or under normal play.

use grundy_core::{Budget, Int, Result, with_deep_stack};

use crate::factor::{renumber, renumber_clauses};
use crate::ir::{Clause, Expr, KindId, Node, Slot};
use crate::rules::{Checked, Origin};
use crate::{Convention, FixedFields, Function, Impartial, Kind, Part, Question, Rule, Rules, Type, Value};

impl Rules {
    /// The same text with some params set afresh. Each of `settings` is a name and an expression for it.
    pub fn with_params(&self, settings: Vec<(String, String)>, budget: &Budget) -> Result<Rules> {
        Ok(Rules::new(self.source().clone(), &self.overrides_with(settings), budget)?.under(self.convention()))
    }

    /// `settings`, and the overrides of the other params.
    pub(crate) fn overrides_with(&self, mut settings: Vec<(String, String)>) -> Vec<(String, String)> {
        let kept = self.params().iter().filter(|param| settings.iter().all(|(name, _)| *name != param.name));
        let kept: Vec<_> = kept.filter_map(|param| Some((param.name.clone(), param.overridden.clone()?))).collect();
        settings.extend(kept);
        settings
    }

    /// The moves of a game under normal or misère play, where whoever cannot move loses.
    pub fn under_normal_play(&self) -> (Rules, Impartial) {
        let normal = self.clone().under(Convention { is_misere: false, ..self.convention() });
        (normal, Convention::default().impartial().expect("values xor under normal play"))
    }

    /// The same game, in which this player moves where a question does not say who does.
    pub fn with_first_mover(&self, first_mover: usize) -> Rules {
        assert!(first_mover < 1 + usize::from(self.convention().has_players), "the game has this player");
        self.clone().under(Convention { first_mover, ..self.convention() })
    }

    /// The game with the same kinds and rules, after `edit` has changed their conditions and clauses.
    pub fn edited(&self, edit: impl FnOnce(&mut [Kind], &mut [Rule])) -> Rules {
        self.with_functions(self.0.functions.clone(), edit)
    }

    /// The same under normal play, if `edit` has left no side, ending or score.
    pub fn edited_to_normal_play(&self, edit: impl FnOnce(&mut [Kind], &mut [Rule])) -> Option<Rules> {
        let edited = self.edited(edit);
        let is_plain = |rule: &Rule| {
            rule.result.ty == Type::POSITION && [rule.player, rule.mover, rule.gain, rule.again] == [None; 4]
        };
        let is_plain = edited.rules().iter().all(is_plain) && edited.kinds().iter().all(|kind| kind.payoff.is_none());
        is_plain.then(|| edited.under(Convention::default()))
    }

    pub(crate) fn with_functions(
        &self,
        functions: boxcar::Vec<Function>,
        edit: impl FnOnce(&mut [Kind], &mut [Rule]),
    ) -> Rules {
        let Checked { source, names, kinds, rules, params, .. } = &*self.0;
        let (mut kinds, mut rules, params) = (kinds.clone(), rules.clone(), params.clone());
        edit(&mut kinds, &mut rules);
        let (source, names, origin) = (source.clone(), names.clone(), Origin::Other);
        let (claims, instances, mentions, mark) = Default::default();
        let checked =
            Checked { source, names, kinds, rules, params, claims, origin, functions, instances, mentions, mark };
        Rules(checked.into(), self.convention())
    }

    /// The fields of a kind that every move hands on unchanged, ascending. There are none if a move may leave a part
    /// of another kind, or do more than leave parts, or if some field is not a natural number.
    pub fn constant_fields(&self, kind: KindId) -> Vec<usize> {
        if !self.convention().is_plain() || !self.kinds()[kind].is_numeric() {
            return Vec::new();
        }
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

    /// The game of a numeric kind's parts that have given values in some of their [constant
    /// fields](Rules::constant_fields). Its only kind has the other fields.
    ///
    /// ```
    /// use grundy_rules::{FixedFields, Rules};
    ///
    /// let rules = Rules::from_text("heap(n, k) -> heap(n - t, k) for t in 1..k")?;
    /// assert_eq!(rules.constant_fields(0), [1]);
    /// let take_up_to_five = rules.with_fixed_fields(&FixedFields { kind: 0, values: vec![(1, 5.into())] }).unwrap();
    /// assert_eq!(take_up_to_five.kinds()[0].fields.len(), 1);
    /// # Ok::<(), grundy_core::Error>(())
    /// ```
    pub fn with_fixed_fields(&self, fixed: &FixedFields) -> Option<Rules> {
        let free: Vec<usize> = (0..self.kinds()[fixed.kind].fields.len()).filter(|&it| !fixed.holds(it)).collect();
        self.with_fields(fixed, &free, Origin::FixedFields(self.clone(), fixed.clone()))
    }

    /// The same, where `free` lists the other fields in their new order.
    pub(crate) fn with_fields(&self, fixed: &FixedFields, free: &[usize], origin: Origin) -> Option<Rules> {
        let (whole, constant) = (&self.kinds()[fixed.kind], self.constant_fields(fixed.kind));
        if !whole.is_numeric() || fixed.values.iter().any(|(field, _)| !constant.contains(field)) {
            return None;
        }
        let count = whole.fields.len();
        let new_slot = |slot: Slot| free.iter().position(|&it| it == slot).unwrap_or_else(|| slot + free.len() - count);
        let narrow = |rule: &Rule| {
            let mut rule = Rule { kind: 0, ..rule.clone() };
            rule.slots =
                free.iter().copied().chain(count..rule.slots.len()).map(|slot| rule.slots[slot].clone()).collect();
            rule.clauses.iter_mut().for_each(|clause| fix(clause.expr_mut(), &fixed.values, free));
            fix(&mut rule.result, &fixed.values, free);
            renumber(&mut rule.result, &new_slot);
            renumber_clauses(&mut rule.clauses, &new_slot);
            rule
        };
        with_deep_stack(|| {
            let mut condition = whole.condition.clone();
            if let Some(condition) = &mut condition {
                fix(condition, &fixed.values, free);
                renumber(condition, &new_slot);
            }
            self.of_one_kind(whole, free, condition, self.rules_of(fixed.kind).map(narrow).collect(), origin)
        })
    }

    /// The question as one about [`Rules::with_fixed_fields`], if it speaks only of parts that have the same numbers
    /// written in their constant fields, and its answer holds no position.
    pub fn fixed_fields_of_question(&self, question: &Question) -> Option<(FixedFields, Question)> {
        let part = |expr: &Expr| match &expr.node {
            Node::Part(kind, fields) => {
                let value =
                    |field: usize| Some((field, fields[field].as_int().filter(|it| **it >= Int::ZERO)?.clone()));
                let values: Vec<_> = self.constant_fields(*kind).into_iter().filter_map(value).collect();
                Some(
                    (1..fields.len())
                        .contains(&values.len())
                        .then_some((FixedFields { kind: *kind, values }, fields.len())),
                )
            }
            Node::Call(..) if expr.ty.holds_positions() => Some(None),
            _ => None,
        };
        let mut parts = question.expr.walk().filter_map(part);
        let first = parts.next()?;
        let (fixed, count) =
            first.clone().filter(|_| parts.all(|it| it == first) && !question.expr.ty.holds_positions())?;
        let (mut question, free) = (question.clone(), Vec::from_iter((0..count).filter(|&field| !fixed.holds(field))));
        with_deep_stack(|| fix(&mut question.expr, &[], &free));
        Some((fixed, question))
    }
}

impl FixedFields {
    fn holds(&self, field: usize) -> bool {
        self.values.iter().any(|(own, _)| *own == field)
    }

    /// A part that has these values, as one of [`Rules::with_fixed_fields`].
    pub fn narrow(&self, part: &Part) -> Part {
        let free = part.fields.iter().enumerate().filter(|(field, _)| !self.holds(*field));
        Part { kind: 0, fields: free.map(|(_, value)| value.clone()).collect() }
    }

    /// The reverse of [`FixedFields::narrow`].
    pub fn widen(&self, mut part: Part) -> Part {
        self.values.iter().for_each(|(field, value)| part.fields.insert(*field, value.clone().into()));
        Part { kind: self.kind, ..part }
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
    // The checker folds constants, and what follows expects that of all rules.
    if let Node::Arith(op, left, right) = &expr.node
        && let Some(value) = left.as_int().zip(right.as_int()).and_then(|(a, b)| crate::arithmetic(*op, a, b))
    {
        expr.node = Node::Const(Value::Int(value));
    }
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
            let fixed =
                rules.with_fixed_fields(&FixedFields { kind: 1, values: vec![(0, l.into()), (2, k.into())] }).unwrap();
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
