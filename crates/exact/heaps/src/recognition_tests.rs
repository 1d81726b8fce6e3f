use std::collections::BTreeSet;

use fastrand::Rng;
use grundy_core::Budget;
use grundy_rules::{Interpreter, Part, Rules, Run};

use crate::definition::{self, game, random_code, random_list};
use crate::*;

fn recognised(text: &str) -> Option<HeapGame> {
    recognise(&Rules::from_text(text).unwrap_or_else(|error| panic!("{error}")), 0)
}

/// The non-empty heaps that each move leaves, by the interpreter.
fn moves(rules: &Rules, heap: usize) -> Vec<Vec<usize>> {
    let mut moves = Vec::new();
    let add = |found: grundy_rules::RuleMove| {
        let number = |number| usize::try_from(number).unwrap();
        let copies =
            found.result.present().map(|(part, copies)| vec![number(part.fields[0].as_int().unwrap()); number(copies)]);
        let mut sizes: Vec<usize> = copies.flatten().filter(|&size| size > 0).collect();
        sizes.sort_unstable();
        moves.push(sizes);
        Ok(())
    };
    Interpreter::new(rules, &Budget::unlimited()).moves(&Part::of_ints(0, [heap]), add).unwrap();
    moves.sort_unstable();
    moves
}

#[test]
fn the_text_of_a_game_has_each_move_once_and_is_recognised() {
    let mut random = Rng::with_seed(9);
    let mut games = vec![HeapGame::grundys_game(), game("0.0"), game("sub:1000000000000"), game("0.77777777")];
    for _ in 0..40 {
        games.extend([4, 8, 16].map(|base| random_code(&mut random, base, 9)));
        games.extend(["sub", "allbut"].map(|family| random_list(&mut random, family, 15)));
    }
    for game in games {
        let rules = Rules::from_text(&game.to_rules()).unwrap();
        for heap in 0..18 {
            assert_eq!(moves(&rules, heap), definition::moves(&game, heap), "{game} at {heap}");
        }
        assert_eq!(recognise(&rules, 0), Some(game));
    }
}

#[test]
fn the_ways_that_people_write_a_game_are_recognised() {
    let rows = [
        ("r(n) -> r(a) + r(n - t - a) for t in 1..2 for a in 0..n - t", "0.77"),
        ("r(n) -> r(i - 1) + r(n - j) for i in 1..n for j in i..min(i + 1, n)", "0.77"),
        ("r(n) -> r(a) + r(b) for a in 0..n for b in 0..a if a + b in [n - 1, n - 2]", "0.77"),
        (
            "r(n) -> r(a) + r(b) for a in 0..<n let b = n - 1 - a; r(n) -> r(n - 2 - a) + r(a) for a in 0..n >> 1",
            "0.77",
        ),
        ("r(n) -> r(max(0, i - 2)) + r(max(0, n - i - 1)) for i in 1..n", "0.137"),
        ("fn left(x) = if x > 0 then r(x) else nothing; r(n) -> left(i - 2) + left(n - i - 1) for i in 1..n", "0.137"),
        ("h(n) -> h(n - t) for t in [1, 2, 4, 9]; h(n) -> h(a) + h(n - a) for a in 1..n / 2", "4.330300003"),
        ("h(n) -> h(a) + h(n - a) for a in (n + 1) / 2..<n", "4.0"),
        ("h(n) -> h(a) + h(n - a) for a in 1..(n - 1) / 2", "Grundy's game"),
        ("h(n) -> h(a) + h(n - a) for a in 1..<n if a != n - a", "Grundy's game"),
        ("h(n) -> h(a) + h(b) for a in 1..n for b in 1..n if a + b == n and abs(a - b) > 0", "Grundy's game"),
        ("h(n) -> h(m) for m in 0..<n", "Nim"),
        ("h(n) -> h(n - t) for t in 1..n if t not in [2, 5]", "allbut:2,5"),
        ("h(n) -> h(n - t) for t in 2..min(1e9, n)", "sub:2..1000000000"),
        ("h(n) -> h(n - 2 * t) for t in 1..3", "sub:2,4,6"),
        ("h(n) -> h(n - t) for t in 1..9 if t % 4 == 1", "sub:1,5,9"),
        (
            "position h(n) if n >= 0; h(n) -> h(n - 1) if n > 0; h(n) -> h(n - 3) if 3 < n; h(n) -> nothing if n == 3",
            "sub:1,3",
        ),
        ("h(n) -> h(n - 1) if n < 50; h(n) -> h(n - 1) if n >= 50", "sub:1"),
        ("h(n) -> h(a) + h(b) + h(n - 2 - a - b) for a in 0..n for b in 0..n", "0.0F"),
        ("h(n) -> h(n - 1) if n > 1", "0.2"),
    ];
    for (text, name) in rows {
        let text = format!("{}\n{text}", if text.starts_with("fn") { "position r(n)" } else { "" });
        assert_eq!(recognised(&text).map(|game| game.to_string()).as_deref(), Some(name), "{text}");
    }
    let interval = recognised("r(n) -> r(a) + r(n - t - a) for t in 500..1e12 for a in 0..n - t").unwrap();
    assert_eq!(interval.takes(2).runs(), [Run { first: 500, last: 1_000_000_000_000 }]);
}

