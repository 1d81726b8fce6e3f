//! A subject's deep table, from one round of the search for a law to the next.

use grundy_automata::Numeration;
use grundy_core::{Result, StepBudget};
use grundy_kernel::Subject;
use grundy_rules::Rules;

use crate::guess::{DeepTable, Guess};
use crate::table::Table;

pub(super) enum Deepening {
    /// The rules are not local so far. They may be so past an exception that a longer table covers.
    NotBegun,
    /// The table, and the last guess that it gave.
    Going(Box<DeepTable>, Option<Guess>),
    Ended,
}

impl Deepening {
    /// Begins from this table, in the first base in which the rules are local.
    pub fn begin(
        &mut self,
        rules: &Rules,
        subject: &Subject,
        table: &Table,
        numerations: &[Numeration],
        steps: StepBudget<'_>,
    ) -> Result<()> {
        for &numeration in numerations.iter().filter(|&&numeration| numeration != Numeration::Fibonacci) {
            if matches!(self, Deepening::NotBegun)
                && let Ok(deep) = steps.survive(DeepTable::new(rules, subject, table, numeration, &steps.attempt()))?
            {
                *self = Deepening::Going(Box::new(deep), None);
            }
        }
        Ok(())
    }

    /// Whether its last guess is still worth proving.
    pub fn has_guess(&self, dismissed: &[Guess]) -> bool {
        matches!(self, Deepening::Going(_, Some(guess)) if !dismissed.contains(guess))
    }

    /// The last guess or, if that is dismissed, the next one within the steps.
    pub fn guess(&mut self, dismissed: &[Guess], steps: StepBudget<'_>) -> Result<Option<Guess>> {
        let needs_another = !self.has_guess(dismissed);
        let Deepening::Going(table, guess) = self else { return Ok(None) };
        if needs_another {
            match steps.survive(table.next_guess(&steps.attempt()))? {
                Ok(law) => *guess = Some(vec![law]),
                Err(stop) if stop.wants_steps() => *guess = None,
                Err(_) => {
                    *self = Deepening::Ended;
                    return Ok(None);
                }
            }
        }
        Ok(guess.clone())
    }
}
