//! What the tests of all the games share: values by the bare definition, and checks of any [`Playable`].

use std::collections::HashMap;
use std::hash::Hash;

use grundy_core::{Budget, Int, Playable, Result, SolveOptions, Winner, mex};

/// Up to `most` edges between the vertices `0..vertices`, with loops and repeats.
pub fn random_edges(random: &mut fastrand::Rng, vertices: u32, most: usize) -> Vec<(u32, u32)> {
    (0..random.usize(..=most)).map(|_| (random.u32(..vertices), random.u32(..vertices))).collect()
}

/// A tree on the vertices `0..vertices`: long and thin, bushy, or with a few hubs.
pub fn random_tree(random: &mut fastrand::Rng, vertices: u32) -> Vec<(u32, u32)> {
    let (reach, hubs) = [(2, vertices), (vertices, vertices), (vertices, 3)][random.usize(..3)];
    (1..vertices).map(|child| (random.u32(child.saturating_sub(reach)..child.min(hubs)), child)).collect()
}

/// The value after each move from `start`, by the mex over whole positions and nothing else.
pub fn option_values<P: Clone + Eq + Hash>(start: &P, options: impl Fn(&P) -> Vec<P>) -> Vec<u64> {
    fn value<P: Clone + Eq + Hash>(position: &P, options: &impl Fn(&P) -> Vec<P>, memo: &mut HashMap<P, u64>) -> u64 {
        if let Some(&value) = memo.get(position) {
            return value;
        }
        let found = mex(options(position).iter().map(|option| value(option, options, memo)));
        memo.insert(position.clone(), found);
        found
    }
    let mut memo = HashMap::new();
    options(start).iter().map(|option| value(option, &options, &mut memo)).collect()
}

/// Checks every way of solving `game`, given the value after each of its legal moves in their order.
pub fn check_solutions(game: &dyn Playable, expected: &[u64], threads: usize) {
    let (budget, drawing) = (Budget::unlimited().with_threads(threads), game.draw());
    let legal = game.legal_moves(usize::MAX, &budget).unwrap();
    assert_eq!(legal.len(), expected.len(), "{drawing}");
    let mut wanted: Vec<_> =
        legal.into_iter().zip(expected).map(|(played, &value)| (played.notation, Int::from(value))).collect();
    wanted.sort();

    let mut options = SolveOptions::value_only();
    options.explain = true;
    let explained = game.solve(&options, &budget).unwrap().explained.unwrap();
    let mut found: Vec<_> = explained.into_iter().map(|line| (line.played.notation, line.value.unwrap())).collect();
    found.sort();
    assert_eq!(found, wanted, "{drawing}");

    let solution = game.solve(&SolveOptions::listing(usize::MAX), &budget).unwrap();
    let mut winning: Vec<_> = solution.moves.into_iter().map(|played| played.notation).collect();
    winning.sort();
    wanted.retain(|(_, value)| value.is_zero());
    assert_eq!(solution.value, Some(mex(expected.iter().copied()).into()), "{drawing}");
    assert_eq!(solution.winning_moves, Some(wanted.len().into()), "{drawing}");
    assert!(winning.iter().eq(wanted.iter().map(|(notation, _)| notation)), "{drawing}");
}

/// Plays a game to its end by typed moves: the first winning move where there is one, and otherwise any. The player who
/// should win must make the last move.
pub fn check_play(mut game: Box<dyn Playable>, random: &mut fastrand::Rng) {
    let budget = Budget::unlimited().with_threads(1);
    let mut winner = game.solve(&SolveOptions::value_only(), &budget).unwrap().winner.unwrap();
    for _ in 0..1000 {
        let solution = game.solve(&SolveOptions::listing(1), &budget).unwrap();
        assert_eq!(solution.winner, Some(winner), "{}", game.draw());
        let legal = game.legal_moves(usize::MAX, &budget).unwrap();
        assert_eq!(game.move_help().contains("such as"), !legal.is_empty());
        let Some(played) = solution.moves.first().or(random.choice(&legal)) else {
            return assert_eq!(winner, Winner::Second);
        };
        game = game.play(&played.notation, &budget).unwrap();
        winner = Winner::first_if(winner == Winner::Second);
    }
    panic!("the winner makes no progress:\n{}", game.draw());
}

/// The message of a result that must be bad input.
pub fn complaint<T>(result: Result<T>) -> String {
    let error = result.err().expect("the input is bad");
    assert_eq!(error.stop_reason(), None);
    error.message()
}
