//! Gra (POI 2004): count the winning moves of jumping pawns.

use grundy_core::{Budget, Result};
use grundy_games::PawnTally;

use crate::{Reader, Writer};

pub(crate) fn solve(input: &mut Reader<'_>, output: &mut Writer<'_>, _: &Budget) -> Result<()> {
    let last_square = input.number("the number of squares", 1..=u64::MAX)?;
    let pawns = input.number("the number of pawns", 0..=last_square - 1)?;
    let (mut tally, mut previous) = (PawnTally::new(last_square, pawns), 0);
    let refused = input.each_number(pawns, "a pawn's square", 1..=last_square - 1, |square, _| {
        let is_in_order = square > previous;
        if is_in_order {
            tally.push(square);
            previous = square;
        }
        is_in_order
    })?;
    if let Some(square) = refused {
        return Err(match square == previous {
            true => input.error(format!("two pawns are on square {square}")),
            false => input.error(format!("square {square} follows {previous}")).hint("list them in increasing order"),
        });
    }
    output.number(tally.count_winning_moves() as u64);
    Ok(())
}
