//! Tuples and bags of positions in a game with two sides, from the histogram of their canonical forms.

mod closed;
mod power;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use grundy_core::{Int, Meter, Result};
use grundy_rules::ir::Choice;
use grundy_values::{CanonicalForm, Form, Forms, Side};

use crate::convolution::{Convolution, Sums, count_of};

/// How many choices of `size` items, repeats allowed, have a sum that `mover` wins or else loses.
pub(crate) fn count(
    choice: Choice,
    size: usize,
    (items, mover): (&BTreeMap<CanonicalForm, Int>, Side),
    modulus: Option<&Int>,
    meter: &mut Meter,
) -> Result<Int> {
    let closed = items.iter().map(|(form, count)| {
        let value = form.as_closed()?;
        Some((if mover == Side::Left { value.clone() } else { -value }, count))
    });
    if let Some(closed) = closed.collect::<Option<Vec<_>>>().filter(|_| choice.ordered)
        && let Some(count) = closed::tuples(choice.winning, size, &closed, modulus, meter)?
    {
        return Ok(count);
    }
    let mut forms = Forms::new();
    let items = items.iter().map(|(value, count)| Ok((forms.import(value, meter)?, count.clone())));
    let items = items.collect::<Result<Sums<Form>>>()?;
    let add = &mut |a, b, meter: &mut Meter| forms.add(a, b, meter);
    let sums = Convolution { zero: Form::ZERO, add, modulus, meter }.choices(choice.ordered, size, &items)?;
    Ok(count_of(sums, modulus, |sum| mover.wins_starting(forms.outcome(sum)) == choice.winning))
}
