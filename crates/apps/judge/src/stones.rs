//! Just Another Game of Stones (ICPC 2020 Nanjing J): Nim on ranges of piles that keep rising.

use std::ops::Range;

use grundy_core::{Budget, Result};
use grundy_games::NimPiles;

use crate::{Reader, Writer};

const RAISE: u64 = 1;
const ASK: u64 = 2;

/// Operations are read this many at a time, so that the piles of each can be fetched a few operations ahead.
const BATCH: u64 = 1024;
const AHEAD: usize = 3;

struct Operation {
    kind: u64,
    range: Range<usize>,
    size: u32,
}

pub(crate) fn solve(input: &mut Reader<'_>, output: &mut Writer<'_>, budget: &Budget) -> Result<()> {
    let count = input.number("the number of piles", 1..=u32::MAX.into())?;
    let operations = input.number("the number of operations", 0..=u64::MAX)?;
    let sizes = (0..count).map(|_| read_size(input)).collect::<Result<Vec<_>>>()?;
    budget.reserve(16 * sizes.len())?;
    let mut piles = NimPiles::new(&sizes);
    let (mut operations_left, mut batch) = (operations, Vec::new());
    while operations_left > 0 {
        batch.clear();
        for _ in 0..operations_left.min(BATCH) {
            batch.push(read_operation(input, count)?);
        }
        for (index, Operation { kind, range, size }) in batch.iter().enumerate() {
            if let Some(later) = batch.get(index + AHEAD) {
                piles.prefetch(later.range.clone(), later.kind == ASK);
            }
            match *kind {
                RAISE => piles.raise(range.clone(), *size),
                _ => output.number(piles.count_winning_moves(range.clone(), *size) as u64),
            }
        }
        operations_left -= batch.len() as u64;
    }
    Ok(())
}

fn read_operation(input: &mut Reader<'_>, count: u64) -> Result<Operation> {
    let kind = input.number("the kind of operation", RAISE..=ASK)?;
    let first = input.number("the first pile of a range", 1..=count)?;
    let last = input.number("the last pile of a range", 1..=count)?;
    if first > last {
        return Err(input.error(format!("the range {first} to {last} runs backwards")).hint("l must be at most r"));
    }
    Ok(Operation { kind, range: first as usize - 1..last as usize, size: read_size(input)? })
}

fn read_size(input: &mut Reader<'_>) -> Result<u32> {
    Ok(input.number("a pile's size", 0..=u32::MAX.into())? as u32)
}