#[test]
fn rules_that_differ_anywhere_are_not_recognised() {
    let kayles = "r(n) -> r(a) + r(n - t - a) for t in 1..2 for a in 0..n - t";
    let guards = [
        "n != 1e12",
        "n < 1e30",
        "n < 1e300",
        "a != 1e9 or t == 1 or 2 * a + t != n",
        "n % 1e12 != 5e11",
        "1 / (n - 1e12) < 9",
    ];
    let others = [
        "h(n) -> h(a) + h(n - a) for a in 0..n",
        "h(n) -> h(n - t) for t in [1, -1]",
        "h(n) -> h(n - 1) + g(0); position g(n)",
        "h(n) -> h(n - 1); position h(n) if n != 1e12",
        "h(n) -> h(n - 1); misere",
        "h(n) -> h(-1) + h(if n == 1e12 then 1 / (n - n) else 0)",
        "h(n) -> h(n - 2 * t) for t in 1..n",
        "h(n) -> h(n - t) for t in 1..n / 2",
        "h(n) -> h(a) + h(n - a) for a in 1..n / 2 - 1",
        "h(n) -> h(a) + h(n - a) for a in 1..n / 2 if 2 * a != n or n == 1e12",
        "h(n) -> h(m) for m in 0..<n; h(n) -> h(a) + h(n - a) for a in 1..<n",
        "h(n) -> h(a) + h(b) + h(c) + h(n - 1 - a - b - c) for a in 0..n for b in 0..n for c in 0..n",
    ];
    for text in guards.map(|guard| format!("{kayles} if {guard}")).into_iter().chain(others.map(String::from)) {
        assert_eq!(recognised(&text), None, "{text}");
    }
}

#[test]
fn a_code_of_thousands_of_digits_is_recognised() {
    let mut random = Rng::with_seed(17);
    let long = game(&format!("0.{}", (0..2000).map(|_| random.digit(8)).collect::<String>()));
    assert_eq!(recognised(&long.to_rules()), Some(long));
}

#[test]
fn a_tangle_of_conditions_is_given_up() {
    let guards: String = (0..200).map(|i| format!(" if (n / {}) != a + {i}", i + 2)).collect();
    assert_eq!(recognised(&format!("h(n) -> h(a) for a in 0..<n{guards}")), None);
}

fn random_rule(random: &mut Rng) -> String {
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let takes = pick(&["[1]", "[2, 4]", "0..1", "1..3", "2..min(4, n)", "1..n", "[1, n]", "[x + 1 for x in 0..1]"]);
    let first = pick(&["0", "0", "1", "1", "2", "(n - t) / 2", "(n - t + 1) / 2", "t"]);
    let last =
        pick(&["n", "n - t", "n - t - 1", "n / 2", "(n - t) / 2", "(n - t - 1) / 2", "(n - t) / 3", "(t - n) / -2"]);
    let guard = pick(&[
        "true",
        "true",
        "true",
        "a <= b",
        "a != b",
        "b > 0",
        "n > 2",
        "t % 2 == 1",
        "a % 2 == 0",
        "a < 9 or b < 9",
    ]);
    let guard2 = pick(&[
        "true",
        "true",
        "true",
        "t != 2",
        "not a in 1..b",
        "min(a, b) >= 1",
        "n != 7",
        "(a > 0) + (b > 0) != 1",
    ]);
    let result =
        pick(&["h(a) + h(b)", "h(b) + h(a)", "h(n - t)", "h(a + b) + 0 * h(b - 1)", "h(a) + h(c) + h(b - c)", "h(a)"]);
    let third =
        if result.contains('c') { pick(&[" for c in 0..b", " for c in a..b / 2", " for c in 1..n"]) } else { "" };
    format!(
        "h(n) -> {result} for t in {takes} for a in {first}..{last} let b = n - t - a if {guard} if {guard2}{third}\n"
    )
}

#[test]
fn random_rules_that_are_recognised_have_the_moves_of_their_game() {
    let mut random = Rng::with_seed(10);
    let mut games = BTreeSet::new();
    for _ in 0..1500 {
        let text: String = (0..random.usize(1..3)).map(|_| random_rule(&mut random)).collect();
        let rules = Rules::from_text(&text).unwrap();
        let Some(game) = recognise(&rules, 0) else { continue };
        for heap in 0..26 {
            let mut moves = moves(&rules, heap);
            moves.dedup();
            assert_eq!(moves, definition::moves(&game, heap), "{text} as {game} at {heap}");
        }
        games.insert(game.to_string());
    }
    assert!(games.len() > 25, "{games:?}");
}

#[test]
fn a_budget_that_runs_out_is_a_stop_and_no_verdict() {
    let amounts: Vec<String> = (0..2000).map(|index| (3 * index + 1).to_string()).collect();
    let rules = Rules::from_text(&format!("h(n) -> h(n - s) for s in [{}]", amounts.join(", "))).unwrap();
    let budget = Budget::unlimited();
    assert!(recognise_within(&rules, 0, &budget).unwrap().is_some());
    budget.cancel();
    assert!(recognise_within(&rules, 0, &budget).unwrap_err().stop_reason().is_some());
}
