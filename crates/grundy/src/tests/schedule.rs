//! The turns that the policy deals, pinned, and the same whatever the threads and the load.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use grundy_core::Observer;

use super::*;
use crate::{Report, SolveOptions};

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

/// The turns of solving a position, and the solution without its count of nodes.
fn solved(game: &str, position: &str, threads: usize, delay: Duration) -> (Vec<String>, serde_json::Value) {
    let turns = Arc::new(Turns { delay, ..Turns::default() });
    let budget = Budget::unlimited().with_threads(threads).with_observer(turns.clone());
    let solution = Game::new(game, &[], &budget).unwrap().solve(&[position], &SolveOptions::value_only(), &budget);
    let mut json = solution.map_or_else(|error| serde_json::json!({"error": error.message()}), |it| it.to_json());
    json["nodes"] = serde_json::Value::Null;
    (std::mem::take(&mut turns.notes.lock().unwrap()), json)
}

/// Each game is a line `> GAME @ POSITION`, and then its turns without their steps.
const PINNED: &str = include_str!("schedule.txt");

fn games() -> impl Iterator<Item = (&'static str, &'static str)> {
    PINNED.lines().filter_map(|line| line.strip_prefix("> ")?.split_once(" @ "))
}

#[test]
fn the_schedule_is_as_pinned() {
    let mut dealt = String::new();
    for (game, position) in games() {
        dealt += &format!("> {game} @ {position}\n");
        for turn in solved(game, position, 1, Duration::ZERO).0 {
            dealt += &format!("{}\n", turn.rsplit_once(" (").unwrap().0);
        }
    }
    assert!(games().count() >= 12);
    assert!(dealt.lines().eq(PINNED.lines()), "if the change is meant, schedule.txt becomes:\n{dealt}");
}

#[test]
fn threads_and_delays_change_no_turn_and_no_answer() {
    for (game, position) in games() {
        let quick = solved(game, position, 1, Duration::ZERO);
        assert_eq!(solved(game, position, 3, Duration::from_millis(20)), quick, "{game} @ {position}");
    }
}
