//! Staircase Nim.

use std::time::Duration;

use grundy_core::{
    Budget, Error, ExplainedMove, Int, Move, Playable, Result, Solution, SolveOptions, Winner, decimal_time,
};

use crate::natural::{self, Natural, is_odd};
use crate::report;

/// A move shows the whole position if no stair above this one is occupied.
const TALLEST_SPELLED_OUT: u64 = 64;

/// Coins on stairs 1, 2, 3, ... A move takes any number of coins from one stair to the stair below, or from stair 1 off
/// the board. Whoever cannot move loses.
///
/// The odd stairs play as Nim piles: coins moved onto one can be moved on at once, so the even stairs never matter to
/// the value. Only occupied stairs are stored.
///
/// # Complexity
/// Every operation is linear in the number of occupied stairs; [`Staircase::sparse`] also sorts them.
///
/// ```
/// use grundy_games::{Staircase, Step};
///
/// let stairs = Staircase::sparse([(1u64, 2), (4, 5), (1_000_000_001, 7)])?;
/// assert_eq!(stairs.value(), 2 ^ 7);
/// let winning: Vec<_> = stairs.winning_moves().collect();
/// assert_eq!(winning, [Step { stair: 4, coins: 5 }, Step { stair: 1_000_000_001, coins: 5 }]);
/// assert_eq!(stairs.after(&winning[0])?.value(), 0);
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Staircase<N = u64> {
    /// Each occupied stair with its coins, from the bottom up.
    stairs: Vec<(N, N)>,
}

/// A move of some coins down from a stair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step<N = u64> {
    /// The stair that the coins leave.
    pub stair: N,
    /// How many move.
    pub coins: N,
}

/// The value of `(stair, coins)` pairs.
pub(crate) fn value_of<N: Natural>(stairs: impl Iterator<Item = (N, N)>) -> N {
    stairs.fold(N::from(0), |value, (stair, coins)| value ^ if is_odd(&stair) { coins } else { N::from(0) })
}

/// The winning moves of `(stair, coins)` pairs that run from the bottom up and have the given value.
pub(crate) fn steps_to_zero<N: Natural>(
    stairs: impl Iterator<Item = (N, N)>,
    value: N,
) -> impl Iterator<Item = Step<N>> {
    let mut previous = (N::from(0), N::from(0));
    stairs.filter_map(move |(stair, coins)| {
        let (lower_stair, lower_coins) = std::mem::replace(&mut previous, (stair.clone(), coins.clone()));
        let below = if lower_stair + N::from(1) == stair { lower_coins } else { N::from(0) };
        coins_to_move(is_odd(&stair), coins, below, value.clone()).map(|coins| Step { stair, coins })
    })
}

/// How many of a stair's coins must go down to cancel `value`, if any number of them does.
#[inline]
pub(crate) fn coins_to_move<N: Natural>(is_odd: bool, coins: N, below: N, value: N) -> Option<N> {
    // The move must turn a pile p into p ^ value: an odd stair shrinks, or the one below an even stair grows.
    let (smaller, larger) =
        if is_odd { (coins.clone() ^ value, coins.clone()) } else { (below.clone(), below ^ value) };
    let needed = larger.max(smaller.clone()) - smaller;
    ((needed > N::from(0)) & (needed <= coins)).then_some(needed)
}

impl<N: Natural> Staircase<N> {
    /// The position with `counts[0]` coins on stair 1, `counts[1]` on stair 2, and so on.
    pub fn new(counts: impl IntoIterator<Item = N>) -> Result<Staircase<N>> {
        Staircase::sparse((1..).map(N::from).zip(counts))
    }

