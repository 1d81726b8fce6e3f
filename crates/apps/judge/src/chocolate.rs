//! Chocolate (Luogu P9387): count the winning bites from bars of lengths 1 to N and one of length M.

use grundy_core::{Budget, Result};

use crate::questions::Cases;
use crate::{Reader, Writer};

const CASES: Cases = Cases {
    game: "chocolate",
    question: "winning_moves(sum(bar(i) for i in 1..n) + bar(m))",
    numbers: ["the length N", "the length M"],
    least: 0,
    modulus: Some(1_000_000_007),
};

pub(crate) fn solve(input: &mut Reader<'_>, output: &mut Writer<'_>, budget: &Budget) -> Result<()> {
    CASES.solve(input, output, budget)
}
