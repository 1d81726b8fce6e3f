//! Generalized Subtraction Game (AtCoder ABC278 G): choose a side, and beat the judge.

use grundy::{Game, TableOptions};
use grundy_core::{Budget, Error, Result};
use grundy_games::{RowStrategy, Run};

use crate::{Reader, Writer};

/// The table of values takes quadratic time, so a row that needs one may be this long. Mirroring has no limit.
const LONGEST_TABLED: u64 = 100_000;

pub(crate) fn solve(input: &mut Reader<'_>, output: &mut Writer<'_>, budget: &Budget) -> Result<()> {
    let cards = input.number("the number of cards", 1..=u64::MAX - 1)?;
    let shortest = input.number("the shortest move", 1..=u64::MAX)?;
    let longest = input.number("the longest move", shortest..=u64::MAX)?;
    let strategy = RowStrategy::new(cards, shortest..=longest, || row_values(cards, shortest, budget));
    let mut strategy = strategy.map_err(|error| error.at(input.place()))?;
    output.line(if strategy.opening().is_some() { "First" } else { "Second" });
    let mut own_move = strategy.opening();
    loop {
        if let Some(Run { first, length }) = own_move {
            output.line(&format!("{first} {length}"));
        }
        output.flush()?;
        let Some(theirs) = read_move(input)? else { break };
        own_move = Some(strategy.reply(theirs).map_err(|error| error.at(input.place()))?);
    }
    input.hang_up();
    Ok(())
}

/// The judge's move, or `None` if it ends the game.
fn read_move(input: &mut Reader<'_>) -> Result<Option<Run>> {
    match (read_field(input, "the first card of a move")?, read_field(input, "the length of a move")?) {
        (None, None) | (Some(0), Some(0)) => Ok(None),
        (Some(first), Some(length)) => Ok(Some(Run { first, length })),
        _ => Err(input.error("a move cannot hold -1").hint("the judge ends the game with `0 0` or `-1 -1`")),
    }
}

/// A number, or `None` for -1.
fn read_field(input: &mut Reader<'_>, what: &str) -> Result<Option<u64>> {
    if input.word(what, Reader::LONGEST_TOKEN)? == b"-1" { Ok(None) } else { input.token_as_number(what).map(Some) }
}

/// The Grundy values of rows of 0 to `cards` cards, when a move removes exactly `length`.
fn row_values(cards: u64, length: u64, budget: &Budget) -> Result<Vec<u64>> {
    if cards > LONGEST_TABLED {
        return Err(Error::input(format!("{cards} cards are too many for a game that mirroring does not win"))
            .hint(format!("such a game may have {LONGEST_TABLED} cards")));
    }
    let length = length.to_string();
    let game = Game::new("interval", &[("l", &length), ("r", &length)], budget)?;
    let mut options = TableOptions::up_to(cards);
    // Most of these games have no known period, so a search for a law would only take time from the table.
    options.no_laws = true;
    Ok(game.table(&options, budget)?.values().flatten().collect())
}