    /// The position with the given `(stair, coins)` pairs, in any order. Coins named for the same stair add up.
    pub fn sparse(pairs: impl IntoIterator<Item = (N, N)>) -> Result<Staircase<N>> {
        let (mut stairs, mut total) = (Vec::new(), N::from(0));
        for (stair, coins) in pairs {
            if stair < N::from(1) {
                return Err(Error::input(format!("there is no stair {stair}")).hint("stairs are numbered from 1"));
            }
            if coins < N::from(0) {
                return Err(Error::input(format!("stair {stair} cannot hold {coins} coins")).hint("give 0 or more"));
            }
            // All the coins can end up on one stair.
            let overflow = || Error::input("there are too many coins for 64 bits").hint("count them in `Int`");
            total = total.checked_sum(coins.clone()).ok_or_else(overflow)?;
            stairs.extend((coins > N::from(0)).then_some((stair, coins)));
        }
        stairs.sort_unstable();
        stairs.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 = earlier.1.clone() + later.1.clone();
            }
            is_same
        });
        Ok(Staircase { stairs })
    }

    /// Each occupied stair with its coins, from the bottom up.
    pub fn occupied(&self) -> &[(N, N)] {
        &self.stairs
    }

    /// The coins on a stair, in logarithmic time.
    pub fn coins_on(&self, stair: &N) -> N {
        let found = self.stairs.binary_search_by(|(other, _)| other.cmp(stair));
        found.map_or(N::from(0), |index| self.stairs[index].1.clone())
    }

    /// The Grundy value: the xor of the coins on the odd stairs.
    pub fn value(&self) -> N {
        value_of(self.stairs.iter().cloned())
    }

    /// The winning moves, from the bottom up. A stair offers at most one.
    pub fn winning_moves(&self) -> impl Iterator<Item = Step<N>> {
        steps_to_zero(self.stairs.iter().cloned(), self.value())
    }

    /// The position after a move, or an error that says why the move is illegal.
    pub fn after(&self, step: &Step<N>) -> Result<Staircase<N>> {
        let (Step { stair, coins }, held) = (step.clone(), self.coins_on(&step.stair));
        if coins < N::from(1) {
            return Err(Error::input("a move takes at least one coin"));
        }
        if coins > held {
            return Err(Error::input(format!("stair {stair} holds {held}, so {coins} cannot leave it")));
        }
        let others = self.stairs.iter().filter(|other| other.0 != step.stair).cloned();
        let landed = (stair > N::from(1)).then(|| (stair.clone() - N::from(1), coins.clone()));
        Staircase::sparse(others.chain([(stair, held - coins)]).chain(landed))
    }

    /// What a legal move xors into the value.
    fn value_change(&self, step: &Step<N>) -> N {
        if is_odd(&step.stair) {
            let pile = self.coins_on(&step.stair);
            pile.clone() ^ (pile - step.coins.clone())
        } else {
            let pile = self.coins_on(&(step.stair.clone() - N::from(1)));
            pile.clone() ^ (pile + step.coins.clone())
        }
    }

    fn moves(&self) -> impl Iterator<Item = Step<N>> {
        self.stairs.iter().flat_map(|(stair, held)| {
            let counts = (1..).map(N::from).take_while(move |coins| coins <= held);
            counts.map(|coins| Step { stair: stair.clone(), coins })
        })
    }

    /// The stairs that a move is shown with: all of them, unless the staircase is tall.
    fn stairs_shown(&self, step: &Step<N>) -> (Vec<N>, bool) {
        let top = &self.stairs[self.stairs.len() - 1].0;
        if *top <= N::from(TALLEST_SPELLED_OUT) {
            return ((1..).map(N::from).take_while(|stair| stair <= top).collect(), true);
        }
        let pair = [step.stair.clone() - N::from(1), step.stair.clone()];
        (pair.into_iter().filter(|stair| *stair > N::from(0)).collect(), false)
    }

    fn describe(&self, step: &Step<N>) -> Move {
        let (stairs, is_whole) = self.stairs_shown(step);
        let spell = |moved: N| {
            let items = stairs.iter().map(|stair| {
                let coins = match self.coins_on(stair) {
                    held if *stair == step.stair => held - moved.clone(),
                    held if *stair == step.stair.clone() - N::from(1) => held + moved.clone(),
                    held => held,
                };
                if is_whole { coins.to_string() } else { format!("{coins} on stair {stair}") }
            });
            items.collect::<Vec<_>>().join(if is_whole { " " } else { ", " })
        };
        let notation = format!("{} from {}", step.coins, step.stair);
        Move::new("step", spell(N::from(0)), spell(step.coins.clone())).typed_as(notation)
    }
}

