//! Values worked out from the rules, for guesses to be made from.

use std::fmt;

use grundy_core::{ABSENT, Budget, Int, Result, next_point};
use grundy_kernel::{About, Subject};
use grundy_rules::{Interpreter, Position, Rules};
use grundy_solve::Exact;

use crate::{Conjecture, Samples};

/// The values or outcomes of a subject with every field below `side`, the last field fastest.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub side: usize,
    fields: usize,
    pub values: Vec<u32>,
}

impl Table {
    pub fn work_out(
        rules: &Rules,
        exact: &mut Exact,
        subject: &Subject,
        side: usize,
        budget: &Budget,
    ) -> Result<Table> {
        let fields = subject.names().len();
        let cells = side.saturating_pow(fields as u32);
        budget.reserve(cells.saturating_mul(size_of::<u32>()))?;
        let most = if subject.about() == About::Value { ABSENT - 1 } else { 1 };
        if let (&[kind], Some(impartial)) = (subject.kinds(), rules.impartial()) {
            let table = exact.values_mut(impartial).table(kind, &vec![side as u64 - 1; fields], budget)?;
            let entry = |value: Option<u64>| value.map_or(ABSENT, |value| value.min(most.into()) as u32);
            return Ok(Table { side, fields, values: table.iter().map(entry).collect() });
        }
        let mut interpreter = Interpreter::new(rules, budget);
        let (mut point, sides) = (vec![0; fields], vec![side; fields]);
        let entry = |_| {
            budget.spend(20)?;
            let position = subject.position(point.iter().copied());
            next_point(&mut point, &sides);
            Ok(if exists(&position, &mut interpreter)? { exact.wins(&position, budget)?.into() } else { ABSENT })
        };
        Ok(Table { side, fields, values: (0..cells).map(entry).collect::<Result<_>>()? })
    }

    /// Visits the fields and value of each position that exists.
    pub fn for_each(&self, mut visit: impl FnMut(&[usize], u32)) {
        let (mut point, sides) = (vec![0; self.fields], vec![self.side; self.fields]);
        for &value in &self.values {
            if value != ABSENT {
                visit(&point, value);
            }
            next_point(&mut point, &sides);
        }
    }

    /// The largest value with every field below `side`.
    pub fn largest_below(&self, side: usize) -> u32 {
        let mut largest = 0;
        self.for_each(|fields, value| {
            if value > largest && fields.iter().all(|&field| field < side) {
                largest = value;
            }
        });
        largest
    }

    /// Whether the largest value keeps pace with the fields.
    pub fn is_growing(&self) -> bool {
        let largest = self.largest_below(self.side) as usize;
        largest > 1 && largest >= self.side / 64 && largest > 2 * self.largest_below(self.side / 4) as usize
    }

    /// Whether a conjecture agrees with a spread of the entries, if the table goes further than it was checked.
    pub fn bears_out(&self, conjecture: &Conjecture, budget: &Budget) -> bool {
        const MOST_TESTED: usize = 1 << 12;
        let (stride, mut seen, mut agrees) = ((self.values.len() / MOST_TESTED) | 1, 0usize, true);
        if self.side as u64 > conjecture.checked_to + 1 {
            self.for_each(|fields, value| {
                seen += 1;
                if agrees && seen.is_multiple_of(stride) {
                    let fields: Vec<Int> = fields.iter().map(|&field| field.into()).collect();
                    agrees = conjecture.law.value(&fields, budget).ok().is_none_or(|own| own == value.into());
                }
            });
        }
        agrees
    }

    /// The corner of the table with every field below `side`, to fit formulas to.
    pub fn samples(&self, side: usize) -> Samples {
        let sides = vec![side.min(self.side); self.fields];
        let mut point = vec![0; self.fields];
        let entry = |_| {
            let index = point.iter().fold(0, |index, &field| index * self.side + field);
            next_point(&mut point, &sides);
            (self.values[index] != ABSENT).then_some(self.values[index].into())
        };
        Samples::of_box(&sides, (0..sides.iter().product()).map(entry))
    }
}

/// What a table shows, for when no law is found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableFacts {
    /// The positions, such as `heap(n)`.
    pub subject: String,
    /// Every field ran from 0 to this.
    pub checked_to: u64,
    /// The largest value and the first position that has it. Misère games have none.
    pub largest: Option<(u64, String)>,
    /// How many positions the mover loses.
    pub zeros: u64,
    /// The last of those.
    pub last_zero: Option<String>,
    /// The values that occur at most a hundredth as often as the commonest, ascending.
    pub rare_values: Vec<u64>,
}

impl TableFacts {
    /// The facts of a table with every field below `side`.
    pub fn of(rules: &Rules, subject: &Subject, side: usize, entries: impl Iterator<Item = u32>) -> TableFacts {
        let (mut counts, mut largest_at, mut last_zero) = (Vec::<u64>::new(), None, None);
        for (index, value) in entries.enumerate().filter(|&(_, value)| value != ABSENT) {
            if value as usize >= counts.len() {
                counts.resize(value as usize + 1, 0);
                largest_at = Some(index);
            }
            if value == 0 {
                last_zero = Some(index);
            }
            counts[value as usize] += 1;
        }
        let show = |index: usize| {
            let fields = (0..subject.names().len() as u32).rev().map(|place| index / side.pow(place) % side);
            rules.show(&subject.position(fields)).to_string()
        };
        let (has_values, commonest) = (subject.about() == About::Value, counts.iter().copied().max().unwrap_or(0));
        let is_rare = |&value: &u64| has_values && (1..=commonest / 100).contains(&counts[value as usize]);
        TableFacts {
            subject: subject.to_string(),
            checked_to: side as u64 - 1,
            largest: largest_at.filter(|_| has_values).map(|index| (counts.len() as u64 - 1, show(index))),
            zeros: counts.first().copied().unwrap_or(0),
            last_zero: last_zero.map(show),
            rare_values: (0..counts.len() as u64).filter(is_rare).collect(),
        }
    }
}

impl fmt::Display for TableFacts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 12;
        write!(f, "{} up to {}: ", self.subject, self.checked_to)?;
        if let Some((value, position)) = &self.largest {
            write!(f, "the largest value is {value}, at {position}; ")?;
        }
        match (&self.last_zero, self.zeros) {
            (Some(only), 1) => write!(f, "only {only} loses")?,
            (Some(last), zeros) => write!(f, "{zeros} positions lose, the last being {last}")?,
            (None, _) => write!(f, "no position loses")?,
        }
        if !self.rare_values.is_empty() {
            let shown: Vec<String> = self.rare_values.iter().take(SHOWN).map(u64::to_string).collect();
            write!(f, "; rare values: {}", shown.join(", "))?;
        }
        match self.rare_values.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}

/// Whether all parts of a position exist.
pub(crate) fn exists(position: &Position, interpreter: &mut Interpreter<'_>) -> Result<bool> {
    position.terms.iter().try_fold(true, |all, (part, _)| Ok(all && interpreter.exists(part)?))
}

/// The side of a table of a few hundred cells, which is enough to fit formulas in several fields to.
pub(crate) fn small_side(fields: usize) -> usize {
    side_for(8, fields)
}

/// The side of a table that has about 2^`bits` cells with one field, and four times as many with each further one.
pub fn side_for(bits: u32, fields: usize) -> usize {
    const MOST_BITS: u32 = 23;
    let Some(others) = (fields as u32).checked_sub(1) else { return 1 };
    1 << ((bits + 2 * others).min(MOST_BITS) / (others + 1))
}
