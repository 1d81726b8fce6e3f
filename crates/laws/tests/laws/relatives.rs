//! Answers from related games, against the plain interpreter.

use fastrand::Rng;
use grundy_laws::Relatives;

use super::*;

#[test]
fn constant_fields_become_params() {
    let (rules, budget) = (rules("h(n, k) -> h(n - t, k) for t in [1, k, k + 3] if t > 0"), Budget::unlimited());
    let (mut relatives, mut reference) = (Relatives::new(&rules), Reference::new(&rules, &budget));
    for part in (0..400).map(|index| Part::of_ints(0, [index % 50, index / 50])) {
        let ruling = relatives.by_fixed_fields(&part, About::Value, &budget).unwrap().unwrap();
        assert_eq!(ruling.answer, reference.part_value(&part).unwrap().into(), "{part:?}");
    }
}

#[test]
fn misere_sums_are_judged_as_nim_only_where_that_is_right() {
    let games = [
        (NIM, true),
        ("h(n) -> h(n - t) for t in [2, 5, 7]", true),
        ("h(n) -> h(n - 1); h(n) -> h(n - 2) if n % 3 != 1; h(n) -> nothing if n == 4", true),
        ("h(n) -> g(n - 1); g(n) -> h(m) for m in 0..n", true),
        ("h(n) -> h(n - 1) if n < 4; h(n) -> h(n - 2) if n < 4; h(n) -> h(2) if n >= 4", false),
        ("h(n) -> h(n - 1); h(n) -> g(n) if n > 0; g(n) -> 2 * h(n / 2) if n > 1", false),
        (KAYLES, false),
    ];
    let (random, budget) = (&mut Rng::with_seed(1), Budget::unlimited());
    for (text, is_nim) in games {
        let rules = rules(&format!("misere; {text}"));
        let (mut relatives, mut reference) = (Relatives::new(&rules), Reference::new(&rules, &budget));
        for _ in 0..60 {
            let position: Position = (0..random.usize(1..5)).map(|_| Part::of_ints(0, [random.u8(..9)])).collect();
            let answer = relatives.as_nim_heaps(&position, &budget).unwrap().map(|ruling| ruling.answer);
            assert_eq!(answer, is_nim.then(|| reference.wins(&position).unwrap()), "{text} at {position:?}");
        }
    }
}
