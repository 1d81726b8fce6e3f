//! Any positional game, from its winning sets.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use grundy_core::{Board, Budget, Error, Figure, Move, Playable, Result, Solution, SolveOptions};
use grundy_graph::SetSystem;

use super::{Claims, Convention, Player, Position};
use crate::report;

/// Two players take turns to claim a free cell, and aim for the cells of a winning set.
///
/// The solver is an exact search over bit sets, with a transposition table of whole keys. It follows forced moves,
/// skips dominated cells, splits independent parts, and stops at a pairing or at the bound of Erdős and Selfridge. Each
/// proof reports the cells that it relies on, which rules out every reply elsewhere. The full search takes turns with
/// one for short attacks.
///
/// # Constraints
/// The search takes up to 1,024 cells that still matter. Beyond that, only a win by threats alone or the
/// Erdős–Selfridge bound gives an answer.
///
/// # Complexity
/// Exponential in the worst case: the problem is PSPACE-complete.
///
/// ```
/// use grundy_core::{Budget, Playable, SolveOptions, Winner};
/// use grundy_games::PositionalGame;
/// use grundy_graph::SetSystem;
///
/// let lines = SetSystem::parse("1 2 3 \n 4 5 6 \n 7 8 9 \n 1 4 7 \n 2 5 8 \n 3 6 9 \n 1 5 9 \n 3 5 7")?;
/// let solve = |game: PositionalGame| game.solve(&SolveOptions::default(), &Budget::unlimited());
/// assert_eq!(solve(PositionalGame::maker_maker(&lines)?)?.winner, Some(Winner::Draw));
/// assert_eq!(solve(PositionalGame::maker_breaker(&lines)?)?.winning_moves, Some(5.into()));
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PositionalGame {
    family: Arc<SetSystem>,
    convention: Convention,
    claims: Claims,
}

impl PositionalGame {
    /// The first player to own a whole set wins. If the cells run out first, it is a draw.
    pub fn maker_maker(family: &SetSystem) -> Result<PositionalGame> {
        PositionalGame::new(family, Convention::MakerMaker, ["X", "O"])
    }

    /// Maker starts, and wins by owning a whole set. Breaker wins by preventing that.
    pub fn maker_breaker(family: &SetSystem) -> Result<PositionalGame> {
        PositionalGame::new(family, Convention::MakerBreaker, ["Maker", "Breaker"])
    }

    fn new(family: &SetSystem, convention: Convention, players: [&'static str; 2]) -> Result<PositionalGame> {
        if family.sets().is_empty() {
            return Err(Error::input("there are no winning sets").hint("write the cells of one set on each line"));
        }
        if family.sets().iter().any(Vec::is_empty) {
            return Err(Error::input("a winning set has no cells"));
        }
        let claims = Claims::new(family.names().clone(), "cell", players);
        Ok(PositionalGame { family: Arc::new(family.clone()), convention, claims })
    }

    /// The position after the player to move claims the named cell.
    pub fn claim(&self, cell: &str) -> Result<PositionalGame> {
        if self.position().result().is_some() {
            return Err(report::game_over());
        }
        Ok(PositionalGame {
            family: self.family.clone(),
            convention: self.convention,
            claims: self.claims.after(cell)?,
        })
    }

    fn position(&self) -> Position<'_> {
        Position { sets: self.family.sets(), claims: &self.claims, convention: self.convention }
    }

