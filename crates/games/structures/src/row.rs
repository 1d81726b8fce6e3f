//! Winning play in the game of removing runs from a row (AtCoder ABC278 G).

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use grundy_core::{Error, Result};

/// Adjacent cards. Cards are numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// The first card.
    pub first: u64,
    /// How many cards there are.
    pub length: u64,
}

/// A player who chooses whether to start, and then beats any opponent.
///
/// Cards lie in a row. A move removes a run of cards that are all still there and whose length is in a given range, and
/// whoever cannot move loses. If an allowed length has the parity of the row, the strategy removes it from the middle
/// and mirrors every move from then on. Otherwise just one length is allowed, and it plays by Grundy values.
///
/// # Complexity
/// A mirrored reply takes O(log moves), on a row of any length. A reply by values takes O(cards).
///
/// ```
/// use grundy_games::{RowStrategy, Run};
///
/// let mut player = RowStrategy::new(10, 1..=2, || unreachable!("mirroring needs no values"))?;
/// assert_eq!(player.opening(), Some(Run { first: 5, length: 2 }));
/// assert_eq!(player.reply(Run { first: 2, length: 1 })?, Run { first: 9, length: 1 });
/// assert!(player.reply(Run { first: 4, length: 2 }).is_err());
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RowStrategy {
    cards: u64,
    lengths: RangeInclusive<u64>,
    /// The length of each unbroken stretch, by its first card.
    stretches: BTreeMap<u64, u64>,
    /// The Grundy value of each length, or `None` when mirroring.
    values: Option<Vec<u64>>,
    opening: Option<Run>,
}

impl RowStrategy {
    /// Prepares to play on a row of `cards`, and makes the opening move if starting wins.
    ///
    /// Only if mirroring fails does it call `values`, for the Grundy values of rows of 0 to `cards` cards.
    pub fn new(
        cards: u64,
        lengths: RangeInclusive<u64>,
        values: impl FnOnce() -> Result<Vec<u64>>,
    ) -> Result<RowStrategy> {
        let (shortest, longest) = (*lengths.start(), *lengths.end());
        if shortest == 0 || shortest > longest {
            return Err(Error::input(format!("a move cannot remove {shortest} to {longest} cards"))
                .hint("the shortest length is at least 1, and at most the longest"));
        }
        if cards == u64::MAX {
            return Err(Error::input(format!("a row has fewer than {cards} cards")));
        }
        let mut strategy = RowStrategy { cards, lengths, stretches: [(1, cards)].into(), values: None, opening: None };
        let Some(spare) = cards.checked_sub(shortest) else { return Ok(strategy) };
        let middle = Run { first: spare / 2 + 1, length: shortest + spare % 2 };
        strategy.opening = if middle.length <= longest {
            Some(middle)
        } else {
            let values = values()?;
            let &value = values.get(cards as usize).ok_or_else(wrong_values)?;
            let opening = (value != 0).then(|| strategy.move_to_zero(&values)).transpose()?;
            strategy.values = Some(values);
            opening
        };
        strategy.opening.map(|opening| strategy.remove(opening)).transpose()?;
        Ok(strategy)
    }

    /// The first move, which has been made, or `None` if the opponent is to start.
    pub fn opening(&self) -> Option<Run> {
        self.opening
    }

    /// Makes the opponent's move and a winning reply. An illegal move is an error, and changes nothing.
    pub fn reply(&mut self, opponent: Run) -> Result<Run> {
        self.remove(opponent)?;
        let reply = match &self.values {
            Some(values) => self.move_to_zero(values)?,
            None => Run { first: self.cards - (opponent.first - 1) - opponent.length + 1, length: opponent.length },
        };
        self.remove(reply)?;
        Ok(reply)
    }

