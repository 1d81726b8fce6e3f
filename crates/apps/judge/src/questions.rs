//! Problems that are one prepared question about a game of the catalog, asked of each case `N M`.

use grundy::{Datum, Game};
use grundy_core::{Budget, Error, Int, Result};

use crate::{Reader, Writer};

/// A problem whose input is `T` and then T cases, with one count for each.
pub(crate) struct Cases {
    pub game: &'static str,
    /// In the names `n` and `m`.
    pub question: &'static str,
    /// What messages call the two numbers.
    pub numbers: [&'static str; 2],
    /// The least that each may be.
    pub least: u64,
    pub modulus: Option<u64>,
}

impl Cases {
    pub fn solve(&self, input: &mut Reader<'_>, output: &mut Writer<'_>, budget: &Budget) -> Result<()> {
        let mut cases = Vec::new();
        for _ in 0..input.number("the number of cases", 0..=u64::MAX)? {
            let mut number = |what| input.number(what, self.least..=u64::MAX);
            cases.push([number(self.numbers[0])?, number(self.numbers[1])?]);
        }
        let (game, modulus) = (Game::new(self.game, &[], budget)?, self.modulus.map(Int::from));
        let mut prepared = game.prepare(self.question, &["n", "m"], modulus.as_ref(), budget)?;
        let answer = prepared.answer_all(cases.iter().map(|case| case.map(Int::from)), budget)?;
        match answer.value {
            Some(Datum::List(counts)) if answer.status.is_certain() => {
                counts.iter().for_each(|count| write(count, output));
                Ok(())
            }
            // The format has no way to mark an answer as a guess.
            _ => budget.check().and(Err(Error::out_of_reach(answer.reasons.join(" ")))),
        }
    }
}

fn write(count: &Datum, output: &mut Writer<'_>) {
    match count {
        Datum::Int(count) if let Ok(word) = u64::try_from(count) => output.number(word),
        count => output.line(&count.to_string()),
    }
}
