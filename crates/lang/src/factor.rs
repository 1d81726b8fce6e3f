//! Splits a kind into groups of fields that move on their own.

use std::sync::Arc;

use grundy_core::with_deep_stack;

use crate::ir::{Clause, Expr, KindId, Node, Slot};
use crate::rules::{Checked, Origin};
use crate::{Impartial, Kind, Rule, Rules, Type};

/// A set of fields; bit `i` stands for field `i`.
type Fields = u64;

impl Rules {
    /// The groups of a kind's fields that move on their own, each as a game whose only kind has just those fields.
    ///
    /// A part is then the sum of its groups: it exists where they all do, and its value is the xor of theirs. `None`
    /// unless there are two groups or more, and each rule of the kind leaves one part of the same kind.
    ///
    /// ```
    /// let rules = grundy_rules::Rules::from_text("coin(x, y) -> coin(x - 2, y); coin(x, y) -> coin(x, y / 2) if y > 0")?;
    /// let factors = rules.factors(rules.impartial().unwrap(), 0).unwrap();
    /// assert_eq!(factors[1].0, [1]);
    /// assert_eq!(factors[1].1.kinds()[0].fields[0].0, "y");
    /// # Ok::<(), grundy_core::Error>(())
    /// ```
    pub fn factors(&self, _: Impartial, kind: KindId) -> Option<Vec<(Vec<usize>, Rules)>> {
        let whole = Some(&self.kinds()[kind]).filter(|whole| whole.is_numeric())?;
        let count = whole.fields.len();
        let rules = self.rules_of(kind).map(|rule| Some((fields_of_rule(rule, count)?, rule)));
        let rules = rules.collect::<Option<Vec<_>>>()?;
        let conditions =
            conjuncts(whole.condition.as_ref()).into_iter().map(|expr| Some((fields_read(expr, count)?, expr)));
        let conditions = conditions.collect::<Option<Vec<_>>>()?;

        let mut groups: Vec<Fields> = (0..count).map(|field| 1 << field).collect();
        for linked in rules.iter().map(|rule| rule.0).chain(conditions.iter().map(|condition| condition.0)) {
            let joined = groups.extract_if(.., |group| *group & linked != 0).reduce(|all, group| all | group)?;
            groups.push(joined);
        }
        groups.sort_by_key(|group| group.trailing_zeros());
        let factor = |&group: &Fields| {
            let fields: Vec<usize> = (0..count).filter(|field| group >> field & 1 == 1).collect();
            let rules = rules.iter().filter(|rule| rule.0 & group != 0).map(|rule| rule.1);
            let conditions = conditions.iter().filter(|condition| condition.0 & group != 0).map(|it| it.1);
            let factor = with_deep_stack(|| self.factor(whole, &fields, rules.collect(), conditions.collect()))?;
            Some((fields, factor))
        };
        if groups.len() < 2 { None } else { groups.iter().map(factor).collect() }
    }

    fn factor(&self, whole: &Kind, fields: &[usize], rules: Vec<&Rule>, conditions: Vec<&Expr>) -> Option<Rules> {
        let count = whole.fields.len();
        let new_slot = |slot: Slot| fields.binary_search(&slot).unwrap_or_else(|_| slot + fields.len() - count);
        let narrow = |rule: &Rule| {
            let mut rule = Rule { kind: 0, ..rule.clone() };
            rule.slots =
                fields.iter().copied().chain(count..rule.slots.len()).map(|slot| rule.slots[slot].clone()).collect();
            let kept = fields.iter().map(|&field| rule.result.children()[field].clone()).collect();
            rule.result = Expr::new(Node::Part(0, kept), Type::POSITION, rule.result.span);
            renumber(&mut rule.result, &new_slot);
            renumber_clauses(&mut rule.clauses, &new_slot);
            rule
        };
        let mut condition = conjunction(conditions);
        condition.iter_mut().for_each(|condition| renumber(condition, &new_slot));
        self.of_one_kind(whole, fields, condition, rules.into_iter().map(narrow).collect(), Origin::Other)
    }

    /// The game whose only kind has some fields of `whole`. The condition and the rules are already in those fields.
    pub(crate) fn of_one_kind(
        &self,
        whole: &Kind,
        fields: &[usize],
        condition: Option<Expr>,
        rules: Vec<Rule>,
        origin: Origin,
    ) -> Option<Rules> {
        let names: Vec<&str> = fields.iter().map(|&field| whole.fields[field].0.as_str()).collect();
        let declaration = Rules::from_text(&format!("position {}({})", whole.name, names.join(", "))).ok()?;
        let mut declared = Arc::into_inner(declaration.0)?;
        let (condition_slots, indices) = (whole.condition_slots, (0..rules.len()).collect());
        let kinds = vec![Kind { condition, condition_slots, rules: indices, ..declared.kinds.pop()? }];
        let (source, functions) = (self.0.source.clone(), self.0.functions.clone());
        let checked = Checked { source, kinds, rules, functions, origin, mentions: Default::default(), ..declared };
        Some(Rules(Arc::new(checked), self.convention()))
    }
}

