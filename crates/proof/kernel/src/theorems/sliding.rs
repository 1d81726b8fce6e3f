//! The values of a game whose moves take from 1 to w(n) tokens, where w starts at 0 and rises by 0 or 1 at each heap.
//!
//! **Theorem.** The value of n is w(n) where w has just risen, and otherwise that of n - w(n) - 1.
//!
//! *Proof.* By induction, the heaps from n - w(n) to n have the values from 0 to w(n) in some order. Where w rises, the
//! next heap reaches them all, and gets the next value. Otherwise it reaches all but the first, and gets the value of that.
//!
//! For w(n) = n / d the steps along which the quotient stays the same are taken at once.

use grundy_core::{Budget, Int, Result};
use grundy_rules::ir::{ArithOp, Clause, Expr, Node};
use grundy_rules::{FieldType, Rule, Rules};

use crate::symbolic::{Symbol, Symbolic, frame};
use crate::{About, Formula, Law, Proved, Subject, Term};

/// The field that a rule lowers, and the most that it takes.
fn form<'r>(rules: &'r Rules, rule: &'r Rule) -> Option<(usize, &'r Expr)> {
    let ([Clause::For(slot, range)], Node::Part(kind, fields)) = (&rule.clauses[..], &rule.result.node) else {
        return None;
    };
    let is = |expr: &Expr, slot: usize| matches!(expr.node, Node::Local(own) if own == slot);
    let [moving] = Vec::from_iter((0..fields.len()).filter(|&field| !is(&fields[field], field)))[..] else {
        return None;
    };
    let (Node::Range(least, most), Node::Arith(ArithOp::Sub, from, taken)) = (&range.node, &fields[moving].node) else {
        return None;
    };
    let is_plain =
        *kind == rule.kind && rules.kinds()[*kind].rules.len() == 1 && least.as_int().is_some_and(Int::is_one);
    (is_plain && is(from, moving) && is(taken, *slot) && most.uses(moving)).then_some((moving, &**most))
}

/// Whether the most that is taken never fails, is 0 at the empty heap, and rises by 0 or 1, for fields from these on.
fn slides(rules: &Rules, rule: &Rule, (moving, most): (usize, &Expr), least: &[Int], budget: &Budget) -> Result<bool> {
    let (symbolic, mut fields) = (&mut Symbolic::new(rules, budget.meter()), Vec::new());
    for least in least {
        let (above, Ok(least)) = (symbolic.any(FieldType::Int)?.number()?, least.try_into()) else { return Ok(false) };
        fields.push(Symbol::Number(symbolic.terms.shifted(above, least)));
    }
    let (heap, zero) = (fields[moving].number()?, symbolic.terms.int(0));
    let heaps = [zero, heap, symbolic.terms.shifted(heap, 1)];
    let (all, fails) = symbolic.with_faults(|this| {
        let at = |heap| {
            fields[moving] = Symbol::Number(heap);
            this.number(most, &mut frame(&fields, rule.slots.len()))
        };
        heaps.into_iter().map(at).collect::<Result<Vec<_>>>()
    })?;
    let terms = &mut symbolic.terms;
    let (rise, two) = (terms.subtract(all[2], all[1]), terms.int(2));
    let conditions = [terms.is(all[0], 0), terms.within(zero, rise, two)];
    let hold = terms.all(conditions);
    let denial = terms.implies(hold, fails);
    Ok(terms.refute(&[denial], &budget.attempt().with_steps(10_000_000))?.is_none())
}

fn recurrence(subject: &Subject, moving: usize, most: &Term) -> Term {
    let (heap, one) = (|| Term::Field(moving), || Term::int(1));
    let earlier = |heap: Term| {
        let fields =
            (0..subject.names().len()).map(|field| if field == moving { heap.clone() } else { Term::Field(field) });
        Term::Earlier(About::Value, fields.collect())
    };
    let (equals, step) =
        (|a: Term, b: Term| a.compare(grundy_rules::ir::CompareOp::Eq, b), most.clone().arith(ArithOp::Add, one()));
    let next = heap().arith(ArithOp::Sub, most.clone()).arith(ArithOp::Sub, one());
    match most {
        Term::Arith(ArithOp::Div, dividend, divisor)
            if **dividend == heap() && !divisor.contains(&|it| *it == heap()) =>
        {
            let rest = heap().arith(ArithOp::Mod, (**divisor).clone());
            let steps = rest.clone().arith(ArithOp::Add, most.clone()).arith(ArithOp::Div, step.clone());
            let is_small = matches!(&**divisor, Term::Int(divisor) if *divisor < Int::from(16));
            let next = if is_small { next } else { heap().arith(ArithOp::Sub, steps.arith(ArithOp::Mul, step)) };
            equals(rest, Term::int(0)).choose(most.clone(), earlier(next))
        }
        _ => {
            let before = most.replaced(&heap(), &heap().arith(ArithOp::Sub, one()));
            equals(heap(), Term::int(0))
                .choose(Term::int(0), equals(before, most.clone()).choose(earlier(next), most.clone()))
        }
    }
}

impl Proved {
    /// The law of the subject, if the theorem for a sliding range applies to it.
    pub fn by_sliding_range(rules: &Rules, subject: &Subject, budget: &Budget) -> Result<Option<Proved>> {
        let rule = rules.rules_of(subject.kinds()[0]).next().filter(|_| subject.values().is_some());
        let Some((rule, (moving, most))) = rule.and_then(|rule| Some((rule, form(rules, rule)?))) else {
            return Ok(None);
        };
        let least = subject.least_fields().filter(|least| least[moving].is_zero());
        let Some((least, term)) = least.zip(crate::statement::term_of(most, subject)) else { return Ok(None) };
        if !slides(rules, rule, (moving, most), least, budget).or_else(|_| budget.check().map(|()| false))? {
            return Ok(None);
        }
        let law = Formula::new(subject, recurrence(subject, moving, &term)).map(Law::from);
        Ok(law.map(|law| Proved::alone(rules, law, "the theorem for moves to a sliding range".to_owned())))
    }
}

#[cfg(test)]
mod tests {
    use grundy_rules::{Part, Reference};

    use super::*;

    #[test]
    fn the_theorem_agrees_with_the_definition_wherever_it_applies() {
        let budget = Budget::unlimited();
        let applying = ["n / 2", "n / 17", "n / (k + 1)", "min(n, k)", "(n + 2) / 3", "2 * n / 3", "max(n - k, 0)"];
        for most in
            applying.into_iter().chain(["n / k", "n / 2 + 1", "n % 9", "n / 2 + 2 * (n / 1000000)", "3 * n / 2"])
        {
            let rules = Rules::from_text(&format!("h(k, n) -> h(k, n - t) for t in 1..{most}")).unwrap();
            let subject = Subject::new(&rules, 0, About::Value).unwrap();
            let (law, mut reference) =
                (Proved::by_sliding_range(&rules, &subject, &budget).unwrap(), Reference::new(&rules, &budget));
            assert_eq!(law.is_some(), applying.contains(&most), "{most}");
            for (law, (k, n)) in
                law.iter().flat_map(|law| (0..6).flat_map(|k| (0..120).map(move |n| (k, n))).map(move |it| (law, it)))
            {
                let truth = reference.part_value(&Part::of_ints(0, [k, n])).unwrap();
                assert_eq!(law.value(&[k.into(), n.into()], &budget).unwrap(), truth.into(), "{most} at {k}, {n}");
            }
        }
    }
}
