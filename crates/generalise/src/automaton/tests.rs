//! Learnt automata against the definition, for known games and for random ones.

use fastrand::Rng;
use grundy_core::{Budget, Int, Result, Status};
use grundy_kernel::{Family, GeneralLaw, Gives, Proved};
use grundy_rules::ir::Measure;
use grundy_rules::{Interpreter, Oracle, Part, Reference, Rules, State, Value};

use super::AutomatonSearch;
use crate::Search;
use crate::hints::Hints;

const INNER: &str = "w(a + [x, y, z] + b) -> w(a + x + z + b) if x != z";
const TURN: &str = "fn turned(c) = if c == 'H' then 'T' else 'H'";

fn family(rules: &str) -> Family {
    let text = if rules.contains("position") { rules.to_owned() } else { format!("position w(s: text); {rules}") };
    Family::new(&Rules::from_text(&text).expect(&text), 0, &[], &Budget::unlimited()).unwrap()
}

fn part(text: impl IntoIterator<Item = char>) -> Part {
    Part { kind: 0, fields: vec![Value::text(text)] }
}

/// The law over the letters, if it is learnt within so many steps.
fn learnt(rules: &str, wants_values: bool, letters: &str, steps: u64) -> Result<Proved<GeneralLaw>> {
    let (family, examples) = (family(rules), [part(letters.chars())]);
    let search = AutomatonSearch::new(&family, wants_values, &Hints::of(family.rules(), []), &examples);
    search.learn(&Budget::unlimited().with_steps(steps))
}

/// Compares a law with the definition at random texts of each length up to `longest`.
fn compare(law: &GeneralLaw, letters: &str, longest: usize, rng: &mut Rng) {
    let (rules, budget, letters) = (law.family().rules(), Budget::unlimited(), Vec::from_iter(letters.chars()));
    let (interpreter, mut reference) = (&mut Interpreter::new(rules, &budget), Reference::new(rules, &budget));
    for round in 0..12 * (longest + 1) {
        let part = part((0..round / 12).map(|_| letters[rng.usize(..letters.len())]));
        assert!(law.covers(&part, interpreter).unwrap());
        let mover = rng.usize(..law.family().movers());
        let exact = match law.gives() {
            _ if !interpreter.exists(&part).unwrap() => continue,
            Gives::Value => reference.part_value(&part).map(Int::from),
            _ => reference.measure(Measure::Result, &State { position: part.clone().into(), mover }),
        };
        assert_eq!(law.at(&part, mover, interpreter), exact, "{}: {law} at {part:?}", rules.source().text());
    }
}

#[test]
fn known_games_are_proved() {
    let topple = "w(a + [x] + b) -> w(left) if x == 'LR'[mover]";
    let dominoes = format!("players l, r; {}; {}", topple.replace("left", "a"), topple.replace("left", "b"));
    let turtles = format!("{TURN}; w(a + [x] + m + 'H' + b) -> w(a + turned(x) + m + 'T' + b) if len(m) < 3");
    let suffix = format!("{TURN}; w(a + 'H' + b) -> w(a + 'T' + join(turned(c) for c in b))");
    for (rules, wants_values, letters) in [
        (INNER, false, "abc"),
        (&format!("misere; {INNER}"), false, "abc"),
        (&dominoes, false, "LR"),
        (&turtles, true, "HT"),
        (&format!("{turtles}; w(a + 'H' + b) -> w(a + 'T' + b)"), true, "HT"),
        (&suffix, false, "HT"),
        ("players l, r; l: w(a + 'L' + b) -> w(a); r: w(a + 'R' + b) -> w(a)", false, "LR"),
        ("w([x] + b) -> if x == 'a' then draw else w(b); w('bb' + b) -> w(b)", false, "ab"),
    ] {
        let law = learnt(rules, wants_values, letters, u64::MAX).expect(rules);
        compare(&law, letters, 9, &mut Rng::with_seed(1));
    }
}

#[test]
fn a_game_that_needs_a_counter_has_no_automaton() {
    let reason = learnt("w(a + 'ab' + b) -> w(a + b); w(a + 'ba' + b) -> w(a + b)", false, "ab", u64::MAX).unwrap_err();
    assert!(reason.message().contains("more than 100 states"), "{reason}");
}

