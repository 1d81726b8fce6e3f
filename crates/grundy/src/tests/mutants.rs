//! Laws that are slightly wrong are refuted, exactly where they first go wrong.

use grundy_kernel::Term;
use grundy_rules::ir::ArithOp;

use super::*;

/// Every automaton that differs in one transition or one output.
fn mutants(automaton: &OutputAutomaton) -> Vec<OutputAutomaton> {
    let (states, letters) = (automaton.states(), automaton.letters());
    let next: Vec<u32> =
        (0..states * letters).map(|cell| automaton.next(cell / letters, cell % letters) as u32).collect();
    let outputs: Vec<u32> = (0..states).map(|state| automaton.output(state)).collect();
    let changed = |table: &[u32], cell: usize, to: u32| [&table[..cell], &[to], &table[cell + 1..]].concat();
    let rewired = (1..next.len())
        .flat_map(|cell| (0..states as u32).map(move |to| (cell, to)))
        .filter(|&(cell, to)| next[cell] != to);
    let rewired = rewired.map(|(cell, to)| (changed(&next, cell, to), outputs.clone()));
    let relabelled = (0..states).map(|state| (next.clone(), changed(&outputs, state, outputs[state] ^ 1)));
    let build = |(next, outputs)| {
        OutputAutomaton::new(automaton.numeration(), automaton.fields(), automaton.reads_value(), next, outputs)
            .unwrap()
    };
    rewired.chain(relabelled).map(build).collect()
}

fn refuted_at(rules: &Rules, laws: &[Law]) -> Option<Int> {
    match check(rules, laws, &Budget::unlimited()).unwrap() {
        Verdict::Proved(_) => None,
        Verdict::Refuted(refutation) => refutation.position.terms[0].0.numbers().next().cloned(),
    }
}

#[test]
fn every_mutant_of_an_automaton_is_refuted_at_its_first_error() {
    for (text, goal) in [(LEGENDRE, VALUES), (MARK, VALUES), (TAKE_HALF, Need::Outcome(vec![0]))] {
        let (rules, budget) = (rules(text), Budget::unlimited());
        let law = proved(&rules, &goal);
        let Body::Automaton(automaton) = law.body() else { panic!("{text}") };
        for mutant in mutants(automaton) {
            let differs = |n: &Int| {
                mutant.value(std::slice::from_ref(n), &budget) != automaton.value(std::slice::from_ref(n), &budget)
            };
            let first_error = (0..1 << (2 * automaton.states())).map(Int::from).find(differs);
            let mutant = Law::new(law.subject().clone(), Body::Automaton(mutant)).unwrap();
            assert_eq!(refuted_at(&rules, std::slice::from_ref(&mutant)), first_error, "{text}");
            assert_eq!(refuted_at(&rules, &[law.law().clone(), mutant]), first_error, "{text}");
        }
    }
}

#[test]
fn every_mutant_of_an_automaton_that_reads_the_value_is_refuted() {
    let rules = rules(MOCK_TURTLES);
    let law = proved(&rules, &VALUES);
    let Body::Automaton(automaton) = law.body() else { panic!() };
    for mutant in mutants(automaton) {
        assert!(refuted_at(&rules, &[Law::new(law.subject().clone(), Body::Automaton(mutant)).unwrap()]).is_some());
    }
}

#[test]
fn every_mutant_of_a_period_is_refuted() {
    for text in [KAYLES, "h(n) -> h(n - 1); h(n) -> h(n - 4) if n % 3 == 1"] {
        let rules = rules(text);
        let law = proved(&rules, &VALUES);
        let Body::Period(period) = law.body() else { panic!("{text}") };
        let judge = |preperiod, saltus, values| {
            refuted_at(
                &rules,
                &[stated(&rules, About::Value, |_| Body::Period(Period::new(preperiod, saltus, values).unwrap()))],
            )
        };
        let values: Vec<_> = period.entries().collect();
        for n in 0..values.len() {
            let mut changed = values.clone();
            changed[n] = changed[n].map(|value| value ^ 1);
            assert_eq!(judge(period.preperiod(), 0, changed), Some(n.into()), "{text}");
        }
        assert!(judge(period.preperiod(), 1, values.clone()).is_some());
        assert!(judge(period.preperiod() + 1, 0, values).is_some());
    }
}

#[test]
fn a_law_that_is_wrong_at_one_huge_size_is_refuted_there() {
    let rules = rules("h(n) -> h(a) + h(c) for a in 0..<n for c in 0..<n - a");
    let law = formula(&rules, About::Value, "if n == 1e18 then n + 1 else n");
    assert_eq!(refuted_at(&rules, &[law]), Some(Int::from(10).pow(18)));
}

#[test]
fn a_formula_is_not_proved_with_another_value_of_a_param() {
    let rules = rules("param k = 3; h(n) -> h(n - t) for t in 1..<k if n & 1 < 2");
    for value in [3, 5] {
        let term = Term::Field(0).arith(ArithOp::Mod, Term::Param("k".into(), value.into()));
        let law = stated(&rules, About::Value, |subject| Body::Formula(Formula::new(subject, term).unwrap()));
        assert_eq!(matches!(check(&rules, &[law], &Budget::unlimited()), Ok(Verdict::Proved(_))), value == 3);
    }
}
