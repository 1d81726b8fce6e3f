//! The sum of many values.

use grundy_core::{Int, Meter, Result};

use super::store::Forms;
use super::table::Form;
use crate::number_up_star::NumberUpStar;

impl Forms {
    /// The sum of the values.
    pub fn total(&mut self, values: Vec<Form>, meter: &mut Meter) -> Result<Form> {
        self.total_of_copies(values.into_iter().map(|value| (value, Int::ONE)).collect(), meter)
    }

    /// The sum of so many copies of each value. A value cancels its negative before anything is added, and the coldest
    /// are added first, which keeps the sums on the way small.
    pub fn total_of_copies(&mut self, terms: Vec<(Form, Int)>, meter: &mut Meter) -> Result<Form> {
        let (mut closed_total, mut open) = (NumberUpStar::default(), Vec::new());
        for (value, copies) in terms {
            meter.add(8 + closed_total.bits() as u64 / 64)?;
            match self.as_closed(value) {
                Some(closed) => closed_total = &closed_total + &(closed * &copies),
                None => open.push((value, copies)),
            }
        }
        if open.len() > 2 {
            open = self.collected(open, meter)?;
        }
        let mut total = Form::ZERO;
        for (value, copies) in open {
            let multiple = self.multiply(value, &copies, meter)?;
            total = self.add(total, multiple, meter)?;
        }
        self.add(total, self.closed(&closed_total), meter)
    }

    /// The same terms in order of temperature, with one for each value and its negative.
    fn collected(&mut self, terms: Vec<(Form, Int)>, meter: &mut Meter) -> Result<Vec<(Form, Int)>> {
        let mut keyed = Vec::new();
        for (value, copies) in terms {
            let (temperature, negative) = (self.temperature(value, meter)?, self.negate(value, meter)?);
            keyed.push((temperature, value.min(negative), if negative < value { -copies } else { copies }));
        }
        keyed.sort_unstable();
        let runs = keyed.chunk_by(|a, b| a.1 == b.1);
        Ok(runs.map(|run| (run[0].1, run.iter().map(|term| &term.2).sum())).collect())
    }
}
