//! Jumping pawns (Gra, from the Polish Olympiad in Informatics 2004), as Staircase Nim.

use grundy_core::{Budget, Error, ExplainedMove, Move, Playable, Result, Solution, SolveOptions, Winner};

use crate::natural::{self, Natural};
use crate::staircase::{steps_to_zero, value_of};
use crate::{Staircase, Step, report};

/// Boards up to this long are drawn square by square.
const LONGEST_DRAWN: u64 = 30;

/// Pawns on squares 1 to m. A move takes a pawn to the nearest empty square on its right, and whoever lands on m wins.
///
/// Adjacent pawns have the same number of empty squares to their right, and a move lowers that number by one for any
/// part of such a block. A block with one empty square to its right wins at once, so nobody moves a block with two.
/// That leaves a [`Staircase`] whose stair k holds the block with k + 2.
///
/// # Complexity
/// Linear in the number of pawns, whatever the length of the board; [`Pawns::new`] also sorts them.
///
/// ```
/// use grundy_games::{Jump, Pawns};
///
/// let pawns = Pawns::new(7u64, vec![1, 3])?;
/// assert_eq!(pawns.count_winning_moves(), 2);
/// assert_eq!(pawns.winning_moves().next(), Some(Jump { from: 3, to: 4 }));
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pawns<N = u64> {
    last_square: N,
    /// In increasing order. The last square is among them once the game is won.
    squares: Vec<N>,
}

/// A pawn's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump<N = u64> {
    /// The square that it leaves.
    pub from: N,
    /// The square that it lands on.
    pub to: N,
}

/// Adjacent pawns, and the number of empty squares to their right.
struct Block<'a, N> {
    squares: &'a [N],
    gaps: N,
}

impl<N: Natural> Block<'_, N> {
    fn landing(&self) -> N {
        self.squares[self.squares.len() - 1].clone() + N::from(1)
    }

    /// The block's moves, from right to left.
    fn jumps(self) -> impl Iterator<Item = Jump<N>> {
        let to = self.landing();
        self.squares.iter().rev().map(move |from| Jump { from: from.clone(), to: to.clone() })
    }
}

impl<N: Natural> Pawns<N> {
    /// A board whose squares are 1 to `last_square`, with pawns on distinct `squares` before the last, in any order.
    pub fn new(last_square: N, mut squares: Vec<N>) -> Result<Pawns<N>> {
        if last_square < N::from(1) {
            return Err(Error::input(format!("the last square is {last_square}, but squares are numbered from 1")));
        }
        squares.sort_unstable();
        let mut extremes = squares.first().into_iter().chain(squares.last());
        if let Some(square) = extremes.find(|&square| *square < N::from(1) || *square >= last_square) {
            return Err(Error::input(format!("a pawn cannot start on square {square}")).hint(format!(
                "pawns start on square 1 or later, and before the last square, which is {last_square}"
            )));
        }
        if let Some(pair) = squares.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::input(format!("two pawns are on square {}", pair[0])).hint("a square holds one at most"));
        }
        Ok(Pawns { last_square, squares })
    }

    /// The occupied squares, in increasing order.
    pub fn squares(&self) -> &[N] {
        &self.squares
    }

    /// The position as Staircase Nim. It decides the game unless a pawn can reach the last square at once.
    pub fn staircase(&self) -> Staircase<N> {
        Staircase::sparse(self.stairs()).expect("blocks stand on stairs from 1 up")
    }

    /// How many moves win.
    pub fn count_winning_moves(&self) -> usize {
        match self.decisive_block() {
            Some(block) if block.gaps == N::from(0) => 0,
            Some(block) => block.squares.len(),
            None => self.winning_steps().count(),
        }
    }

    /// The winning moves, from right to left.
    pub fn winning_moves(&self) -> impl Iterator<Item = Jump<N>> {
        let at_once = self.blocks().take(1).filter(|block| block.gaps == N::from(1)).flat_map(Block::jumps);
        let steps = self.decisive_block().is_none().then(|| self.winning_steps());
        let mut blocks = self.blocks();
        let by_theory = steps.into_iter().flatten().filter_map(move |Step { stair, coins }| {
            let to = blocks.find(|block| block.gaps == stair.clone() + N::from(2))?.landing();
            Some(Jump { from: to.clone() - coins, to })
        });
        at_once.chain(by_theory)
    }

    /// The position after the pawn on `square` moves, or an error that says why it cannot.
    pub fn after(&self, square: &N) -> Result<Pawns<N>> {
        if self.is_over() {
            return Err(report::game_over());
        }
        let index = self.squares.binary_search(square);
        let index = index.map_err(|_| Error::input(format!("there is no pawn on square {square}")))?;
        // Jumping over the rest of a block is the same as pushing all of it one square on.
        let (mut squares, mut next) = (self.squares.clone(), square.clone());
        for pushed in &mut squares[index..] {
            if *pushed != next {
                break;
            }
            next = next + N::from(1);
            *pushed = next.clone();
        }
        Ok(Pawns { last_square: self.last_square.clone(), squares })
    }

    /// The blocks from right to left.
    fn blocks(&self) -> impl Iterator<Item = Block<'_, N>> {
        let adjacent = self.squares.chunk_by(|left, right| left.clone() + N::from(1) == *right);
        adjacent.rev().scan(0, |pawns_ahead, squares| {
            let gaps = self.last_square.clone() - squares[squares.len() - 1].clone() - N::from(*pawns_ahead);
            *pawns_ahead += squares.len() as u64;
            Some(Block { squares, gaps })
        })
    }

    /// The occupied stairs, from the bottom up.
    fn stairs(&self) -> impl Iterator<Item = (N, N)> {
        let on_stairs = self.blocks().filter(|block| block.gaps > N::from(2));
        on_stairs.map(|block| (block.gaps - N::from(2), N::from(block.squares.len() as u64)))
    }

    fn winning_steps(&self) -> impl Iterator<Item = Step<N>> {
        steps_to_zero(self.stairs(), value_of(self.stairs()))
    }

    /// The block that has reached the last square or can do so now.
    fn decisive_block(&self) -> Option<Block<'_, N>> {
        self.blocks().next().filter(|block| block.gaps <= N::from(1))
    }

    fn is_over(&self) -> bool {
        self.squares.last() == Some(&self.last_square)
    }

    /// Each legal move, and whether it wins.
    fn judged_moves(&self) -> impl Iterator<Item = (Jump<N>, bool)> {
        let mut winning = self.winning_moves().peekable();
        let jumps = self.blocks().take_while(|_| !self.is_over()).flat_map(Block::jumps);
        jumps.map(move |jump| {
            let wins = winning.next_if_eq(&jump).is_some();
            (jump, wins)
        })
    }
}

