//! Just Another Game of Stones (ICPC 2020 Nanjing J): Nim on ranges of piles that keep rising.

use grundy_core::{Budget, Result};
use grundy_games::NimPiles;

use crate::{Reader, Writer};

const RAISE: u64 = 1;
const ASK: u64 = 2;

pub(crate) fn solve(input: &mut Reader<'_>, output: &mut Writer<'_>, budget: &Budget) -> Result<()> {
    let count = input.number("the number of piles", 1..=u32::MAX.into())?;
    let operations = input.number("the number of operations", 0..=u64::MAX)?;
    let sizes = (0..count).map(|_| read_size(input)).collect::<Result<Vec<_>>>()?;
    budget.reserve(16 * sizes.len())?;
    let mut piles = NimPiles::new(&sizes);
    for _ in 0..operations {
        let kind = input.number("the kind of operation", RAISE..=ASK)?;
        let first = input.number("the first pile of a range", 1..=count)?;
        let last = input.number("the last pile of a range", 1..=count)?;
        if first > last {
            return Err(input.error(format!("the range {first} to {last} runs backwards")).hint("l must be at most r"));
        }
        let (range, size) = (first as usize - 1..last as usize, read_size(input)?);
        match kind {
            RAISE => piles.raise(range, size),
            _ => output.number(piles.count_winning_moves(range, size) as u64),
        }
    }
    Ok(())
}

fn read_size(input: &mut Reader<'_>) -> Result<u32> {
    Ok(input.number("a pile's size", 0..=u32::MAX.into())? as u32)
}
