use grundy_core::{Budget, Int, Source};
use grundy_rules::ir::{Clause, Node};
use grundy_rules::{Interpreter, Reference, Rules};

use crate::{NIM, ask};

const EXPRESSIONS: &[(&str, &str)] = &[
    ("1 + 2 * 3 ** 2", "19"),
    ("[-7 / 2, -7 // 2, -7 % 3, 7 % -3, 7 / -2, -6 / 3]", "[-4, -4, 2, -2, -4, -2]"),
    ("[2 ** 3 ** 2, -2 ** 2, (-1) ** 1e30, (-1) ** 3, 0 ** 0, 0 ** 2]", "[512, -4, 1, -1, 1, 0]"),
    ("1 | 6 ^ 3 & 5 << 1", "5"),
    ("[-5 >> 1, -5 >> 1e30, 5 >> 1e30, 0 << 1e30, -5 & 3, -5 ^ 3, -5 | 2]", "[-3, -1, 0, 0, 3, -8, -5]"),
    ("[-(2 ** 128) >> 128, -(2 ** 200) - 1 >> 200, -(2 ** 64) >> 65]", "[-1, -2, -1]"),
    ("5 ^ 3 == 6", "true"),
    ("1e18 * 1e18 + 1", "1000000000000000000000000000000000001"),
    ("[0xff, 0b101, 1_000, 2.5e3, 1E+3, 0xf^1]", "[255, 5, 1000, 2500, 1000, 14]"),
    ("isqrt(1e36 - 1)", "999999999999999999"),
    ("[0 < 1 <= 1 < 2, 3 > 2 > 2, 3 < 2 < 1 / 0]", "[true, false, false]"),
    ("[x + 1 < x * x < 2 * x + 9 for x in 1..5]", "[false, true, true, true, false]"),
    ("[true + true, not 0 and 3 in 1..3, 3 not in 1..<3, !1 || 0 && 1]", "[2, 1, 1, 0]"),
    (
        "[[i for i in 3..1], [1, 2] + [3], [5, 6, 7, 8][1..2], [5][1..<1], 2..4]",
        "[[], [1, 2, 3], [6, 7], [], [2, 3, 4]]",
    ),
    ("[2 * [0, 1], [true] + [2], sorted([3, 1]), reversed(1..2)]", "[[0, 1, 0, 1], [1, 2], [1, 3], [2, 1]]"),
    ("[mex([0, 1, 3]), mex([]), mex([-1, 0]), sum([]), xor(i for i in 1..10), min(4, 2, 3)]", "[2, 0, 1, 0, 11, 2]"),
    ("[len(1..1e18), (1..1e18)[7], count(if 1 > 0)]", "[1000000000000000000, 8, 1]"),
    ("count(for a in 1..9 for b in a..9 if a + b == 10)", "5"),
    ("[divisors(12), prime_factors(360), primes(10)]", "[[1, 2, 3, 4, 6, 12], [2, 2, 2, 3, 3, 5], [2, 3, 5, 7]]"),
    ("[gcd(0, 12), gcd(0, 0), gcd(-4, 6), gcd(4, 0), gcd(12, 18, 8)]", "[12, 0, 2, 4, 2]"),
    ("[popcount(255), bit_length(256), lowbit(12), lowbit(0), trailing_zeros(48), abs(-3)]", "[8, 9, 4, 0, 4, 3]"),
    ("put(drop([4, 5, 6], 0), 1, 9)", "[5, 9]"),
    ("[y for x in 1..4 let y = x * x if y != 4]", "[1, 9, 16]"),
    ("[if 1 > 2 then 1 / 0 else 5, false and 1 / 0 == 1, any(n == 3 for n in 1..1e18)]", "[5, 0, 1]"),
    ("[[1, 2] == 1..2, heap(1) + heap(2) == heap(2) + heap(1), [1] in [[1], [2]]]", "[true, true, true]"),
    ("2 * (heap(1) + heap(2)) + 0 * heap(3) + sum([])", "2 * heap(1) + 2 * heap(2)"),
    ("[losing_tuples(3, heap(i) for i in 1..7), winning_bags(3, heap(i) for i in 0..6)]", "[42, 73]"),
    ("[losing_tuples(0, []), losing_bags(2, []), winning_moves(3 * heap(1))]", "[1, 0, 3]"),
    ("（3 − 1） × 2 ≤ 4", "true"),
];

#[test]
fn expressions_have_their_values() {
    for (question, answer) in EXPRESSIONS {
        assert_eq!(ask(NIM, question).as_deref(), Ok(*answer), "{question}");
    }
}

