//! A value that stands alone, apart from any table of forms.

use std::sync::Arc;

use grundy_core::{Int, Meter, Result};
use rustc_hash::FxHashMap;

use crate::dyadic::Dyadic;
use crate::forms::{Form, Forms};
use crate::number_up_star::NumberUpStar;

/// One of the forms that a value is built of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Entry {
    Closed(NumberUpStar),
    /// The places of each side's options, ascending. They come before this entry.
    Options([Vec<u32>; 2]),
}

/// The value of a position in a game with two sides.
///
/// `==` is equality of values. `<` is only an order for sorting, which agrees with that of values on numbers. It prints
/// in the usual notation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CanonicalForm {
    /// In order of height and then of content, so that a value has one spelling. The last is the value itself.
    pub(crate) entries: Arc<[Entry]>,
}

#[doc(hidden)]
impl CanonicalForm {
    /// The value as a number, plus ups, plus a nimber, if it is one.
    pub fn as_closed(&self) -> Option<&NumberUpStar> {
        if let [Entry::Closed(closed)] = &*self.entries { Some(closed) } else { None }
    }

    /// The number, if the value is one.
    pub fn as_number(&self) -> Option<&Dyadic> {
        self.as_closed().filter(|closed| closed.is_number()).map(|closed| &closed.number)
    }

    /// The integer, if the value is one.
    pub fn as_int(&self) -> Option<&Int> {
        self.as_number()?.as_int()
    }

    /// How many different forms it is built of, counting a closed one as one.
    pub fn size(&self) -> usize {
        self.entries.len()
    }
}

impl From<NumberUpStar> for CanonicalForm {
    fn from(closed: NumberUpStar) -> CanonicalForm {
        CanonicalForm { entries: Arc::new([Entry::Closed(closed)]) }
    }
}

impl From<Dyadic> for CanonicalForm {
    fn from(number: Dyadic) -> CanonicalForm {
        NumberUpStar::from(number).into()
    }
}

impl Forms {
    /// The value of a form, to keep or to print.
    pub fn export(&self, form: Form, meter: &mut Meter) -> Result<CanonicalForm> {
        if let Some(closed) = self.as_closed(form) {
            return Ok(closed.clone().into());
        }
        let mut heights: FxHashMap<Form, usize> = FxHashMap::default();
        let mut followers = self.followers(form, |_| false, meter)?;
        for &follower in &followers {
            let above = || self.map_options(follower, |option| heights[&option] + 1).concat().into_iter().max();
            let height = self.as_closed(follower).map_or_else(above, |_| None);
            heights.insert(follower, height.unwrap_or(0));
        }
        followers.sort_by_key(|follower| heights[follower]);
        let (mut places, mut entries) = (FxHashMap::default(), Vec::new());
        for level in followers.chunk_by(|a, b| heights[a] == heights[b]) {
            meter.add(60 * level.len() as u64)?;
            let entry = |form| match self.as_closed(form) {
                Some(closed) => Entry::Closed(closed.clone()),
                None => Entry::Options(self.map_options(form, |option| places[&option]).map(sorted)),
            };
            for (entry, form) in sorted(level.iter().map(|&form| (entry(form), form)).collect()) {
                places.insert(form, entries.len() as u32);
                entries.push(entry);
            }
        }
        Ok(CanonicalForm { entries: entries.into() })
    }

    /// The form of a value, to calculate with.
    pub fn import(&self, value: &CanonicalForm, meter: &mut Meter) -> Result<Form> {
        let mut forms: Vec<Form> = Vec::with_capacity(value.size());
        for entry in value.entries.iter() {
            meter.add(15)?;
            forms.push(match entry {
                Entry::Closed(closed) => self.closed(closed),
                Entry::Options(sides) => {
                    let [mut left, mut right] =
                        sides.each_ref().map(|places| Vec::from_iter(places.iter().map(|&at| forms[at as usize])));
                    self.with_canonical_options([&mut left, &mut right])
                }
            });
        }
        Ok(forms[forms.len() - 1])
    }
}

pub(crate) fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items
}
