//! True laws are proved with given hints, and false ones are refused for the right reason.

use grundy_core::{Budget, Source};
use grundy_rules::{Interpreter, Rules, Type, Value};

use super::Gives::{self, Outcome, Result as Score, Value as Values};
use super::{Argument, Family, GeneralLaw, Pick, PlannedMove, Prover};
use crate::Proved;

const NIM: &str = "heap(n) -> heap(m) for m in 0..<n";
const BAG: &str = "position p(xs: bag); p([x] + rest) -> p(rest + [m]) for m in 0..<x";
const TAKE: &str = "param k = 3; heap(n) -> heap(n - t) for t in 1..k";
const ONE: &str = "heap(n) -> heap(n - 1)";
const TEXT: &str = "position row(s: text); row(a + 'x' + b) -> row(a + '.' + b)";
const SIDES: &str = "players a, b; a: heap(n) -> heap(n - 1); b: heap(n) -> heap(n - 2)";
const FIRST: &str = "position p(xs: list); p([x] + rest) -> p(rest)";

/// A law of the first kind for all values of the params, with its hints.
#[derive(Debug)]
struct Case {
    rules: String,
    is_of_sums: bool,
    gives: Gives,
    guard: Option<String>,
    bodies: Vec<String>,
    argument: Argument,
}

fn law(rules: &str, gives: Gives, bodies: &[&str], measure: &str) -> Case {
    let argument = Argument { measure: vec![measure.to_owned()], moves: Vec::new() };
    let bodies = bodies.iter().map(|&body| body.to_owned()).collect();
    Case { rules: rules.to_owned(), is_of_sums: false, gives, guard: None, bodies, argument }
}

fn equal(text: &str) -> Pick {
    Pick::Equal(text.to_owned())
}

fn best(text: &str) -> Pick {
    Pick::Greatest(text.to_owned())
}

impl Case {
    /// Either player may make this move.
    fn by(mut self, rule: usize, picks: &[Pick]) -> Case {
        self.argument.moves.extend((0..2).map(|mover| PlannedMove { mover, rule, picks: picks.to_vec() }));
        self
    }

    fn only_if(self, guard: &str) -> Case {
        Case { guard: Some(guard.to_owned()), ..self }
    }

    fn for_sums(self) -> Case {
        Case { is_of_sums: true, ..self }
    }

    /// The proved law, or what was not shown.
    fn proof(&self) -> Result<Proved<GeneralLaw>, String> {
        let (rules, budget) = (Rules::from_text(&self.rules).expect(&self.rules), Budget::unlimited());
        let params = Vec::from_iter(rules.params().iter().map(|param| param.name.as_str()));
        let family = Family::new(&rules, 0, &params, &budget).unwrap();
        let family = if self.is_of_sums { family.of_sums().unwrap() } else { family };
        let bodies = Vec::from_iter(self.bodies.iter().map(String::as_str));
        let law = GeneralLaw::new(&family, self.gives, self.guard.as_deref(), &bodies, &budget).expect(&self.rules);
        Prover::prove(&law, &self.argument, &budget).map_err(|stop| stop.message())?.map_err(|doubt| doubt.reason)
    }
}

fn nim_in_a_bag(rules: &str) -> Case {
    let picks = [best("x ^ xor(xs) ^ target < x"), equal("x ^ xor(xs) ^ target")];
    law(rules, Values, &["xor(xs)"], "sum(xs)").by(0, &picks)
}

fn take(rules: &str) -> Case {
    law(rules, Values, &["n % (k + 1)"], "n").by(0, &[equal("n % (k + 1) - target")])
}

fn parity(rules: &str) -> Case {
    law(rules, Values, &["n % 2"], "n").by(0, &[])
}

fn two_sides() -> Case {
    law(SIDES, Outcome, &["n % 3 == 0", "n % 3 != 2"], "n").by(0, &[]).by(1, &[])
}

fn misere_ones() -> Case {
    law(&format!("misere; {ONE}"), Outcome, &["sum(xs) % 2 == 1"], "sum(xs)").by(0, &[best("n > 0")]).for_sums()
}