const GAMES: &[(&str, &str, &str)] = &[
    ("h(n) -> h(n - s) for s in [1, 1, 3]", "winning_moves(h(3))", "2"),
    ("h(n) -> h(n - 1); h(n) -> h(n - 1)", "winning_moves(h(1))", "2"),
    ("h(n) -> h(n - s) for s in [1, max(n - 2, 1)]", "winning_moves(h(3))", "1"),
    ("position h(n) if n != 2; h(n) -> h(n - s) for s in 1..2", "[value(h(n)) for n in 3..6]", "[0, 1, 2, 0]"),
    ("h(n) -> 0 * h(n - 3)", "[value(h(n)) for n in 2..3]", "[0, 1]"),
    ("h(n) -> 0 * h(n)", "value(h(2))", "1"),
    ("up(n) -> up(n + s) for s in [1, 4] if n + s <= 30", "[value(up(n)) for n in 0..4]", "[0, 2, 1, 0, 1]"),
    ("h(n) -> h(n - 1); h(n) -> h(n) if n == 9", "value(h(7))", "1"),
    ("misere\nh(n) -> h(m) for m in 0..<n", "[wins(nothing), wins(2 * h(1)), wins(3 * h(1))]", "[true, true, false]"),
    ("position b(xs: bag); b(xs) -> b(drop(xs, 0)) if len(xs)", "b([3, 1]) + b(1..2)", "b([1, 3]) + b([1, 2])"),
    ("h(n) -> h(n - a)\n# note\n\n  for a in s\nparam s = 1..k\nparam k = f(1)\nfn f(s) = s + 1", "value(h(5))", "2"),
    ("h(n) → h(n − 1)\r\n\tif n ≥ 1\r\n\t&& true", "value(h(5))", "1"),
    ("fn f(n) = if n < 2 then n else f(n - 1) + f(n - 2); position h()", "f(90)", "2880067194370816120"),
    ("fn e(n) = n == 0 or o(n - 1); fn o(n) = n > 0 and e(n - 1); position h()", "[e(10), o(10)]", "[true, false]"),
    ("fn s(n) = if n == 0 then nothing else s(n - 1) + h(n); position h(n)", "s(2)", "h(1) + h(2)"),
    ("fn t(n) = sum(t(i) for i in 0..<n) + h(n); position h(n)", "t(1)", "h(0) + h(1)"),
    ("fn d(n, xs) = if n then d(n / 2, [n % 2] + xs) else xs; position h()", "d(6, [])", "[1, 1, 0]"),
    (
        "fn f(n) = if n then f(n - 1) + 1 else false; fn same(x) = x; position h()",
        "[same([f(0)]), [same(f(2))]]",
        "[[0], [2]]",
    ),
    ("fn min(a) = 7; position h()", "min(1)", "7"),
    ("p(x, y) -> p(x - d[0], y - d[1]) for d in [[1, 2], [2, 1]]", "winning_moves(p(2, 2))", "2"),
];

#[test]
fn rules_have_their_moves() {
    for (rules, question, answer) in GAMES {
        assert_eq!(ask(rules, question).as_deref(), Ok(*answer), "{rules}");
    }
}

#[test]
fn the_first_kind_is_the_first_that_is_declared() {
    let rules = Rules::from_text("fn f(n) = c(n); b(n) -> f(n); position a(n); position c(n)").unwrap();
    assert_eq!(rules.kinds().iter().map(|kind| &kind.name).collect::<Vec<_>>(), ["b", "a", "c"]);
}

#[test]
fn an_override_reaches_the_params_that_use_it() {
    let source = Source::new("rules", "param a = 1; param b = [a, 2 * a, a]; h(n) -> h(n - s) for s in b");
    let rules = Rules::new(source, &[("a".into(), "1 + 2".into())], &Budget::unlimited()).unwrap();
    let Clause::For(_, list) = &rules.rules()[0].clauses[0] else { panic!("the clause is a `for`") };
    let Node::Const(list) = &list.node else { panic!("the list is folded") };
    assert_eq!(rules.show(list).to_string(), "[3, 6]");
}

#[test]
fn a_claim_skips_parts_that_do_not_exist() {
    let rules = Rules::from_text(&format!("{NIM}\nclaim value(heap(b - 1)) == a if a < 9")).unwrap();
    let (claim, budget) = (&rules.claims()[0], Budget::unlimited());
    assert_eq!(claim.question.free_names(), ["b", "a"]);
    let holds = |b: u8, a: u8| {
        let free = [Int::from(b), Int::from(a)];
        Interpreter::new(&rules, &budget).claim_holds(claim, &free, &mut Reference::new(&rules, &budget)).unwrap()
    };
    assert_eq!([holds(0, 0), holds(3, 2), holds(3, 3), holds(3, 9)], [None, Some(true), Some(false), Some(true)]);
}

#[test]
fn a_modulus_reduces_what_could_not_be_held() {
    let (rules, budget) = (Rules::from_text(NIM).unwrap(), Budget::unlimited());
    for (text, answer) in [
        ("1 - 3 * (-2) ** (1e18 + 1)", "6"),
        ("sum(i ** 1e18 for i in 1..3)", "0"),
        ("[[-1, 2 ** 1e18], 6..8]", "[[6, 2], [6, 0, 1]]"),
        ("100 / 8", "5"),
        ("100 > 8", "true"),
    ] {
        let question = rules.question(Source::new("question", text), &[], &budget).unwrap().modulo(&7.into());
        let found = Interpreter::new(&rules, &budget).answer(&question, &[], &mut Reference::new(&rules, &budget));
        assert_eq!(rules.show(&found.unwrap()).to_string(), answer, "{text}");
    }
}
