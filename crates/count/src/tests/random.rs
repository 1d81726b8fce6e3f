//! Seeded questions on small ranges, with each plan forced.

use std::sync::Arc;

use fastrand::Rng;
use grundy_automata::Numeration::{Base, Fibonacci};
use grundy_core::{Budget, Int};
use grundy_rules::{Interpreter, Oracle, Part, Position, Reference, Value};

use super::games::*;
use crate::*;

/// Each capital letter stands for one of its options.
#[rustfmt::skip]
const GRAMMAR: &[(char, &[&str])] = &[
    ('Q', &["max([N L if C])", "len([x L if C])", "count(L if C)", "count(L if C)", "sum(N L if C)", "sum(N * N - x ** 2 L)", "xor(N L if C)", "min(N L if C)", "max(N L if C)",
        "mex(N L if C)", "any(C L)", "all(C L if C)", "[N L if C]", "[[x, N] L if C]", "sum(count(for z in 0..x if z % 3 == K) L)",
        "winning_moves(sum(P L) + h(m))", "winning_moves(K * sum(h(x) for x in R))", "winning_moves(h(3 * n + m))",
        "winning_moves(h(n) + 2 * h(m))", "value(sum(P L) + h(m))", "sum(winning_moves(h(x)) for x in R)",
        "losing_tuples(2, h(x) for x in R)", "winning_bags(2, P for x in R if C)", "losing_bags(K, h(x) for x in K..m / 3)"]),
    ('I', &["count(for x in R if T > K)", "sum(x * T - 1 for x in R if C)", "sum(T * T L)", "count(for x in R if T % 3 == K)", "max(T for x in R)",
        "xor(value(sum(h(y) for y in K..x)) for x in R)", "count(for x in R if xor(value(h(y)) for y in x..n + 200) == K)",
        "sum(x * (x + 1) / 2 - (x * N) / 3 L if C)", "sum(if C then x * N else x ** 3 L)", "sum(s + 1 L let s = x * N if C)", "count(L if (x * N + x ** 2) % 5 == K)",
        "sum(x ** 5 - N ** 2 L if C)"]),
    ('T', &["winning_moves(P)", "winning_moves(h(x) + h(m))", "winning_moves(sum(h(y) for y in 1..x) + h(K))", "count(for y in 0..x if wins(h(y)))",
        "count(for y in x..2 * x if y & x == 0)", "sum(y - K for y in 0..x if y % 4 == 1)"]),
    ('D', &["count(B if E)", "count(B if E)", "sum(F * F B if E)", "xor(value(H) B)", "min(value(H) + x % 3 B if E)", "any(E B)", "all(E B)", "mex(F % 9 B if E)",
        "losing_tuples(1, H B)", "value(sum(H B))", "sum(x * count(for y in G if E) for x in U)", "max(x - count(for y in G if E) for x in U)",
        "winning_moves(sum(h(x) for x in U) + h(m))", "sum(x * winning_moves(h(x) + h(m)) for x in U)", "max(winning_moves(h(x / 2)) for x in U)"]),
    ('B', &["for x in U for y in G"]),
    ('U', &["0..n + 100", "m..3 * n + 50"]),
    ('G', &["0..x", "K..x / 2", "x..n + 120", "0..m + 60", "x / 3..min(2 * x, n + 70)", "x - K..x + 55"]),
    ('E', &["wins(H)", "value(H) == K", "F < F", "F % 3 == K", "F & 2 == 0 or E", "F != F and E"]),
    ('F', &["x", "y", "x + y", "2 * y - x", "n", "m + 3 * y", "(x + y) / 2", "abs(x - y - m)", "K"]),
    ('H', &["h(y)", "h(x) + h(y)", "h(abs(x - y))", "h(x + y) + h(y / 2)", "h(y + K) + h(m)"]),
    ('Z', &["sum(x * O for x in K + 1..n + 300 if C)", "xor(O for x in m + 1..n + 300)", "count(for x in 1..n + 300 if O % 3 == K)",
        "losing_bags(2, h(O % 8) for x in 1..n + 100)", "count(for x in 0..n + 300 for y in 1..m if O == y / lowbit(y))"]),
    ('O', &["(x / lowbit(x))", "(x / lowbit(2 * x + 2))", "((3 * x + m) >> trailing_zeros(3 * x + m))"]),
    ('X', &["count(for x in U if Y)", "count(for y in 0..2 for x in U let z = J if Y or z < y)", "sum(J for x in U if Y)", "sum(x * J - x ** 2 for x in U if Y)",
        "xor(J for x in U if Y)", "min(J for x in U if Y)", "max(J for x in U if Y)", "mex(J for x in U)", "any(Y for x in U)", "all(Y for x in U if Y)",
        "winning_moves(h(5 * n + m + 60))", "winning_moves(h(n + 130) + h(m))", "winning_moves(h(n) + h(m))", "count(for x in U if loses(M))", "sum(value(M) for x in U)"]),
    ('J', &["x", "K", "n - 2 * x", "x / 37", "(x + m) % 41", "(x % 50) / 7", "isqrt(x)", "bit_length(x - K)", "abs(x - n - m)", "900 / (x - n + K)",
        "(x ^ m)", "(x * x / 999)", "min(J, J)", "(J + J)", "(if Y then J else J)", "value(M)", "value(M)", "wins(M)"]),
    ('Y', &["(J < J)", "(J == K)", "(J != J)", "(m < J <= n)", "wins(M)", "loses(M)", "(value(M) == K)", "(Y and Y)", "(Y or not Y)"]),
    ('M', &["h(x)", "h(x)", "h(2 * x + K)", "h(x) + h(n)", "h(x) + h(3 * n + 100 - x)", "h(x - K)", "h(n + 98 - x)", "h(2 * n + 70 - x) + h(m)", "h(x / 3)", "(if x < n then h(x) else nothing)"]),
    ('@', &["count($ if ~)", "sum(# $ if ~)", "xor(# $ let z = # if z != K)", "min(# $ if ~)", "max(# $ if ~)", "any(~ $)", "all(~ $ if ~)", "value(sum(M $))",
        "mex(# $ if ~)", "[# $ if ~]", "[x + 1 - 2 ** 63 $ if ~]", "losing_tuples(1, M $ if ~)",
        "count($ let p = M if x < 9 or wins(p + K * p))"]),
    ('$', &["for x in y * m..9 * n + 150 * y", "for x in y - 300..5 * n", "for x in 2 ** 61 - 40 * y..2 ** 61 - 50 + m if x < 0"]),
    ('#', &["x", "J", "N", "value(h(x))", "value(h(abs(x)))", "f(x, #)", "(x << 54)", "(# * #)", "(# % #)", "(x - 2 ** 63)", "gcd(x, y)", "(# >> K)", "-#", "value((K - 1) * h(x))"]),
    ('~', &["Y", "(# < #)", "x in [3, 9, 500]", "(x >= 0 and loses(h(x)))", "(x < 0 or value(h(x) + h(x / 2)) != K)", "(~ and not ~)", "x < 700"]),
    ('A', &["min(x L if C)", "any(C L)", "all(C L if C)"]),
    ('S', &["count(for x in R for y in K..m if W)", "count(for x in R if x % 3 != K for y in 0..m / 4 for z in [1, 2, 2] if W)",
        "count(for x in R for y in x / 2..x if y != K for z in y - 1..y if W)", "count(for x in R for y in x..n if W)"]),
    ('W', &["wins(h(x) + h(y))", "loses(h(x + K) + h(m) + h(y))", "value(h(y) + K * h(x)) == K - 1", "not m % 4 != value(h(x) + h(2 * y))"]),
    ('L', &["for x in R", "for x in R", "for x in R for y in 0..2 if x != y", "for y in [2, 0, 2] for x in R if x > y", "for y in 0..m / 9 for x in y..n"]),
    ('R', &["0..n", "K..n + m", "m..<2 * n", "1..70", "m - 3..n"]),
    ('N', &["x", "x", "x - m", "x % 5", "K", "n - 2 * x", "x / 3", "x ^ m", "min(x, 40)", "V", "V", "100 / (x - 50)", "popcount(x)"]),
    ('V', &["value(P)", "wins(P)"]),
    ('C', &["wins(P)", "loses(P)", "value(P) == K", "N < N", "x % 4 == K", "N != N and C", "x > m or C", "x % (m + 1) == 0"]),
    ('P', &["h(x)", "h(x)", "h(2 * x + K)", "h(x) + h(n)", "h(x) + h(3 * n + m + 70 - x)", "h(x - K)", "K * h(x)", "(if x < m then h(x) else nothing)"]),
    ('K', &["0", "1", "2", "3"]),
];

