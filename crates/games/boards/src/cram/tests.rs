use grundy_core::{Status, Winner, mex};

use super::*;
use crate::parts::OnGrid;
use crate::testing::{check_play, check_solutions, complaint, option_values};

fn by_definition(board: &Cram) -> Vec<u64> {
    let dominoes: Vec<_> = board.dominoes().collect();
    option_values(&board.free, |free| {
        let fits = dominoes.iter().filter(|&&(a, b)| free[a as usize] && free[b as usize]);
        fits.map(|&(a, b)| (0..).zip(free).map(|(cell, &free)| free && cell != a && cell != b).collect()).collect()
    })
}

/// About `cells` free cells, mostly connected. Every third board is its own half turn.
fn random_board(random: &mut fastrand::Rng, rows: u32, columns: u32, cells: usize) -> Cram {
    let mut board = Cram { rows, columns, free: vec![false; (rows * columns) as usize] };
    let (symmetric, mut cell) = (random.u8(..3) == 0, rows / 2 * columns + columns / 2);
    for _ in 0..10 * cells {
        board.free[cell as usize] = true;
        board.free[(rows * columns - 1 - cell) as usize] |= symmetric;
        if board.free.iter().filter(|&&free| free).count() >= cells {
            break;
        }
        let sides: Vec<_> = grid_edges(rows, columns).filter(|&(a, b)| a == cell || b == cell).collect();
        let next = random.choice(sides).filter(|_| random.u8(..20) > 0);
        cell = next.map_or_else(|| random.u32(..rows * columns), |(a, b)| a ^ b ^ cell);
    }
    board
}

#[test]
fn agrees_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..300 {
        let (rows, columns) = (random.u32(1..7), random.u32(1..10));
        let board = random_board(&mut random, rows, columns, 4 + round % 13);
        check_solutions(&board, &by_definition(&board), 1 + round % 2);
        assert_eq!(Cram::parse(&board.to_string()).as_ref(), Ok(&board));
        check_play(Box::new(board), &mut random);
    }
}

#[test]
fn every_encoding_agrees_with_the_definition() {
    fn placed<const N: usize, const STRIDE: u32>(board: &Cram, part: &Part) -> Box<dyn PartSearch> {
        // In the last rows and columns, so that the shape must cross words to reach the corner.
        let corner = 64 * N as u32 - board.rows * STRIDE + STRIDE - board.columns;
        let bit = |cell: &u32| corner + cell / board.columns * STRIDE + cell % board.columns;
        <Cram as OnGrid>::search::<N, STRIDE>(part.vertices.iter().map(bit).collect())
    }
    let (mut random, budget) = (fastrand::Rng::with_seed(2), Budget::unlimited());
    type Encoding = fn(&Cram, &Part) -> Box<dyn PartSearch>;
    let encodings: [(u32, u32, Encoding); 7] = [
        (9, 4, placed::<1, 4>),
        (8, 8, placed::<1, 8>),
        (19, 3, placed::<2, 4>),
        (11, 6, placed::<2, 8>),
        (35, 2, placed::<4, 4>),
        (10, 10, placed::<4, 16>),
        (5, 5, |_, part| domino_search(part)),
    ];
    for (rows, columns, encode) in encodings {
        for _ in 0..40 {
            let board = random_board(&mut random, rows, columns, 13);
            let value =
                board.parts().iter().fold(0, |total, part| total ^ encode(&board, part).value(&[], &budget).unwrap());
            assert_eq!(u64::from(value), mex(by_definition(&board)), "{board}");
        }
    }
}

#[test]
fn bit_boards_agree_with_sets_of_dominoes_on_long_boards() {
    let (mut random, budget) = (fastrand::Rng::with_seed(3), Budget::unlimited());
    for (rows, columns) in [(2, 17), (1, 33), (1, 64), (3, 7)] {
        let mut board = Cram::rectangle(rows, columns).unwrap();
        board.free[random.usize(..columns as usize)] = false;
        for part in board.parts() {
            assert_eq!(board.search(&part).value(&[], &budget), domino_search(&part).value(&[], &budget), "{board}");
        }
    }
}

