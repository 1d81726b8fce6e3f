//! True automata are proved. False ones, and rules that loop, fail or cannot be read, are refused for the right reason.

use grundy_core::Budget;
use grundy_rules::Rules;

use super::Transducers;
use crate::Gives::{self, Outcome, Value};
use crate::{Argument, Family, GeneralLaw, Prover};

const GUARD: &str = "all(x in 'ab' for x in s)";

/// Each move turns one `b`, so the value is the parity of their count.
const TURN: &str = "w(p + 'b' + q) -> w(p + 'a' + q)";
const PARITY: &str = "follow(s, 'ab', [[0, 1], [1, 0]])";

fn family(rules: &str) -> Family {
    let rules = Rules::from_text(&format!("position w(s: text); {rules}")).expect(rules);
    Family::new(&rules, 0, &[], &Budget::unlimited()).unwrap()
}

/// `proved`, or what stands in the way.
fn verdict(rules: &str, gives: Gives, guard: Option<&str>, bodies: &[&str]) -> String {
    let budget = Budget::unlimited();
    let law = GeneralLaw::new(&family(rules), gives, guard, bodies, &budget).expect(rules);
    let proof = Prover::prove(&law, &Argument::default(), &budget);
    proof.map_or_else(|stop| stop.message(), |it| it.map_or_else(|doubt| doubt.reason, |_| "proved".to_owned()))
}

fn obstacle(rules: &str) -> Option<String> {
    Transducers::new(&family(rules), &['a', 'b'], &Budget::unlimited()).err().map(|stop| stop.message())
}

#[test]
fn an_automaton_is_proved_and_no_change_of_one_entry_is() {
    // The mover loses unless the text starts with a letter of theirs.
    let rules = "players l, r; l: w(p + 'a' + q) -> w(p); r: w(p + 'b' + q) -> w(p)";
    let of = |table: [[usize; 2]; 3], won: usize| format!("follow(s, 'ab', {table:?}) != {won}");
    let table = [[1, 2], [1, 1], [2, 2]];
    assert_eq!(verdict(rules, Outcome, Some(GUARD), &[&of(table, 1), &of(table, 2)]), "proved");
    for (state, letter, shift) in (0..12).map(|code| (code / 4, code / 2 % 2, 1 + code % 2)) {
        let mut changed = table;
        changed[state][letter] = (table[state][letter] + shift) % 3;
        let said = verdict(rules, Outcome, Some(GUARD), &[&of(changed, 1), &of(changed, 2)]);
        assert!(said.starts_with("the automaton is wrong"), "{changed:?}: {said}");
    }
}

#[test]
fn a_law_that_is_false_only_at_long_texts_fails_at_a_shortest() {
    assert_eq!(verdict(TURN, Value, Some(GUARD), &[PARITY]), "proved");
    let rules = format!("{TURN}; w(p + 'bb') -> w(p) if len(p) == 60 and 'b' not in p");
    let expected = format!("the automaton is wrong at w(\"{}bb\"), or one move on", "a".repeat(60));
    assert_eq!(verdict(&rules, Value, Some(GUARD), &[PARITY]), expected);
}

#[test]
fn a_law_must_say_no_more_than_its_automaton() {
    let lost = format!("{PARITY} == 0");
    for (rules, guard, body, expected) in [
        (TURN, Some(GUARD), &*lost, "proved"),
        (TURN, Some(GUARD), "follow(s, 'bca', [[1, 7, 0], [0, 7, 1]]) == 0", "proved"),
        (&format!("misere; {TURN}"), Some(GUARD), &lost, "wrong at w(\"\")"),
        (&format!("{TURN}; w('aa') -> draw"), Some(GUARD), &lost, "wrong at w(\"aa\")"),
        (TURN, None, &lost, "needs a guard"),
        (TURN, Some("any(x in 'ab' for x in s)"), &lost, "needs a guard"),
        (TURN, Some("all(x in 'ab' for x in s if x != 'c')"), &lost, "needs a guard"),
        (TURN, Some("all(s in 'ab' for x in s)"), &lost, "needs a guard"),
        (TURN, Some("all(x in 'abc' for x in s)"), &lost, "a whole table"),
        ("w(p + 'b' + q) -> w(p + 'c' + q)", Some(GUARD), &lost, "leaves out the letter \"c\""),
        (TURN, Some(GUARD), &format!("{lost} or len(s) == 99"), "one `follow`"),
        (TURN, Some(GUARD), "follow(s + 'b', 'ab', [[0, 1], [1, 0]]) == 0", "one `follow`"),
        (TURN, Some(GUARD), "follow(s, 'ab', [[0, 1], [1, 2]]) == 0", "a whole table"),
        (TURN, Some(GUARD), "follow(s, 'ab', [[0, 1], [1]]) == 0", "a whole table"),
        (TURN, Some(GUARD), &format!("[true][{PARITY}]"), "an answer for each state"),
    ] {
        let said = verdict(rules, Outcome, guard, &[body]);
        assert!(said.contains(expected), "{rules}, {guard:?}, {body}: {said}");
    }
}