fn expand(pattern: &str, rng: &mut Rng) -> String {
    let letter = |letter: char| match GRAMMAR.iter().find(|(name, _)| *name == letter) {
        Some((name, options)) => {
            let text = expand(options[rng.usize(..options.len())], rng);
            if "NCEF".contains(*name) { format!("({text})") } else { text }
        }
        None => letter.to_string(),
    };
    pattern.chars().map(letter).collect()
}

fn games() -> Vec<Game> {
    let take_two = "h(n) -> h(n - t) for t in 1..2";
    vec![
        Game::valued(NIM, "v == n", Base(2)),
        Game::periodic("h(n) -> h(n - t) for t in [2, 4, 7]", 8, 3),
        Game::periodic("position h(n) if n < 400; h(n) -> h(n - t) for t in 1..n if t % 3 != 0 and t < 5", 0, 3),
        Game::periodic(GAPPED, 20, 1),
        Game::valued(take_two, "v == n % 3", Base(3)),
        Game::valued(take_two, "v == n % 3", Base(4)),
        Game::valued("h(n) -> h(n - 1)", "v == n % 2", Fibonacci),
        Game::half(),
    ]
}

/// Asks random questions with a plan forced, which has to answer a fair share of them.
fn compare(plan: Plan, described: &str, pattern: &str, games: &mut [Game], trials: u64) {
    let (trials, mut used) = (std::env::var("GRUNDY_TRIALS").map_or(trials, |text| text.parse().unwrap()), 0);
    for seed in 0..trials {
        let (mut rng, notes) = (Rng::with_seed(seed), Arc::new(Notes::default()));
        let (text, game) = (expand(pattern, &mut rng), &mut games[rng.usize(..games.len())]);
        let Ok(mut question) =
            game.rules.question(grundy_core::Source::new("question", &text), &["n", "m"], &Budget::unlimited())
        else {
            continue;
        };
        if let Some(&modulus) = [1, 8, 360, 1_000_003].get(rng.usize(..8)) {
            question = question.modulo(&Int::from(modulus));
        }
        let budget = Budget::unlimited().with_observer(notes.clone());
        let mut prepared = Prepared::new(&game.rules, question.clone()).forcing(plan);
        for _ in 0..2 {
            let row = [
                rng.i32(0..if game.rules.impartial().is_none() { 7 } else { 60 }).into(),
                rng.i32(0..if game.rules.impartial().is_none() { 4 } else { 20 }).into(),
            ];
            let (found, expected) = (prepared.answer(&row, game, &budget), game.enumerate(&question, &row));
            let both_fail = found.as_ref().is_err_and(|error| error.stop_reason().is_none()) && expected.is_err();
            assert!(both_fail || found == expected, "seed {seed}: {text} at {row:?}: {found:?}, not {expected:?}");
        }
        used += u64::from(notes.0.lock().unwrap().iter().any(|note| note.contains(&format!(": by {described}"))));
    }
    assert!(3 * used > trials, "{plan:?} answered only {used} of {trials} questions");
}

