//! `grundy play`, through pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{BINARY, grundy};

const FILES: [(&str, &str); 4] = [
    ("tree.txt", "a b\nb c\nc d\nc e\nc f\nf g\n\"h i\" g\n"),
    ("arcs.txt", "a b\nb c\nc a\nc d\nb d\nd e\ne f\nd f\n"),
    ("lines.txt", "1 2 3\n4 5 6\n7 8 9\n1 4 7\n2 5 8\n3 6 9\n1 5 9\n3 5 7\n"),
    ("web.txt", "g a\na b\nb g\nb c\nc c\nc d\nc d\ng e\ne f\n"),
];

/// Positions that the first player wins.
const WON: &[&str] = &[
    "nim 3 4 5",
    "kayles 7 11",
    "misere-nim 3 4 5",
    "wythoff 9,14",
    "legendre -p k=3 4 9",
    "chomp-rows [4,4,2]",
    "gra -p m=16 [1,2,5,6,7,11]",
    "0.137 9",
    "staircase 1 2 2",
    "pawns 15 2 4 7 8 11",
    "tree-tokens --graph tree.txt --root a a c",
    "tree-tac-toe --graph tree.txt",
    "maker-breaker --sets lines.txt",
    "token-graph --graph arcs.txt d e",
    "hackenbush --graph web.txt --ground g",
    "node-kayles grid:3x5",
    "cram 4x5",
    "chomp 4x5",
    "domineering 3x4 --first right",
    "toads-and-frogs TT..FF",
    "tic-tac-toe x..|..o|...",
    "ends 0,4",
    "ring 3",
    "0.77 --misere 5",
];

/// Plays random legal moves against the program, which starts, and returns its last line.
fn against_random_moves(folder: &Path, game: &str, seed: u64) -> String {
    let mut command = Command::new(BINARY);
    command.arg("play").args(game.split(' ')).arg("--second").current_dir(folder);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut random) = (child.stdin.take().unwrap(), fastrand::Rng::with_seed(seed));
    let (mut last, mut listed) = (String::new(), None::<Vec<String>>);
    for line in BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap) {
        assert!(!line.starts_with("Not a legal move"), "{game}: {line}");
        if line == "Your move:" {
            match listed.take() {
                Some(moves) => writeln!(input, "{}", random.choice(&moves).unwrap()).unwrap(),
                None => listed = writeln!(input, "moves").ok().map(|()| Vec::new()),
            }
        } else if let Some(moves) = listed.as_mut().filter(|_| line != "  and more") {
            moves.push(line.trim().to_owned());
        }
        last = line;
    }
    assert!(child.wait().unwrap().success(), "{game}");
    last
}

#[test]
fn the_program_wins_every_won_position_and_holds_a_drawn_one() {
    let folder = tempfile::tempdir().unwrap();
    FILES.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    for seed in 0..4 {
        for game in WON {
            assert_eq!(against_random_moves(folder.path(), game, seed), "grundy wins.", "{game}, seed {seed}");
        }
        let ending = against_random_moves(folder.path(), "maker-maker --sets lines.txt", seed);
        assert!(["grundy wins.", "It is a draw."].contains(&ending.as_str()), "{ending}");
    }
}

#[test]
fn an_illegal_move_gets_a_reason_and_another_try() {
    let run =
        grundy(&["play", "nim", "1", "2"], b"undo\r\n5 -> 1\n2 -> 7\n\xFF\nhint\n2 -> 1\nundo\nwhy\n2->1\n1 -> 0\n");
    let wanted = [
        "no move to take back",
        "has no heap(5)",
        "no rule turns",
        "Not a legal move",
        "This wins: heap(2) -> heap(1)",
    ];
    let mut wanted = wanted.into_iter().chain(["grundy plays", "Winning moves: 1", "grundy plays", "You win."]);
    let rest = wanted.try_fold(&*run.stdout, |rest, text| Some(rest.split_once(text)?.1));
    assert_eq!((run.code, rest), (Some(0), Some("\n")), "{}", run.stdout);
}

#[test]
fn a_huge_position_is_played_until_the_input_ends() {
    let run = grundy(&["play", "nim", "1e18", "1e17"], b"1e18 -> 3e17\n");
    assert!(run.stdout.contains("grundy plays heap(300000000000000000) -> heap(100000000000000000)"), "{run:?}");
    assert_eq!((run.code, run.stdout.lines().last()), (Some(0), Some("The game is left unfinished.")));
}

#[test]
fn when_lost_it_leaves_the_fewest_ways_to_win() {
    let run = grundy(&["play", "nim", "9", "9", "--second"], b"");
    assert!(run.stdout.contains("grundy plays heap(9) -> heap(8)"), "{run:?}");
}

#[test]
fn moves_may_come_in_utf_16() {
    let moves: Vec<u8> = "\u{FEFF}3 -> 0\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(grundy(&["play", "nim", "3"], &moves).stdout.ends_with("You win.\n"));
}

#[test]
fn a_move_on_a_grid_is_typed_as_its_cells_or_as_the_new_grid() {
    for winning in ["c1", "C1=x", "xxx|oo.|...", "win", "xx.|oo.|... -> win"] {
        let run = grundy(&["play", "tic-tac-toe", "xx.|oo.|..."], format!("a1\nc1=o\n{winning}\n").as_bytes());
        assert_eq!(run.stdout.matches("Not a legal move").count(), 2, "{run:?}");
        assert!(run.stdout.ends_with("1 x x x\n2 o o .\n3 . . .\n\nYou win.\n"), "{run:?}");
    }
    assert!(grundy(&["play", "domineering", "3x3"], b"a2\n").stdout.contains("`a1=# a2=#` or `a2=# a3=#`"));
}

#[test]
fn extra_turns_without_end_are_a_draw() {
    let run = grundy(&["play", "loopy; h(n) -> h((n + 1) % 3) again true", "0", "--second"], b"");
    assert!(run.stdout.ends_with("It is a draw.\n"), "{run:?}");
}
