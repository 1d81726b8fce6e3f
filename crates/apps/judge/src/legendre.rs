//! Lieges of Legendre (Codeforces 603C). The values come from the catalog's rules, through a law that is proved here.

use grundy::{Datum, Game};
use grundy_core::{Budget, Error, Result};

use crate::{Reader, Writer};

pub(crate) fn solve(input: &mut Reader<'_>, output: &mut Writer<'_>, budget: &Budget) -> Result<()> {
    let count = input.number("the number of piles", 0..=u64::MAX)?;
    let copies = input.number("k", 0..=u64::MAX)?;
    let piles = (0..count).map(|_| input.number("a pile's size", 0..=u64::MAX)).collect::<Result<Vec<_>>>()?;
    let answer = Game::new("legendre", &[("k", &copies.to_string())], budget)?.value_of_heaps(&piles, budget)?;
    match answer.value {
        Some(Datum::Int(value)) if answer.status.is_certain() => {
            output.line(if value.is_zero() { "Nicky" } else { "Kevin" });
            Ok(())
        }
        // The format has no way to mark an answer as a guess.
        _ => budget.check().and(Err(Error::out_of_reach(answer.reasons.join(" ")))),
    }
}