#[test]
fn misere_nim_is_proved() {
    let (rules, has_the_top_bit) = (format!("misere; {BAG}"), || best("x ^ xor(xs) < x"));
    let case = law(&rules, Outcome, &["xor(xs) == all(x <= 1 for x in xs)"], "sum(xs)")
        .by(0, &[has_the_top_bit(), equal("x ^ xor(xs)")])
        .by(0, &[has_the_top_bit(), equal("x ^ xor(xs) ^ 1")])
        .by(0, &[best("x"), equal("0")]);
    assert_eq!(case.proof().err(), None);
}

#[test]
fn true_laws_are_proved() {
    let cases = [
        nim_in_a_bag(BAG),
        take(TAKE),
        two_sides(),
        misere_ones(),
        parity("heap(n) -> heap(n - 1) + 2 * heap(n / 2)"),
        law(FIRST, Values, &["len(xs) % 2"], "len(xs)").by(0, &[]),
        law(TEXT, Values, &["count(c == 'x' for c in s) % 2"], "count(c == 'x' for c in s)").by(0, &[best("0")]),
        law("heap(n) -> heap(n - t) for t in 1..n gain t", Score, &["n"], "n").by(0, &[equal("n")]),
        law(&format!("{FIRST} gain x again true"), Score, &["sum(xs)"], "len(xs)").by(0, &[]),
        law(&format!("misere; {NIM}"), Outcome, &["n == 1"], "n").by(0, &[equal("min(n - 1, 1)")]),
        law("heap(n) -> if n == 0 then draw else heap(n - 1)", Score, &["0"], "n").by(0, &[]),
        law(&format!("position heap(n) if n >= 5; {ONE}"), Outcome, &["n % 2 == 1"], "n").by(0, &[]),
        law("heap(n) -> heap(n - 2)", Values, &["n / 2 % 2"], "n").by(0, &[]).only_if("n % 2 == 0"),
    ];
    let refused = Vec::from_iter(cases.iter().filter_map(|case| Some((&case.rules, case.proof().err()?))));
    assert!(refused.is_empty(), "{refused:#?}");
}

/// Laws that need a lemma of their own, each with a rule that makes it false only far out.
fn laws_with_lemmas() -> Vec<(Case, &'static str)> {
    let (fewer, free) =
        ("min(count(c == '0' for c in s), count(c == '1' for c in s))", "count(x % 3 == 0 for x in xs)");
    let places = "xor(i for i in 0..<len(xs) if xs[i] % 2 == 1)";
    let top = format!("max(i for i in 0..<len(xs) if xs[i] % 2 == 1 and {places} ^ i < i)");
    let outcome = |rules: &str, body: &str, measure: &str| law(rules, Outcome, &[body], measure);
    let merging = "players a, b; position p(xs: list); payoff p(xs) = xs[0]
        a: p(l + [x, y] + r) -> p(l + [max(x, y)] + r); b: p(l + [x, y] + r) -> p(l + [min(x, y)] + r)";
    vec![
        (
            outcome(
                "position p(s: text); p(a + [x, y] + b) -> p(a + b) if x != y",
                &format!("{fewer} % 2 == 0"),
                "len(s)",
            )
            .only_if("all(c in '01' for c in s)")
            .by(0, &[best("true")]),
            " and len(a + b) != 5000",
        ),
        (
            outcome("heap(n) -> heap(n - 2 ** e) for e in 0..<bit_length(n)", "n % 3 == 0", "n")
                .by(0, &[equal("n % 3 - 1")]),
            " if n != 1000000000",
        ),
        (
            outcome("heap(n) -> heap(n - lowbit(n)) if n > 0", "popcount(n) % 2 == 0", "n").by(0, &[]),
            " and n != 1 << 40",
        ),
        (
            outcome("heap(n) -> heap(n / 4) if n > 0", "(bit_length(n) + 1) / 2 % 2 == 0", "n").by(0, &[]),
            " and n != 1 << 30",
        ),
        (
            outcome(
                "p(x, y) -> p(max(x, y) - 2 * i, min(x, y) + i) for i in 1..max(x, y) / 2",
                "abs(x - y) <= 1",
                "x + y",
            )
            .by(0, &[best("abs(max(x, y) - 3 * i - min(x, y)) <= 1")]),
            " if i != 5000",
        ),
        (
            outcome(
                "position p(xs: list); p(a + [x] + b + [y] + c) -> p(a + [x + 1] + b + [y - 1] + c) if y > 0",
                &format!("{places} == 0"),
                "sum(i * xs[i] for i in 0..<len(xs))",
            )
            .by(0, &[equal(&format!("{places} ^ {top}")), equal(&top)]),
            " and y != 5001",
        ),
        (
            outcome(
                "position p(xs: list); p(a + [x] + b) -> p(a + b) if sum(a + b) % 3 == 0",
                &format!("{free} % 2 == 0"),
                "len(xs)",
            )
            .only_if("sum(xs) % 3 == 0")
            .by(0, &[best("true")]),
            " and x != 5001",
        ),
        (
            law(merging, Score, &["sorted(xs)[len(xs) / 2]", "-sorted(xs)[(len(xs) - 1) / 2]"], "len(xs)")
                .only_if("len(xs) >= 1")
                .by(0, &[best("-min(x, y)")])
                .by(1, &[best("max(x, y)")]),
            " if len(l + r) != 5000",
        ),
        (
            outcome("position p(xs: bag); p([x] + rest) -> p(rest) if x not in rest", "len(xs) % 2 == 0", "len(xs)")
                .only_if("len(distinct(xs)) == len(xs)")
                .by(0, &[equal("0")]),
            " and len(rest) != 5000",
        ),
    ]
}

