//! Reading the misère quotient in a certificate.

use grundy_core::{Error, Result};
use grundy_kernel::{HeapOptions, HeapQuotient};
use grundy_rules::Rules;
use grundy_values::misere::{Class, Monoid, Quotient};

use super::lines::{Reader, fault};

/// The table of products is the one thing that a number sizes, and only after rows of that length have been read.
pub(super) fn quotient(reader: &mut Reader<'_>, rules: &Rules) -> Result<HeapQuotient> {
    let mut head = reader.line("quotient")?;
    let (name, order) = (head.word(), head.after::<usize>("order")?);
    head.finish()?;
    let kind = rules.kind_named(name).ok_or_else(|| fault(reader.source, name, "the rules have no such kind"))?;
    if !HeapOptions::suits(rules, kind) {
        return Err(head.fault("a quotient needs misère play, and a kind whose one field is a number"));
    }
    let mut generators: Vec<Vec<Class>> = Vec::new();
    while reader.next_word() == "times" {
        generators.push(reader.line("times")?.numbers()?);
    }
    if generators.len() >= order.max(1) || generators.is_empty() && order > 1 {
        return Err(head.fault(format!("{} lines of `times` do not suit this order", generators.len())));
    }
    let (losing, mut period, mut heaps) = (reader.line("losing")?.numbers()?, None, Vec::new());
    if reader.next_word() == "period" {
        let mut line = reader.line("period")?;
        let (length, preperiod) = (line.number::<usize>()?, line.after::<usize>("from")?);
        line.finish()?;
        period = Some((line, length, preperiod));
    }
    while reader.next_word() == "heaps" {
        heaps.extend(reader.line("heaps")?.numbers::<Class>()?);
    }
    if let Some((line, ..)) = period.as_ref().filter(|it| heaps.len().checked_sub(it.2) != Some(it.1)) {
        return Err(line.fault(format!("{} heaps do not make this preperiod and one period", heaps.len())));
    }
    let here = |error: Error| if error.stop_reason().is_some() { error } else { head.fault(error.message()) };
    let monoid = Monoid::generated_by(order, &generators, reader.meter.budget()).map_err(here)?;
    Ok(HeapQuotient { kind, quotient: Quotient::new(monoid, &losing, heaps, period.map(|it| it.2)).map_err(here)? })
}