fn describe<N: Natural>(jump: Jump<N>) -> Move {
    Move::new("jump", jump.from.to_string(), jump.to.to_string())
}

impl<N: Natural> Playable for Pawns<N> {
    fn draw(&self) -> String {
        if self.last_square > N::from(LONGEST_DRAWN) {
            let squares = report::joined(self.squares.iter().map(N::to_string), " ");
            return format!("pawns on {squares}\nthe last square is {}", self.last_square);
        }
        let (mut pawns, mut labels) = (String::new(), String::new());
        for square in (1..).map(N::from).take_while(|square| *square <= self.last_square) {
            let empty = if square == self.last_square { "  *" } else { "  ." };
            pawns += if self.squares.contains(&square) { "  o" } else { empty };
            labels += &format!("{:>3}", square.to_string());
        }
        format!("{pawns}\n{labels}")
    }

    fn move_help(&self) -> String {
        let square = self.squares.first().cloned().unwrap_or(N::from(1));
        format!("Type the square of the pawn that jumps, such as `{square}`.")
    }

    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        let count = self.count_winning_moves();
        let reason = match self.decisive_block() {
            _ if self.is_over() => "A pawn has reached the last square.".to_owned(),
            Some(_) => "A pawn can reach the last square at once.".to_owned(),
            None => format!(
                "Blocks of pawns play as Staircase Nim, by the empty squares to their right; its value is {}.",
                value_of(self.stairs())
            ),
        };
        report::with_moves(
            Solution::computed(Winner::first_if(count > 0), reason),
            options,
            budget,
            || count.into(),
            self.winning_moves().map(describe),
            self.judged_moves().map(|(jump, wins)| ExplainedMove::new(describe(jump), Winner::first_if(wins), None)),
        )
    }

    fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        report::first(self.judged_moves().map(|(jump, _)| describe(jump)), limit, budget)
    }

    fn play(&self, notation: &str, _: &Budget) -> Result<Box<dyn Playable>> {
        let (from, to) = match notation.replace("->", " ").split_whitespace().collect::<Vec<_>>()[..] {
            [from] => (natural::parse(from)?, None),
            [from, to] => (natural::parse(from)?, Some(natural::parse::<N>(to)?)),
            _ => return Err(Error::input(format!("`{notation}` is not a move")).hint(self.move_help())),
        };
        let next = self.after(&from)?;
        let landing = next.squares.iter().find(|square| self.squares.binary_search(square).is_err());
        match (landing, to) {
            (Some(landing), Some(to)) if *landing != to => Err(Error::input(format!(
                "the pawn on {from} lands on {landing}, the nearest empty square to its right"
            ))),
            _ => Ok(Box::new(next)),
        }
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Int;

    use super::*;
    use crate::testing::{Oracle, check_playable, solved};

    /// A position is the last square, and a bit for each occupied one.
    fn options(&(last, occupied): &(u64, u32)) -> Vec<(u64, u32)> {
        let pawns = (1..last).filter(|square| occupied >> square & 1 == 1 && occupied >> last == 0);
        let landing = |from| (from..).find(|square| occupied >> square & 1 == 0).unwrap();
        pawns.map(|from| (last, occupied ^ 1 << from ^ 1 << landing(from))).collect()
    }

    #[test]
    fn theory_matches_play_on_every_small_board() {
        let mut oracle = Oracle::new(options);
        for last in 1..=11 {
            for occupied in (0..1 << last).step_by(2) {
                let pawns = Pawns::new(last, (1..last).filter(|square| occupied >> square & 1 == 1).collect()).unwrap();
                assert_eq!(pawns.count_winning_moves(), oracle.winning_moves(&(last, occupied)), "{pawns:?}");
                check_playable(&pawns);
            }
        }
    }

    #[test]
    fn the_board_may_have_any_length() {
        let last = Int::from(10).pow(30);
        let pawns = Pawns::new(last.clone(), vec![&last - 4, &last - 6]).unwrap();
        assert_eq!(solved(&pawns).winning_moves, Some(2.into()));
        check_playable(&Pawns::new(u64::MAX, vec![u64::MAX - 1, 1]).unwrap());
    }

    #[test]
    fn bad_positions_and_moves_are_refused() {
        for (squares, cause) in [(vec![2, 2], "two pawns"), (vec![0], "square 0"), (vec![5, 1], "square 5")] {
            assert!(Pawns::new(5u64, squares).unwrap_err().message().contains(cause));
        }
        let pawns = Pawns::new(5u64, vec![1, 2]).unwrap();
        for (typed, cause) in [("3", "no pawn"), ("1 -> 2", "lands on 3"), ("1 2 3", "not a move")] {
            assert!(pawns.play(typed, &Budget::unlimited()).err().unwrap().message().contains(cause));
        }
    }
}