#[test]
fn the_search_goes_on_after_a_stop_and_has_a_formula_where_one_is_soon_proved() {
    for (rules, example, is_an_automaton) in
        [(INNER, Some("abc"), true), (INNER, Some("abcde"), true), ("w(a + 'a' + b) -> w(a + 'b' + b)", None, false)]
    {
        let examples = Vec::from_iter(example.map(|text| part(text.chars())));
        let (mut search, mut steps) = (Search::new(&family(rules), false, examples).unwrap(), 10_000);
        while search.forecast().is_some() {
            _ = search.advance(&Budget::unlimited().with_steps(steps));
            steps *= 4;
        }
        let found = search.found().expect(rules);
        assert_eq!((found.status(), found.law().to_string().contains("follow")), (Status::Proved, is_an_automaton));
    }
}

/// A rule over `a` and `b`, which may fail or loop.
fn random_rule(rng: &mut Rng, has_players: bool, is_impartial: bool) -> String {
    let mut pick = |all: &[&'static str]| all[rng.usize(..all.len())];
    let (mut taken, mut written, mut clauses) = (Vec::new(), vec!["''".to_owned()], String::new());
    let shape = pick(&["SLS", "SLS", "SIS", "SIIS", "SLIS", "LS", "IS", "SI", "SL", "ISI", "SLSIS", "SSL", "S", "IL"]);
    for (at, piece) in shape.chars().enumerate() {
        let (left, right, test) = match piece {
            'L' => {
                (pick(&["'a'", "'b'", "'b'", "'ab'", "'ba'", "'bb'"]), pick(&["''", "''", "'a'", "'a'", "'aa'"]), "")
            }
            'I' => (
                "[@]",
                pick(&["@", "''", "''", "'a'", "other(@)"]),
                pick(&["", "", "if @ == 'b'", "for k@ in ['a', 'b'] if k@ < @", "for k@ in 0..1 if 'ab'[k@] != @"]),
            ),
            _ => (
                "@",
                pick(&["@", "@", "@", "@", "@", "''", "join(other(c) for c in @)", "join(c for c in @ if c != 'b')"]),
                match pick(&["", "", "tested"]) {
                    "" => "",
                    _ => pick(&[
                        "if len(@) > 0",
                        "if 2 >= len(@) - 1",
                        "if (len(@) + 1) % 3 == 0",
                        "if 0 < len(@ + 'a' + @) < 5",
                        "if len(@) + count(for c in @ if c == 'a') != 2",
                        "if sum(ord(c) - 96 for c in @) % 2 == 1",
                        "if all(c == 'a' for c in @)",
                        "if any(c == 'a' for c in @) or @ == ''",
                        "if 'aab' not in @ + 'b'",
                        "if 'aba' in 'a' + @",
                        "if @ != 'ab' and is_short(@)",
                        "if 1 / (len(@) % 3) == 1",
                    ]),
                },
            ),
        };
        let named = |text: &str| text.replace('@', &format!("v{at}"));
        taken.push(named(left));
        written.push(named(right));
        clauses += &format!(" {}", named(test));
    }
    let result = match if is_impartial { pick(&["@", "@", "@", "@", "nothing"]) } else { pick(&["@", "@", "other"]) } {
        "other" => pick(&["nothing", "win", "lose", "draw", "@ again true", "if len(v0) % 2 == 0 then @ else lose"]),
        plain => plain,
    };
    let player = if has_players { pick(&["", "l: ", "r: "]) } else { "" };
    let result = result.replace('@', &format!("w({})", written.join(" + ")));
    let result = if shape.starts_with('L') { result.replace("len(v0)", "2") } else { result };
    format!("{player}w({}) -> {result}{clauses}", taken.join(" + "))
}

#[test]
fn proved_automata_of_random_games_agree_with_the_definition() {
    const FUNCTIONS: &str = "fn other(c) = if c == 'a' then 'b' else 'a'; fn is_short(t) = len(t) < 3";
    let (mut rng, mut proved) = (Rng::with_seed(4), 0);
    for round in 0..150 {
        let convention = ["", "", "misere; ", "players l, r; ", "misere; players l, r; "][round % 5];
        let condition = ["", "", "", " if len(s) > 0", " if 'bbb' not in s"][rng.usize(..5)];
        let is_impartial = round % 5 == 0;
        let rules = (0..rng.usize(1..4)).map(|_| random_rule(&mut rng, convention.contains("players"), is_impartial));
        let rules = Vec::from_iter(rules).join("; ");
        let text = format!("{convention}position w(s: text){condition}; {FUNCTIONS}; {rules}");
        if let Ok(law) = learnt(&text, is_impartial, "ab", 1_000_000) {
            compare(&law, "ab", 8, &mut rng);
            proved += 1;
        }
    }
    assert!(proved >= 60, "only {proved} games were proved");
}