#[test]
fn automata_agree_with_enumeration() {
    compare(Plan::Automaton, "paths", "Q", &mut games(), 150);
}

#[test]
fn automata_agree_with_enumeration_under_misere() {
    for pattern in [
        "winning_moves(h(n) + K * h(m))",
        "winning_bags(K, h(x) for x in K..n)",
        "losing_tuples(K, h(x) for x in 0..n if x != m)",
    ] {
        compare(Plan::Automaton, "paths", pattern, &mut [Game::misere_nim()], 12);
    }
}

#[test]
fn periods_agree_with_enumeration() {
    compare(Plan::Period, "one period", "Q", &mut games()[1..4], 250);
}

#[test]
fn inner_counts_and_polynomials_agree_with_enumeration() {
    compare(Plan::Automaton, "paths", "I", &mut games(), 60);
    compare(Plan::Period, "one period", "I", &mut games()[1..4], 60);
}

#[test]
fn periods_of_two_ranges_agree_with_enumeration() {
    let splits = Game::periodic("h(n) -> h(n - 1); h(n) -> h(a) + h(n - a) for a in 1..n / 2", 2, 2);
    let mut games = [Game::periodic("h(n) -> h(n - t) for t in [2, 4, 7]", 8, 3), splits];
    compare(Plan::Period, "one period", "D", &mut games, 60);
}

