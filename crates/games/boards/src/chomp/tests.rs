use grundy_core::{Status, Winner};

use super::*;
use crate::testing::{check_play, check_solutions, complaint, option_values};

fn by_definition(bar: &Chomp) -> Vec<u64> {
    option_values(&bar.rows, |rows| {
        let bar = Chomp { rows: rows.clone() };
        bar.bites().map(|bite| bar.bitten(bite).rows).collect()
    })
}

#[test]
fn agrees_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..150 {
        let mut rows: Vec<_> = (0..random.u8(1..6)).map(|_| random.u32(1..8)).collect();
        rows.sort_by(|a, b| b.cmp(a));
        let bar = Chomp::new(&rows).unwrap();
        check_solutions(&bar, &by_definition(&bar), 1 + round % 3);
        assert_eq!(Chomp::parse(&bar.to_string()).as_ref(), Ok(&bar));
        check_play(Box::new(bar), &mut random);
    }
}

#[test]
fn values_pass_one_byte() {
    for rows in [&[256][..], &[257], &[300, 2, 1]] {
        let bar = Chomp::new(rows).unwrap();
        check_solutions(&bar, &by_definition(&bar), 2);
    }
}

#[test]
fn finds_the_value_that_igsolve_does() {
    assert_eq!(Chomp::rectangle(8, 10).unwrap().value(&Budget::unlimited()), Ok(51));
}

#[test]
fn a_table_that_cannot_fit_is_not_begun() {
    let solve = |bar, options| {
        Chomp::parse(bar).unwrap().solve(&options, &Budget::unlimited().with_memory_limit(1 << 26)).unwrap()
    };
    assert_eq!(solve("64x64", SolveOptions::value_only()).status, Status::Unknown);
    assert_eq!(solve("900,800,700,600", SolveOptions::default()).status, Status::Unknown);
    let rectangle = solve("20x20", SolveOptions::default());
    assert_eq!((rectangle.winner, rectangle.value), (Some(Winner::First), None));
}

#[test]
fn explains_bad_bars_and_moves() {
    let bad = [
        ("3,5", "row 2 is longer than row 1"),
        ("0", "no cells"),
        ("3,,2", "whole number"),
        ("65x65", "limit is 4096"),
    ];
    for (text, cause) in bad {
        assert!(complaint(Chomp::parse(text)).contains(cause), "{text}");
    }
    let bar = Chomp::parse("[3, 2, 0]").unwrap();
    assert_eq!(bar.draw(), "  a b c\n1 x o o\n2 o o");
    for (typed, cause) in [("a1", "poisoned"), ("c2", "no chocolate"), ("2", "not a cell")] {
        assert!(complaint(bar.play(typed, &Budget::unlimited())).contains(cause), "{typed}");
    }
}

#[test]
fn a_square_that_is_out_of_reach_has_the_winning_move_that_small_ones_have() {
    let moves = |bar: &str| {
        let budget = Budget::unlimited().with_memory_limit(1 << 26);
        let solution = Chomp::parse(bar).unwrap().solve(&SolveOptions::default(), &budget).unwrap();
        Vec::from_iter(solution.moves.into_iter().map(|it| it.notation))
    };
    for side in (2..=8).chain([20]) {
        assert_eq!(moves(&format!("{side}x{side}")), ["b2"]);
    }
    assert_eq!(moves("20x21"), [""; 0]);
}