    fn mark(&self, cell: u32) -> &'static str {
        self.claims.owners()[cell as usize].map_or(".", |owner| &self.claims.title(owner)[..1])
    }

    /// The board, if the cells are named like squares, from `a1` to `z99`.
    fn board(&self) -> Option<Board> {
        let square = |cell: u32| {
            let name = self.family.names().name(cell);
            let column = name.chars().next().filter(char::is_ascii_alphabetic)?;
            let row = name[1..].parse::<u8>().ok().filter(|row| *row < 100 && row.to_string() == name[1..])?;
            Some(((row, column), self.mark(cell)))
        };
        let squares: BTreeMap<_, _> = (0..self.claims.owners().len() as u32).map(square).collect::<Option<_>>()?;
        let (rows, columns): (BTreeSet<_>, BTreeSet<_>) = squares.keys().copied().unzip();
        let cells = |row| columns.iter().map(move |&column| (row, column));
        let marks = |row| cells(row).map(|square| squares.get(&square).copied().unwrap_or_default().to_owned());
        (columns.len() > 1).then(|| Board {
            columns: columns.iter().map(char::to_string).collect(),
            rows: rows.iter().rev().map(|&row| (row.to_string(), marks(row).collect())).collect(),
        })
    }

    fn draw_grid(&self) -> Option<String> {
        let Board { columns, rows } = self.board()?;
        let spaced = |cells: &[String]| cells.iter().map(|cell| format!(" {cell:1}")).collect::<String>();
        let lines = rows.iter().map(|(row, marks)| format!("{row:>2}{}\n", spaced(marks).trim_end()));
        Some(format!("{}  {}", lines.collect::<String>(), spaced(&columns)))
    }

    /// The cells by owner, and what each player still needs of each set.
    fn draw_lists(&self) -> String {
        let names =
            |cells: &mut dyn Iterator<Item = u32>| report::joined(cells.map(|cell| self.claims.typed_name(cell)), " ");
        let mut lines = vec![format!("free: {}", names(&mut self.claims.cells_of(None)))];
        for player in [Player::Starter, Player::Follower] {
            let title = self.claims.title(player);
            lines.push(format!("{title} has: {}", names(&mut self.claims.cells_of(Some(player)))));
            let goals = self.position().goals(player);
            if !goals.is_empty() {
                let goals = goals.into_iter().map(|goal| format!("{{{}}}", names(&mut goal.into_iter())));
                lines.push(format!("{title} needs one of: {}", report::joined(goals, " ")));
            }
        }
        lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
    }
}

impl Playable for PositionalGame {
    fn draw(&self) -> String {
        self.draw_grid().unwrap_or_else(|| self.draw_lists())
    }

    fn figures(&self, _limit: usize) -> Vec<Figure> {
        vec![Figure::of_board(self.board())]
    }

