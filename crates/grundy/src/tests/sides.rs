//! Solving, playing and the typed calls under every convention, against the plain interpreter.

use fastrand::Rng;
use grundy_rules::ir::Measure;

use super::*;
use crate::turn::winner_by;
use crate::{Ending, Field, Match, Part, Playable, RulesPosition, Side, SolveOptions, Winner};

/// A game of each convention, and a start.
const GAMES: &[(&str, &str)] = &[
    ("tic-tac-toe", "x..|.o.|..."),
    ("domineering", "2 * board(grid(2, 2)) + board(grid(2, 3))"),
    ("toads-and-frogs", "TT..FF"),
    ("boxes", "+.+.+|.b.b.|+.+.+"),
    ("ends", "row(0, 4) + 2 * row(1, 3)"),
    ("ring", "3"),
    ("pick-to-total", "[1, 2, 3, 4, 5], 9"),
    ("h(n) -> h(n - 1) for k in -1..2 gain k; h(n) -> h(n - 1) again n % 2 == 0", "h(3) + h(2)"),
    ("players a, b; h(n) -> h(n - 2) gain mover; payoff h(n) = 2 * n - 1", "h(5) + h(4)"),
    ("misere; h(n) -> h(n - t) for t in 1..2 again t == 2; h(n) -> if n == 3 then draw else lose if n > 2", "7"),
    ("loopy; h(n) -> h(n + 1) if n < 6; h(n) -> h(n - 1) if n > 1; h(n) -> win if n == 1", "2"),
];

fn start(game: &str, position: &str) -> RulesPosition {
    let budget = Budget::unlimited();
    let game = Game::new(game, &[], &budget).unwrap();
    game.at(&game.read_position(position, &budget).unwrap().value.unwrap(), &budget).unwrap()
}

#[test]
fn every_position_of_a_random_game_is_solved_as_the_definition_says() {
    let (budget, mut random) = (Budget::unlimited(), Rng::with_seed(1));
    let options = SolveOptions::listing(1000);
    for (game, text) in GAMES.iter().cycle().take(4 * GAMES.len()) {
        let mut position = start(game, text);
        let rules = position.game.rules.clone();
        let mut reference = Reference::new(&rules, &budget);
        for _ in 0..20 {
            let solution = position.solve(&options, &budget).unwrap();
            assert_eq!(position.winner(&budget).unwrap().value, solution.winner, "{game}");
            let (typed, moves) = (position.legal_moves(1000, &budget).unwrap(), position.moves(1000, &budget).unwrap());
            if position.turn.ending.is_none() {
                let mut measure = |measure| reference.measure(measure, &position.turn.state).unwrap();
                let result = measure(Measure::Result) + position.turn.lead();
                assert_eq!(solution.winner, Some(winner_by(&result)), "{game}");
                assert_eq!(solution.score, rules.convention().is_scoring.then_some(result), "{game}");
                assert_eq!(solution.best_moves, Some(measure(Measure::BestMoves)), "{game}");
                let winning = position.winning_moves(1000, &budget).unwrap().value.unwrap().len();
                assert_eq!(solution.winning_moves, Some(winning.into()), "{game}");
                let listed = if winning > 0 { &solution.winning_moves } else { &solution.best_moves };
                assert_eq!(*listed, Some(solution.moves.len().into()), "{game}");
            }
            let Some(index) = random.choice(0..moves.len()) else { break };
            let by_text = position.play(&typed[index].notation, &budget).unwrap();
            position = position.after_move(&moves[index], &budget).unwrap();
            assert_eq!((by_text.points(), by_text.players()), (position.points(), position.players()), "{game}");
            assert!(position.turn.ending.is_some() || by_text.draw() == position.draw(), "{game}");
        }
    }
}

#[test]
fn the_program_gets_at_least_what_the_position_is_worth() {
    let (budget, mut random) = (Budget::unlimited(), Rng::with_seed(2));
    for ((game, text), first) in GAMES.iter().cycle().zip([Side::Program, Side::Person].repeat(3 * GAMES.len())) {
        let mut play = Match::new(Box::new(start(game, text)), first);
        let worth = |play: &Match| {
            let solution = play.position().solve(&SolveOptions::value_only(), &budget).unwrap();
            let by_winner =
                [Winner::Second, Winner::Draw, Winner::First].iter().position(|&it| Some(it) == solution.winner);
            let result = solution.score.unwrap_or(Int::from(by_winner.unwrap()) - Int::ONE);
            if play.to_move() == Side::Program { result } else { -result }
        };
        let promised = worth(&play);
        for _ in 0..40 {
            match play.to_move() {
                _ if play.ending(&budget).unwrap().is_some() => break,
                Side::Program => drop(play.reply(&budget).unwrap()),
                Side::Person => {
                    let moves = play.position().legal_moves(1000, &budget).unwrap();
                    play.play(&random.choice(moves).unwrap().notation, &budget).unwrap();
                }
            }
            assert!(worth(&play) >= promised, "{game}");
        }
        assert!(promised <= Int::ZERO || play.ending(&budget) == Ok(Some(Ending::WonBy(Side::Program))), "{game}");
    }
}

#[test]
fn undo_goes_back_over_extra_turns() {
    let budget = Budget::unlimited();
    let mut play = Match::new(Box::new(start("h(n) -> h(n - 1) gain n again n % 2 == 0", "6")), Side::Person);
    let seen = |play: &Match| (play.to_move(), [Side::Person, Side::Program].map(|it| play.points_of(it).unwrap()));
    ["5", "4"].iter().for_each(|typed| play.play(typed, &budget).unwrap());
    (0..2).for_each(|_| drop(play.reply(&budget).unwrap()));
    assert_eq!(seen(&play), (Side::Person, [11.into(), 7.into()]));
    assert!(play.undo());
    assert_eq!(seen(&play), (Side::Person, [6.into(), 0.into()]));
    assert!(play.undo() && !play.undo());
}

#[test]
fn fields_of_every_sort_are_checked_and_come_back() {
    let budget = Budget::unlimited();
    let game = Game::new("position p(x: int, s: text, g: grid, xs: bag[list])", &[], &budget).unwrap();
    let part = |grid: Field, lists: [i32; 2]| {
        Part::new("p", [(-1).into(), "a\"'b".into(), grid, Field::Items(lists.map(|item| [item].into()).into())])
    };
    let position = game.at(&part("ab|cd".into(), [2, 1]).into(), &budget).unwrap();
    assert_eq!(position.position(), part(Field::Grid(vec!["ab".into(), "cd".into()]), [1, 2]).into());
    for bad in [part("ab|c".into(), [1, 2]), part(3.into(), [1, 2]), part("a".into(), [-1, 2])] {
        assert!(game.at(&bad.into(), &budget).is_err());
    }
    assert_eq!(game.list_fields(), ["xs"]);
    assert!(start("ends", "0,4").value(&budget).unwrap_err().message().contains("score"));
}