#[test]
fn pieces_agree_with_enumeration() {
    let mut games = [
        Game::with_formula(NIM, Need::Value(0), "n"),
        Game::with_formula("h(n) -> h(n - t) for t in 7..60", Need::Value(0), "n % 67 / 7"),
        Game::with_formula("h(n) -> h(n - t) for t in 3..8", Need::Value(0), "n % 11 / 3"),
        Game::with_formula("position h(n) if n < 290; h(n) -> h(n - t) for t in 1..52", Need::Value(0), "n % 53"),
        Game::with_formula("h(n) -> h(n - t) for t in 1..55", Need::Outcome(vec![0]), "n % 56 == 0"),
    ];
    compare(Plan::Pieces, "pieces", "X", &mut games, 300);
    compare(Plan::Pieces, "pieces", "Q", &mut games, 100);
    for pattern in ["Q", "I", "D"] {
        compare(Plan::Period, "one period", pattern, &mut games[2..3], 30);
    }
    let mut misere =
        [Game::with_formula("misere; h(n) -> h(n - t) for t in 1..55", Need::Outcome(vec![0]), "n % 56 == 1")];
    compare(
        Plan::Pieces,
        "pieces",
        "sum(x for x in U if loses(h(x + K))) + winning_moves(h(n + 107))",
        &mut misere,
        10,
    );
}

#[test]
fn columns_agree_with_enumeration() {
    let function = "f(a, b) = if a % 3 == 0 then 600 / (a - 300) else a";
    let mut games = [("h(n) -> h(n - t) for t in [2, 4, 7]", 8, 3), (GAPPED, 20, 1)]
        .map(|(text, preperiod, period)| Game::periodic(&format!("{text}; fn {function}"), preperiod, period));
    for pattern in ["Q", "X", "D", "[@ for y in 0..3]"] {
        compare(Plan::Columns, "columns", pattern, &mut games, 150);
    }
}

#[test]
fn many_heaps_have_the_moves_that_enumeration_finds() {
    let splits = "h(n) -> h(n - 1); h(n) -> h(a) + h(n - a) for a in 1..n / 2";
    let mut games =
        [Game::periodic(KAYLES, 71, 12), Game::periodic(splits, 2, 2)].into_iter().chain(games()).collect::<Vec<_>>();
    for seed in 0..40 {
        let (mut rng, game) = (Rng::with_seed(seed), &mut games[seed as usize % 6]);
        let heaps = (0..80).map(|_| format!("{} * h({})", rng.u8(0..3), rng.u32(8..400))).collect::<Vec<_>>();
        let rows = "sum(winning_moves(h(x) + h(x / 9)) + winning_moves(h(x)) for x in 300..340)";
        let text = format!("winning_moves({}) + {rows}", heaps.join(" + "));
        let expected = game.enumerate(&game.question(&text, &[]), &[]).unwrap();
        assert_eq!(game.ask(&text, None), Ok(expected.as_int().unwrap().to_string()), "seed {seed}");
    }
}

#[test]
fn residue_classes_agree_with_enumeration() {
    compare(Plan::Automaton, "paths", "Z", &mut games()[..2], 20);
}

#[test]
fn witnesses_agree_with_enumeration() {
    compare(Plan::Witness, "running", "A", &mut games(), 100);
}

#[test]
fn bags_of_few_items_agree_with_enumeration() {
    let mut game = Game::valued(NIM, "v == n", Base(2));
    for size in [3, 4, 9, 10] {
        for items in ["[0]", "[1]", "[1, 1, 1]", "0..3", "[1, 2, 3, 3, 7]"] {
            let text = format!("losing_bags({size}, h(n) for n in {items})");
            let expected = game.enumerate(&game.question(&text, &[]), &[]).unwrap();
            assert_eq!(game.ask(&text, None), Ok(expected.as_int().unwrap().to_string()), "{text}");
        }
    }
    assert_eq!(game.ask("losing_bags(1e18, h(n) for n in 1..2)", None).unwrap(), "500000000000000001");
}

#[test]
fn transforms_agree_with_enumeration() {
    compare(Plan::IndependentParts, "histograms", "S", &mut games()[1..3], 30);
    compare(Plan::NestedRanges, "prefix sums", "S", &mut games()[1..3], 30);
}

#[test]
fn tuples_and_bags_agree_with_enumeration_under_any_modulus() {
    let mut game = Game::periodic(KAYLES, 71, 12);
    for (name, size) in ["winning_tuples", "losing_tuples", "winning_bags", "losing_bags"]
        .iter()
        .flat_map(|name| (0..6).map(move |size| (name, size)))
    {
        for range in ["1..0", "1..1", "0..5", "[3, 3, 9]"] {
            let text = format!("{name}({size}, h(n) for n in {range})");
            let expected =
                u64::try_from(game.enumerate(&game.question(&text, &[]), &[]).unwrap().as_int().unwrap()).unwrap();
            assert_eq!(game.ask(&text, None), Ok(expected.to_string()), "{text}");
            for modulus in [1, 2, 7, 9, 120, 1_000_000_007, u64::MAX - 1] {
                assert_eq!(
                    game.ask(&text, Some(modulus)),
                    Ok((expected % modulus).to_string()),
                    "{text} modulo {modulus}"
                );
            }
        }
    }
}

