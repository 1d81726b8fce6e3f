//! What is split and folded, large parts, and stops.

use std::sync::{Arc, Mutex};

use grundy_core::{Budget, Observer, Result, StopReason, with_deep_stack};
use grundy_minimax::PartPacker;
use grundy_rules::Rules;
use grundy_values::{Form, Forms};

use super::{by_turns, part};
use crate::PartValues;
use crate::compiled::{Compiled, Found};

const BOARD: &str = "players a, b\nposition board(g: grid)\n";
const DOMINOES: &str = r###"a: board(g) -> board(h) for h in rewrites(g, ".|.", "#|#")
b: board(g) -> board(h) for h in rewrites(g, "..", "##")"###;

/// Stones that may not touch one of the letters `KEPT_OFF`.
const STONES: &str = r#"board(g) -> board(put(g, r, c, "xo"[mover])) for [r, c] in cells(g, ".")
    if all(cell(g, r + i, c + j) != KEPT_OFF[mover] for [i, j] in [[0, 1], [1, 0], [0, -1], [-1, 0]])"#;

const CAPTURES: &str = r#"a: board(g) -> board(h) for h in rotated_rewrites(g, "xo", ".x")
b: board(g) -> board(h) for h in rotated_rewrites(g, "ox", ".o")"#;

#[derive(Default)]
struct Notes(Mutex<String>);

impl Observer for Notes {
    fn note(&self, note: &str) {
        *self.0.lock().unwrap() += &format!("{note}\n");
    }
}

/// The values of the components of a part, and the notes on the way.
fn components(rules: &str, text: &str, budget: Budget) -> (Result<Vec<String>>, String) {
    let (rules, notes, forms) = (Rules::from_text(rules).unwrap(), Arc::new(Notes::default()), &mut Forms::new());
    let budget = budget.with_observer(notes.clone());
    let found = with_deep_stack(|| PartValues::new().components(&rules, &part(&rules, text), forms, &budget));
    let show = |form: Form| forms.export(form, &mut budget.meter()).unwrap().to_string();
    (found.map(|all| all.into_iter().map(show).collect()), notes.0.lock().unwrap().clone())
}

fn on_board(moves: &str, board: &str) -> (Vec<String>, String) {
    let (found, notes) = components(&format!("{BOARD}{moves}"), &format!("board({board})"), Budget::unlimited());
    (found.unwrap(), notes)
}

