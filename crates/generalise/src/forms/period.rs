//! Finding the period of a table of canonical forms.

use grundy_core::{Meter, Result};
use grundy_kernel::FormPeriod;
use grundy_values::{CanonicalForm, Dyadic, Forms, Side};

/// The least period that the second half of a table follows, if it shows there at least twice. `None` in the table is a
/// part that does not exist.
pub(super) fn fit(table: &[Option<CanonicalForm>], meter: &mut Meter) -> Result<Option<FormPeriod>> {
    // Each value is its left stop plus the rest, and a saltus changes only the stop.
    let (mut forms, mut split) = (Forms::new(), Vec::new());
    for value in table {
        let form = value.as_ref().map(|value| forms.import(value, meter)).transpose()?;
        let stop = form.map(|form| forms.stop(form, Side::Left).clone());
        let rest = form.zip(stop.as_ref()).map(|(form, stop)| forms.add(form, forms.number(-stop), meter));
        split.push(stop.zip(rest.transpose()?));
    }
    for length in 1..=table.len() / 4 {
        let pairs = || split.iter().zip(&split[length..]).rev();
        let rise = pairs().find_map(|(earlier, later)| Some(&later.as_ref()?.0 - &earlier.as_ref()?.0));
        let Some(saltus) = rise else { continue };
        let repeats = |pair: &(&Option<(Dyadic, _)>, &Option<(Dyadic, _)>)| match pair {
            (Some(earlier), Some(later)) => earlier.1 == later.1 && &earlier.0 + &saltus == later.0,
            (earlier, later) => earlier.is_none() && later.is_none(),
        };
        let matched = pairs().take_while(repeats).count();
        meter.add(10 + 5 * matched as u64)?;
        let preperiod = table.len() - length - matched;
        if preperiod <= table.len() / 2 {
            let values =
                table[..preperiod + length].iter().map(|it| it.clone().unwrap_or(Dyadic::ZERO.into())).collect();
            return Ok(Some(FormPeriod { preperiod, values, saltus }));
        }
    }
    Ok(None)
}