#[test]
fn laws_with_lemmas_are_proved_only_where_true() {
    let mut wrong = Vec::new();
    for (case, flaw) in laws_with_lemmas() {
        wrong.extend(case.proof().err().map(|reason| format!("{}: {reason}", case.rules)));
        let flawed = Case { rules: format!("{}{flaw}", case.rules), ..case };
        wrong.extend(flawed.proof().is_ok().then_some(flawed.rules));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Each case is refused, for a reason that has these words.
fn assert_refused<const N: usize>(words: &str, cases: [Case; N]) {
    let reasons = cases.iter().map(|case| (&case.rules, case.proof().err()));
    let wrong = Vec::from_iter(reasons.filter(|it| !it.1.as_ref().is_some_and(|reason| reason.contains(words))));
    assert!(wrong.is_empty(), "expected `{words}`: {wrong:#?}");
}

#[test]
fn a_formula_must_be_defined() {
    assert_refused(
        "the formula never fails",
        [
            law(ONE, Values, &["n % 2 + 0 * (1 / abs(n - 1000000000))"], "n").by(0, &[]),
            law(FIRST, Values, &["len(xs) % 2 + 0 * min(xs)"], "len(xs)").by(0, &[]),
        ],
    );
    assert_refused("no value is negative", [law(ONE, Values, &["n % 2 - 2"], "n").by(0, &[])]);
}

#[test]
fn a_rule_must_not_fail_or_leave_the_law() {
    assert_refused(
        "`rule 1` never fails",
        [
            parity("heap(n) -> heap(n - 1) if 1 / abs(n - 1000000000) >= 0"),
            parity("heap(n) -> heap(n - 1) + 0 * heap(9 / n)"),
            parity("heap(n) -> heap(n - 1) + 2 * (5000 - n) * heap(0)"),
            law(&format!("{FIRST} if len(rest) != 5000 or rest[5000] >= 0"), Values, &["len(xs) % 2"], "len(xs)"),
        ],
    );
    assert_refused(
        "the law covers all",
        [
            parity(ONE).only_if("n != 1000000000"),
            parity(ONE).only_if("1 / abs(n - 1000000000) >= 0"),
            law("misere; heap(n) -> heap(n - 1) + heap(n - 1)", Outcome, &["n % 2 == 1"], "n").by(0, &[]),
        ],
    );
    assert_refused("another kind", [parity("heap(n) -> other(n - 1); other(n) -> other(n - 2)")]);
    let unpaid = "players a, b; position heap(n); payoff heap(n) = 0 / n";
    assert_refused("the payoff never fails", [law(unpaid, Score, &["0", "0"], "n")]);
}

#[test]
fn no_move_may_break_the_law() {
    assert_refused(
        "breaks the law",
        [
            nim_in_a_bag(&format!("{BAG}; p([x] + rest) -> p(rest + [1, x - 1 ^ 1 ^ x, x - 1]) if x == 1000000000")),
            take(&format!("{TAKE} + (k == 1000000000)")),
            law(
                &format!("{FIRST}; p([x, y] + rest) -> p(rest) if len(rest) == 4998"),
                Values,
                &["len(xs) % 2"],
                "len(xs)",
            ),
            parity(&format!("{ONE}; heap(n) -> heap(n - 2) if n == 1000000000")),
            law(&format!("misere; {NIM}"), Outcome, &["n == 1 or n == 5000"], "n").by(0, &[equal("min(n - 1, 1)")]),
            law(&format!("{ONE} again n == 5000"), Outcome, &["n % 2 == 0"], "n").by(0, &[]),
            law("heap(n) -> if n == 5000 then draw else heap(n - 1)", Outcome, &["n % 2 == 0"], "n").by(0, &[]),
            law("heap(n) -> heap(n - t) for t in 1..n gain t + (t == 5000)", Score, &["n"], "n").by(0, &[equal("n")]),
            Case { rules: format!("{SIDES}; b extra: heap(n) -> heap(n - 1) if n == 1000000000"), ..two_sides() },
        ],
    );
}

#[test]
fn the_rule_of_the_last_round_hides_no_move() {
    // It is broken in every round, the first, the last or one between; below 0; in an inner loop; by a subset.
    let loops = [
        "for t in 1..n",
        "for t in 1..n if t == 1",
        "for t in 1..n if t == n",
        "for t in 1..n if t == 1000000000",
        "for t in -n..-1",
        "for t in 1..n for u in 1..t if u == 5000",
        "for ts in subsets(1..n) if len(ts) == 5000",
        "for t in 1..n for ts in subsets(1..t) if len(ts) == 5000",
    ];
    assert_refused("breaks the law", loops.map(|it| parity(&format!("{ONE}; heap(n) -> heap(n - 2) {it}"))));
}

#[test]
fn play_must_end() {
    let stalling = format!("loopy; {ONE}; heap(n) -> heap(n + 1) if n == 1000000000");
    assert_refused(
        "` ends",
        [
            parity(&format!("{ONE}; heap(n) -> heap(n + 1) if n == 1000000000")),
            law(&stalling, Outcome, &["n % 2 == 0"], "n").by(0, &[]),
            law("heap(n) -> heap(n) gain 0", Score, &["0"], "n").by(0, &[]),
            parity("heap(n) -> heap(n - 1) + 2 * heap(n)"),
        ],
    );
    assert_refused(
        "the measure of play is never negative",
        [
            law("heap(n) -> heap(n + 1)", Values, &["n % 2"], "1000000000 - n").by(0, &[]),
            law(&format!("position heap(n: int); {ONE}"), Values, &["n % 2"], "n").by(0, &[]),
        ],
    );
}

#[test]
fn the_promised_move_must_exist() {
    assert_refused(
        "the move that the law promises",
        [
            nim_in_a_bag(&format!("{BAG} if x != 1000000000")),
            law(&format!("{FIRST} if len(rest) != 5000"), Values, &["len(xs) % 2"], "len(xs)").by(0, &[]),
            take(&format!("{TAKE} if t != 1000000000")),
            parity(&format!("position heap(n) if n != 1000000000; {ONE}")),
            law(NIM, Values, &["n + 1"], "n").by(0, &[equal("target - 1")]),
            law(&format!("misere; {NIM}"), Outcome, &["n == 0"], "n").by(0, &[equal("0")]),
            // With no move the mover would win, or score 0, but there is one.
            law(&format!("misere; {ONE}"), Outcome, &["false"], "n").by(0, &[]),
            law(&format!("{ONE} gain -1 again true"), Score, &["0"], "n").by(0, &[]),
            law("players a, b; position heap(n); payoff heap(n) = n", Score, &["n", "n"], "n"),
            // These laws are true, and only the hints are wrong.
            law(NIM, Values, &["n"], "n").by(0, &[equal("0")]),
            law(NIM, Values, &["n"], "n"),
        ],
    );
    assert_refused("leaves a loop open", [law(NIM, Values, &["n"], "n").by(0, &[])]);
    assert_refused("names no rule", [law(NIM, Values, &["n"], "n").by(1, &[])]);
    let subsets = "position p(xs: list); p(xs) -> nothing for ys in subsets(xs) for t in 1..len(ys)";
    let picks = [Pick::Subset("true".to_owned()), equal("item")];
    assert_refused("before it has a value", [law(subsets, Outcome, &["len(xs) == 0"], "0").by(0, &picks)]);
}

#[test]
fn a_proof_needs_all_three_steps() {
    let (proved, budget) = (parity(ONE).proof().unwrap(), Budget::unlimited());
    for skipped in 0..4 {
        let (mut prover, Argument { measure, moves }) = (Prover::new(&proved, &budget).unwrap(), parity(ONE).argument);
        assert!(skipped == 0 || prover.show_safety().unwrap().is_none());
        assert!(skipped == 1 || prover.show_an_end(&measure).unwrap().is_none());
        assert!(skipped == 2 || prover.show_moves(&moves).unwrap().is_none());
        assert_eq!(prover.finish().is_some(), skipped == 3);
    }
}

#[test]
fn formulas_mean_what_the_interpreter_says() {
    let formulas = [
        "n / 2 + 10 * (n % 3) + 100 * (n >> 1) + 1000 * (n & 3)",
        "n / len(xs) + 10 * (n % len(xs))",
        "abs(n) + 10 * min(n, 1) + n * (-1) ** len(xs)",
        "xs[n]",
        "sum(xs[n..]) + 10 * len(xs[..<n])",
        "sum(xs[1..n])",
        "max(xs) - 10 * min(x - n for x in xs)",
        "max(x for x in xs if x > n + 1)",
        "[x for x in xs if x > n][0]",
        "sum(reversed(xs + [n])[1..]) + 10 * reversed(xs + [n])[1]",
        "drop(xs, n)[0] + 10 * put(xs, n, 7)[1]",
        "sorted(ys + [n])[1]",
        "sorted(put(ys, 0, n + 3))[1]",
        "(if n > 0 then xs else ys)[0]",
        "(n in xs) + 2 * (xs == ys) + 4 * (ys == reversed(xs))",
        "any(x < n for x in xs) + 2 * all(x > n for x in xs)",
        "count(for x in xs for d in [0, 1] if x + d > n) + 10 * len(n..1)",
        "(len(xs) > 0 and xs[0] > n) + 0",
        "('ab' in s) + 2 * ('b' in s) + 4 * (s + 'b' == 'abb')",
        "ord(s[n]) + (s[0] < s[n])",
        "[[1, 2], [3], []][n][0]",
        "sorted(xs)[n]",
        "sorted([x for x in xs + ys if x != n])[1]",
        "popcount(n + 3) + 10 * bit_length(n + 3)",
        "2 ** n + 10 * (3 << n)",
        "len(distinct(ys + [n, 2])) + 10 * len(distinct(sorted(ys + [2, n])))",
        "sum(distinct(sorted(ys + [n]))) + 10 * distinct(sorted(ys + [0]))[0]",
        "any(sum(xs[i..]) == n + 2 for i in 0..<len(xs)) + 0",
        "all(any(x > n for x in drop(xs, i)) for i in 0..<len(xs)) + 0",
        "sum((n % 3 - i) * (if i == n then xs[i] - 1 else xs[i]) for i in 0..<len(xs))",
    ];
    let fields = [["[]", "[]", "''"], ["[2]", "[2]", "'b'"], ["[3, 0, 2]", "[0, 2, 3]", "'aab'"]];
    let (budget, mut wrong) = (Budget::unlimited(), Vec::new());
    for (formula, [xs, ys, s]) in formulas.into_iter().flat_map(|it| fields.map(|own| (it, own))) {
        // With no moves, the score is the payoff.
        let text =
            format!("players a, b; position p(xs: list, ys: bag, s: text, n: int); payoff p(xs, ys, s, n) = {formula}");
        let rules = Rules::from_text(&text).expect(formula);
        let (family, mut interpreter) =
            (Family::new(&rules, 0, &[], &budget).unwrap(), Interpreter::new(&rules, &budget));
        let checked = family.formula(formula, Type::INT, &budget).unwrap();
        for n in ["-3", "0", "1", "3"] {
            let free = [xs, ys, s, n].map(|text| {
                interpreter.formula(&rules.formula(Source::new("field", text), &[], &budget).unwrap(), &[]).unwrap()
            });
            let guard = format!("xs == {xs} and ys == {ys} and s == {s} and n == {n}");
            let doubt =
                |score: &str| law(&text, Score, &[score, &format!("-({score})")], "0").only_if(&guard).proof().err();
            let agrees = match interpreter.formula(&checked, &free) {
                Ok(Value::Int(score)) => {
                    doubt(&score.to_string()).is_none() && doubt(&format!("{score} + 1")).is_some()
                }
                _ => doubt("0").is_some_and(|reason| reason.contains("the payoff never fails")),
            };
            wrong.extend((!agrees).then(|| format!("{formula} where {guard}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Whether a law shows a claim.
fn shows(law: &Proved<GeneralLaw>, text: &str) -> bool {
    let budget = Budget::unlimited();
    let claim = law.family().of_parts().rules().claim_for_all(Source::new("claim", text), &budget).expect(text);
    matches!(law.shows(&claim, &budget), Ok(Ok(_)))
}

#[test]
fn a_law_shows_only_true_claims() {
    let cases: [(Case, &[&str], &[&str]); 5] = [
        (
            take(TAKE),
            &[
                "loses(heap(k + 1))",
                "loses(heap(n) + heap(n))",
                "value(heap(n - 5)) <= n - 5",
                "wins(heap(n)) if 0 < n <= k",
            ],
            &[
                "value(heap(n)) == n % 4",
                "value(heap(n)) != 1000000000",
                "value(heap(n)) <= k + 0 / n",
                "n >= 5 and value(heap(n - 5)) >= 0",
                "all(loses(heap(i)) for i in 0..n)",
                "winning_moves(heap(n)) == 0",
            ],
        ),
        (
            nim_in_a_bag(BAG),
            &["loses(p(xs + xs))", "value(p([a, b])) == a ^ b"],
            &["wins(p(xs)) if len(xs) == 5000", "loses(p(xs + xs)) and xs[0] >= 0"],
        ),
        (
            two_sides(),
            &["wins(heap(3 * n + 2), b)", "loses(heap(3 * n))", "not draws(heap(n), b)"],
            &["wins(heap(n), a) == wins(heap(n), b)", "wins(heap(1) + heap(1), b) or loses(heap(1) + heap(1), b)"],
        ),
        (misere_ones(), &["wins(heap(n) + heap(n))", "wins(nothing)"], &["wins(heap(n) + heap(m))", "loses(nothing)"]),
        // The formula is wrong beyond its guard.
        (
            parity(&format!("{ONE} if n < 5000")).only_if("n < 5000"),
            &["value(heap(n)) == n % 2 if n < 5000"],
            &["value(heap(n)) == n % 2"],
        ),
    ];
    for (case, shown, refused) in cases {
        let law = case.proof().expect(&case.rules);
        shown.iter().for_each(|text| assert!(shows(&law, text), "{text}"));
        refused.iter().for_each(|text| assert!(!shows(&law, text), "{text}"));
    }
}

#[test]
fn a_law_is_printed_as_a_claim_that_it_shows() {
    let unspaced = law(ONE, Outcome, &["n%2==0"], "n").by(0, &[]);
    for case in [unspaced, take(TAKE), two_sides(), misere_ones(), nim_in_a_bag(BAG)] {
        let law = case.proof().expect(&case.rules);
        assert!(shows(&law, &law.to_string()), "{}", *law);
    }
}
