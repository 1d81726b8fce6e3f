//! A Game With a Sheet of Paper (CodeChef SHGAME): count the cells whose marking wins for the first player.

use grundy_core::{Budget, Result};

use crate::questions::Cases;
use crate::{Reader, Writer};

const CASES: Cases = Cases {
    game: "paper",
    question: "count(for x in 1..n for y in 1..m if wins(sheet(x - 1, n - x, y - 1, m - y)))",
    numbers: ["the side N", "the side M"],
    least: 1,
    modulus: None,
};

pub(crate) fn solve(input: &mut Reader<'_>, output: &mut Writer<'_>, budget: &Budget) -> Result<()> {
    CASES.solve(input, output, budget)
}
