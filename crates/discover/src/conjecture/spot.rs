//! Testing a law against the rules at sizes that no table reaches.
//!
//! A true law gives each part the mex of what it gives the part's options. That needs no table. Where a part has
//! too many moves to list, the first of them can still show that an option has the part's own value.

use std::collections::BTreeSet;

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Int, Meter, Result, StepBudget};
use grundy_kernel::{About, Formula, Law, Subject};
use grundy_rules::{Interpreter, Part, Position, Rules};

use crate::Conjecture;

/// The steps for one part.
const STEPS: u64 = 150_000;

/// A formula that no part has contradicted.
pub(super) struct Tested {
    pub formula: Formula,
    /// The largest field of each part that bore it out in full.
    confirmed: Vec<Int>,
}

impl Tested {
    pub fn into_conjecture(self, side: usize, tables: &str) -> Conjecture {
        let beyond: Vec<_> = self.confirmed.iter().filter(|&size| *size >= Int::from(side)).collect();
        let evidence = match beyond.iter().max() {
            Some(most) => {
                format!("{tables}; it obeys the rules at {} larger sizes below 2^{}", beyond.len(), most.bit_len())
            }
            None => tables.to_owned(),
        };
        Conjecture { law: self.formula.into(), checked_to: side.saturating_sub(1) as u64, evidence }
    }
}

enum Verdict {
    Confirmed,
    Contradicted,
    Undecided,
}

/// What a law gives a part, if anything: its value, or 1 if its mover wins and 0 if not.
type Entry<'a> = dyn Fn(&[Int], &mut Meter) -> Result<Option<Int>> + 'a;

/// A law of any form.
struct Candidate<'a> {
    subject: &'a Subject,
    entry: &'a Entry<'a>,
}

/// Whether no part contradicts a law, among some dozens of sizes far beyond any table.
pub fn obeys_the_rules(rules: &Rules, law: &Law, budget: &Budget) -> Result<bool> {
    let entry = |fields: &[Int], meter: &mut Meter| {
        meter.add(20)?;
        law.value(fields, meter.budget()).map(Some)
    };
    Ok(confirmed_sizes(rules, &Candidate { subject: law.subject(), entry: &entry }, budget)?.is_some())
}

/// The formula, unless some part contradicts it.
pub(super) fn test(rules: &Rules, formula: Formula, budget: &Budget) -> Result<Option<Tested>> {
    let subject = formula.subject();
    let entry = |fields: &[Int], meter: &mut Meter| {
        let value = formula.term_at(fields, meter)?;
        Ok(value.map(|value| if subject.about() == About::Value { value } else { value.is_zero().into() }))
    };
    let confirmed = confirmed_sizes(rules, &Candidate { subject, entry: &entry }, budget)?;
    Ok(confirmed.map(|confirmed| Tested { formula, confirmed }))
}

/// The largest field of each part that bears a law out in full, unless some part contradicts it.
fn confirmed_sizes(rules: &Rules, law: &Candidate<'_>, budget: &Budget) -> Result<Option<Vec<Int>>> {
    let (mut confirmed, steps) = (Vec::new(), StepBudget { steps: STEPS, budget });
    let [kind] = *law.subject.kinds() else { return Ok(Some(confirmed)) };
    for fields in spots(law.subject) {
        let part = Part::of_ints(kind, fields.iter().cloned());
        match steps.survive(examine(rules, law, &part, &steps.attempt())) {
            Ok(Ok(Verdict::Confirmed)) => confirmed.extend(fields.into_iter().max()),
            Ok(Ok(Verdict::Undecided) | Err(_)) => {}
            Err(error) if error.stop_reason().is_some() => return Err(error),
            // Where the rules fail there is no value for a law to give.
            Ok(Ok(Verdict::Contradicted)) | Err(_) => return Ok(None),
        }
    }
    Ok(Some(confirmed))
}

/// Sizes of many lengths, the edges of powers of two, and the surroundings of what the rules mention.
fn spots(subject: &Subject) -> Vec<Vec<Int>> {
    let mut random = fastrand::Rng::with_seed(3);
    let mut sizes = BTreeSet::from([Int::ZERO]);
    for bits in (9usize..64).step_by(3).chain([81, 120]) {
        let power = Int::ONE << bits;
        sizes.extend([&power + (random.u128(..) >> (128 - bits)), power - bits % 2]);
    }
    for &size in subject.mentions().sizes.iter().filter(|&&size| size > 16) {
        sizes.extend((-1..=2).flat_map(|offset| [Int::from(size) + offset, Int::from(size) * 2 + offset]));
    }
    let count = subject.names().len();
    let spot = |(index, size): (usize, &Int)| {
        let mut other = || match random.u8(..3) {
            0 => Int::from(random.u8(..8)),
            1 => size + random.u8(..3),
            _ => (size * random.u32(..)) >> 32,
        };
        (0..count).map(|field| if field == index % count { size.clone() } else { other() }).collect()
    };
    sizes.iter().enumerate().map(spot).collect()
}

fn examine(rules: &Rules, law: &Candidate<'_>, part: &Part, budget: &Budget) -> Result<Verdict> {
    let (mut interpreter, mut meter) = (Interpreter::new(rules, budget), budget.meter());
    if !interpreter.exists(part)? {
        return Ok(Verdict::Undecided);
    }
    let Some(own) = of_part(law, part, &mut meter)? else { return Ok(Verdict::Contradicted) };
    let is_value = law.subject.about() == About::Value;
    let (mut seen, mut is_whole) = (BTreeSet::new(), true);
    let cut_short = interpreter.moves_until(part, |found| {
        let Some(value) = of_option(rules, law, &found.result, &mut meter)? else {
            is_whole = false;
            return Ok(false);
        };
        let decides = if is_value { value == own } else { value.is_zero() };
        seen.insert(value);
        Ok(decides)
    })?;
    let holds = match (cut_short, is_value) {
        (true, _) => !is_value && !own.is_zero(),
        _ if !is_whole => return Ok(Verdict::Undecided),
        (_, true) => own >= Int::ZERO && Int::from(seen.range(Int::ZERO..own.clone()).count()) == own,
        (_, false) => own.is_zero() != (seen.is_empty() && rules.convention().stuck_mover_wins()),
    };
    Ok(if holds { Verdict::Confirmed } else { Verdict::Contradicted })
}

fn of_part(law: &Candidate<'_>, part: &Part, meter: &mut Meter) -> Result<Option<Int>> {
    (law.entry)(&part.ints().unwrap_or_default(), meter)
}

/// What a law gives an option, if it speaks of it.
fn of_option(rules: &Rules, law: &Candidate<'_>, option: &Position, meter: &mut Meter) -> Result<Option<Int>> {
    let parts: Vec<_> = option.present().collect();
    if parts.iter().any(|(part, _)| [part.kind] != law.subject.kinds()) {
        return Ok(None);
    }
    match (law.subject.about(), &parts[..]) {
        (About::Outcome, []) => Ok(Some(rules.convention().stuck_mover_wins().into())),
        (About::Outcome, [(part, copies)]) if copies.is_one() => of_part(law, part, meter),
        (About::Outcome, _) => Ok(None),
        (About::Value, _) => {
            let mut sum = Some(Int::ZERO);
            for (part, _) in parts.into_iter().filter(|(_, copies)| copies.bit(0)) {
                sum = sum.zip(of_part(law, part, meter)?).map(|(sum, value)| sum ^ value);
            }
            Ok(sum)
        }
    }
}