    fn remove(&mut self, Run { first, length }: Run) -> Result<()> {
        if !self.lengths.contains(&length) {
            let (shortest, longest) = (self.lengths.start(), self.lengths.end());
            return Err(Error::input(format!("a move removes {shortest} to {longest} cards, not {length}")));
        }
        let Some(last) = first.checked_add(length - 1).filter(|&last| first >= 1 && last <= self.cards) else {
            return Err(Error::input(format!(
                "the move `{first} {length}` leaves the row of cards 1 to {}",
                self.cards
            )));
        };
        let (start, end) = self.stretches.range(..=first).next_back().map_or((0, 0), |(&at, &size)| (at, at + size));
        if last >= end {
            return Err(Error::input(format!("card {} has already been removed", first.max(end))));
        }
        self.stretches.insert(start, first - start);
        self.stretches.insert(last + 1, end - last - 1);
        Ok(())
    }

    fn move_to_zero(&self, values: &[u64]) -> Result<Run> {
        let (value, length) = (|cards: u64| values[cards as usize], *self.lengths.start());
        let total = self.stretches.values().fold(0, |total, &cards| total ^ value(cards));
        // By the definition of mex, a stretch has a move to every value below its own.
        let lowerable = self.stretches.iter().find(|&(_, &cards)| value(cards) ^ total < value(cards));
        let found = lowerable.and_then(|(&start, &cards)| {
            let rest = cards.checked_sub(length)?;
            let left = (0..=rest / 2).find(|&left| value(left) ^ value(rest - left) == value(cards) ^ total)?;
            Some(Run { first: start + left, length })
        });
        found.ok_or_else(wrong_values)
    }
}

fn wrong_values() -> Error {
    Error::input("the values given are not the Grundy values of this game")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Oracle;

    fn bits(run: Run) -> u32 {
        ((1 << run.length) - 1) << (run.first - 1)
    }

    fn legal_moves(row: u32, lengths: &RangeInclusive<u64>) -> Vec<Run> {
        let runs = lengths.clone().flat_map(|length| (1..=12).map(move |first| Run { first, length }));
        runs.filter(|&run| row & bits(run) == bits(run)).collect()
    }

    /// The opponent tries every line of play, and must run out of moves first in each.
    fn assert_wins(player: &RowStrategy, row: u32, seen: &mut std::collections::HashSet<u32>) {
        if !seen.insert(row) {
            return;
        }
        for attempt in legal_moves(row, &player.lengths) {
            let (mut player, row) = (player.clone(), row ^ bits(attempt));
            let reply = player.reply(attempt).unwrap();
            assert!(legal_moves(row, &player.lengths).contains(&reply));
            assert_wins(&player, row ^ bits(reply), seen);
        }
    }

    #[test]
    fn beats_every_line_of_play() {
        for lengths in (1..=6).flat_map(|shortest| (shortest..=7).map(move |longest| shortest..=longest)) {
            let options = |&row: &u32| legal_moves(row, &lengths).into_iter().map(|run| row ^ bits(run)).collect();
            let mut oracle = Oracle::new(options);
            for cards in 0..=12 {
                let values = || Ok((0..=cards).map(|cards| oracle.value(&((1 << cards) - 1))).collect());
                let player = RowStrategy::new(cards, lengths.clone(), values).unwrap();
                let row = (1 << cards) - 1;
                assert!(player.opening().is_none_or(|opening| legal_moves(row, &lengths).contains(&opening)));
                assert_wins(&player, row ^ player.opening().map_or(0, bits), &mut Default::default());
            }
        }
    }

    #[test]
    fn illegal_moves_say_why() {
        let mut player = RowStrategy::new(9, 1..=2, || unreachable!()).unwrap();
        let cases =
            [(1, 3, "not 3"), (9, 2, "leaves the row"), (0, 1, "leaves"), (u64::MAX, 2, "leaves"), (4, 2, "card 5")];
        for (first, length, cause) in cases {
            assert!(player.reply(Run { first, length }).unwrap_err().message().contains(cause));
        }
    }

    #[test]
    fn wrong_values_are_an_error() {
        for values in [vec![], vec![0, 0, 1, 1, 2, 7]] {
            assert!(RowStrategy::new(5, 2..=2, || Ok(values)).is_err());
        }
    }
}
