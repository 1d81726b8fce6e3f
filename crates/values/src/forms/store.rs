//! A table of forms with what has been worked out about them.

use std::sync::Arc;

use grundy_core::{Meter, Outcome, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::order::Comparisons;
use super::pair_map::PairMap;
use super::table::{Form, Table};
use crate::dyadic::Dyadic;
use crate::number_up_star::NumberUpStar;
use crate::side::Side;
use crate::thermograph::Thermograph;

/// Makes canonical forms, and calculates with them.
///
/// Work is charged to a [`Meter`]. When that stops it, all that was found is kept, and a second try goes on from there.
///
/// ```
/// use grundy_values::{Form, Forms};
///
/// let (mut forms, meter) = (Forms::new(), &mut grundy_core::Budget::unlimited().meter());
/// let star = forms.make(&[Form::ZERO], &[Form::ZERO], meter)?;
/// assert_eq!(forms.add(star, star, meter)?, Form::ZERO);
/// assert!(!forms.at_most(star, Form::ZERO, meter)? && !forms.at_most(Form::ZERO, star, meter)?);
/// # Ok::<(), grundy_core::Error>(())
/// ```
pub struct Forms {
    pub(super) table: Arc<Table>,
    pub(super) comparisons: Comparisons,
    pub(super) sums: PairMap,
    /// By the handle of a form; 0 where it is not known.
    pub(super) negatives: Vec<Form>,
    /// The simplest number between stops of two exact ranks.
    pub(super) simplest: PairMap,
    pub(super) thermographs: FxHashMap<Form, Arc<Thermograph>>,
    pub(super) atomic_weights: FxHashMap<Form, Option<Form>>,
}

impl Default for Forms {
    fn default() -> Forms {
        Forms::new()
    }
}

impl Forms {
    /// A store that holds only 0.
    pub fn new() -> Forms {
        Forms::on(Arc::new(Table::new()))
    }

    /// A store for another thread. The two have the same handles, now and later.
    #[must_use]
    pub fn fork(&self) -> Forms {
        Forms::on(self.table.clone())
    }

    fn on(table: Arc<Table>) -> Forms {
        let (comparisons, sums, negatives, simplest, thermographs, atomic_weights) = Default::default();
        Forms { table, comparisons, sums, negatives, simplest, thermographs, atomic_weights }
    }

    /// How many forms have been made.
    pub fn count(&self) -> usize {
        self.table.len()
    }

    /// The form of a number, plus ups, plus a nimber.
    pub fn closed(&self, value: &NumberUpStar) -> Form {
        self.table.closed(value)
    }

    /// The form of a number.
    pub fn number(&self, value: impl Into<Dyadic>) -> Form {
        self.closed(&value.into().into())
    }

    /// The value as a number, plus ups, plus a nimber, if it is one.
    pub fn as_closed(&self, form: Form) -> Option<&NumberUpStar> {
        self.table.node(form).closed.as_deref()
    }

    /// The number, if the value is one.
    pub fn as_number(&self, form: Form) -> Option<&Dyadic> {
        self.as_closed(form).filter(|closed| closed.is_number()).map(|closed| &closed.number)
    }

    /// Left's options and Right's.
    pub fn options(&self, form: Form) -> Result<[&[Form]; 2]> {
        self.table.options(self.table.node(form))
    }

    /// The number that play reaches if this side starts.
    pub fn stop(&self, form: Form, side: Side) -> &Dyadic {
        self.table.number_at(self.table.node(form).stops[side as usize])
    }

    /// Whether this side, starting, does better than a number equal to its stop would let it.
    pub(crate) fn beats_its_stop(&self, form: Form, side: Side) -> bool {
        self.table.node(form).stops[side as usize].is_above == (side == Side::Left)
    }

    /// Who wins it.
    pub fn outcome(&self, form: Form) -> Outcome {
        let ([left, right], zero) = (self.table.node(form).stops, self.table.node(Form::ZERO).stops);
        Outcome::of(self.table.compare(left, zero[0]).is_gt(), self.table.compare(right, zero[1]).is_lt())
    }

    /// Whether `low` is less than or equal to `high`.
    #[inline]
    pub fn at_most(&mut self, low: Form, high: Form, meter: &mut Meter) -> Result<bool> {
        self.comparisons.at_most(&self.table, None, [low, high], meter)
    }

    /// The form with these options, which must be canonical and not closed.
    pub(crate) fn with_canonical_options(&self, sides: [&mut [Form]; 2]) -> Form {
        self.table.insert(sides.map(|options| {
            options.sort_unstable();
            &*options
        }))
    }

    /// The form and all that can follow it, options first. Closed forms are not entered, and known ones are left out.
    pub fn followers(&self, form: Form, is_known: impl Fn(Form) -> bool, meter: &mut Meter) -> Result<Vec<Form>> {
        let mut found = Vec::from_iter(Some(form).filter(|&form| !is_known(form)));
        let (mut seen, mut next) = (FxHashSet::default(), 0);
        while let Some(&form) = found.get(next) {
            next += 1;
            if self.as_closed(form).is_none() {
                let options = self.options(form)?.concat();
                meter.add(3 * options.len() as u64)?;
                found.extend(options.into_iter().filter(|&option| !is_known(option) && seen.insert(option)));
            }
        }
        found.sort_unstable();
        Ok(found)
    }

    /// The options of a form that is not closed, each as `image` gives it.
    pub(crate) fn map_options<T>(&self, form: Form, mut image: impl FnMut(Form) -> T) -> [Vec<T>; 2] {
        let sides = self.options(form).expect("a form that is not closed has its options");
        sides.map(|options| options.iter().map(|&option| image(option)).collect())
    }
}