    fn move_help(&self) -> String {
        self.claims.move_help()
    }

    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        self.position().solve(options, budget)
    }

    fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        self.claims.legal_moves(if self.position().result().is_some() { 0 } else { limit }, budget)
    }

    fn play(&self, notation: &str, _: &Budget) -> Result<Box<dyn Playable>> {
        Ok(Box::new(self.claim(notation)?))
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::{StopReason, Winner};

    use super::*;
    use crate::positional::by_the_rules;
    use crate::testing::{check_playable, reversed, solved};

    fn in_a_row(columns: i32, rows: i32, length: i32) -> SetSystem {
        let starts = (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row)));
        let lines = starts.flat_map(|start| [(1, 0), (0, 1), (1, 1), (1, -1)].map(|step| (start, step)));
        SetSystem::from_names(lines.filter_map(|(start, step)| {
            let cells = (0..length).map(|at| (start.0 + at * step.0, start.1 + at * step.1));
            let name = |(column, row)| format!("{}{}", char::from(b'a' + column as u8), row + 1);
            let on_board =
                |cell: (i32, i32)| ((0..columns).contains(&cell.0) && (0..rows).contains(&cell.1)).then(|| name(cell));
            cells.map(on_board).collect::<Option<Vec<_>>>()
        }))
    }

    fn winner(game: &PositionalGame) -> Winner {
        game.solve(&SolveOptions::value_only(), &Budget::unlimited()).unwrap().winner.unwrap()
    }

    #[test]
    fn search_matches_play_on_random_games() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..600 {
            let (cells, smallest) = (random.u32(3..=10), random.usize(2..=4));
            let sets: Vec<Vec<_>> = (0..random.usize(1..=16))
                .map(|_| (0..smallest + random.usize(..3)).map(|_| random.u32(..cells).to_string()).collect())
                .collect();
            let start = if round % 3 == 0 { PositionalGame::maker_breaker } else { PositionalGame::maker_maker };
            let mut game = start(&SetSystem::from_names(&sets)).unwrap();
            loop {
                let solution = solved(&game);
                assert_eq!(solution.winner, Some(by_the_rules(game.position())), "{sets:?}\n{}", game.draw());
                check_playable(&game);
                let Some(next) = random.choice(solution.explained.unwrap()) else { break };
                game = game.claim(&next.played.notation).unwrap();
                assert_eq!(next.winner, reversed(by_the_rules(game.position())));
            }
        }
    }

    /// Boards this large are needed before proofs are reused and zones cut much away.
    #[test]
    fn search_matches_play_on_larger_games() {
        let (mut random, lines) =
            (fastrand::Rng::with_seed(2), [in_a_row(5, 4, 4), in_a_row(6, 3, 3), in_a_row(6, 5, 4)]);
        for round in 0..100 {
            let (size, kept) = (random.usize(3..=5), random.f32());
            let sets: Vec<Vec<u32>> = match lines.get(round % 5) {
                Some(board) => board.sets().iter().filter(|_| random.f32() < kept + 0.3).cloned().collect(),
                None => (0..1 << size).map(|_| random.choose_multiple(0..14, size)).collect(),
            };
            let family = SetSystem::from_names(sets.iter().map(|set| set.iter().map(u32::to_string)));
            let start = if round % 4 == 0 { PositionalGame::maker_breaker } else { PositionalGame::maker_maker };
            let mut game = start(&family).unwrap();
            let free = |game: &PositionalGame| game.legal_moves(99, &Budget::unlimited()).unwrap();
            while free(&game).len() > 13 {
                game = game.claim(&random.choice(free(&game)).unwrap().notation).unwrap();
            }
            for option in solved(&game).explained.unwrap() {
                let next = game.claim(&option.played.notation).unwrap();
                assert_eq!(option.winner, reversed(by_the_rules(next.position())), "{sets:?}\n{}", next.draw());
            }
        }
    }

    #[test]
    fn rows_on_boards_have_their_known_results() {
        use Winner::{Draw, First};
        for (columns, rows, length, result) in
            [(3, 3, 3, Draw), (4, 3, 3, First), (4, 4, 4, Draw), (5, 5, 4, Draw), (6, 5, 4, First)]
        {
            assert_eq!(winner(&PositionalGame::maker_maker(&in_a_row(columns, rows, length)).unwrap()), result);
        }
    }

    #[test]
    fn every_width_of_bit_set_finds_a_hidden_win() {
        for triples in [10, 30, 70, 300] {
            let mut sets: Vec<_> = (0..triples).map(|set| format!("p{set} q{set} r{set}")).collect();
            assert_eq!(
                winner(&PositionalGame::maker_maker(&SetSystem::parse(&sets.join("\n")).unwrap()).unwrap()),
                Winner::Draw
            );
            sets.extend(["a b c", "a b d", "a e f", "a e g"].map(String::from));
            let game = PositionalGame::maker_breaker(&SetSystem::parse(&sets.join("\n")).unwrap()).unwrap();
            assert_eq!(game.solve(&SolveOptions::default(), &Budget::unlimited()).unwrap().moves[0].notation, "a");
        }
    }

    #[test]
    fn a_huge_board_is_settled_by_the_bound_or_not_at_all() {
        let disjoint =
            |size: u32| SetSystem::from_names((0..200).map(|set| (0..size).map(move |cell| format!("{set}.{cell}"))));
        assert_eq!(winner(&PositionalGame::maker_breaker(&disjoint(9)).unwrap()), Winner::Second);
        let stop =
            PositionalGame::maker_breaker(&disjoint(8)).unwrap().solve(&SolveOptions::default(), &Budget::unlimited());
        assert_eq!(stop.unwrap_err().stop_reason(), Some(StopReason::OutOfReach));
    }

    #[test]
    fn a_search_keeps_to_its_budget() {
        let game = PositionalGame::maker_maker(&in_a_row(9, 9, 5)).unwrap();
        let stop = game.solve(&SolveOptions::default(), &Budget::unlimited().with_steps(100_000)).unwrap_err();
        assert_eq!(stop.stop_reason(), Some(StopReason::Steps));
    }

    #[test]
    fn boards_are_drawn_and_bad_moves_refused() {
        let game =
            PositionalGame::maker_maker(&in_a_row(3, 3, 3)).unwrap().claim("b2").unwrap().claim("a1 -> O").unwrap();
        assert_eq!(game.draw(), " 3 . . .\n 2 . X .\n 1 O . .\n   a b c");
        assert!(game.claim("b2").unwrap_err().message().contains("belongs to X"));
        assert!(game.claim("b9").unwrap_err().message().contains("no cell `b9`"));
        let game = PositionalGame::maker_breaker(&SetSystem::parse("\"top left\" mid").unwrap()).unwrap();
        assert_eq!(
            game.claim("top left").unwrap().draw(),
            "free: mid\nMaker has: \"top left\"\nMaker needs one of: {mid}\nBreaker has:"
        );
    }
}