#[test]
fn finds_the_values_that_igsolve_does() {
    for (board, value) in [("4x5", 2), ("5x5", 0), ("3x6", 4), ("12x3", 1)] {
        assert_eq!(Cram::parse(board).unwrap().value(&Budget::unlimited().with_threads(3)), Ok(value), "{board}");
    }
}

#[test]
fn a_stopped_search_says_what_it_has_ruled_out() {
    let solve =
        |board, options| Cram::parse(board).unwrap().solve(&options, &Budget::unlimited().with_steps(50_000)).unwrap();
    let hopeless = solve("9x9", SolveOptions::default());
    assert_eq!((hopeless.status, hopeless.winner), (Status::Unknown, None));
    assert!(hopeless.reasons[0].contains("no value is ruled out"));
    // The central domino leaves a board that is its own half turn.
    let won = solve("8x9", SolveOptions::default());
    assert_eq!((won.winner, won.value), (Some(Winner::First), None));
    let unvalued = solve("8x9", SolveOptions::value_only());
    assert!(unvalued.status == Status::Unknown && unvalued.reasons[0].contains("the value is not 0"));
}

#[test]
fn questions_about_rare_values_agree_with_the_value() {
    let (mut random, budget) = (fastrand::Rng::with_seed(4), Budget::unlimited().with_threads(1));
    for _ in 0..20 {
        let board = random_board(&mut random, 5, 6, 20);
        for part in board.parts() {
            let value = domino_search(&part).value(&[], &budget).unwrap();
            for guess in 0..8 {
                assert_eq!(board.search(&part).has_value(&[], guess, &budget), Ok(guess == value), "{board}");
            }
        }
    }
}

#[test]
fn twin_cells_cut_a_shape_in_two() {
    // A staircase of squares that share corners.
    let stairs = Cram::parse("..###|...##|#...#|##...|###..").unwrap();
    let solution = stairs.solve(&SolveOptions::value_only(), &Budget::unlimited()).unwrap();
    assert_eq!((solution.value, solution.nodes), (Some(mex(by_definition(&stairs)).into()), Some(0)));
}

#[test]
fn even_boards_need_no_search_beyond_the_bit_boards() {
    for board in ["2x128", "6x20", "18x10", "6x42"] {
        let solution = Cram::parse(board).unwrap().solve(&SolveOptions::default(), &Budget::unlimited()).unwrap();
        assert_eq!((solution.winner, solution.nodes), (Some(Winner::Second), Some(0)), "{board}");
    }
}

#[test]
fn equal_parts_cancel_without_search() {
    let twins = Cram::parse(&[".........#........."; 9].join("|")).unwrap();
    let solution = twins.solve(&SolveOptions::default(), &Budget::unlimited()).unwrap();
    assert_eq!((solution.winner, solution.nodes), (Some(Winner::Second), Some(0)));
}

#[test]
fn explains_bad_boards_and_moves() {
    let wide = ".".repeat(257);
    for (text, cause) in [
        ("..|...", "row 2 has length 3"),
        ("..||..", "row 2 is empty"),
        ("..é", "`é` is not a cell"),
        ("", "expected a board"),
        ("5x", "whole number"),
        ("0x4", "no cells"),
        ("99999999999x99999999999", "limit is 256"),
        (&wide, "limit is 256"),
    ] {
        assert!(complaint(Cram::parse(text)).contains(cause), "{text}");
    }
    let board = Cram::parse("\u{feff}..#\r\n...\r\n").unwrap();
    for (typed, cause) in
        [("a1", "two cells"), ("b1 c1", "filled"), ("b1 a2", "share a side"), ("c2 d2", "off the board")]
    {
        assert!(complaint(board.play(typed, &Budget::unlimited())).contains(cause), "{typed}");
    }
}