/// The fields that a rule reads or changes, if it leaves one part of its own kind.
fn fields_of_rule(rule: &Rule, count: usize) -> Option<Fields> {
    let Node::Part(kind, results) = &rule.result.node else { return None };
    let mut fields = 0;
    for clause in &rule.clauses {
        fields |= fields_read(clause.expr(), count)?;
    }
    for (field, result) in results.iter().enumerate() {
        if !matches!(result.node, Node::Local(slot) if slot == field) {
            fields |= 1 << field | fields_read(result, count)?;
        }
    }
    (*kind == rule.kind).then_some(fields)
}

/// The fields that an expression reads, unless it speaks of positions.
fn fields_read(expr: &Expr, count: usize) -> Option<Fields> {
    expr.walk().try_fold(0, |fields, expr| match expr.node {
        _ if expr.ty.holds_positions() => None,
        Node::Local(slot) if slot < count => Some(fields | 1 << slot),
        _ => Some(fields),
    })
}

/// The operands of the outermost `and`s of a condition, in order.
pub fn conjuncts(condition: Option<&Expr>) -> Vec<&Expr> {
    let (mut pending, mut conjuncts) = (Vec::from_iter(condition), Vec::new());
    while let Some(expr) = pending.pop() {
        match &expr.node {
            Node::And(left, right) => pending.extend([&**right, &**left]),
            _ => conjuncts.push(expr),
        }
    }
    conjuncts
}

/// The reverse of [`conjuncts`].
pub fn conjunction<'e>(conditions: impl IntoIterator<Item = &'e Expr>) -> Option<Expr> {
    let both = |left: Expr, right: Expr| {
        let span = left.span.to(right.span);
        Expr::new(Node::And(Box::new(left), Box::new(right)), Type::BOOL, span)
    };
    conditions.into_iter().cloned().reduce(both)
}

/// Moves every name that an expression reads or declares to another slot.
pub fn renumber(expr: &mut Expr, new_slot: &dyn Fn(Slot) -> Slot) {
    match &mut expr.node {
        Node::Local(slot) | Node::Let { slot, .. } => *slot = new_slot(*slot),
        Node::Collect(inner) | Node::Fold(_, inner) | Node::Choices(_, _, inner) => {
            inner.clauses.iter_mut().for_each(|clause| renumber_name(clause, new_slot));
        }
        _ => {}
    }
    expr.children_mut().into_iter().for_each(|operand| renumber(operand, new_slot));
}

fn renumber_name(clause: &mut Clause, new_slot: &dyn Fn(Slot) -> Slot) {
    if let Clause::For(slot, _) | Clause::Let(slot, _) = clause {
        *slot = new_slot(*slot);
    }
}

/// The same in some clauses.
pub fn renumber_clauses(clauses: &mut [Clause], new_slot: &dyn Fn(Slot) -> Slot) {
    for clause in clauses {
        renumber_name(clause, new_slot);
        renumber(clause.expr_mut(), new_slot);
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Budget;

    use super::*;
    use crate::{Interpreter, Part, Reference};

    fn value(rules: &Rules, kind: KindId, fields: impl IntoIterator<Item = u32>) -> Option<u64> {
        let (part, budget) = (Part::of_ints(kind, fields), Budget::unlimited());
        let exists = Interpreter::new(rules, &budget).exists(&part).unwrap();
        exists.then(|| Reference::new(rules, &budget).part_value(&part).unwrap())
    }

    #[test]
    fn a_part_is_the_sum_of_its_factors() {
        let rules = Rules::from_text(
            "fn half(n) = n / 2
             position other(n); position p(a, b, c) if b != 2 and a + c > 0 and any(b == 2 * i + r for i in 0..b for r in [0, 1])
             p(a, b, c) -> p(a, x, c) for x in half(b)..<b
             p(u, v, w) -> p(u - t, v, w + s) for t in 1..u let s = t / 2 if 0 <= s + 1 < 3
             p(a, b, c) -> p(a, b, c - 1)",
        );
        let rules = rules.unwrap();
        let factors = rules.factors(rules.impartial().unwrap(), 1).unwrap();
        assert_eq!(factors.iter().map(|factor| factor.0.clone()).collect::<Vec<_>>(), [vec![0, 2], vec![1]]);
        for point in (0..125).map(|index| [index / 25, index / 5 % 5, index % 5]) {
            let apart = factors.iter().try_fold(0, |all, (fields, factor)| {
                Some(all ^ value(factor, 0, fields.iter().map(|&field| point[field]))?)
            });
            assert_eq!(apart, value(&rules, 1, point), "{point:?}");
        }
    }

    #[test]
    fn fields_that_touch_stay_together() {
        for linking in [
            "p(a, b) -> p(a - 1, b) if b > 3",
            "p(a, b) -> p(b, a) if a > b",
            "position p(a, b) if a != b",
            "p(a, b) -> nothing if a == 1",
            "p(a, b) -> p(a, b)",
        ] {
            let rules =
                Rules::from_text(&format!("p(a, b) -> p(a - 1, b); p(a, b) -> p(a, b - 1); {linking}")).unwrap();
            assert!(rules.factors(rules.impartial().unwrap(), 0).is_none(), "{linking}");
        }
    }
}
