//! The turns that the policy deals, pinned, and the same whatever the threads and the load.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use grundy_core::{Observer, Result};

use super::*;
use crate::Answer;

/// Keeps the scheduler's notes. With a delay, it also stands in for a busy machine.
#[derive(Default)]
struct Turns {
    notes: Mutex<Vec<String>>,
    delay: Duration,
}

impl Observer for Turns {
    fn note(&self, note: &str) {
        if note.ends_with(" steps)") {
            self.notes.lock().unwrap().push(note.to_owned());
            std::thread::sleep(self.delay);
        }
    }
}

/// The turns that a question takes, and its answer.
fn asked(game: &str, question: &str, threads: usize, delay: Duration) -> (Vec<String>, Result<Answer>) {
    let turns = Arc::new(Turns { delay, ..Turns::default() });
    let budget = Budget::unlimited().with_threads(threads).with_observer(turns.clone());
    let answer = Game::new(game, &[], &budget).unwrap().ask(question, None, &budget);
    (std::mem::take(&mut turns.notes.lock().unwrap()), answer)
}

/// Each game is a line `> GAME @ QUESTION`, and then its turns without their steps.
const PINNED: &str = include_str!("schedule.txt");

fn games() -> impl Iterator<Item = (&'static str, &'static str)> {
    PINNED.lines().filter_map(|line| line.strip_prefix("> ")?.split_once(" @ "))
}

#[test]
#[cfg_attr(not(feature = "jit"), ignore = "without compiled rules, tables cost more")]
fn the_schedule_is_as_pinned() {
    let mut dealt = String::new();
    for (game, question) in games() {
        dealt += &format!("> {game} @ {question}\n");
        for turn in asked(game, question, 1, Duration::ZERO).0 {
            dealt += &format!("{}\n", turn.rsplit_once(" (").unwrap().0);
        }
    }
    assert!(games().count() >= 12);
    assert!(dealt.lines().eq(PINNED.lines()), "if the change is meant, schedule.txt becomes:\n{dealt}");
}

#[test]
fn threads_and_delays_change_no_turn_and_no_answer() {
    for (game, question) in games() {
        let quick = asked(game, question, 1, Duration::ZERO);
        assert_eq!(asked(game, question, 3, Duration::from_millis(20)), quick, "{game} @ {question}");
    }
}

/// Each of these moves takes some microseconds, nearly all of them in starting the methods.
#[test]
fn a_count_whose_moves_are_goals_pays_for_each() {
    let rules = "position p(xs: list); p(xs) -> p(put(xs, i, y)) for i in 0..<len(xs) for y in 0..<xs[i]";
    let budget = Budget::unlimited().with_steps(u64::MAX);
    let game = Game::new(rules, &[], &budget).unwrap();
    let answer = game.ask("winning_moves(p([50000]))", None, &budget).unwrap();
    assert_eq!(answer.value, Some(crate::Datum::Int(1.into())));
    assert!(budget.steps_spent() > 50_000 * 150, "{}", budget.steps_spent());
}