#[test]
fn plain_rules_are_split_and_folded() {
    let (values, notes) = on_board(DOMINOES, "grid(5, 5)");
    assert!(values == ["0"] && notes.contains("shifts 2, symmetries 7, of which negate 4"), "{values:?} {notes}");
    let (values, _) = on_board(DOMINOES, r##"grid(3 * ["...#..." + 60 * "#" + "..."])"##);
    assert_eq!(values, ["+-1"; 3]);
    let (_, notes) = on_board(CAPTURES, r#""xoxo|oxox|xoxo""#);
    assert!(notes.contains("rewrites: bits 24, directions of shifts 2, symmetries 7, of which negate 4"), "{notes}");
}

#[test]
fn rules_that_read_places_or_the_whole_board_are_not() {
    let stones = STONES.replace("KEPT_OFF", "\"ox\"");
    let (_, notes) = on_board(&format!("{stones} and (mover == 0 or r + 2 * c != 2)"), "grid(3, 4)");
    assert!(notes.contains("symmetries 0"), "{notes}");
    let (values, notes) = on_board(&format!("{stones} and len(cells(g, \".\")) % 3 != mover"), "\"...#...|...#...\"");
    assert!(values.len() == 1 && notes.contains("not split or folded"), "{notes}");
}

/// The interpreter would take too long on boards that give the bounded search much to do.
#[test]
fn larger_boards_have_the_values_of_their_packed_moves() {
    let corners = "a: board(g) -> board(h) for h in rotated_rewrites(g, \"..|.?\", \"##|#?\")\n";
    let games = [
        (DOMINOES.into(), ["grid(4, 4)", "grid(2, 9)", "\"..#..|.....|....#|#....\""]),
        (format!("{corners}{DOMINOES}"), ["grid(4, 4)", "grid(3, 5)", "\"..#..|.....|....#|#...#\""]),
        (STONES.replace("KEPT_OFF", "\"ox\""), ["grid(2, 5)", "grid(3, 3)", "\"x...|....|..#o\""]),
        (STONES.replace("KEPT_OFF", "\"xo\""), ["grid(2, 6)", "grid(3, 4)", "\"x...|....|..#o\""]),
    ];
    for (threads, (moves, boards)) in (1..).zip(games) {
        let (rules, forms) = (&Rules::from_text(&format!("{BOARD}{moves}")).unwrap(), &mut Forms::new());
        let budget = &Budget::unlimited().with_threads(threads);
        for root in boards.map(|board| [part(rules, &format!("board({board})"))]) {
            let mut packed = Compiled::new(rules, &mut PartPacker::default(), &root, budget).unwrap().unwrap();
            let Ok(Some(Found::Value(wanted))) = packed.value(rules, &root[0], forms, budget) else {
                panic!("{moves}")
            };
            assert_eq!(by_turns(&mut PartValues::new(), rules, &root[0], forms, budget), Ok(wanted), "{moves}");
        }
    }
}

#[test]
fn what_a_board_is_charged_does_not_depend_on_the_threads() {
    let steps = |threads: usize| {
        let budget = Budget::unlimited().with_threads(threads).with_steps(u64::MAX);
        let toads = r#"a: board(g) -> board(h) for [from, to] in [["T.", ".T"], ["TF.", ".FT"]] for h in rewrites(g, from, to)
b: board(g) -> board(h) for [from, to] in [[".F", "F."], [".TF", "FT."]] for h in rewrites(g, from, to)"#;
        components(&format!("{BOARD}{toads}"), "board(\"TTT....FFF\")", budget.clone()).0.unwrap();
        budget.steps_spent()
    };
    assert_eq!(steps(1), steps(3));
}

#[test]
fn long_lines_of_play_need_no_deep_stack() {
    let rules = "players a, b\na: heap(n) -> heap(n - t) for t in [1, 2]\nb: heap(n) -> heap(n - t) for t in [1, 2]";
    let (found, notes) = components(rules, "heap(200000)", Budget::unlimited());
    assert!(found.unwrap() == ["*2"] && notes.contains("packed"), "{notes}");
}

#[test]
fn faults_far_from_the_start_are_errors() {
    let slides = r#"board(g) -> board(h) for h in rotated_rewrites(g, "xo"[mover] + ".", "." + "xo"[mover])"#;
    let cases = [
        ("players a, b\nheap(n) -> heap(n - 1) if 1 / (n - 5) < 2".into(), "heap(30000)", "zero"),
        ("players a, b\nheap(n) -> heap(if n == 5 then 20000 else n - 1)".into(), "heap(30000)", "heap(5)"),
        (format!("{BOARD}{slides}"), "board(\"xx...|.....|...oo\")", "board("),
    ];
    for (rules, text, mention) in cases {
        let error = components(&rules, text, Budget::unlimited()).0.unwrap_err();
        assert!(error.stop_reason().is_none() && error.message().contains(mention), "{error}");
    }
}

#[test]
fn a_search_keeps_to_its_limits() {
    for (moves, board) in [(DOMINOES, "board(grid(9, 9))"), (CAPTURES, "board(grid(3 * [\"xoxoxo\", \"oxoxox\"]))")] {
        let reason = |budget| components(&format!("{BOARD}{moves}"), board, budget).0.unwrap_err().stop_reason();
        assert_eq!(reason(Budget::unlimited().with_steps(2_000_000)), Some(StopReason::Steps));
        let time = std::time::Duration::from_millis(200);
        assert_eq!(reason(Budget::unlimited().with_time_limit(time)), Some(StopReason::Time));
    }
}

#[test]
fn a_turn_that_runs_out_is_charged_to_the_budget_around_it() {
    for moves in ["heap(n) -> heap(n - 1)", "heap(n) -> heap(n - t) for t in 1..min(n, 1e7)"] {
        let (rules, whole) = (Rules::from_text(&format!("players a, b\n{moves}")).unwrap(), Budget::unlimited());
        let (whole, mut values, forms) = (whole.with_steps(u64::MAX), PartValues::new(), &mut Forms::new());
        for turns in 1..=4 {
            let turn = whole.attempt().with_steps(1_000_000);
            let found = with_deep_stack(|| values.value(&rules, &part(&rules, "heap(1e15)"), forms, &turn));
            assert!(found.unwrap_err().wants_steps() && whole.steps_spent() > turns * 900_000, "{moves}");
        }
    }
}
