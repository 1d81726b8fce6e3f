//! Choices among any values, by how many choices have each sum.

use std::collections::BTreeMap;

use grundy_core::{Int, Meter, Result, arithmetic_steps};
use grundy_rules::ir::Choice;
use grundy_values::{CanonicalForm, Form, Forms, Side};

use crate::ring::reduce;

/// How many choices have each sum.
type Sums = BTreeMap<Form, Int>;

struct Convolution<'a> {
    forms: Forms,
    modulus: Option<&'a Int>,
    meter: &'a mut Meter,
}

pub(super) fn choices(
    choice: Choice,
    size: usize,
    (items, mover): (&BTreeMap<CanonicalForm, Int>, Side),
    modulus: Option<&Int>,
    meter: &mut Meter,
) -> Result<Int> {
    let forms = Forms::new();
    let items = items.iter().map(|(value, count)| Ok((forms.import(value, meter)?, count.clone())));
    let items = items.collect::<Result<Sums>>()?;
    let mut work = Convolution { forms, modulus, meter };
    let sums = if choice.ordered { work.tuples(size, &items)? } else { work.bags(size, &items)? };
    let wanted = sums.into_iter().filter(|(sum, _)| mover.wins_starting(work.forms.outcome(*sum)) == choice.winning);
    Ok(reduce(wanted.map(|(_, count)| count).sum(), modulus))
}

fn only_the_empty_choice() -> Sums {
    Sums::from([(Form::ZERO, Int::ONE)])
}

impl Convolution<'_> {
    fn tuples(&mut self, size: usize, items: &Sums) -> Result<Sums> {
        let mut sums = only_the_empty_choice();
        for done in 0..size {
            self.meter.budget().progress("positions chosen", done as u64, Some(size as u64));
            let shorter = std::mem::take(&mut sums);
            items.iter().try_for_each(|(&value, count)| self.add_shifted(&mut sums, &shorter, value, count))?;
        }
        Ok(sums)
    }

    /// Takes the values in turn. There are C(n + k - 1, k) bags of k among n items that have one value.
    fn bags(&mut self, size: usize, items: &Sums) -> Result<Sums> {
        self.meter.budget().reserve(size.saturating_mul(size_of::<Sums>()))?;
        let mut by_size = vec![Sums::new(); size + 1];
        by_size[0] = only_the_empty_choice();
        for (&value, count) in items {
            for whole in (1..=size).rev() {
                let (smaller, rest) = by_size.split_at_mut(whole);
                let (mut multiple, mut ways) = (Form::ZERO, Int::ONE);
                for taken in 1..=whole {
                    multiple = self.forms.add(multiple, value, self.meter)?;
                    ways = ways * (count + (taken - 1)) / taken;
                    self.meter.add(5 + arithmetic_steps(&ways))?;
                    self.add_shifted(
                        &mut rest[0],
                        &smaller[whole - taken],
                        multiple,
                        &reduce(ways.clone(), self.modulus),
                    )?;
                }
            }
        }
        Ok(by_size.swap_remove(size))
    }

    /// Adds to `all` each of `sums` plus `value`, in so many `ways`.
    fn add_shifted(&mut self, all: &mut Sums, sums: &Sums, value: Form, ways: &Int) -> Result<()> {
        for (&sum, count) in sums {
            self.meter.add(12 + arithmetic_steps(count))?;
            let total = all.entry(self.forms.add(sum, value, self.meter)?).or_default();
            *total = reduce(&*total + count * ways, self.modulus);
        }
        Ok(())
    }
}
