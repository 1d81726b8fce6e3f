//! Formulas that are offered without a proof, and the tests that they must pass first.

mod scaled;
mod spot;

use grundy_core::{Budget, Int, Result, StepBudget, with_deep_stack};
use grundy_kernel::{Formula, Subject};
use grundy_rules::Rules;
pub use spot::obeys_the_rules;

use crate::fit::Data;
use crate::{Conjecture, Effort, Samples, propose, word_values};

/// Works out the values or outcomes of a subject with every field below a side, within the steps of the budget.
pub type Tabulate<'a> = dyn Fn(&Rules, &Subject, usize, &Budget) -> Result<Samples> + Sync + 'a;

/// The steps for a table without which there is no conjecture, and for one that only adds evidence.
const NEEDED_STEPS: u64 = 400_000_000;
const SPARE_STEPS: u64 = 30_000_000;

/// The most cells in a table, and in one that formulas are fitted to.
const LARGEST_TABLE: usize = 1 << 20;
const LARGEST_FIT: usize = 1 << 16;

/// Testing ends once the table is this many times as large as the one that was fitted.
const AMPLE: usize = 64;

/// A table must go this many times as far as the largest size that the rules mention.
const HEADROOM: usize = 4;

/// Conjectures for a subject, best first; often there are none.
///
/// Each formula is fitted to one table and tested on a table at least four times as large, which also goes well past
/// the largest size that the rules mention. Where the constants of the rules are too large for that, it is fitted to
/// the same game with small constants, as a formula in those constants, and tested with other ones.
/// Last, it must obey the rules
/// themselves at some dozens of sizes far beyond any table.
///
/// The result depends only on the arguments.
pub fn conjecture(
    rules: &Rules,
    subject: &Subject,
    tabulate: &Tabulate<'_>,
    budget: &Budget,
) -> Result<Vec<Conjecture>> {
    let study = Study { rules, subject, tabulate, budget };
    with_deep_stack(|| {
        let scaled = study.scaled()?;
        if scaled.is_empty() { study.direct() } else { Ok(scaled) }
    })
}

struct Study<'a> {
    rules: &'a Rules,
    subject: &'a Subject,
    tabulate: &'a Tabulate<'a>,
    budget: &'a Budget,
}

impl Study<'_> {
    /// Fits and tests on ever larger tables of the game itself.
    fn direct(&self) -> Result<Vec<Conjecture>> {
        let least_side = &self.rules.mentions().largest * HEADROOM;
        let sides = self.sides();
        if sides.last().is_none_or(|&side| Int::from(side) < least_side) {
            return Ok(Vec::new());
        }
        let (mut standing, mut fitted, mut checked) = (Vec::<spot::Tested>::new(), 0, 0);
        for (round, side) in sides.into_iter().enumerate() {
            let is_tested = !standing.is_empty() && checked > fitted && Int::from(checked) >= least_side;
            if (is_tested && self.cells(checked) >= AMPLE * self.cells(fitted))
                || (standing.is_empty() && self.cells(side) > LARGEST_FIT)
            {
                break;
            }
            let steps = if is_tested { SPARE_STEPS } else { NEEDED_STEPS };
            let Some(samples) = self.table(self.rules, self.subject, side, steps)? else { break };
            checked = side;
            self.budget.spend((10 * standing.len() * self.cells(side)) as u64)?;
            standing.retain(|tested| agrees(&tested.formula, &samples));
            if standing.is_empty() && self.cells(side) <= LARGEST_FIT {
                let effort = if round < 2 { Effort::Deep } else { Effort::Quick };
                standing = self.spot_tested(propose(self.subject, &samples, effort, self.budget)?)?;
                fitted = side;
            }
        }
        if checked <= fitted || Int::from(checked) < least_side {
            return Ok(Vec::new());
        }
        let evidence = format!("fitted up to {} and checked up to {}", fitted - 1, checked - 1);
        Ok(standing.into_iter().map(|tested| tested.into_conjecture(checked, &evidence)).collect())
    }

    /// The sides of the tables. Each table has at least four times the cells of the one before.
    fn sides(&self) -> Vec<usize> {
        let (first, growth) = match self.subject.names().len() {
            0 => return Vec::new(),
            1 => (256, 4),
            2 => (32, 2),
            3 => (12, 2),
            4 => (8, 2),
            _ => (4, 2),
        };
        let sides = std::iter::successors(Some(first), |side| Some(side * growth));
        sides.take_while(|&side| self.cells(side) <= LARGEST_TABLE).collect()
    }

    fn cells(&self, side: usize) -> usize {
        side.saturating_pow(self.subject.names().len() as u32)
    }

    fn spot_tested(&self, formulas: Vec<Formula>) -> Result<Vec<spot::Tested>> {
        formulas.into_iter().filter_map(|formula| spot::test(self.rules, formula, self.budget).transpose()).collect()
    }

    /// A table, unless it needs more than `steps`.
    fn table(&self, rules: &Rules, subject: &Subject, side: usize, steps: u64) -> Result<Option<Samples>> {
        let steps = StepBudget { steps, budget: self.budget };
        Ok(steps.survive((self.tabulate)(rules, subject, side, &steps.attempt()))?.ok())
    }
}

fn agrees(formula: &Formula, samples: &Samples) -> bool {
    let subject = formula.subject();
    // A recurrence that holds throughout a table, down to its base cases, gives the values of that table.
    let earlier = formula.is_recurrence().then(|| Data::of(subject, samples));
    let find = |fields: &[i64]| earlier.as_ref()?.find(fields);
    samples
        .all_in_box(subject.about(), |fields, target| word_values::value(formula.term(), fields, &find) == Some(target))
}
