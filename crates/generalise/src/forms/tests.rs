use grundy_core::{Budget, Source, Status};
use grundy_rules::{Interpreter, Oracle, Part, Reference, Rules, Value};
use grundy_values::Forms;

use super::{FormFamily, FormLaw, FormSearch};

/// The law of the narrowest family around a part, from the first two rounds.
fn law_of(rules: &Rules, part: &Part) -> Option<FormLaw> {
    let (budget, partizan) = (&Budget::unlimited(), rules.convention().partizan().unwrap());
    let mut reference = Reference::new(rules, budget);
    let mut exact = |part: &Part, budget: &Budget| {
        reference.spend_from(budget);
        reference.canonical_form(partizan, &part.clone().into())
    };
    let mut search = FormSearch::new(rules, &FormFamily::around(rules, 0, &[part]).pop().unwrap());
    (0..2).find_map(|_| search.next_steps().and_then(|_| search.advance(&mut exact, budget).unwrap()))
}

#[test]
fn laws_are_found_and_give_the_exact_values_of_larger_parts() {
    let numbers = |fields: &[u32]| Part::of_ints(0, fields.iter().copied());
    let letters = |text: &str| Part { kind: 0, fields: vec![Value::text(text.chars())] };
    for (moves, part, status) in [
        ("l: h(n) -> h(n - 2); r: h(n) -> h(n - 3)", numbers(&[5001]), Status::Proved),
        ("l: h(n) -> h(n - 1) if n % 3; r: h(n) -> h(n - 1) if n % 3 != 2", numbers(&[5003]), Status::Conjectured),
        ("l: h(n) -> h(n - 3)", numbers(&[5003]), Status::Conjectured),
        (
            "l: c(x, y) -> c(x, a) + c(x, y - a) for a in 1..y / 2; r: c(x, y) -> c(a, y) + c(x - a, y) for a in 1..x / 2",
            numbers(&[70, 131]),
            Status::Conjectured,
        ),
        ("l: p(x, n) -> p(x - 1, n); p(x, n) -> p(x, m) for m in 0..<n", numbers(&[90, 67]), Status::Conjectured),
        (
            "position p(s: text); p(s) -> p(s[..<i - 1]) for i in 1..len(s) if s[i - 1] == 'ab'[mover]",
            letters("aababbbabaabbabababbbbaab"),
            Status::Conjectured,
        ),
    ] {
        let (rules, budget) = (Rules::from_text(&format!("players l, r; {moves}")).unwrap(), &Budget::unlimited());
        let (law, forms, meter) = (law_of(&rules, &part).expect(moves), &mut Forms::new(), &mut budget.meter());
        assert_eq!(law.status(), status, "{moves}");
        let (interpreter, mut reference) = (&mut Interpreter::new(&rules, budget), Reference::new(&rules, budget));
        let exact = reference.canonical_form(rules.convention().partizan().unwrap(), &part.clone().into()).unwrap();
        assert_eq!(law.at(&part, interpreter, forms, meter).unwrap(), forms.import(&exact, meter).ok(), "{moves}");
        if let Some(text) = law.claim(&rules) {
            let claim = rules.claim(Source::new("claim", text), budget).unwrap();
            assert_eq!(interpreter.claim_holds_for(&claim, &part.fields, &mut reference), Ok(Some(true)), "{moves}");
        }
    }
}

#[test]
fn no_law_is_guessed_from_below_a_constant_of_the_rules_or_for_values_that_grow() {
    for moves in [
        "h(n) -> h(n - 1); l: h(n) -> h(n - 2) if n > 5000",
        "l: h(n) -> h(n - t) for t in [1, 3]; r: h(n) -> h(n - t) for t in [2, 3]",
    ] {
        let rules = Rules::from_text(&format!("players l, r; {moves}")).unwrap();
        assert!(law_of(&rules, &Part::of_ints(0, [1_000_000])).is_none(), "{moves}");
    }
}
