//! The value of what a move leaves, from the store or else from the caller's fallback.

use grundy_core::{Budget, Int, Result};
use grundy_rules::{Part, Rules};

use crate::parts::{Remains, SmallPart};
use crate::store::{Cell, Store, volume};

/// Gives the value of a part that exists and that no table holds: one with a list in it, or one far outside the
/// table. It may be asked about the same part many times.
pub type Fallback<'f> = dyn FnMut(&Part) -> Result<u64> + 'f;

/// Any grid may grow to this many cells for the sake of an option outside it.
const FREE_CELLS: u64 = 1 << 22;

/// Beyond that, a grid grows only while it has at most this many cells for each part that is in use.
const CELLS_PER_PART: u64 = 64;

/// Looks values up, and collects the parts that should be worked out first.
pub struct Valuer<'a, 'f> {
    pub rules: &'a Rules,
    pub store: &'a mut Store,
    pub fallback: &'a mut Fallback<'f>,
    pub budget: &'a Budget,
    /// How many parts have been asked for, by the caller or as options.
    pub in_use: &'a mut u64,
    /// Options that have a cell but no value yet.
    pub missing: Vec<SmallPart>,
}

impl Valuer<'_, '_> {
    /// The value, or `None` if some part of it has been added to `missing`.
    pub fn value_or_request(&mut self, remains: Remains<'_>) -> Result<Option<u64>> {
        xor_of(remains, |option| match option {
            Ok(part) => match self.store.grid(part.kind).get(&part.fields) {
                Some(Cell::Value(value)) => Ok(Some(value.into())),
                _ if self.request(part) => Ok(None),
                _ => (self.fallback)(&part.to_part(self.rules)).map(Some),
            },
            Err(part) => (self.fallback)(part).map(Some),
        })
    }

    /// Adds a part to `missing`, unless it lies so far outside its grid that a table would be mostly empty.
    pub fn request(&mut self, part: &SmallPart) -> bool {
        let grid = self.store.grid(part.kind);
        let has_cell = grid.index(&part.fields).is_some() || {
            let allowed = FREE_CELLS.max(self.in_use.saturating_mul(CELLS_PER_PART));
            let order = grid.order().clone();
            self.rules.kinds()[part.kind].is_numeric()
                && volume(&grid.extents_for(&part.fields, 0)) <= allowed
                && self.store.cover(part.kind, &part.fields, order, self.budget).is_ok()
        };
        if has_cell {
            *self.in_use = self.in_use.saturating_add(1);
            self.missing.push(part.clone());
        }
        has_cell
    }
}

/// The value of what a move leaves, with the fallback's word for every part that is not worked out.
pub fn stored_or_fallback(remains: Remains<'_>, rules: &Rules, store: &Store, fallback: &mut Fallback) -> Result<u64> {
    let value = xor_of(remains, |option| {
        let stored = option.ok().and_then(|part| store.grid(part.kind).get(&part.fields)?.value());
        stored.map_or_else(|| fallback(&option.map_or_else(Part::clone, |part| part.to_part(rules))), Ok).map(Some)
    })?;
    Ok(value.expect("every part has a value"))
}

/// The xor of the values of the parts, if `value_of` has them all. It is given a part as `Err` if that is not small.
///
/// A part with an even number of copies adds nothing, but play still reaches it, so its value is asked for as well.
fn xor_of(
    remains: Remains<'_>,
    mut value_of: impl FnMut(Result<&SmallPart, &Part>) -> Result<Option<u64>>,
) -> Result<Option<u64>> {
    let mut total = Some(0);
    let mut add = |value: Option<u64>, is_odd: bool| {
        total = total.zip(value).map(|(total, value)| if is_odd { total ^ value } else { total });
    };
    match remains {
        Remains::Small(terms) => {
            for (part, copies) in terms.iter().filter(|(_, copies)| *copies > 0) {
                add(value_of(Ok(part))?, copies % 2 == 1);
            }
        }
        Remains::Exact(position) => {
            for (part, copies) in position.present() {
                add(value_of(SmallPart::of(part).as_ref().ok_or(part))?, copies & Int::ONE == Int::ONE);
            }
        }
    }
    Ok(total)
}
