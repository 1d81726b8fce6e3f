//! Tables of take-and-break games, read straight from their nim-sequence or its proved period.

use grundy_core::{Budget, Result, Status};
use grundy_heaps::{NimSequence, ProvedPeriod, Statistics};

use super::periodic::Periodic;
use super::{Cells, Summary, TableOptions};
use crate::engine::Inquiry;

/// A table up to this long is simply computed.
const SHORT: usize = 4096;

impl Inquiry<'_> {
    /// The first `count` heaps, unless the first kind is no take-and-break game or only some other law can reach so far.
    pub(super) fn table_of_heaps(
        &mut self,
        count: u64,
        options: &TableOptions,
    ) -> Result<Option<(Summary, Cells, Option<Statistics>)>> {
        let (budget, heaps) = (&self.budget, &mut self.knowledge.heaps);
        let wanted = usize::try_from(count).unwrap_or(usize::MAX);
        if !options.no_laws && !heaps.has_checkpoint() && budget.reserve(wanted).is_err() {
            return Ok(None);
        }
        let Some(sequence) = heaps.sequence(self.rules, budget)? else { return Ok(None) };
        let proof = if options.no_laws || wanted <= SHORT {
            sequence.extend_to(wanted, budget).map(|()| None)?
        } else {
            sequence.find_period(wanted, budget)?
        };
        if let Some(proof) = proof.filter(|_| sequence.values().len() < wanted) {
            self.grounds.add(Status::Proved, reason(&proof));
            let (period, values) = (proof.period(), proof.period().values());
            let periodic = Periodic {
                preperiod: period.preperiod(),
                length: period.length(),
                saltus: period.saltus(),
                values: values.iter(),
            };
            return periodic.table(count, options, budget).map(|(summary, cells)| Some((summary, cells, None)));
        }
        let (summary, cells) = computed(sequence, wanted, options, budget)?;
        Ok(Some((summary, cells, sequence.game().splits().then(|| sequence.statistics(wanted)))))
    }
}

fn computed(sequence: &NimSequence, count: usize, options: &TableOptions, budget: &Budget) -> Result<(Summary, Cells)> {
    let values = sequence.values().slice(0..count);
    let (found, kept) = (values.summary(), if options.summary_only { 0 } else { count });
    let cells = Cells::of(values.iter().take(kept), kept as u64, found.max, budget)?;
    let (count, sum, max, zeros) = (found.count.into(), found.sum.into(), found.max.into(), found.zeros.into());
    Ok((Summary { count, sum, max, zeros }, cells))
}

fn reason(proof: &ProvedPeriod) -> String {
    let period = proof.period();
    let rise = if period.saltus() > 0 { format!(" and saltus {}", period.saltus()) } else { String::new() };
    format!(
        "The values have period {}{rise} from heap {} on. That is proved for every size by {}, from the first {} values.",
        period.length(),
        period.preperiod(),
        proof.theorem(),
        proof.values_read()
    )
}