impl<N: Natural> Playable for Staircase<N> {
    fn draw(&self) -> String {
        let Some((top, _)) = self.stairs.last() else { return "no coins are left".into() };
        let width = top.to_string().len();
        let line = |(stair, coins): &(N, N)| format!("stair {:>width$}: {coins}", stair.to_string());
        report::joined(self.stairs.iter().rev().map(line), "\n")
    }

    fn move_help(&self) -> String {
        let stair = self.stairs.last().map_or(N::from(3), |(stair, _)| stair.clone());
        format!("Type how many coins go down, and from which stair, such as `1 from {stair}`.")
    }

    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        let value = self.value();
        let reason = "In Staircase Nim the value is the xor of the coins on the odd stairs.";
        let explain = |step: Step<N>| {
            let after: Int = (value.clone() ^ self.value_change(&step)).into();
            ExplainedMove::new(self.describe(&step), Winner::first_if(after.is_zero()), Some(after))
        };
        // A move spells out its stairs before and after, and that cannot be interrupted.
        let spelled = self.stairs.iter().take(TALLEST_SPELLED_OUT as usize);
        let spelling: Duration = spelled.map(|(_, coins)| decimal_time(&coins.clone().into())).sum();
        let solution = Solution::of_value(value.clone().into(), reason);
        if let Err(stop) = budget.reserve_time(4 * spelling, "writing a move") {
            return report::extend(solution, |_| if options.value_only { Ok(()) } else { Err(stop) });
        }
        report::with_moves(
            solution,
            options,
            budget,
            || self.winning_moves().count().into(),
            self.winning_moves().map(|step| self.describe(&step)),
            self.moves().map(explain),
        )
    }

    fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        report::first(self.moves().map(|step| self.describe(&step)), limit, budget)
    }

    fn play(&self, notation: &str, _: &Budget) -> Result<Box<dyn Playable>> {
        match notation.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            [coins, "from", stair] | [coins, "from", "stair", stair] => {
                Ok(Box::new(self.after(&Step { stair: natural::parse(stair)?, coins: natural::parse(coins)? })?))
            }
            _ => Err(Error::input(format!("`{notation}` is not a move")).hint(self.move_help())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Oracle, check_playable, solved};

    fn options(counts: &[u64]) -> Vec<Vec<u64>> {
        let mut options = Vec::new();
        for (stair, &held) in counts.iter().enumerate() {
            for coins in 1..=held {
                let mut next = counts.to_vec();
                next[stair] -= coins;
                if stair > 0 {
                    next[stair - 1] += coins;
                }
                options.push(next);
            }
        }
        options
    }

    #[test]
    fn theory_matches_play() {
        let (mut random, mut oracle) = (fastrand::Rng::with_seed(1), Oracle::new(|counts: &Vec<u64>| options(counts)));
        for _ in 0..300 {
            let counts: Vec<_> = (0..random.usize(..6)).map(|_| random.u64(..4)).collect();
            let stairs = Staircase::new(counts.clone()).unwrap();
            oracle.check(&counts, &stairs);
            check_playable(&stairs);
        }
    }

    #[test]
    fn counts_pass_64_bits() {
        let huge = Int::from(10).pow(30);
        let stairs = Staircase::new([huge.clone(), 5.into(), huge.clone() + 1]).unwrap();
        let solution = solved(&stairs);
        assert_eq!((solution.value, solution.winning_moves), (Some(1.into()), Some(2.into())));
        assert!(solution.explained.is_none() && solution.reasons[1].contains("moves to explain"));
        assert!(Staircase::new([u64::MAX, 1]).is_err());
    }

    #[test]
    fn a_tall_staircase_shows_only_the_stairs_that_change() {
        let stairs = Staircase::sparse([(u64::MAX, 1), (u64::MAX, 2)]).unwrap();
        assert_eq!(solved(&stairs).moves[0].to, format!("3 on stair {}, 0 on stair {}", u64::MAX - 1, u64::MAX));
    }

    #[test]
    fn bad_positions_and_moves_are_refused() {
        assert!(Staircase::new([Int::from(-1)]).unwrap_err().message().contains("stair 1"));
        let stairs = Staircase::new([2u64]).unwrap();
        for typed in ["3 from 1", "0 from 1", "1 from 0", "1 from 2", "x from 1", ""] {
            assert!(stairs.play(typed, &Budget::unlimited()).is_err(), "{typed}");
        }
    }
}
