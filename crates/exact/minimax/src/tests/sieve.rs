//! The sieve on rows of several words, laid along either field and read in columns.

use grundy_core::Budget;
use grundy_rules::{Part, Rules, State};

use crate::{Aim, Minimax};

const SIDE: usize = 270;

/// A move takes `first`, and up to `repeats` times `more` besides.
struct Move {
    first: [usize; 2],
    more: [usize; 2],
    repeats: usize,
}

fn winners_by_definition(moves: &[Move]) -> Vec<Vec<bool>> {
    let mut wins = vec![vec![false; SIDE]; SIDE];
    for (x, y) in (0..SIDE).flat_map(|x| (0..SIDE).map(move |y| (x, y))) {
        wins[x][y] = moves.iter().any(|Move { first, more, repeats }| {
            let after = |t| Some((x.checked_sub(first[0] + t * more[0])?, y.checked_sub(first[1] + t * more[1])?));
            (0..=*repeats).map_while(after).any(|(x, y)| !wins[x][y])
        });
    }
    wins
}

#[test]
fn columns_agree_with_the_definition() {
    let budget = &Budget::unlimited();
    for seed in 0..16 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let moves = Vec::from_iter((0..3).map(|index| {
            // The first changes both fields, so that play from the corner reaches every row.
            let more = [[1, 1], [2, 1], [0, 1], [1, 0], [0, 3]][random.usize(..if index == 0 { 2 } else { 5 })];
            let first = more.map(|own| own * random.usize(1..70));
            Move { first, more, repeats: if random.bool() { 1000 } else { 2 } }
        }));
        let text = String::from_iter(moves.iter().map(|Move { first: [a, b], more: [c, d], repeats }| {
            format!("p(x, y) -> p(x - {a} - {c} * t, y - {b} - {d} * t) for t in 0..{repeats}\n")
        }));
        let (rules, wins) = (Rules::from_text(&text).unwrap(), winners_by_definition(&moves));
        let corner = State { position: Part::of_ints(0, [SIDE as i64 - 1; 2]).into(), mover: 0 };
        let mut solver = Minimax::new(&rules);
        assert!(solver.pack(&corner, budget).unwrap(), "{text}");
        solver.lay_sieve_along(seed as usize % 2);
        solver.by_table(&Aim::Result, &corner, budget).unwrap();
        for _ in 0..300 {
            let (steps, length) = ([[0, 1], [1, 0], [1, 1], [0, -1]][random.usize(..4)], random.i64(1..200));
            let [xs, ys] = steps.map(|step| {
                let start = random.i64(-2..SIDE as i64);
                Vec::from_iter((0..length).map(|index| start + step * index))
            });
            let at = |(&x, &y): (&i64, &i64)| wins.get(x as usize)?.get(y as usize).map(|&wins| i64::from(wins));
            let expected = Vec::from_iter(xs.iter().zip(&ys).map(|place| at(place).unwrap_or(-1)));
            let mut outcomes = vec![-1; xs.len()];
            let holds_all = solver.read_outcomes(0, &[&xs, &ys], &mut outcomes);
            assert_eq!((holds_all, &outcomes), (!expected.contains(&-1), &expected), "{xs:?} {ys:?} in {text}");
        }
    }
}