#[test]
fn play_is_shown_to_end_by_weights_and_orders() {
    for rules in [
        "w(p + m + q) -> w(p + q) if 'ab' in m",
        "w(p + 'ab' + q) -> w(p + 'ba' + q)",
        "w(p + [x] + m + 'b' + q) -> w(p + (if x == 'a' then 'b' else 'a') + m + 'a' + q)",
        "w(p + 'a' + q) -> w(p + 'bb' + q); w(p + 'b' + q) -> w(p + 'ccc' + q)",
        "w(p + 'aa' + q) -> w(p + 'bbb' + q); w(p + 'bb' + q) -> w(p + 'a' + q)",
        "w(p + 'c' + q) -> w(p + 'abab' + q); w(p + 'ab' + q) -> w(p + 'ba' + q)",
    ] {
        assert_eq!(obstacle(rules), None, "{rules}");
    }
}

#[test]
fn rules_that_loop_are_refused() {
    for rules in [
        "w(s) -> w(s)",
        "w(p + m + q) -> w(p + q)",
        "w(p + 'ab' + q) -> w(p + 'ba' + q); w(p + 'ba' + q) -> w(p + 'ab' + q)",
        "w(p + 'b' + q) -> w(p + 'ab' + q)",
        "w(p + 'a' + q) -> w(p + 'bb' + q); w(p + 'bb' + q) -> w(p + 'a' + q)",
        "w('a' + q) -> w('b' + q); w('b' + q) -> w('c' + q); w('c' + q) -> w('a' + q)",
        "w('a' + q) -> w(q + 'a')",
        "w('a' + q) -> w(join(c + c for c in q))",
        "w(s) -> w(join(c for c in s if c != 'a'))",
        "players l, r; l: w('a' + q) -> w('b' + q); r: w('b' + q) -> w('a' + q)",
    ] {
        let said = obstacle(rules).expect(rules);
        assert!(said.contains("play by `") && said.ends_with("ends"), "{rules}: {said}");
    }
    // The law agrees with what it says of every move, though play from `ab` need not end.
    let rules = "loopy; w('a') -> w('b'); w('b') -> w('a')";
    let said = verdict(rules, Outcome, Some(GUARD), &["follow(s, 'ab', [[1, 2], [2, 2], [2, 2]]) != 1"]);
    assert!(said.ends_with("ends"), "{said}");
}

#[test]
fn rules_that_are_not_read_exactly_are_refused() {
    for (rules, expected) in [
        ("w(p + 'a' + q) -> w(q + p)", "change places"),
        ("w('aa' + q) -> w(q + q)", "repeated"),
        ("w('a' + q) -> w(reversed(q))", "this use of a stretch"),
        ("w(p + 'a' + q) -> w(p + q) if len(p) == len(q)", "this use of a stretch"),
        ("w(p + 'a' + q) -> w(p + q) if p == q", "this use of a stretch"),
        ("w(p + 'a' + q) -> w(p + q) if all(c in q for c in p)", "this use of a stretch"),
        ("w(s) -> w(drop(s, i)) for i in 0..<len(s)", "this use of a stretch"),
        ("w('a' + q) -> w(q) if len(q) < 1000", "so large a test"),
        ("w('a' + q) -> w(q) for i in 1..1e18", "so long a loop"),
        ("w('a' + q) -> w(q) for i in 1..99 for j in 1..99", "so many cases"),
        ("fn f(t) = f(t); w('a' + q) -> w(f(q) + '')", "so deep"),
        ("w(p + 'a' + q) -> w(p) + w(q)", "several parts"),
        ("position v(t: text); w('a' + q) -> v(q)", "another kind"),
        ("w('a' + q) -> w(q) gain 1", "scores"),
        ("w([x] + q) -> w(q) if 1 / (ord(x) - 98) < 0", "`rule 1` never fails"),
        ("w('a' + q) -> w(q) if len(q) == 40 and [1][len(q) % 3] == 1", "`rule 1` never fails"),
    ] {
        let said = obstacle(rules).expect(rules);
        assert!(said.contains(expected), "{rules}: {said}");
    }
}