#[test]
fn a_prepared_question_keeps_its_answers_once_it_has_tables() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::unlimited());
    let texts = [
        "count(for x in 0..n if loses(h(x) + h(m)))",
        "xor(value(h(x)) - 1 for x in m..n)",
        "winning_moves(sum(h(x) for x in 1..n) + 3 * h(m + 1)) % 1000000007",
        "sum(x - m for x in 0..n if wins(h(x)))",
        "count(for x in 0..n for y in x..n if loses(h(x + y)) or y > m) % 1000000007",
        "count(for x in 0..n for y in 0..m if x != y) % 3",
        "count(for x in 0..n for y in 0..m if wins(h(x) + h(y))) % 18446744073709551557",
    ];
    // The other games lack the values of some huge parts.
    for (index, mut game) in games().into_iter().enumerate().filter(|(index, _)| ![2, 3, 7].contains(index)) {
        for text in texts {
            let question = game.question(text, &["n", "m"]);
            let mut prepared = Prepared::new(&game.rules, question).forcing(Plan::Automaton);
            let mut number = || Int::from(rng.u128(..) >> rng.u32(0..128));
            let rows: Vec<[Int; 2]> = (0..16).map(|_| [number(), number()]).collect();
            // The first answers come digit by digit, and the later ones from tables.
            let mut answers =
                || rows.iter().map(|row| prepared.answer(row, &mut game, &budget).unwrap()).collect::<Vec<_>>();
            let first = answers();
            (0..6).for_each(|_| assert_eq!(answers(), first, "{text} in game {index}"));
        }
    }
}

#[test]
fn listed_moves_are_the_first_that_win() {
    let budget = Budget::unlimited();
    let games = || {
        let wide =
            Game::with_formula("h(n) -> h(n - t) for t in 1..n if t >= 9 and t <= 60", Need::Value(0), "n % 69 / 9");
        [Game::valued(CHOCOLATE, "v == n", Base(2)), Game::periodic(KAYLES, 71, 12), Game::half(), wide]
    };
    for (plan, mut game) in
        [Plan::Automaton, Plan::Period, Plan::Pieces].into_iter().flat_map(|plan| games().map(|game| (plan, game)))
    {
        let rules = game.rules.clone();
        let mut reference = Reference::new(&rules, &budget);
        let sizes = if rules.source().text() == CHOCOLATE { [0, 13, 22] } else { [63, 200, 231] };
        for size in sizes {
            let (part, mut expected) = (Part::of_ints(0, [size]), Vec::new());
            let position = Position::from(part.clone());
            let list = |played: grundy_rules::RuleMove| {
                reference.wins(&played.result).map(|wins| expected.extend((!wins).then(|| (part.clone(), played))))
            };
            Interpreter::new(&rules, &budget).moves(&part, list).unwrap();
            let question = game.question(&rules.show(&position).to_string(), &[]);
            let found = Prepared::new(&rules, question).forcing(plan).winning_moves(25, &mut game, &budget).unwrap();
            assert_eq!((found.count, &found.moves[..]), (expected.len().into(), &expected[..expected.len().min(25)]));
        }
    }
}

#[test]
fn rows_at_once_have_their_answers_one_by_one() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::unlimited());
    for (rules, text) in [
        (CHOCOLATE, "winning_moves(sum(h(x) for x in 1..n) + h(m)) % 1000000007"),
        (CHOCOLATE, "winning_moves(h(m) + h(n) + h(n)) % 4294967295"),
        (NIM, "winning_moves(sum(h(x) for x in 0..n) + h(m)) % 2"),
    ] {
        let mut game = Game::valued(rules, "v == n", grundy_automata::Numeration::Base(2));
        let mut prepared = Prepared::new(&game.rules, game.question(text, &["n", "m"]));
        let mut batches = 0;
        for shift in (0..64).step_by(3).chain([63]) {
            let free: [Column; 2] = [(); 2].map(|()| [(); ROWS].map(|()| rng.u64(..) >> shift >> rng.u32(..4)));
            let mut answer = |row: usize| prepared.answer(&free.map(|it| it[row].into()), &mut game, &budget).unwrap();
            let expected: [Value; ROWS] = std::array::from_fn(&mut answer);
            if let Some(found) = prepared.answer_rows(&free, &mut game, &budget).unwrap() {
                assert_eq!(found.map(|count| Value::Int(count.into())), expected, "{text} of {free:?}");
                batches += 1;
            }
        }
        assert!(batches > 10, "{text}");
    }
}
